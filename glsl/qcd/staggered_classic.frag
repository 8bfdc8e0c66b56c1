#version 330 core
// The staggered hopping term:
//   result = scale sum over mu of eta(x) [U(x) psi(x + mu) - U(x - mu)^+ psi(x - mu)].
// That takes 31 textures. With fewer, DIRECTIONS is 1 and not 4, and a pass adds one mu to those before it.
//
// A texel's RGBA are one complex number for each of two sites that are neighbours in x, so the lattice is a
// texture of (Lx Ly / 2) x (Lz Lt) texels. A field is three textures, one for each colour. A link is six: its
// first two rows, from which the third is rebuilt.
#include "qcd/triple.glsl"

uniform sampler2D psi[3];
uniform sampler2D links[6 * DIRECTIONS];
// One more than the coordinates of the texel ahead, in xy, and of the texel behind, in zw. The four signs are
// those of eta and the boundary, for both sites: ahead in xy, behind in zw.
uniform sampler2D neighbours[DIRECTIONS];
uniform float scale;
#if DIRECTIONS == 1
uniform sampler2D sum[3];
uniform int direction;
#endif
out vec4 result[3];

// Complex arithmetic for two sites at once.
vec4 times(vec4 a, vec4 b) { return a.xxzz * b + a.yyww * vec4(-b.y, b.x, -b.w, b.z); }
vec4 conjugate(vec4 a) { return vec4(a.x, -a.y, a.z, -a.w); }

// The values one site away. Along x, one of the two neighbours lies in this very texel.
ivec2 here;
ivec4 places;
bool along_x;
vec4 ahead(sampler2D field) {
    vec4 there = texelFetch(field, places.xy, 0);
    return along_x ? vec4(texelFetch(field, here, 0).zw, there.xy) : there;
}
vec4 behind(sampler2D field) {
    vec4 there = texelFetch(field, places.zw, 0);
    return along_x ? vec4(there.zw, texelFetch(field, here, 0).xy) : there;
}
vec4 own(sampler2D field) { return texelFetch(field, here, 0); }

// The nine entries of a link, row by row. The third row is the conjugate of the cross product of a and b.
vec4[9] link(vec4 a0, vec4 a1, vec4 a2, vec4 b0, vec4 b1, vec4 b2) {
    return vec4[9](a0, a1, a2, b0, b1, b2,
                   conjugate(times(a1, b2) - times(a2, b1)),
                   conjugate(times(a2, b0) - times(a0, b2)),
                   conjugate(times(a0, b1) - times(a1, b0)));
}

mat3x4 along(int mu, sampler2D index,
             sampler2D a0, sampler2D a1, sampler2D a2, sampler2D b0, sampler2D b1, sampler2D b2) {
    places = ivec4(abs(own(index))) - 1;
    along_x = mu == 0;
    vec4 u[9] = link(own(a0), own(a1), own(a2), own(b0), own(b1), own(b2));
    vec4 u_back[9] = link(behind(a0), behind(a1), behind(a2), behind(b0), behind(b1), behind(b2));
    // The signs stay out of the stored links: they would cancel in the third row.
    vec4 sign_ahead = sign(own(index)).xxyy, sign_behind = sign(own(index)).zzww;
    mat3x4 next = mat3x4(ahead(psi[0]), ahead(psi[1]), ahead(psi[2]));
    mat3x4 last = mat3x4(behind(psi[0]), behind(psi[1]), behind(psi[2]));
    mat3x4 hop = mat3x4(0.0);
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 3; c++) {
            hop[r] += sign_ahead * times(u[3 * r + c], next[c])
                    - sign_behind * times(conjugate(u_back[3 * c + r]), last[c]);
        }
    }
    return hop;
}

// GLSL 3.30 cannot index samplers by a loop's counter.
#define ROW(first) links[first], links[first + 1], links[first + 2]
#define INPUTS(n) neighbours[n], ROW(6 * n), ROW(6 * n + 3)

void main() {
    here = ivec2(gl_FragCoord.xy);
#if DIRECTIONS == 4
    mat3x4 total = scale * (along(0, INPUTS(0)) + along(1, INPUTS(1)) + along(2, INPUTS(2)) + along(3, INPUTS(3)));
#else
    mat3x4 total = triple(sum[0], sum[1], sum[2], here) + scale * along(direction, INPUTS(0));
#endif
    result[0] = total[0];
    result[1] = total[1];
    result[2] = total[2];
}
