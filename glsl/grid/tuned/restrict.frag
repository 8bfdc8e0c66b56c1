#version 330 core
// coarse = P' fine. Each fine node scatters to the corners of its cell; here the corners gather instead.
#include "grid/tuned/packed.glsl"
#include "grid/tuned/interpolation.glsl"

uniform sampler2D fine;
out vec4 coarse;

// What the nodes of a fine texel send to each corner.
vec4 sent(ivec2 first, int dx, int dy) {
    ivec2 texel = first + ivec2(dx, dy);
    vec4 values = shares_at(texel) * texel_at(fine, texel);
    return min(texel.x, texel.y) < 0 ? vec4(0.0) : values;
}

void main() {
    ivec2 first = 2 * this_texel();
    vec4 sw = sent(first, -1, -1), s = sent(first, 0, -1), se = sent(first, 1, -1);
    vec4 w = sent(first, -1, 0), own = sent(first, 0, 0), e = sent(first, 1, 0);
    vec4 nw = sent(first, -1, 1), n = sent(first, 0, 1), ne = sent(first, 1, 1);
    vec4 gathered = vec4(own.x + w.y + s.z + sw.w,
                         e.x + own.y + se.z + s.w,
                         n.x + nw.y + own.z + w.w,
                         ne.x + n.y + e.z + own.w);
    // A coarse node is unknown if the fine node in its place is.
    bvec4 unknown = are_unknown(2 * first.x + ivec4(0, 2, 0, 2), 2 * first.y + ivec4(0, 0, 2, 2), nodes);
    coarse = mix(vec4(0.0), gathered, unknown);
}
