#version 330 core
// A sum over neighbours is drawn in rounds, each a triangle that covers the target, added by blending.
//
// A row of cells may hold any number of particles, but a fragment may not loop for ever: some drivers
// stop it without a word. So a round takes the next `round_size` particles of each row. The host draws
// enough rounds for all the particles to be in one cell, and this program drops those that no row
// needs. Usually only the first is left, and nothing had to be read back to know it.
#include "lib/fold.glsl"
#include "lib/quad.glsl"

uniform usampler2D sorted_keys;
uniform int count, round_size, key_mask, slices;
uniform int all_images;   // each round is drawn once for each of a particle's mirror images
uniform int loop_budget;

flat out int skipped;  // how many of each row's particles the earlier rounds took
flat out int first_image;

// False only if no row holds more than `size` particles. Such a row would cover a whole stretch
// between two multiples of size/2, and the keys at that stretch's ends would be close.
bool may_hold_more(int size) {
    int stretch = max(size / 2, 1);  // a compiler that ran this for the first round too must not hang
    if (count / stretch >= loop_budget) return true;
    bool found = false;
    for (int first = 0; first < count; first += stretch) {
        uint span = fetch(sorted_keys, (first + stretch) % count).r - fetch(sorted_keys, first).r;
        found = found || (int(span) & key_mask) <= 2 * slices + 1;
    }
    return found;
}

void main() {
    int triangle = gl_VertexID / 3, corner = gl_VertexID % 3;
    skipped = triangle / all_images * round_size;
    first_image = triangle % all_images;
    bool needed = skipped == 0 || may_hold_more(skipped);
    gl_Position = needed ? vec4(corner == 1 ? 3.0 : -1.0, corner == 2 ? 3.0 : -1.0, 0.0, 1.0) : NOWHERE;
}
