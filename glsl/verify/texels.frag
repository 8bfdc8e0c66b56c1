#version 330 core
// Copies a whole texture, so that the padding of a folded array can be read back too.
uniform sampler2D folded;
out float texel;

void main() {
    texel = texelFetch(folded, ivec2(gl_FragCoord.xy), 0).r;
}
