#version 330 core
// A band that flows right between two that flow left, with a slight wave across them.
uniform ivec2 output_size;

layout(location = 0) out vec2 velocity;
layout(location = 1) out vec3 dye;

void main() {
    vec2 place = gl_FragCoord.xy / vec2(output_size);
    float side = tanh(30.0 * (0.25 - abs(place.y - 0.5)));
    velocity = vec2(side, 0.1 * sin(6.2831853 * place.x));
    dye = mix(vec3(0.05, 0.2, 0.5), vec3(1.0, 0.6, 0.1), 0.5 + 0.5 * side) + 0.6 * (1.0 - side * side);
}
