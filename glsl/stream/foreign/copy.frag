#version 330 core
// Brings an array's spare texture up to date, before a pass that reads the array and writes only some of it.

uniform SAMPLER values;
out TEXEL copy;

void main() {
    copy = TEXEL(texelFetch(values, ivec2(gl_FragCoord.xy), 0));
}
