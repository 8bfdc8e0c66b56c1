#version 330 core
#include "grid.glsl"

uniform sampler2D velocity;
out float divergence;

vec2 at(int dx, int dy) { return texture(velocity, node(dx, dy)).xy; }

void main() {
    vec2 slopes = vec2(at(1, 0).x - at(-1, 0).x, at(0, 1).y - at(0, -1).y) / (2.0 * spacing());
    divergence = slopes.x + slopes.y;
}
