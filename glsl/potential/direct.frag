#version 330 core
// The tuned direct sum. It differs from classic.frag in three ways:
// - A pass loops over thousands of sources in a uniform block, so the write hardly counts. They come in runs
//   of eight cells along x, and the host leaves out the empty runs.
// - A fragment is four cells along x. Its 32 pairs with a run have only 11 different distances, so it takes
//   11 inverse square roots, which are what a plain loop waits for.
// - The sum is a tree: a run, a group of runs, the groups of a pass. Passes are added without rounding.
#include "lib/array.glsl"
#include "lib/exact.glsl"

// As a compute shader. All its groups run at once, and large ones are dealt out more evenly.
#pragma work_group 16 16

struct Run {
    vec4 start;  // its first cell
    vec4 masses[2];
};

layout(std140) uniform Sources {
    Run runs[MOST_GROUPS * RUNS_PER_GROUP];
};
uniform int groups;
uniform ivec3 extents;  // in texels
uniform sampler2D total;
uniform sampler2D total_error;
layout(location = 0) out vec4 next_total;
layout(location = 1) out vec4 next_total_error;

// The sum of mass / r over four sources in a row, at each of four cells in a row.
// `near[i]` is 1 / r from a source to the cell that is i - 3 places further along the row.
vec4 row_on_row(vec4 masses, vec3 near_0_to_2, vec4 near_3_to_6) {
    return masses.x * near_3_to_6
         + masses.y * vec4(near_0_to_2.z, near_3_to_6.xyz)
         + masses.z * vec4(near_0_to_2.yz, near_3_to_6.xy)
         + masses.w * vec4(near_0_to_2, near_3_to_6.x);
}

// 1 / r for four offsets along x in a row. Runs and texels start at multiples of four, so only the first
// offset can be a cell's from itself.
vec4 nearness(float first_dx, float across2) {
    vec4 dx = first_dx + vec4(0.0, 1.0, 2.0, 3.0);
    vec4 r2 = dx * dx + across2;
    vec4 near = inversesqrt(r2);
    return vec4(r2.x > 0.0 ? near.x : 0.0, near.yzw);
}

vec4 sum_of_run(int run, vec3 first_cell) {
    vec3 offset = first_cell - runs[run].start.xyz;
    float across2 = dot(offset.yz, offset.yz);
    vec4 back_8 = nearness(offset.x - 8.0, across2);
    vec4 back_4 = nearness(offset.x - 4.0, across2);
    vec4 level = nearness(offset.x, across2);
    return row_on_row(runs[run].masses[0], back_4.yzw, level) + row_on_row(runs[run].masses[1], back_8.yzw, back_4);
}

void main() {
    vec3 first_cell = vec3(cell_of(output_index(), extents) * ivec3(4, 1, 1));
    vec4 sum = vec4(0.0);
    for (int group = 0; group < groups; group++) {
        vec4 group_sum = vec4(0.0);
        for (int run = 0; run < RUNS_PER_GROUP; run++) {
            group_sum += sum_of_run(group * RUNS_PER_GROUP + run, first_cell);
        }
        sum += group_sum;
    }
    vec4 error;
    next_total = two_sum(texelFetch(total, output_texel(), 0), -sum, error);
    next_total_error = texelFetch(total_error, output_texel(), 0) + error;
}
