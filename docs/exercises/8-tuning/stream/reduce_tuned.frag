#version 330 core
// One step of the tuned reduction. It differs from the 2x2 step in two ways:
// - A fragment combines TILES x TILES values, since a write costs a GPU several reads.
// - Those values are far apart. The input is cut into tiles the size of the output, and a fragment takes
//   its own texel of each. Neighbouring fragments then fetch neighbouring texels, which is the only way
//   for a GPU to read at the full rate; a contiguous 8x8 block is slower than 2x2.
//
// A software driver wants the opposite: consecutive values, which a CPU loads before they are asked for.
#include "lib/array.glsl"
#include "stream/element.glsl"
#include "stream/reduce_operation.glsl"

// A GPU needs all the fetches in flight at once, so its loops unroll. A software driver would only
// take longer to compile them.
#if SOFTWARE
uniform int tile_rows = TILES;
#else
const int tile_rows = TILES;
#endif
out TEXEL result;

void main() {
    result = IDENTITY;
    for (int y = 0; y < tile_rows; y++) {
        TEXEL row = IDENTITY;  // short sums round less than one long one
        for (int x = 0; x < TILES; x++) {
            // TODO: choose the texel, so that the fragments together take each value once.
            row = combine(row, value_at(output_texel()));
        }
        result = combine(result, row);
    }
}
