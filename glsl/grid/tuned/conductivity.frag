#version 330 core
// k = dt / (1 + |grad u|^2 / lambda^2), for four pixels a fragment. Each colour has a texture of its own,
// so a grey image pays for one channel where the classic kernel always carries four.
#include "grid/tuned/packed.glsl"
#include "lib/exact.glsl"

uniform float dt;
uniform float inverse_lambda2;
out vec4 k;

// Twice the slope of a channel, or of one part of it.
vec4 rise(sampler2D part, int dx, int dy) {
    mat4 u = insulated_window(part);
    return at(u, dx, dy) - at(u, -dx, -dy);
}

vec4 gradient2(vec4 along_x, vec4 along_y) { return 0.25 * (along_x * along_x + along_y * along_y); }

#if TWO_FLOATS
uniform sampler2D grey_low;
uniform sampler2D red_low;
uniform sampler2D green_low;
uniform sampler2D blue_low;
vec4 rise(sampler2D high, sampler2D low, int dx, int dy) { return rounded(rise(high, dx, dy)) + rise(low, dx, dy); }
#define GRADIENT2(high, low) gradient2(rise(high, low, 1, 0), rise(high, low, 0, 1))
#else
#define GRADIENT2(high, low) gradient2(rise(high, 1, 0), rise(high, 0, 1))
#endif

#if CHANNELS == 1
uniform sampler2D grey;
vec4 mean_gradient2() { return GRADIENT2(grey, grey_low); }
#else
uniform sampler2D red;
uniform sampler2D green;
uniform sampler2D blue;
vec4 mean_gradient2() {
    return (GRADIENT2(red, red_low) + GRADIENT2(green, green_low) + GRADIENT2(blue, blue_low)) / 3.0;
}
#endif

void main() {
    k = dt / (1.0 + mean_gradient2() * inverse_lambda2);
}
