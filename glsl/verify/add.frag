#version 330 core
// x = y + z. There is no loop: the GPU runs this once for each texel of x.
uniform sampler2D y, z;
out float x;

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    x = texelFetch(y, here, 0).r + texelFetch(z, here, 0).r;
}
