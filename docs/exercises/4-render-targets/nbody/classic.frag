#version 330 core
// One term of the force sum, as in appendix A of Geldof's thesis: body i gains the pull of body (i + k) mod N.
// The host draws this for k = 1 ... N-1. A pass cannot add to the texture that it writes, so the sums so far
// come in from one pair of textures and go out to another; seven numbers need two render targets.
uniform sampler2D mass;  // times G
uniform sampler2D position;
uniform sampler2D velocity;
uniform sampler2D acceleration_so_far;
uniform sampler2D jerk_and_potential_so_far;
uniform int bodies;
uniform int k;
uniform float softening2;

layout(location = 0) out vec3 acceleration;
layout(location = 1) out vec4 jerk_and_potential;

void main() {
    // The list of bodies is folded row by row into the textures.
    int width = textureSize(position, 0).x;
    ivec2 self = ivec2(gl_FragCoord.xy);
    int j = (self.y * width + self.x + k) % bodies;
    ivec2 other = ivec2(j % width, j / width);

    float m = texelFetch(mass, other, 0).r;
    vec3 dx = texelFetch(position, other, 0).xyz - texelFetch(position, self, 0).xyz;
    vec3 dv = texelFetch(velocity, other, 0).xyz - texelFetch(velocity, self, 0).xyz;

    // A tracer pulls on nothing, even from the same place, where multiplying by its mass would give NaN.
    float inverse_r = m > 0.0 ? inversesqrt(dot(dx, dx) + softening2) : 0.0;
    float inverse_r2 = inverse_r * inverse_r;
    float m_over_r3 = m * inverse_r * inverse_r2;
    // TODO: the rate of change of m_over_r3 * dx.
    vec3 jerk = vec3(0.0);

    acceleration = texelFetch(acceleration_so_far, self, 0).xyz + m_over_r3 * dx;
    jerk_and_potential = texelFetch(jerk_and_potential_so_far, self, 0) + vec4(jerk, -m * inverse_r);
}
