#version 330 core
// r = b - A x in double-single, so that the host need not measure it in f64.
//
// On a large grid the flows exceed the source that they balance a hundredfold, and f32 loses most of what is
// left between them. An insulated side is a mirror here, as on the host.
#include "grid/tuned/packed.glsl"
#include "grid/tuned/pair.glsl"

uniform sampler2D b_high;
uniform isampler2D b_rest;  // in units of 2^-39 of b_high, 16 bits a node: x and y below, z and w above
uniform sampler2D x_high;
uniform sampler2D x_low;
uniform sampler2D k_high;
uniform sampler2D k_low;
uniform int k_is_constant;
uniform vec2 constant_k;  // high and low
uniform vec2 mass;
out vec4 r;

struct Window {
    mat4 high, low;
};

Window window(sampler2D high, sampler2D low) {
    ivec2 texel = this_texel();
    return Window(mirrored(window_at(high, texel), 2 * texel), mirrored(window_at(low, texel), 2 * texel));
}

Pair at(Window w, int dx, int dy) { return Pair(at(w.high, dx, dy), at(w.low, dx, dy)); }

Pair drop(Window x, int dx, int dy) { return difference(at(x, 0, 0), at(x, dx, dy)); }

#if STENCIL == 5
Pair face(Pair a, Pair b) {
#ifdef HARMONIC
    return scaled(2.0, product(a, quotient(b, sum(a, b))));
#else
    return scaled(0.5, sum(a, b));
#endif
}

Pair flow(Window k, Window x, int dx, int dy) {
    return product(face(at(k, 0, 0), at(k, dx, dy)), normalised(drop(x, dx, dy)));
}

Pair outflow(Window k, Window x) {
    return sum(sum(flow(k, x, -1, 0), flow(k, x, 1, 0)), sum(flow(k, x, 0, -1), flow(k, x, 0, 1)));
}
#else
// 24 times what flows through one element.
Pair flow(Window k, Window x, int dx, int dy) {
    Pair corners = sum(sum(at(k, 0, 0), at(k, dx, dy)), sum(at(k, dx, 0), at(k, 0, dy)));
    Pair drops = sum(sum(drop(x, dx, 0), drop(x, 0, dy)), scaled(2.0, drop(x, dx, dy)));
    return product(corners, normalised(drops));
}

Pair outflow(Window k, Window x) {
    Pair flows = sum(sum(flow(k, x, -1, -1), flow(k, x, 1, 1)), sum(flow(k, x, 1, -1), flow(k, x, -1, 1)));
    return quotient(normalised(flows), Pair(vec4(24.0), vec4(0.0)));
}
#endif

Pair b_at(ivec2 texel) {
    ivec2 rest = texelFetch(b_rest, texel, 0).xy;
    vec4 high = texel_at(b_high, texel);
    return Pair(high, high * vec4(ivec4(rest << 16, rest) >> 16) / 549755813888.0);
}

// An outer node has half a cell.
vec4 width(ivec4 node, int count) { return 0.5 * vec4(min(node, 1) + min(count - 1 - node, 1)); }

void main() {
    ivec2 texel = this_texel();
    Window x = window(x_high, x_low), k = Window(filled(constant_k.x), filled(constant_k.y));
    // The min is 0. Given a branch on uniforms alone, zink 22 inlines them, and then loses a rounding error.
    if (k_is_constant == min(texel.x, 0)) k = window(k_high, k_low);

    Pair row = sum(product(Pair(mass.xxxx, mass.yyyy), at(x, 0, 0)), outflow(k, x));
    vec4 area = width(2 * texel.x + ivec4(0, 1, 0, 1), nodes.x) * width(2 * texel.y + ivec4(0, 0, 1, 1), nodes.y);
    Pair defect = difference(b_at(texel), scaled(area, row));
    r = zero_outside(defect.high + defect.low);
}
