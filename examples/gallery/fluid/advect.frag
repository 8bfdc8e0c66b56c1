#version 330 core
// Each node takes the value from where its fluid was a step ago.
#include "grid.glsl"

#ifndef QUANTITY
#define QUANTITY vec3
#endif

uniform sampler2D velocity, quantity;
uniform float dt;
out QUANTITY carried;

void main() {
    vec2 origin = node(0, 0) - dt * texelFetch(velocity, ivec2(gl_FragCoord.xy), 0).xy;
    carried = QUANTITY(texture(quantity, origin));
}
