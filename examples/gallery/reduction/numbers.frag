#version 330 core
#include "lib/array.glsl"
#include "../hash.glsl"

out float number;

void main() {
    number = random(output_index());
}
