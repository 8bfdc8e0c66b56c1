#version 330 core
// Exercises lib/exact.glsl: the rounded sum of a pair, and its rounding error. The pairs come in fours.
#include "lib/array.glsl"
#include "lib/exact.glsl"

uniform sampler2D pairs;
out vec2 sum_and_error;

void main() {
    // A pair shares its vectors with three others, which may be in the other order.
    int here = output_index(), own = here % 4;
    vec4 a, b, error;
    for (int channel = 0; channel < 4; channel++) {
        vec2 pair = fetch(pairs, here - own + channel).xy;
        a[channel] = pair.x;
        b[channel] = pair.y;
    }
    vec4 sum = two_sum(a, b, error);
    sum_and_error = vec2(sum[own], error[own]);

    // Some take the version for single floats.
    if (here % 5 == 4) {
        float single_error;
        float single_sum = two_sum(a[own], b[own], single_error);
        sum_and_error = vec2(single_sum, single_error);
    }
}
