#version 330 core
// The quad for a user's kernel that reads a texture coordinate: it runs from (0, 0) to (1, 1) across the output, or
// for rectangle textures, to the output's size. The host names the kernel's `in vec2`, its gl_TexCoord, or both.
#include "lib/quad.glsl"

#ifdef QUADPASS_COORDINATE
out vec2 QUADPASS_COORDINATE;
#endif
#ifdef QUADPASS_COORDINATES
out vec4 QUADPASS_COORDINATES[1];
#endif

void main() {
#if QUADPASS_IN_TEXELS
    vec2 quadpass_place = quad_corner();
#else
    vec2 quadpass_place = quad_corner() / vec2(output_size);
#endif
#ifdef QUADPASS_COORDINATE
    QUADPASS_COORDINATE = quadpass_place;
#endif
#ifdef QUADPASS_COORDINATES
    QUADPASS_COORDINATES[0] = vec4(quadpass_place, 0.0, 1.0);
#endif
    gl_Position = clip_position(quad_corner());
}
