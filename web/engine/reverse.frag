#version 330 core
// Reverses a list. `fetch` finds each element with texel_of.
#include "lib/array.glsl"

uniform sampler2D position;
uniform int bodies;
out vec4 reversed;

void main() {
    reversed = fetch(position, bodies - 1 - output_index());
}
