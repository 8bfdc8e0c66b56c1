#version 330 core
// One explicit step of u' = div(k grad u). The matrix is assembled on the fly from k, which already holds
// the factor dt / h^2.
//
// For heat the fixed nodes are not drawn, and an insulated side is a mirror. An IMAGE has colours, and its
// outer pixels repeat beyond the edge. Either way nothing flows across.
#include "grid/classic/face.glsl"

uniform sampler2D u;
uniform sampler2D k;

#if IMAGE
#define VALUE vec4
ivec2 on_grid(ivec2 node, ivec2 last) { return clamp(node, ivec2(0), last); }
#else
#define VALUE float
ivec2 on_grid(ivec2 node, ivec2 last) { return last - abs(last - abs(node)); }
#endif

out VALUE u_next;

vec4 at(sampler2D array, int dx, int dy) {
    return texelFetch(array, on_grid(ivec2(gl_FragCoord.xy) + ivec2(dx, dy), textureSize(u, 0) - 1), 0);
}

vec4 rise(int dx, int dy) { return at(u, dx, dy) - at(u, 0, 0); }

#if STENCIL == 5
vec4 through_face(int dx, int dy) { return face(at(k, 0, 0).r, at(k, dx, dy).r) * rise(dx, dy); }

vec4 inflow() { return through_face(-1, 0) + through_face(1, 0) + through_face(0, -1) + through_face(0, 1); }
#else
vec4 through_element(int dx, int dy) {
    float mean_k = 0.25 * (at(k, 0, 0).r + at(k, dx, 0).r + at(k, 0, dy).r + at(k, dx, dy).r);
    return mean_k / 6.0 * (rise(dx, 0) + rise(0, dy) + 2.0 * rise(dx, dy));
}

vec4 inflow() {
    return through_element(-1, -1) + through_element(1, -1) + through_element(-1, 1) + through_element(1, 1);
}
#endif

void main() {
    u_next = VALUE(at(u, 0, 0) + inflow());
}
