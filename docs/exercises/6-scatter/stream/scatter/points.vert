#version 330 core
// Point cloud scatter: a vertex, unlike a fragment, chooses where it lands. One is drawn for each value.
#include "lib/quad.glsl"
#include "stream/element.glsl"

uniform usampler2D destinations;
uniform uint room;  // elements in the target
flat out int source;

void main() {
    source = gl_VertexID;
    uint destination = element(destinations, source).x;
    // TODO: go to the texel of element `destination`, if there is one.
    gl_Position = texel_centre(ivec2(0, 0));
}
