// One particle, one step. With `ahead` = 0 this is Euler's step,
//     x' = x + dt v,    v' = v + dt F(x),
// and with `ahead` = dt/2 it is the second-order leapfrog: drift half a step, kick, and drift again.
#include "particles/lib/boundaries.glsl"
#include "particles/lib/forces.glsl"
#include "particles/lib/particle.glsl"
#if EMITTERS > 0
#include "particles/lib/emitters.glsl"
#endif

uniform float dt, drag;
uniform int steps_done;  // before this pass
uniform vec2 limits2;    // the squares of the largest distance and speed that can be right

Particle fly(Particle p, vec3 coupling, int turn) {
    vec3 force = coupling + external_force(probe(p), turn);
    // The drag acts on the velocity at that same moment, between the old one and the new.
    vec3 v = p.v + dt * (force - drag * p.v) / (1.0 + ahead * drag);
    return Particle(p.x + (dt - ahead) * p.v + ahead * v, v, p.age, NEVER);
}

// Positive floats are ordered as their bits are, with NaN above them all. Comparing the floats
// themselves would let a compiler assume that there is no NaN.
bool is_sound(Particle p) {
    return all(lessThanEqual(floatBitsToUint(vec2(dot(p.x, p.x), dot(p.v, p.v))), floatBitsToUint(limits2)));
}

// No pass is longer than a lifetime, so it launches a particle once at most.
struct Launch {
    Particle particle;
    int turn;
};

Launch launch_of(Particle p, int index) {
    Launch launch = Launch(p, -1);
#if EMITTERS > 0
    launch.particle = next_launch(index, p.age, steps_done, dt, launch.turn);
#endif
    return launch;
}

// Takes a particle through the pass's step number `turn`, under the force of the other particles.
Particle advance(Particle p, Launch launch, int turn, vec3 coupling) {
    if (p.failed_at != NEVER) return p;
    if (EMITTERS > 0) p.age = turn == launch.turn ? 0.0 : p.age + 1.0;
    if (p.age < 0.0) return p;
    Particle next = launch.particle;
    if (turn != launch.turn) next = fly(p, coupling, turn);
    if (!is_sound(next)) return Particle(p.x, p.v, p.age, float(steps_done + turn + 1));
    rebound(next);
    return next;
}
