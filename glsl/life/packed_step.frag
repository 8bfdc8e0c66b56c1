#version 330 core
// Several generations of Life on a packed grid. What differs from step.frag, and why it is faster:
//
// - A cell is a bit, and neighbours are counted by logic gates: 32 cells an instruction.
// - A fragment writes a tile of up to eight rows, one to a target, so each row that it fetches and
//   sums serves three rows of results.
// - Writing costs far more than reading or logic, so a fragment also reads a fringe four cells deep
//   around its tile, and runs up to four generations in registers. Each generation spoils one more
//   cell of the fringe, from the outside in. The tile stays right.

// With every loop unrolled, each index is a constant and the array becomes registers. NVIDIA's
// compiler has to be told; others ignore a pragma that they do not know.
#pragma optionNV(unroll all)
// As a compute shader. A grid has few tiles across, and a narrow group hangs over its edge the least.
#pragma work_group 2 32

#include "life/packed.glsl"
#include "life/packed_rule.glsl"

const int FRINGE = 4;
const int ROWS = FRINGE + TILE.y + FRINGE;
const int IN_STEP = 8;  // The side of a square that holds the fragments which a GPU runs together.

// A GPU gets a SPECIALISED program for its full passes, from which the compiler drops all work on
// spoilt rows. A software driver would take too long to compile that one as well.
#if SPECIALISED
const int generations = FRINGE;
#else
uniform int generations;
#endif
uniform ivec2 tiles;  // How many there are. The first and the last are neighbours.
uniform ivec4 walls;  // Only cells from .xy up to .zw can live. A torus has its walls out of reach.

out uvec4 next[TILE_ROWS];

uvec4 rows[ROWS];

int before(int place, int count) { return place > 0 ? place - 1 : count - 1; }
int after(int place, int count) { return place < count - 1 ? place + 1 : 0; }

// Fetches the tile and its fringe: rows above and below, and the spare bits from either side.
void load(ivec2 tile) {
    int west = before(tile.x, tiles.x), east = after(tile.x, tiles.x), y = tile.y;
    for (int r = 0; r < FRINGE; r += TILE.y) y = before(y, tiles.y);
    for (int r = 0; r < ROWS; r++) {
        int row = (r + FRINGE * (TILE.y - 1)) % TILE.y;
        if (row == 0 && r > 0) y = after(y, tiles.y);
        // No two of these have a bit in common, and a GPU can shift and add in one instruction.
        rows[r] = tile_row(ivec2(tile.x, y), row) + (tile_row(ivec2(west, y), row) >> 30)
                                                  + (tile_row(ivec2(east, y), row) << 30);
    }
}

// Kills whatever lies outside the cells from `start` up to `end`, counted from the tile's corner.
void confine(ivec2 start, ivec2 end) {
    uvec4 inside = columns(start.x, end.x);
    for (int r = 0; r < ROWS; r++) {
        rows[r] &= inside & (r - FRINGE >= start.y && r - FRINGE < end.y ? ~0u : 0u);
    }
}

// Each cell of a row, plus the cells to its west and east.
Sum3 sum_across(uvec4 row) { return add(uvec4(row.w << 1, row.xyz), row, uvec4(row.yzw, row.x >> 1)); }

// Advances all but the outer `fringe` rows at each end, two at a time: both need the sum of the two.
void run_generation(int fringe) {
    Sum3 above = sum_across(rows[fringe - 1]), upper = sum_across(rows[fringe]);
    // Mesa unrolls a loop this large only if it runs over the whole of an array.
    for (int r = 0; r < ROWS; r++) {
        if (r >= fringe && r < ROWS - fringe && (r - fringe) % 2 == 0) {
            Sum3 lower = sum_across(rows[r + 1]), below = sum_across(rows[r + 2]);
            Sum7 both = add(upper, lower);
            rows[r] = rule(rows[r], both, above);
            rows[r + 1] = rule(rows[r + 1], both, below);
            above = lower;
            upper = below;
        }
    }
}

void run_generations(bool confined, ivec2 start, ivec2 end) {
    if (confined) confine(start, end);
    for (int g = 0; g < generations; g++) {
        run_generation(SPECIALISED == 1 ? g + 1 : 1);
        if (confined) confine(start, end);
    }
}

void main() {
    ivec2 tile = ivec2(gl_FragCoord.xy);
    ivec2 start = walls.xy - tile * TILE, end = walls.zw - tile * TILE;
    // Fragments that run in step must all take the same branch, or each waits through both.
    ivec2 first = (tile & -IN_STEP) * TILE - FRINGE, last = first + IN_STEP * TILE + 2 * FRINGE;
    bool near_wall = any(lessThan(first, walls.xy)) || any(greaterThan(last, walls.zw));

    load(tile);
    // One branch around all the generations leaves nearly every tile a straight run of gates. A software
    // driver runs both ways of a branch, and is faster without one.
    if (near_wall || SPECIALISED == 0) {
        run_generations(true, start, end);
    } else {
        run_generations(false, start, end);
    }
    uvec4 kept[TILE_ROWS];
    for (int r = 0; r < TILE.y; r++) kept[r] = rows[FRINGE + r] & OWN_BITS;
    next = kept;
}
