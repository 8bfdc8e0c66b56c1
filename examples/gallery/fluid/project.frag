#version 330 core
// Taking the pressure's gradient away leaves a flow that does not compress.
#include "grid.glsl"

uniform sampler2D velocity, pressure;
out vec2 projected;

float at(int dx, int dy) { return texture(pressure, node(dx, dy)).r; }

void main() {
    vec2 gradient = vec2(at(1, 0) - at(-1, 0), at(0, 1) - at(0, -1)) / (2.0 * spacing());
    projected = texelFetch(velocity, ivec2(gl_FragCoord.xy), 0).xy - gradient;
}
