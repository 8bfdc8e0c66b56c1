#version 330 core
// The staggered hopping term from the sites of one parity onto those of the other:
//   result = scale H psi + weight_a a + weight_b b, with the first TERMS of a and b,
//   H psi(x) = sum over mu of eta_mu(x) [U_mu(x) psi(x + mu) - U_mu(x - mu)^+ psi(x - mu)].
//
// The classic kernel takes four passes; this takes one, and is then bound by its 71 fetches for two sites.
// - A fragment is a cell of 2x2 sites in x and y, of which two have each parity. Four of their sixteen
//   neighbours lie in the same cell, and any even extents will do.
// - Neighbours and signs are computed: arithmetic is cheaper than fetching.
// - The solver's sums ride along as a and b, because a write costs as much as seven fetches.
// - So do the multiplications of its scalar products, which would otherwise fetch the fields again.
// - With STEP it also writes y + alpha a, the solver's next solution, while it waits for its fetches.
#include "qcd/checkerboard.glsl"
#include "qcd/triple.glsl"

uniform int parity;  // of the sites that are written
uniform float scale;
// Texture r holds two colours of the site in row r of a cell; texture 2 holds the third colour of both.
uniform sampler2D psi[3];
#if TERMS > 0
uniform sampler2D a[3];
uniform float weight_a;
#endif
#if TERMS > 1
uniform sampler2D b[3];
uniform float weight_b;
#endif
layout(location = 0) out vec4 result[3];
layout(location = 3) out vec2 squares;  // of the result, and of psi
#if STEP
uniform sampler2D y[3];
uniform float alpha;
layout(location = 4) out vec4 next_y[3];
#endif

ivec4 cells() { return extent >> ivec4(1, 1, 0, 0); }
ivec2 texel_of_cell(ivec4 cell) { return cell.xz + cells().xz * cell.yw; }

Colour quark(ivec4 cell, int row) {
    ivec2 at = texel_of_cell(cell);
    vec4 third = texelFetch(psi[2], at, 0);
    vec4 first = row == 0 ? texelFetch(psi[0], at, 0) : texelFetch(psi[1], at, 0);
    return Colour(vec3(first.xz, third[2 * row]), vec3(first.yw, third[2 * row + 1]));
}

// One direction's term, with the real parts in column 0 and the imaginary parts in column 1.
mat2x3 difference(ivec4 site, int mu, Colour next, Colour last) {
    Colour forward = times(link(site, parity, mu), next);
    Colour backward = times(adjoint(link(behind(site, mu), 1 - parity, mu)), last);
    return (mu == T ? sign_ahead(site) : 1.0) * mat2x3(forward.re, forward.im)
         - (mu == T ? sign_behind(site) : 1.0) * mat2x3(backward.re, backward.im);
}

float minus_one_to(int power) { return (power & 1) == 0 ? 1.0 : -1.0; }

// WebGL has no `?:` for structs.
Colour pick(bool first, Colour a, Colour b) { return Colour(first ? a.re : b.re, first ? a.im : b.im); }

// H psi at the site in this row of a cell.
mat2x3 hop(ivec4 cell, int row) {
    int column = (row + cell.z + cell.w + parity) & 1;
    ivec4 site = ivec4(2 * cell.x + column, 2 * cell.y + row, cell.zw);
    bool left = column == 0, low = row == 0;

    Colour inside = quark(cell, row);
    Colour outside = quark(left ? behind(cell, X, cells()) : ahead(cell, X, cells()), row);
    mat2x3 sum = difference(site, X, pick(left, inside, outside), pick(left, outside, inside));

    inside = quark(cell, 1 - row);
    outside = quark(low ? behind(cell, Y, cells()) : ahead(cell, Y, cells()), 1 - row);
    sum += minus_one_to(site.x) * difference(site, Y, pick(low, inside, outside), pick(low, outside, inside));

    sum += minus_one_to(site.x + site.y)
         * difference(site, Z, quark(ahead(cell, Z), row), quark(behind(cell, Z), row));
    sum += minus_one_to(site.x + site.y + site.z)
         * difference(site, T, quark(ahead(cell, T), row), quark(behind(cell, T), row));
    return sum;
}

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy), slow = here / cells().xz, fast = here - slow * cells().xz;
    ivec4 cell = ivec4(fast.x, slow.x, fast.y, slow.y);
    mat3x2 low = transpose(hop(cell, 0)), high = transpose(hop(cell, 1));
    mat3x4 own = triple(psi[0], psi[1], psi[2], texel_of_cell(cell));
    mat3x4 sum = scale * mat3x4(low[0], low[1], high[0], high[1], low[2], high[2]);
#if TERMS > 0
    sum += weight_a * triple(a[0], a[1], a[2], here);
#endif
#if TERMS > 1
    sum += weight_b * triple(b[0], b[1], b[2], here);
#endif
    result = vec4[3](sum[0], sum[1], sum[2]);
    squares = vec2(square(sum), square(own));
#if STEP
    mat3x4 stepped = triple(y[0], y[1], y[2], here) + alpha * triple(a[0], a[1], a[2], here);
    next_y = vec4[3](stepped[0], stepped[1], stepped[2]);
#endif
}
