#version 330 core
// One Jacobi sweep for laplacian(pressure) = divergence. The last step's pressure is the first guess.
#include "grid.glsl"

uniform sampler2D pressure, divergence;
out float next;

float at(int dx, int dy) { return texture(pressure, node(dx, dy)).r; }

void main() {
    vec2 weight = vec2(output_size * output_size);
    float around = weight.x * (at(-1, 0) + at(1, 0)) + weight.y * (at(0, -1) + at(0, 1));
    next = (around - texelFetch(divergence, ivec2(gl_FragCoord.xy), 0).r) / (2.0 * (weight.x + weight.y));
}
