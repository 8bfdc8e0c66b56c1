#version 330 core
// A fragment cannot choose where it writes, but a vertex can.
#include "lib/fold.glsl"
#include "lib/quad.glsl"

uniform sampler2D samples;

void main() {
    int bin = int(fetch(samples, gl_VertexID).r * float(output_size.x));
    gl_Position = texel_centre(ivec2(bin, 0));
}
