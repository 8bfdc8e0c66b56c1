#version 330 core
// One leapfrog step of the wave equation: u' = 2u - u_before + c2 * laplacian(u). The rim is not drawn, and stays 0.
uniform sampler2D u, u_before;
uniform float c2;  // (speed * dt / h)^2; stable up to 1/2
layout(location = 0) out float u_next;
layout(location = 1) out float u_kept;

float at(sampler2D field, int dx, int dy) { return texelFetch(field, ivec2(gl_FragCoord.xy) + ivec2(dx, dy), 0).r; }

void main() {
    float laplacian = at(u, -1, 0) + at(u, 1, 0) + at(u, 0, -1) + at(u, 0, 1) - 4.0 * at(u, 0, 0);
    u_next = 2.0 * at(u, 0, 0) - at(u_before, 0, 0) + c2 * laplacian;
    u_kept = at(u, 0, 0);
}
