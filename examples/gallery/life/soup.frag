#version 330 core
#include "lib/array.glsl"
#include "../hash.glsl"

out float cells;

void main() {
    cells = float(random(output_index()) < 0.35);
}
