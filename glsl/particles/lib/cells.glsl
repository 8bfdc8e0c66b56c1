// Space is cut into cubes a little wider than the particles' reach, and each cube into slices along x.
// A slice's key counts x fastest, so the slices of a row are neighbours in the sorted array too.
//
// The keys wrap round, so the particles may go anywhere. Distant slices then share a key, which costs
// a few more tests of distance, and misses nothing.
uniform float cells_per_length;  // has ten bits
uniform int slices, key_mask;
uniform uvec2 key_strides;  // of y and z

// No table has more keys than this, so cubes that lie so far apart share theirs anyway.
vec3 wrapped(vec3 cubes) {
    return cubes - 16777216.0 * trunc(cubes / 16777216.0);
}

// The cube that holds `x`, and where in it that is, from 0 to 1. Each half of x has 12 bits, so both
// products are exact however far out it lies.
ivec3 cube_of(vec3 x, out vec3 within) {
    vec3 head = uintBitsToFloat(floatBitsToUint(x) & 0xfffff000u);
    vec3 coarse = wrapped(head * cells_per_length);
    vec3 fine = (coarse - trunc(coarse)) + wrapped((x - head) * cells_per_length);
    within = fine - floor(fine);
    return ivec3(coarse) + ivec3(floor(fine));
}

// The key of the slice that lies `along` cubes in x from a cube's low face.
int key_of(ivec3 cube, float along) {
    uvec3 slice = uvec3(cube.x * slices + int(floor(along * float(slices))), cube.yz);
    return int(slice.x + slice.y * key_strides.x + slice.z * key_strides.y) & key_mask;
}
