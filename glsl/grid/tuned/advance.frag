#version 330 core
// x' = x + alpha * p and r' = r - alpha * q, in one pass.
//
// x is the sum of two floats. Rounding it to one would add noise that the matrix magnifies by the square of
// the grid's side: at 2049 nodes the true residual would stall at 2% of b, whatever r said.
#include "grid/tuned/pair.glsl"

uniform sampler2D x_high;
uniform sampler2D x_low;
uniform sampler2D r;
uniform sampler2D p;
uniform sampler2D q;
uniform float alpha;
layout(location = 0) out vec4 x_high_next;
layout(location = 1) out vec4 x_low_next;
layout(location = 2) out vec4 r_next;

vec4 own(sampler2D array) { return texelFetch(array, ivec2(gl_FragCoord.xy), 0); }

void main() {
    vec4 none = vec4(0.0);
    Pair move = product(Pair(vec4(alpha), none), Pair(own(p), none));
    Pair x = normalised(sum(Pair(own(x_high), own(x_low)), move));
    x_high_next = x.high;
    x_low_next = x.low;
    r_next = own(r) - alpha * own(q);
}
