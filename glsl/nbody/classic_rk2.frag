#version 330 core
// Half of a midpoint step, after Playne, Johnson and Hawick: a body sums the pull of all the others, and moves.
// The first pass goes half a step from the start. The second goes a whole step from the start again, with the
// velocity and the pull of that midpoint. The paper's threads share tiles of bodies; here the texture cache does.
uniform sampler2D position;  // xyz, and G times the mass: where the rates of change are found
uniform sampler2D velocity;
uniform sampler2D start_position;
uniform sampler2D start_velocity;
uniform int bodies;
uniform float softening2;
uniform float dt;

layout(location = 0) out vec4 next_position;
layout(location = 1) out vec3 next_velocity;

void main() {
    // The list of bodies is folded row by row into the textures.
    int width = textureSize(position, 0).x;
    ivec2 self = ivec2(gl_FragCoord.xy);
    vec3 here = texelFetch(position, self, 0).xyz;

    vec3 acceleration = vec3(0.0);
    for (int j = 0; j < bodies; j++) {
        ivec2 other = ivec2(j % width, j / width);
        vec4 source = texelFetch(position, other, 0);
        vec3 dx = source.xyz - here;
        // Neither the body itself nor a tracer pulls, even from the same place, where the sum would be NaN.
        float inverse_r = other != self && source.w > 0.0 ? inversesqrt(dot(dx, dx) + softening2) : 0.0;
        acceleration += source.w * inverse_r * inverse_r * inverse_r * dx;
    }

    vec4 start = texelFetch(start_position, self, 0);
    next_position = vec4(start.xyz + dt * texelFetch(velocity, self, 0).xyz, start.w);
    next_velocity = texelFetch(start_velocity, self, 0).xyz + dt * acceleration;
}
