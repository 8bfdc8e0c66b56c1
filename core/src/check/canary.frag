#version 330 core
// The canary's kernel: its result depends on an array, on a uniform and on the fragment's place.
uniform sampler2D y;
uniform float a;
out vec4 x;

void main() {
    x = a * texelFetch(y, ivec2(gl_FragCoord.xy), 0) + gl_FragCoord.x;
}
