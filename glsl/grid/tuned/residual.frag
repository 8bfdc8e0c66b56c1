#version 330 core
// residual = b - A x, on one level of the multigrid.
#include "grid/tuned/matrix.glsl"

uniform sampler2D b;
uniform sampler2D x;
out vec4 residual;

void main() {
    ivec2 texel = this_texel();
    mat4 u = window_at(x, texel);
    vec4 product = mass_at(texel) * at(u, 0, 0) + outflow(star_of(links_at(texel)), u);
    residual = zero_outside(texel_at(b, texel) - product);
}
