// Sums that keep their rounding error, for about twice the digits of a float.
//
// In real numbers (a + b) - a - b is zero, and shader compilers simplify it to that. GLSL 3.30 has no
// `precise`, so each step passes through an XOR with a uniform that is always 0: the compiler cannot know.
uniform uint opaque_zero = 0u;

float rounded(float x) { return uintBitsToFloat(floatBitsToUint(x) ^ opaque_zero); }
vec3 rounded(vec3 x) { return uintBitsToFloat(floatBitsToUint(x) ^ opaque_zero); }
vec4 rounded(vec4 x) { return uintBitsToFloat(floatBitsToUint(x) ^ opaque_zero); }

// Knuth's two-sum: returns a + b rounded, and `error` such that the two add up to a + b exactly.
vec4 two_sum(vec4 a, vec4 b, out vec4 error) {
    a = rounded(a);  // or a product passed in could be fused into one of its two uses
    b = rounded(b);
    vec4 sum = rounded(a + b);
    // TODO: what the rounding of `sum` lost.
    error = vec4(0.0);
    return sum;
}

vec3 two_sum(vec3 a, vec3 b, out vec3 error) {
    vec4 wide_error;
    vec4 sum = two_sum(a.xyzz, b.xyzz, wide_error);
    error = wide_error.xyz;
    return sum.xyz;
}

float two_sum(float a, float b, out float error) {
    vec4 wide_error;
    vec4 sum = two_sum(vec4(a), vec4(b), wide_error);
    error = wide_error.x;
    return sum.x;
}
