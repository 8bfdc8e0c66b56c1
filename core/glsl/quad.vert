#version 330 core
// The vertex program of every ordinary pass: a quad that covers the target, one fragment for each texel.
#include "lib/quad.glsl"

void main() {
    vec2 corner = quad_corner();

    // A GPU shades the 2x2 blocks on the seam between the quad's triangles twice. A lone quad can be
    // stretched until its seam lies outside, since the scissor trims it back.
    if (output_rectangles[1].z == 0) {
        ivec4 lone = output_rectangles[0];
        corner = 2.0 * corner - vec2(lone.x + lone.z, lone.y);
    }
    gl_Position = clip_position(corner);
}
