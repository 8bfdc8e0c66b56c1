#version 330 core
// New links for one direction and one parity, under Wilson's gauge action. No two of them share a plaquette,
// so all can change at once.
//
// A link U has the weight exp(beta/3 Re tr U S), where S is the sum of its six staples. It is multiplied by
// an element of each of three SU(2) subgroups in turn (Cabibbo and Marinari, 1982). In a heat bath that element
// is drawn from the weight; otherwise it is the reflection that leaves the weight as it is: over-relaxation.
#include "qcd/checkerboard.glsl"
#include "qcd/random.glsl"

uniform int mu, parity;
uniform bool heat_bath;
uniform float beta = 0.0;
uniform uvec2 seed = uvec2(0u);
uniform uint sweep = 0u;
out vec4 column[3];

// An element of SU(2) is a unit vec4 (a, b): the matrix with the rows (a, b) and (-b*, a*).
const vec4 IDENTITY = vec4(1.0, 0.0, 0.0, 0.0);
vec2 conjugate(vec2 z) { return vec2(z.x, -z.y); }
vec2 times(vec2 z, vec2 w) { return z.x * w + z.y * vec2(-w.y, w.x); }
vec4 inverse_of(vec4 g) { return vec4(g.x, -g.yzw); }
vec4 times(vec4 g, vec4 h) {
    return vec4(times(g.xy, h.xy) - times(g.zw, conjugate(h.zw)),
                times(g.xy, h.zw) + times(g.zw, conjugate(h.xy)));
}

// The cosine and sine of up to half a turn either way. A driver's own may be good to only three digits, so this
// sums the series for a quarter of the angle and squares it twice.
vec2 on_circle(float turns) {
    float x = 1.5707963 * turns, xx = x * x;
    vec2 z = vec2(1.0 - xx / 2.0 * (1.0 - xx / 12.0 * (1.0 - xx / 30.0 * (1.0 - xx / 56.0))),
                  x * (1.0 - xx / 6.0 * (1.0 - xx / 20.0 * (1.0 - xx / 42.0 * (1.0 - xx / 72.0)))));
    z = times(z, z);
    return times(z, z);
}

const uint TRIALS = 32u;

// Draws g from the weight exp(strength g.x). At worst once in ten million every trial fails, and
// the present g stays, which is just as fair.
vec4 draw(float strength, uvec3 counter, vec4 present) {
    float depth = 0.0;  // 1 - g.x
    bool accepted = false;
    for (uint trial = 1u; trial <= TRIALS && !accepted; trial++) {
        vec4 r = random(uvec4(counter, trial), seed);
        float chance2;  // the square of the chance that it is accepted
        if (strength > 0.75) {  // Kennedy and Pendleton, 1985
            float cosine = on_circle(r.y - 0.5).x;
            depth = max(0.0, -(log(r.x) + cosine * cosine * log(r.z)) / strength);
            chance2 = 1.0 - 0.5 * depth;
        } else {  // where their method would reject nearly everything
            depth = 2.0 * r.x;
            chance2 = depth * (2.0 - depth) * exp(-2.0 * strength * depth);
        }
        accepted = r.w * r.w <= chance2;
    }
    if (!accepted) return present;
    // After the loop, so that fragments which run in step do this once, and not once for each trial.
    vec2 axis = random(uvec4(counter, 0u), seed).xy - 0.5;
    float height = 2.0 * axis.x, around = sqrt((1.0 - height) * (1.0 + height));
    vec3 direction = vec3(height, around * on_circle(axis.y));
    return vec4(1.0 - depth, sqrt(depth * (2.0 - depth)) * direction);
}

Matrix staples(ivec4 site) {
    Matrix sum = Matrix(mat3(0.0), mat3(0.0));
    ivec4 end = ahead(site, mu);
    for (int turn = 0; turn < up_to(3); turn++) {
        int nu = (mu + 1 + turn) & 3;
        ivec4 below = behind(site, nu);
        sum = plus(sum, times(link(end, nu), adjoint(times(link(site, nu), link(ahead(site, nu), mu)))));
        sum = plus(sum, times(adjoint(times(link(below, mu), link(behind(end, nu), nu))), link(below, nu)));
    }
    return sum;
}

// Multiplies the first two rows by g, and then turns the rows so that the next pair comes first.
Matrix rotated(vec4 g, Matrix m) {
    mat4x3 rows = mat4x3(m.re[0], m.im[0], m.re[1], m.im[1]);
    vec3 first_re = rows * vec4(g.x, -g.y, g.z, -g.w), first_im = rows * g.yxwz;
    vec3 second_re = rows * vec4(-g.z, -g.w, g.x, g.y), second_im = rows * vec4(g.w, -g.z, -g.y, g.x);
    return Matrix(mat3(second_re, m.re[2], first_re), mat3(second_im, m.im[2], first_im));
}

// Turns the columns as `rotated` turns the rows.
mat3 turned(mat3 m) { return mat3(m[0].yzx, m[1].yzx, m[2].yzx); }

Colour normalised(Colour v) {
    float scale = inversesqrt(dot(v.re, v.re) + dot(v.im, v.im));
    return Colour(scale * v.re, scale * v.im);
}

void main() {
    ivec4 site = site_at(ivec2(gl_FragCoord.xy), parity);
    Matrix u = link(site, mu), w = times(u, staples(site));
    int name = mu + 4 * (site.x + extent.x * (site.y + extent.y * (site.z + extent.z * site.w)));
    for (int subgroup = 0; subgroup < up_to(3); subgroup++) {
        // The part of w's first 2x2 block that SU(2) can see: a multiple of some v in SU(2).
        vec4 v = 0.5 * vec4(w.re[0][0] + w.re[1][1], w.im[0][0] - w.im[1][1],
                            w.re[0][1] - w.re[1][0], w.im[0][1] + w.im[1][0]);
        float size = length(v);
        vec4 undo = size > 1e-6 ? inverse_of(v) / size : IDENTITY;
        // g takes v to the identity, and from there to a new draw or to its own inverse.
        float strength = 2.0 / 3.0 * beta * size;
        vec4 end = heat_bath ? draw(strength, uvec3(name, sweep, subgroup), inverse_of(undo)) : undo;
        vec4 g = times(end, undo);
        u = rotated(g, u);
        w = rotated(g, w);
        w = Matrix(turned(w.re), turned(w.im));
    }
    // Gram-Schmidt, lest rounding carry the link out of SU(3) over many sweeps.
    Colour a = normalised(Colour(u.re[0], u.im[0]));
    vec2 overlap = vec2(dot(a.re, u.re[1]) + dot(a.im, u.im[1]), dot(a.re, u.im[1]) - dot(a.im, u.re[1]));
    Colour b = normalised(Colour(u.re[1] - overlap.x * a.re + overlap.y * a.im,
                                 u.im[1] - overlap.x * a.im - overlap.y * a.re));
    mat3x4 columns = transpose(mat4x3(a.re, a.im, b.re, b.im));
    column = vec4[3](columns[0], columns[1], columns[2]);
}
