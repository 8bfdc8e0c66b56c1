// The search for neighbours among the sorted particles. With ROUNDS, a fragment is one of those that
// rounds.vert makes, and takes one round for one mirror image. Without, it takes its whole sum.
#include "lib/array.glsl"
#include "particles/lib/cells.glsl"

// Slots that follow one another search the same rows.
#pragma work_group 32 1

uniform sampler2D places;
uniform isampler2D starts;
uniform int count, round_size;
uniform float reach;

#if ROUNDS
flat in int skipped, first_image;
#define IMAGES 1
#else
const int skipped = 0, first_image = 0;
uniform int all_images;
#define IMAGES all_images
#endif

// The kernel's own part. `apart` leads from the neighbour to the point, and `r2` is its length squared.
void visit(int neighbour, vec3 apart, float r2);

// One particle of a sorted array. Each is as wide as the target, which saves asking textureSize.
vec4 in_slot(sampler2D sorted, int slot) {
    return texelFetch(sorted, texel_of(slot, output_size.x), 0);
}

int own_slot() {
    int slot = output_index();
#if ROUNDS
    // The triangle also covers the texels that pad the array's last row.
    if (slot >= count) discard;
#endif
    return slot;
}

// Visits this round's share of the particles within reach of `point`. They lie in nine rows of cubes.
void visit_neighbours(vec3 point) {
    vec3 within;
    ivec3 cube = cube_of(point, within);
    int starts_width = textureSize(starts, 0).x;
    for (int n = 0; n < 9; ++n) {
        ivec3 row = ivec3(0, n / 3 - 1, n % 3 - 1);
        // The farther off a row is, the shorter the part of it that the ball of reach cuts. Its radius is
        // just under a cube's width.
        vec2 gap = max(abs(vec2(row.yz) + 0.5 - within.yz) - 0.5, 0.0);
        float half_chord = sqrt(max(0.999 - dot(gap, gap), 0.0));
        int first_key = key_of(cube + row, within.x - half_chord);
        int end_key = (key_of(cube + row, within.x + half_chord) + 1) & key_mask;
        int first = texelFetch(starts, texel_of(first_key, starts_width), 0).r + skipped;
        // Where the keys wrap round, so does the sorted array.
        int end = texelFetch(starts, texel_of(end_key, starts_width), 0).r + (end_key < first_key ? count : 0);
        end = half_chord > 0.0 ? min(end, first + round_size) : first;
        for (int slot = first; slot < end; ++slot) {
            int neighbour = slot < count ? slot : slot - count;
            vec3 apart = point - in_slot(places, neighbour).xyz;
            float r2 = dot(apart, apart);
            if (r2 < reach * reach) visit(neighbour, apart, r2);
        }
    }
}
