#version 330 core
// A turning sheet of bodies, each where its texel is, with most of the mass in two clumps.
uniform ivec2 output_size;

layout(location = 0) out float mass;
layout(location = 1) out vec3 position;
layout(location = 2) out vec3 velocity;

float clump(vec2 away) { return exp(-60.0 * dot(away, away)); }

void main() {
    vec2 place = gl_FragCoord.xy / vec2(output_size) - 0.5;
    mass = 0.0002 + 0.02 * clump(place - vec2(0.2, 0.15)) + 0.015 * clump(place + 0.2);
    position = vec3(place, 0.2 * place.x * place.y);
    velocity = vec3(-place.y, place.x, 0.1 * place.x);
}
