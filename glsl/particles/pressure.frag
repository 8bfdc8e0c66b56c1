#version 330 core
// The forces of pressure and viscosity on each particle, from its sorted neighbours.
//
// Tuned: as in density.frag. Nothing is interpolated, so a pair's two forces cancel as they should.
#include "particles/lib/mirror.glsl"
#include "particles/lib/neighbours.glsl"

uniform sampler2D motions;  // velocity, density

out vec3 force;

vec3 own_velocity, total;
float own_load;

void visit(int neighbour, vec3 apart, float r2) {
    vec4 other = in_slot(motions, neighbour);
    vec3 friction = 2.0 * viscosity * (other.xyz - own_velocity);
    total += kernel_f(sqrt(r2)) * ((own_load + load_at(other.w)) * apart + friction);
}

void main() {
    int slot = own_slot();
    force = vec3(0.0);
    for (int n = 0; n < IMAGES; ++n) {
        vec3 flip, point = in_slot(places, slot).xyz;
        if (!mirror(first_image + n, point, flip)) {
            if (ROUNDS == 1) discard;
            continue;
        }
        vec4 own = in_slot(motions, slot);
        own_velocity = flip * own.xyz;
        own_load = load_at(own.w);
        total = vec3(0.0);
        visit_neighbours(point);
        force += flip * total;
    }
}
