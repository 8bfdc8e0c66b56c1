#version 330 core
// Space subdivision: the key of the slice of space that each particle is in. The sort comes next.
#include "lib/array.glsl"
#include "particles/lib/cells.glsl"
#include "particles/lib/particle.glsl"

out uint key;

void main() {
    vec3 within;
    ivec3 cube = cube_of(probe(load(output_texel())), within);
    key = uint(key_of(cube, within.x));
}
