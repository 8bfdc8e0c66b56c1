#version 330 core
// The density at each particle, from its sorted neighbours.
//
// Tuned: a particle meets about 150 candidates in registers, where the classic path blends a footprint of
// 512 texels into memory. The sum goes into the spare channel of the velocities, so that the next
// pass gets both with one fetch.
#include "particles/lib/mirror.glsl"
#include "particles/lib/neighbours.glsl"

uniform sampler2D motions;

out vec4 motion;

float density = 0.0;

void visit(int neighbour, vec3 apart, float r2) {
    density += kernel_w(sqrt(r2));
}

void main() {
    int slot = own_slot();
    for (int n = 0; n < IMAGES; ++n) {
        vec3 flip, point = in_slot(places, slot).xyz;
        if (mirror(first_image + n, point, flip)) visit_neighbours(point);
        else if (ROUNDS == 1) discard;
    }
#if ROUNDS
    motion = vec4(0.0, 0.0, 0.0, density);  // blended into the velocities
#else
    motion = vec4(in_slot(motions, slot).xyz, density);
#endif
}
