#version 330 core
// Copies depths out of a depth buffer, or with SETS_DEPTH into one.
uniform sampler2D depths;
out float copied;

void main() {
    copied = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;
#if SETS_DEPTH
    gl_FragDepth = copied;
#endif
}
