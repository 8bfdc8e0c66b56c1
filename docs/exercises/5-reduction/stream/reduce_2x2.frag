#version 330 core
// One step of the classic reduction. Fragments cannot add into a shared total, so each combines a 2x2
// block of the input, and the array halves in both directions at every pass.
#include "stream/reduce_operation.glsl"

out TEXEL result;

void main() {
    // TODO: combine the four values of this fragment's block.
    result = value_at(ivec2(gl_FragCoord.xy));
}
