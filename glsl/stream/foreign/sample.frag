#version 330 core
// Stands in for a user's kernel when filters and wraps are checked.

uniform sampler2D values;
uniform sampler2D places;
out float sampled;

void main() {
    sampled = texture(values, texelFetch(places, ivec2(gl_FragCoord.xy), 0).xy).r;
}
