// The matrix of one level of the multigrid. The finest is assembled on the fly; the others, with STORED set,
// were made by coarsen.frag.
#include "grid/tuned/packed.glsl"
#include "grid/tuned/links.glsl"

// What is zero or constant has no texture, which saves making and fetching it.
uniform int is_massless = 0;
uniform int k_is_constant = 0;
uniform float constant_k = 0.0;
uniform sampler2D masses;

vec4 mass_at(ivec2 texel) {
    if (is_massless != 0) return vec4(0.0);
    return texel_at(masses, texel);
}

#if STORED
uniform sampler2D matrix;  // a texel a node: its east, north, rising and falling links

// No link comes from before the first row or column. Those past the last join no unknown.
vec4 stored_at(ivec2 node) {
    vec4 links = texelFetch(matrix, clamp(node, ivec2(0), nodes - 1), 0);
    return min(node.x, node.y) < 0 ? vec4(0.0) : links;
}

// Each kind of link for one column of a window, whose last row owns no link of the middle nodes.
mat4 stored_column(ivec2 first, int dx) {
    return transpose(mat4(stored_at(first + ivec2(dx, -1)), stored_at(first + ivec2(dx, 0)),
                          stored_at(first + ivec2(dx, 1)), vec4(0.0)));
}

Links links_at(ivec2 texel) {
    mat4 west = stored_column(2 * texel, -1);
    mat4 own = stored_column(2 * texel, 0);
    mat4 east = stored_column(2 * texel, 1);
    return Links(mat4(west[0], own[0], east[0], vec4(0.0)), mat4(west[1], own[1], east[1], vec4(0.0)),
                 mat4(west[2], own[2], east[2], vec4(0.0)), mat4(west[3], own[3], east[3], vec4(0.0)));
}
#else
uniform sampler2D matrix;  // the conductivity, packed

// 1 for each square of a window that lies within the grid, along one axis.
vec4 within(int first, int count) {
    return vec4(lessThan(uvec4(first + ivec4(-1, 0, 1, 2)), uvec4(count - 1)));
}

Links links_at(ivec2 texel) {
    mat4 k = filled(constant_k);
    if (k_is_constant == 0) k = window_at(matrix, texel);
    return assemble(k, within(2 * texel.x, nodes.x), within(2 * texel.y, nodes.y));
}
#endif
