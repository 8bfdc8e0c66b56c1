#version 330 core
// Derives the interpolation P from the matrix: each node follows the coarse nodes that it is most strongly
// linked to, so a correction bends where k jumps, as the solution does.
//
// A texel is one coarse cell. Its node x is a coarse node, y and z halve the cell's south and west sides,
// and w is the middle. A fixed node follows fixed coarse nodes only.
#include "grid/tuned/matrix.glsl"

layout(location = 0) out vec4 sides;   // the shares of y (west, east) and of z (south, north)
layout(location = 1) out vec4 middle;  // the shares of w, by corner

const float TINY = 1e-35;  // below it f32 has flushed the links, and 1 / sum may overflow

// Halfway between two coarse nodes, except that the last node of an even count belongs to the one beyond.
vec2 by_position(int odd_node, int count) { return odd_node >= count - 1 ? vec2(0.0, 1.0) : vec2(0.5); }

bool is_unknown(ivec2 node) { return are_unknown(ivec4(node.x), ivec4(node.y), nodes).x; }

vec2 by_pull(ivec2 node, vec2 pulls, vec2 otherwise) {
    pulls = max(pulls, 0.0);
    float sum = pulls.x + pulls.y;
    return is_unknown(node) && sum > TINY ? pulls / sum : otherwise;
}

// A node on a side sees its stencil collapsed onto that side.
vec4 sides_of(ivec2 texel, Star link) {
    ivec2 first = 2 * texel;
    vec2 along_x = vec2((link.w + link.nw + link.sw).y, (link.e + link.ne + link.se).y);
    vec2 along_y = vec2((link.s + link.sw + link.se).z, (link.n + link.nw + link.ne).z);
    return vec4(by_pull(first + ivec2(1, 0), along_x, by_position(first.x + 1, nodes.x)),
                by_pull(first + ivec2(0, 1), along_y, by_position(first.y + 1, nodes.y)));
}

vec4 sides_of(ivec2 texel) { return sides_of(texel, star_of(links_at(texel))); }

void main() {
    ivec2 texel = this_texel();
    Star link = star_of(links_at(texel));
    sides = sides_of(texel, link);
    vec2 east = sides_of(texel + ivec2(1, 0)).zw;
    vec2 north = sides_of(texel + ivec2(0, 1)).xy;

    // The middle is the weighted mean of its eight neighbours.
    vec4 pulls = vec4(link.sw.w, link.se.w, link.nw.w, link.ne.w);
    pulls.xy += link.s.w * sides.xy;
    pulls.xz += link.w.w * sides.zw;
    pulls.yw += link.e.w * east;
    pulls.zw += link.n.w * north;
    float sum = pulls.x + pulls.y + pulls.z + pulls.w;

    ivec2 node = 2 * texel + 1;
    vec4 bilinear = by_position(node.x, nodes.x).xyxy * by_position(node.y, nodes.y).xxyy;
    middle = is_unknown(node) && sum > TINY ? pulls / sum : bilinear;
}
