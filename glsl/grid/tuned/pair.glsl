// Double-single arithmetic on four numbers, each the sum of two floats: about 46 bits (Dekker, 1971).
#include "lib/exact.glsl"

struct Pair {
    vec4 high, low;
};

// After a sum that cancels, this makes the low part small again, as a product needs it.
Pair normalised(Pair a) {
    vec4 low;
    vec4 high = two_sum(a.high, a.low, low);
    return Pair(high, low);
}

Pair sum(Pair a, Pair b) {
    vec4 error;
    vec4 high = two_sum(a.high, b.high, error);
    return Pair(high, rounded(error + (a.low + b.low)));
}

// Exact for a power of two.
Pair scaled(vec4 factor, Pair a) { return Pair(factor * a.high, factor * a.low); }
Pair scaled(float factor, Pair a) { return scaled(vec4(factor), a); }

Pair difference(Pair a, Pair b) { return sum(a, scaled(-1.0, b)); }

// Rounded to twelve significant bits, so that the product of two such is exact, and so are those of the rests.
vec4 head(vec4 x) { return uintBitsToFloat((floatBitsToUint(x) + 0x800u) & 0xfffff000u); }

Pair product(Pair a, Pair b) {
    vec4 a_head = head(a.high), a_rest = rounded(a.high - a_head);
    vec4 b_head = head(b.high), b_rest = rounded(b.high - b_head);
    vec4 high = rounded(a.high * b.high);
    vec4 error = rounded(rounded(rounded(a_head * b_head - high) + a_head * b_rest) + a_rest * b_head);
    return Pair(high, rounded(error + a_rest * b_rest + (a.high * b.low + a.low * b.high)));
}

// For a positive b, or one that has underflowed.
Pair quotient(Pair a, Pair b) {
    vec4 divisor = max(b.high, 1e-37);
    vec4 high = rounded(a.high / divisor);
    Pair rest = difference(a, product(Pair(high, vec4(0.0)), b));
    return Pair(high, (rest.high + rest.low) / divisor);
}
