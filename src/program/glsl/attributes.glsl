// Follows a vertex shader that has attributes. It finds the corner of the pass's quads in texels, as lib/quad.glsl
// does, and FILLS the attributes from that.
void main() {
    ivec4 quadpass_quad = output_rectangles[gl_VertexID / 6];
    ivec2 quadpass_side = (ivec2(0x16, 0x34) >> (gl_VertexID % 6)) & 1;
    vec2 quadpass_corner = vec2(quadpass_quad.xy + quadpass_side * quadpass_quad.zw);
    FILLS
    quadpass_main();
}
