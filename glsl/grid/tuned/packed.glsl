// The layout that all tuned grid kernels share: a texel holds 2 x 2 nodes,
//
//     z w
//     x y
//
// Fetches and writes are paid for by the texel, so this makes them four times cheaper than a node a texel.
// A side of n nodes takes n / 2 + 1 texels, which is also the number of nodes of the next coarser grid.
// An array may have a texel more.

uniform ivec2 nodes;  // columns and rows of the grid
// 1 where the outer nodes are computed and 0 where they are fixed: first and last column, first and last row.
uniform ivec4 free_sides = ivec4(0);

ivec2 this_texel() { return ivec2(gl_FragCoord.xy); }

// Only outer nodes look past the edge, and what they find there is never used.
vec4 texel_at(sampler2D array, ivec2 texel) { return texelFetch(array, clamp(texel, ivec2(0), nodes / 2), 0); }

// Which of four nodes are computed.
bvec4 are_unknown(ivec4 x, ivec4 y, ivec2 grid) {
    ivec4 from_first = min(x + free_sides.x, y + free_sides.z);
    ivec4 from_last = min(grid.x - 1 + free_sides.y - x, grid.y - 1 + free_sides.w - y);
    return greaterThan(min(from_first, from_last), ivec4(0));
}

// Takes `inner` on the unknown nodes of the 2 x 2 that start at node `first`, and `outer` on the rest.
vec4 where_inner(ivec2 first, ivec2 grid, vec4 inner, vec4 outer) {
    return mix(outer, inner, are_unknown(first.x + ivec4(0, 1, 0, 1), first.y + ivec4(0, 0, 1, 1), grid));
}

// The vectors of the solvers are zero on the fixed nodes and beyond the edge.
vec4 zero_outside(vec4 inner) { return where_inner(2 * this_texel(), nodes, inner, vec4(0.0)); }

// A window is the 4 x 4 nodes around a texel's four, as [x][y]. The compiler drops the fetches of what
// goes unused, so five points cost five fetches.
mat4 window_at(sampler2D array, ivec2 texel) {
    vec4 sw = texel_at(array, texel + ivec2(-1, -1));
    vec4 s = texel_at(array, texel + ivec2(0, -1));
    vec4 se = texel_at(array, texel + ivec2(1, -1));
    vec4 w = texel_at(array, texel + ivec2(-1, 0));
    vec4 own = texel_at(array, texel);
    vec4 e = texel_at(array, texel + ivec2(1, 0));
    vec4 nw = texel_at(array, texel + ivec2(-1, 1));
    vec4 n = texel_at(array, texel + ivec2(0, 1));
    vec4 ne = texel_at(array, texel + ivec2(1, 1));
    return mat4(sw.w, w.yw, nw.y,
                s.z, own.xz, n.x,
                s.w, own.yw, n.y,
                se.z, e.xz, ne.x);
}

// NVIDIA's driver 580 gives wrong numbers for the shorter mat4(0.0) + value.
mat4 filled(float value) {
    vec4 column = vec4(value);
    return mat4(column, column, column, column);
}

// The values that lie (dx, dy) from each of the four middle nodes of a window.
vec4 at(mat4 window, int dx, int dy) {
    return vec4(window[1 + dx][1 + dy], window[2 + dx][1 + dy], window[1 + dx][2 + dy], window[2 + dx][2 + dy]);
}

// Repeats the outer nodes beyond the edge, so that nothing flows across it.
mat4 insulate_along_x(mat4 window, int first, int columns) {
    window[0] = first > 0 ? window[0] : window[1];
    window[2] = first + 1 < columns ? window[2] : window[1];
    window[3] = first + 2 < columns ? window[3] : window[2];
    return window;
}

mat4 insulated_window(sampler2D array) {
    ivec2 first = 2 * this_texel();
    mat4 window = insulate_along_x(window_at(array, this_texel()), first.x, nodes.x);
    return transpose(insulate_along_x(transpose(window), first.y, nodes.y));
}

// Puts the grid's mirror image beyond its outer nodes. The window's middle starts at node `first`.
mat4 mirror_along_x(mat4 window, int first, int last) {
    return mat4(first == 0 ? window[2] : window[0], first == -1 ? window[3] : window[1],
                first == last ? window[0] : window[2], first + 1 == last ? window[1] : window[3]);
}

mat4 mirrored(mat4 window, ivec2 first) {
    window = mirror_along_x(window, first.x, nodes.x - 1);
    return transpose(mirror_along_x(transpose(window), first.y, nodes.y - 1));
}
