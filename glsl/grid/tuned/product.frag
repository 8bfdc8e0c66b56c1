#version 330 core
// q = A p, with A assembled on the fly: five or nine fetches of k stand for the bands of four nodes.
#include "grid/tuned/matrix.glsl"

uniform sampler2D p;
out vec4 q;

void main() {
    ivec2 texel = this_texel();
    mat4 direction = window_at(p, texel);
    q = zero_outside(mass_at(texel) * at(direction, 0, 0) + outflow(star_of(links_at(texel)), direction));
}
