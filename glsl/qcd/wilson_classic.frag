#version 330 core
// One half of a spinor under the Wilson hopping term:
//   result = scale sum over mu of [(1 - gamma) U(x) psi(x + mu) + (1 + gamma) U(x - mu)^+ psi(x - mu)].
// That takes 26 textures. With fewer, DIRECTIONS is 1 and not 4, and a pass adds one mu to those before it.
//
// The lattice is a texture of (Lx Ly) x (Lz Lt) texels. A half spinor is three textures, one for each colour,
// whose RGBA are two complex spins. A link's 18 reals take five textures, and the two channels left over
// say where x + mu is. The links already carry the sign of the boundary in time.
#include "qcd/triple.glsl"

uniform sampler2D same[3];   // the half of psi that matches the result
uniform sampler2D other[3];  // its other half
uniform sampler2D links[5 * DIRECTIONS];
uniform vec4 gamma_same;  // for each mu, the two blocks of gamma in the result's rows
uniform mat4 gamma_other[4];
uniform float scale;
#if DIRECTIONS == 1
uniform sampler2D sum[3];
uniform int direction;
#endif
out vec4 result[3];

// This half of (1 + side gamma) psi. Each column is a colour.
mat3x4 projected(int mu, ivec2 at, float side) {
    mat3x4 own = triple(same[0], same[1], same[2], at), rest = triple(other[0], other[1], other[2], at);
    return own + side * (gamma_same[mu] * own + gamma_other[mu] * rest);
}

// The nine entries of a link, row by row.
vec2[9] link(sampler2D l0, sampler2D l1, sampler2D l2, sampler2D l3, sampler2D l4, ivec2 at) {
    vec4 a = texelFetch(l0, at, 0), b = texelFetch(l1, at, 0), c = texelFetch(l2, at, 0);
    vec4 d = texelFetch(l3, at, 0), e = texelFetch(l4, at, 0);
    return vec2[9](a.xy, a.zw, b.xy, b.zw, c.xy, c.zw, d.xy, d.zw, e.xy);
}

ivec2 ahead(sampler2D l4, ivec2 at) { return ivec2(texelFetch(l4, at, 0).zw); }

// Mirroring the texture reverses all four axes, so a step back is a step ahead in the mirror.
ivec2 mirrored(ivec2 at) { return textureSize(same[0], 0) - 1 - at; }
ivec2 behind(sampler2D l4, ivec2 at) { return mirrored(ahead(l4, mirrored(at))); }

// A complex number times two complex spins.
vec4 times(vec2 z, vec4 spins) { return z.x * spins + z.y * vec4(-spins.y, spins.x, -spins.w, spins.z); }
vec2 conjugate(vec2 z) { return vec2(z.x, -z.y); }

mat3x4 along(int mu, sampler2D l0, sampler2D l1, sampler2D l2, sampler2D l3, sampler2D l4) {
    ivec2 here = ivec2(gl_FragCoord.xy), back = behind(l4, here);
    vec2 u[9] = link(l0, l1, l2, l3, l4, here), u_back[9] = link(l0, l1, l2, l3, l4, back);
    mat3x4 next = projected(mu, ahead(l4, here), -1.0), last = projected(mu, back, 1.0);
    mat3x4 hop = mat3x4(0.0);
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 3; c++) {
            hop[r] += times(u[3 * r + c], next[c]) + times(conjugate(u_back[3 * c + r]), last[c]);
        }
    }
    return hop;
}

// GLSL 3.30 cannot index samplers by a loop's counter.
#define LINKS(n) links[5 * n], links[5 * n + 1], links[5 * n + 2], links[5 * n + 3], links[5 * n + 4]

void main() {
#if DIRECTIONS == 4
    mat3x4 total = scale * (along(0, LINKS(0)) + along(1, LINKS(1)) + along(2, LINKS(2)) + along(3, LINKS(3)));
#else
    mat3x4 total = triple(sum[0], sum[1], sum[2], ivec2(gl_FragCoord.xy)) + scale * along(direction, LINKS(0));
#endif
    result[0] = total[0];
    result[1] = total[1];
    result[2] = total[2];
}
