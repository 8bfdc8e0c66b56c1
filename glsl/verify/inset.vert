#version 330 core
// Draws the region's quads with each edge just outside the outermost texels' centres, so that a quad which is out by a
// fraction of a texel loses some.
#include "lib/quad.glsl"

const float INSET = 0.375;

void main() {
    gl_Position = clip_position(quad_corner() + INSET * vec2(1 - 2 * square_corner()));
}
