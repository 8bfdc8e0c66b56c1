#version 330 core
// One of a program's arrays as a plane of floats, to be drawn. SHOWN is what to show of each `value`.
#include "lib/array.glsl"

#ifndef SAMPLER
#define SAMPLER sampler2D
#define TEXEL vec4
#define SHOWN value
#endif

uniform SAMPLER values;
uniform int first;  // of the elements of a volume's slice; negative for any other array
uniform bool y_is_up;
out TEXEL shown;

void main() {
    ivec2 texel = output_texel();
    if (y_is_up) texel.y = output_size.y - 1 - texel.y;
    vec4 value = vec4(first < 0 ? texelFetch(values, texel, 0) : fetch(values, first + texel.y * output_size.x + texel.x));
    shown = SHOWN;
}
