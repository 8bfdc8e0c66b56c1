#version 330 core
// One weighted Jacobi sweep: x' = x + weight * (b - A x) / d.
//
// d is half the sum of the row's magnitudes. For an ordinary Laplacian that is the diagonal, and for any
// matrix it keeps the eigenvalues of A / d below 2, where the weights are safe.
#include "grid/tuned/matrix.glsl"

uniform sampler2D b;
uniform sampler2D x;
uniform float weight;
uniform int from_zero;  // x counts as zero, which saves clearing and fetching it
out vec4 x_next;

void main() {
    ivec2 texel = this_texel();
    Star link = star_of(links_at(texel));
    vec4 own_mass = mass_at(texel);
    vec4 d = 0.5 * own_mass + max(link.e, 0.0) + max(link.w, 0.0) + max(link.n, 0.0) + max(link.s, 0.0)
           + max(link.ne, 0.0) + max(link.sw, 0.0) + max(link.nw, 0.0) + max(link.se, 0.0);

    vec4 own = vec4(0.0);
    vec4 residual = texel_at(b, texel);
    if (from_zero == 0) {
        mat4 u = window_at(x, texel);
        own = at(u, 0, 0);
        residual -= own_mass * own + outflow(link, u);
    }
    x_next = zero_outside(own + weight * residual / d);
}
