#version 330 core
// Adds the two branches of an axis. Blending would save this pass, but a GPU blends far more slowly than it
// writes, and a compute shader cannot blend at all.
uniform sampler2D plain, mirrored;
out vec4 sum;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    sum = texelFetch(plain, texel, 0) + texelFetch(mirrored, texel, 0);
}
