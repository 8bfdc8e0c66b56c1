#version 330 core
// One explicit step of heat, or of one channel of an IMAGE, where a value is the sum of two floats.
//
// A step that is below the rounding of the high part collects in the low one until it counts. The step itself
// needs only the digits of one float, but it must see differences between the low parts too.
#include "grid/tuned/packed.glsl"
#include "grid/tuned/links.glsl"
#include "lib/exact.glsl"

uniform sampler2D k;  // times dt / h^2
uniform sampler2D high;
uniform sampler2D low;
layout(location = 0) out vec4 high_next;
layout(location = 1) out vec4 low_next;

#if IMAGE
mat4 window(sampler2D array) { return insulated_window(array); }
#else
mat4 window(sampler2D array) { return mirrored(window_at(array, this_texel()), 2 * this_texel()); }
#endif

void main() {
    Star links = star_of(assemble(window(k)));
    mat4 highs = window(high), lows = window(low);
    vec4 flow = zero_outside(rounded(outflow(links, highs)) + outflow(links, lows));
    vec4 rest;
    high_next = two_sum(at(highs, 0, 0), at(lows, 0, 0) - flow, rest);
    low_next = rest;
}
