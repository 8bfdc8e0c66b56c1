// Lines and volumes are folded row by row into a texture.
// These functions find an element in one. They work in both stages.

// Their widths are powers of two. Define ANY_WIDTH to number the texels of a plane too, at the price of a division.
ivec2 texel_of(int index, int width) {
#ifdef ANY_WIDTH
    if ((width & (width - 1)) != 0) return ivec2(index % width, index / width);
#endif
    // The exponent of a float is its logarithm, and a shift is far cheaper than a division.
    int shift = (floatBitsToInt(float(width)) >> 23) - 127;
    return ivec2(index & (width - 1), index >> shift);
}

// Element `index` of a line or volume. What lies past the end differs from driver to driver.
vec4 fetch(sampler2D line, int index) { return texelFetch(line, texel_of(index, textureSize(line, 0).x), 0); }
ivec4 fetch(isampler2D line, int index) { return texelFetch(line, texel_of(index, textureSize(line, 0).x), 0); }
uvec4 fetch(usampler2D line, int index) { return texelFetch(line, texel_of(index, textureSize(line, 0).x), 0); }

// A volume's cells are numbered with x fastest, then y, then z.
int index_of(ivec3 cell, ivec3 extents) {
    return (cell.z * extents.y + cell.y) * extents.x + cell.x;
}

ivec3 cell_of(int index, ivec3 extents) {
    int row = index / extents.x, slice = row / extents.y;
    return ivec3(index - row * extents.x, row - slice * extents.y, slice);
}
