#version 330 core
// The pull of one slice of the sources on one group of four bodies. total.frag adds up the slices.
//
// What differs from classic.frag, and why it is faster:
// - The loop over sources is in here, so the sums stay in registers. The classic kernel reads and writes
//   them for every term, and a write costs as much as a hundred multiplications.
// - Each lane of a vec4 is another body, so a source is fetched once for four interactions.
// - The sources are cut into slices, so that even a block of a few bodies has fragments for the whole GPU.
//
// HERMITE 1: the bodies get jerk and potential too. 0: acceleration alone.
// WITHOUT_ACCELERATION: only jerk and potential. Where OpenGL ES grants too few targets, the sum takes two passes.
// DOUBLE_SINGLE 1: a position is the sum of a high and a low word.
#include "lib/array.glsl"
#include "nbody/partials.glsl"

uniform sampler2D position;  // xyz, and G times the mass; the padding of the last row is massless
uniform sampler2D velocity;
uniform sampler2D position_low;
uniform int first_body;      // a multiple of four; the groups run on from here
uniform int bodies;
uniform int groups;
uniform int slice_length;    // a multiple of TILE, which is 1 or 8
uniform float softening2;    // never quite zero, so that a body's pull on itself is a finite number times zero
uniform float one = 1.0;

#ifdef WITHOUT_ACCELERATION
vec4 ax, ay, az;
layout(location = 0) out vec4 jx;
layout(location = 1) out vec4 jy;
layout(location = 2) out vec4 jz;
layout(location = 3) out vec4 potential;
#else
layout(location = 0) out vec4 ax;
layout(location = 1) out vec4 ay;
layout(location = 2) out vec4 az;
#if HERMITE
layout(location = 3) out vec4 jx;
layout(location = 4) out vec4 jy;
layout(location = 5) out vec4 jz;
layout(location = 6) out vec4 potential;
#endif
#endif

// One vector for each of the four bodies.
struct Vectors {
    vec4 x, y, z;
};

Vectors gather(sampler2D line, int first) {
    mat4 lanes = transpose(mat4(fetch(line, first), fetch(line, first + 1), fetch(line, first + 2), fetch(line, first + 3)));
    return Vectors(lanes[0], lanes[1], lanes[2]);
}

Vectors minus(vec3 source, Vectors own) {
    return Vectors(source.x - own.x, source.y - own.y, source.z - own.z);
}

Vectors own_position, own_position_low, own_velocity;

Vectors separation(vec3 source, ivec2 texel) {
    Vectors d = minus(source, own_position);
#if DOUBLE_SINGLE
    // The high words of near bodies cancel exactly, and only then may the low words join. A compiler may
    // reorder a sum, but not across a factor that it does not know; and a multiply-add costs no more than an add.
    Vectors low = minus(texelFetch(position_low, texel, 0).xyz, own_position_low);
    d = Vectors(one * d.x + low.x, one * d.y + low.y, one * d.z + low.z);
#endif
    return d;
}

// Bracketed as a chain of multiply-adds.
vec4 inverse_length(Vectors d) {
    return inversesqrt(d.z * d.z + (d.y * d.y + (d.x * d.x + softening2)));
}

// Adds a source's acceleration and jerk to the outputs, and returns its m/r.
vec4 add_pull(ivec2 texel) {
    vec4 source = texelFetch(position, texel, 0);
    Vectors d = separation(source.xyz, texel);
    vec4 inverse_r = inverse_length(d);
    vec4 inverse_r2 = inverse_r * inverse_r;
    vec4 m_over_r = source.w * inverse_r;
    vec4 m_over_r3 = m_over_r * inverse_r2;
    ax += m_over_r3 * d.x;
    ay += m_over_r3 * d.y;
    az += m_over_r3 * d.z;
#if HERMITE
    Vectors dv = minus(texelFetch(velocity, texel, 0).xyz, own_velocity);
    vec4 approach = (d.z * dv.z + (d.y * dv.y + d.x * dv.x)) * inverse_r2 * -3.0;
    jx += m_over_r3 * (dv.x + approach * d.x);
    jy += m_over_r3 * (dv.y + approach * d.y);
    jz += m_over_r3 * (dv.z + approach * d.z);
#endif
    return m_over_r;
}

// The same for TILE sources in one row. Written out, they run faster on NVIDIA than in a loop.
vec4 add_tile(ivec2 texel) {
    vec4 m_over_r = add_pull(texel);
#if TILE == 8
    m_over_r += add_pull(texel + ivec2(1, 0));
    m_over_r += add_pull(texel + ivec2(2, 0));
    m_over_r += add_pull(texel + ivec2(3, 0));
    m_over_r += add_pull(texel + ivec2(4, 0));
    m_over_r += add_pull(texel + ivec2(5, 0));
    m_over_r += add_pull(texel + ivec2(6, 0));
    m_over_r += add_pull(texel + ivec2(7, 0));
#endif
    return m_over_r;
}

void main() {
    int slice = partial_index(output_texel()) / groups;
    int own = first_body + 4 * (partial_index(output_texel()) - slice * groups);
    int start = slice * slice_length, end = min(start + slice_length, bodies);
    own_position = gather(position, own);
#if DOUBLE_SINGLE
    own_position_low = gather(position_low, own);
#endif
    ax = ay = az = vec4(0.0);
#if HERMITE
    own_velocity = gather(velocity, own);
    jx = jy = jz = potential = vec4(0.0);

    // A body's potential must leave itself out. To spare the main loop that test, the eight sources
    // around the group are added here.
    int near = own & ~7;
    for (int j = max(near, start); j < min(near + 8, end); j++) {
        ivec2 texel = texel_of(j, textureSize(position, 0).x);
        vec4 source = texelFetch(position, texel, 0);
        vec4 m_over_r = source.w * inverse_length(separation(source.xyz, texel));
        potential -= mix(m_over_r, vec4(0.0), equal(ivec4(j - own), ivec4(0, 1, 2, 3)));
    }
#endif

    int width = textureSize(position, 0).x;
    for (int first = start; first < end; first += TILE) {
        vec4 m_over_r = add_tile(texel_of(first, width));
#if HERMITE
        if ((first & ~7) != near) potential -= m_over_r;
#endif
    }
}
