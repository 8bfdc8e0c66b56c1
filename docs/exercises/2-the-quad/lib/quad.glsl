// For vertex programs: where the quad's corners are, and how to aim at a texel.
#include "lib/output.glsl"

// The pass's region, each as x, y, width and height. Usually there is one, the whole target, and the rest are empty.
uniform ivec4 output_rectangles[4];

// This vertex's corner of a unit square. The core profile has no GL_QUADS, so a quad is two triangles.
ivec2 square_corner() {
    const ivec2 CORNERS[6] = ivec2[6](ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 0), ivec2(1, 1), ivec2(0, 1));
    return CORNERS[gl_VertexID % 6];
}

// This vertex's corner of the region, in texels.
vec2 quad_corner() {
    ivec4 rectangle = output_rectangles[gl_VertexID / 6];
    return vec2(rectangle.xy + square_corner() * rectangle.zw);
}

// The gl_Position of a place in the target, given in texels.
vec4 clip_position(vec2 place) {
    // TODO: take `place` to clip space. The target's edges are at 0 and at output_size.
    return vec4(place / vec2(output_size), 0.0, 1.0);
}

// The gl_Position of a point that lands on one texel. Aimed at an edge, it could fall to either side.
vec4 texel_centre(ivec2 texel) {
#ifdef GL_ES
    gl_PointSize = 1.0;  // OpenGL ES leaves it undefined otherwise.
#endif
    return clip_position(vec2(texel) + 0.5);
}

// A gl_Position that is clipped away: how a vertex program drops a point.
const vec4 NOWHERE = vec4(4.0, 4.0, 4.0, 1.0);
