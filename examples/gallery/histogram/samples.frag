#version 330 core
// The mean of three uniform numbers, which is nearly a bell.
#include "lib/array.glsl"
#include "../hash.glsl"

out float samples;

void main() {
    int first = 3 * output_index();
    samples = (random(first) + random(first + 1) + random(first + 2)) / 3.0;
}
