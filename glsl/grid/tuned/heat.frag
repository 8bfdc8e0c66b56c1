#version 330 core
// One explicit step of the heat equation, four nodes a fragment: u' = u - outflow(u), with dt / h^2 in k.
//
// The 2 x 2 blocks shift by one node diagonally at every step, and back at the next. A block of the new
// layout then lies in the middle of four texels of the old one, so its whole window takes four fetches
// where a fixed layout needs five or nine, and the step costs little more than writing its result.
#include "grid/tuned/packed.glsl"
#include "grid/tuned/links.glsl"

uniform sampler2D u;
uniform int shift;  // 0 or 1: the texel written starts at node 2 * texel - shift, and those read do not
out vec4 u_next;

mat4 staggered_window(sampler2D array) {
    ivec2 texel = this_texel() - shift;
    vec4 sw = texel_at(array, texel);
    vec4 se = texel_at(array, texel + ivec2(1, 0));
    vec4 nw = texel_at(array, texel + ivec2(0, 1));
    vec4 ne = texel_at(array, texel + ivec2(1, 1));
    mat4 window = mat4(sw.xz, nw.xz, sw.yw, nw.yw, se.xz, ne.xz, se.yw, ne.yw);
#if INSULATED
    window = mirrored(window, 2 * this_texel() - shift);
#endif
    return window;
}

#if UNIFORM_K
uniform float uniform_k;
mat4 conductivity() { return filled(uniform_k); }
#else
uniform sampler2D k;  // laid out like u
mat4 conductivity() { return staggered_window(k); }
#endif

void main() {
    mat4 old = staggered_window(u);
    vec4 own = at(old, 0, 0);
    vec4 stepped = own - outflow(star_of(assemble(conductivity())), old);
    u_next = where_inner(2 * this_texel() - shift, nodes, stepped, own);
}
