#version 330 core
// The Wilson hopping term from the sites of one parity onto those of the other:
//   result = scale H psi + weight_a a + weight_b b, with the first TERMS of a and b,
//   H psi(x) = sum over mu of (1 - gamma_mu) U_mu(x) psi(x + mu) + (1 + gamma_mu) U_mu(x - mu)^+ psi(x - mu).
//
// The classic kernel takes eight passes; this takes one, and is then bound by its 66 fetches.
// - Each projector has rank two, so a link multiplies one half spinor and not two.
// - Links come as two rows, and neighbours are computed: arithmetic is cheaper than fetching.
// - gamma_t is diagonal, so a step in time fetches only the half of the spinor that survives it.
// - The solver's sums ride along as a and b, because a write costs as much as seven fetches.
// - So do the multiplications of its scalar products, which would otherwise fetch the result again.
#include "qcd/checkerboard.glsl"
#include "qcd/triple.glsl"

// As a compute shader: a larger group finds more of its neighbours in the cache.
#pragma work_group 16 16

uniform int parity;  // of the sites that are written
uniform float scale;
// Textures 0 to 2 hold the colours of the upper two spins, and 3 to 5 those of the lower two.
uniform sampler2D psi[6];
#if TERMS > 0
uniform sampler2D a[6];
uniform float weight_a;
#endif
#if TERMS > 1
uniform sampler2D b[6];
uniform float weight_b;
#endif
layout(location = 0) out vec4 result[6];
layout(location = 6) out vec2 squares;  // of the result, and nothing

mat3x4 upper_at(ivec4 site) { return triple(psi[0], psi[1], psi[2], texel_of(site)); }
mat3x4 lower_at(ivec4 site) { return triple(psi[3], psi[4], psi[5], texel_of(site)); }

// i sigma_k on two complex spins. In space, gamma_k (upper, lower) = (-i sigma_k lower, i sigma_k upper).
vec4 i_sigma(int k, vec4 s) {
    return k == X ? vec4(-s.w, s.z, -s.y, s.x) : k == Y ? vec4(s.zw, -s.xy) : vec4(-s.y, s.x, s.w, -s.z);
}
mat3x4 i_sigma(int k, mat3x4 h) { return mat3x4(i_sigma(k, h[0]), i_sigma(k, h[1]), i_sigma(k, h[2])); }

// U on both spins of a half spinor.
vec4 times_i(vec4 s) { return vec4(-s.y, s.x, -s.w, s.z); }
mat3x4 times(Matrix u, mat3x4 h) {
    return h * u.re + mat3x4(times_i(h[0]), times_i(h[1]), times_i(h[2])) * u.im;
}

mat3x4 upper, lower;

// (1 -+ gamma_k) psi is (h, -+ i sigma_k h), where h = upper +- i sigma_k lower.
void hop_in_space(ivec4 site, int k) {
    ivec4 next = ahead(site, k), last = behind(site, k);
    mat3x4 forward = times(link(site, parity, k), upper_at(next) + i_sigma(k, lower_at(next)));
    mat3x4 backward = times(adjoint(link(last, 1 - parity, k)), upper_at(last) - i_sigma(k, lower_at(last)));
    upper += forward + backward;
    lower += i_sigma(k, backward - forward);
}

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    ivec4 site = site_at(here, parity), next = ahead(site, T), last = behind(site, T);
    upper = 2.0 * sign_behind(site) * times(adjoint(link(last, 1 - parity, T)), upper_at(last));
    lower = 2.0 * sign_ahead(site) * times(link(site, parity, T), lower_at(next));
#if ROLLED
    for (int k = X; k < up_to(3); k++) hop_in_space(site, k);
#else
    hop_in_space(site, X);
    hop_in_space(site, Y);
    hop_in_space(site, Z);
#endif
    upper *= scale;
    lower *= scale;
#if TERMS > 0
    upper += weight_a * triple(a[0], a[1], a[2], here);
    lower += weight_a * triple(a[3], a[4], a[5], here);
#endif
#if TERMS > 1
    upper += weight_b * triple(b[0], b[1], b[2], here);
    lower += weight_b * triple(b[3], b[4], b[5], here);
#endif
    result = vec4[6](upper[0], upper[1], upper[2], lower[0], lower[1], lower[2]);
    squares = vec2(square(upper) + square(lower), 0.0);
}
