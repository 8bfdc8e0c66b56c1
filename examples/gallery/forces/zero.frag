#version 330 core
layout(location = 0) out vec3 acceleration;
layout(location = 1) out vec4 jerk_and_potential;

void main() {
    acceleration = vec3(0.0);
    jerk_and_potential = vec4(0.0);
}
