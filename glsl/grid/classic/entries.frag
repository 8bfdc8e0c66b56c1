#version 330 core
// The entries of mass * I + h^2 * (-div k grad), for the assembly of its five or nine bands. A fixed node
// is no unknown, so its row is empty. A node on an insulated side has only what lies within the grid: half
// a cell, half of a face along the side, and no link across it.
#include "grid/classic/face.glsl"

uniform sampler2D k;
uniform float mass;
uniform ivec4 free_sides;  // 1 where insulated: the first and last column, the first and last row

float k_at(ivec2 node) { return texelFetch(k, node, 0).r; }

ivec2 last_node() { return textureSize(k, 0) - 1; }

bool between(ivec2 node, ivec2 first, ivec2 last) { return clamp(node, first, last) == node; }

// The width and height of a node's cell.
vec2 cell(ivec2 node) { return 0.5 * vec2(min(node, 1) + min(last_node() - node, 1)); }

#if STENCIL == 5
// How strongly a node is linked to the neighbour at `offset`: k on their face, times its length.
float link(ivec2 node, ivec2 offset) {
    if (!between(node + offset, ivec2(0), last_node())) return 0.0;
    return face(k_at(node), k_at(node + offset)) * (offset.x == 0 ? cell(node).x : cell(node).y);
}

float all_links(ivec2 node) {
    return link(node, ivec2(-1, 0)) + link(node, ivec2(1, 0))
         + link(node, ivec2(0, -1)) + link(node, ivec2(0, 1));
}
#else
// The mean k of the element between two opposite corners. Pairing them makes every corner round it alike.
float element(ivec2 node, ivec2 diagonal) {
    ivec2 far = node + diagonal;
    if (!between(far, ivec2(0), last_node())) return 0.0;
    return 0.25 * ((k_at(node) + k_at(far)) + (k_at(ivec2(node.x, far.y)) + k_at(ivec2(far.x, node.y))));
}

// An element links the ends of each diagonal by a third of its k, and of each side by a sixth.
float link(ivec2 node, ivec2 offset) {
    if (offset.x != 0 && offset.y != 0) return element(node, offset) / 3.0;
    return (element(node, offset + offset.yx) + element(node, offset - offset.yx)) / 6.0;
}

float all_links(ivec2 node) {
    return 2.0 / 3.0 * (element(node, ivec2(-1, -1)) + element(node, ivec2(1, -1))
                      + element(node, ivec2(-1, 1)) + element(node, ivec2(1, 1)));
}
#endif

float entry(ivec2 node, ivec2 offset) {
    if (!between(node, 1 - free_sides.xz, last_node() - 1 + free_sides.yw)) return 0.0;
    return offset == ivec2(0) ? mass * cell(node).x * cell(node).y + all_links(node) : -link(node, offset);
}

#include "stream/banded/stencil.glsl"
