// For fragment programs: which element this is. With `fetch`, a kernel can forget that arrays are folded.
#include "lib/fold.glsl"
#include "lib/output.glsl"

// gl_FragCoord is exact at any size; an interpolated texture coordinate is not.
ivec2 output_texel() {
    return ivec2(gl_FragCoord.xy);
}

int output_index() {
    return output_texel().y * output_size.x + output_texel().x;
}
