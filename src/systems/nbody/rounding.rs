//! What rounding can do to a prediction and to a force sum on a GL path, derived term by term.
//!
//! A term may be off by the roundings that go into it, by one more for each addition that it passes through,
//! and by its derivatives times the errors of its two bodies. Every bound is on the length of a vector.

use glam::DVec3;
use rayon::prelude::*;

use super::engine::Engine;
use super::forces::Star;
use super::settings::Precision;
use crate::verify::F32_ROUNDING;

/// Roundings in one term. A separation has 2, so r² has 8, and 1/r has 8 with `inversesqrt`'s own 2 ulp.
/// The acceleration has three such factors and the jerk five, and both the mass and a few products more.
const POTENTIAL_ROUNDINGS: f64 = 10.0;
pub(super) const ACCELERATION_ROUNDINGS: f64 = 32.0;
const JERK_ROUNDINGS: f64 = 56.0;
/// Roundings in the first term of the predictor's series, and in each later one. The step itself has 3, and
/// a later term has it up to three times, with a division.
const FIRST_TERM_ROUNDINGS: f64 = 8.0;
const LATER_TERM_ROUNDINGS: f64 = 24.0;
/// What a term may lose where a driver flushes m/r³ to zero, at the largest separation that a run admits.
const UNDERFLOW: f64 = 1e-23;
/// Less work than this is not worth handing to another thread.
const INTERACTIONS_PER_TASK: usize = 1 << 13;

/// How far a GL path's body may be from the CPU path's.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Uncertainty {
    pub(super) position: f64,
    pub(super) velocity: f64,
    pub(super) acceleration: f64,
    pub(super) jerk: f64,
}

/// A body at the time of a force sum, and how far from that the kernel may see it.
pub(super) struct Seen {
    mass: f64,
    position: DVec3,
    velocity: DVec3,
    position_error: f64,
    velocity_error: f64,
}

/// The most by which the force on one body may be off. It is infinite if two bodies could be at one place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ForceBound {
    pub(super) acceleration: f64,
    pub(super) jerk: f64,
    pub(super) potential: f64,
    /// The largest share of a separation from this body that is uncertain.
    pub(super) blur: f64,
}

/// The relative error of a position that was stored, moved and subtracted from another.
pub(super) fn position_rounding(precision: Precision) -> f64 {
    match precision {
        Precision::Single => 2.0 * F32_ROUNDING,
        Precision::DoubleSingle => 6.0 * F32_ROUNDING * F32_ROUNDING,
    }
}

impl Seen {
    /// `star`, which is uncertain by `error`, predicted to `time`.
    pub(super) fn predicted(engine: &Engine, star: &Star, error: &Uncertainty, time: f64) -> Self {
        let (dt, (position, velocity)) = (time - star.time, star.predict(time));
        let [v, a, j] = [star.velocity, star.acceleration, star.jerk].map(DVec3::length);
        // Both times are rounded to two floats, and so is the difference of their low words.
        let clock_error = if dt == 0.0 { 0.0 } else { 4.0 * F32_ROUNDING * F32_ROUNDING * time };
        let (later_dx, dv) = (dt * dt / 2.0 * (a + dt / 3.0 * j), dt * (a + dt / 2.0 * j));
        let position_error = error.position
            + dt * (error.velocity + dt / 2.0 * (error.acceleration + dt / 3.0 * error.jerk))
            + F32_ROUNDING * (FIRST_TERM_ROUNDINGS * dt * v + LATER_TERM_ROUNDINGS * later_dx)
            + engine.float_precision().map_or(0.0, position_rounding) * position.length()
            + clock_error * (v + dv);
        let velocity_error = error.velocity
            + dt * (error.acceleration + dt / 2.0 * error.jerk)
            + F32_ROUNDING * (2.0 * v + LATER_TERM_ROUNDINGS * dv)
            + clock_error * (a + dt * j);
        Self { mass: star.mass, position, velocity, position_error, velocity_error }
    }
}

/// A bound for each body of `block`.
pub(super) fn force_bounds(engine: &Engine, bodies: &[Seen], block: &[u32]) -> Vec<ForceBound> {
    // Adding a tracer's zero rounds nothing.
    let terms = bodies.iter().filter(|body| body.mass > 0.0).count();
    let additions = engine.most_additions(bodies.len()).min(terms) as f64;
    let softening = engine.softening;
    let bound = |&index: &u32| force_bound(bodies, index as usize, softening, additions);
    block.par_iter().with_min_len(INTERACTIONS_PER_TASK.div_ceil(bodies.len())).map(bound).collect()
}

fn force_bound(bodies: &[Seen], index: usize, softening: f64, additions: f64) -> ForceBound {
    let (body, least) = (&bodies[index], UNDERFLOW * bodies.len() as f64);
    let [of_potential, of_acceleration, of_jerk] =
        [POTENTIAL_ROUNDINGS, ACCELERATION_ROUNDINGS, JERK_ROUNDINGS]
            .map(|roundings| (roundings + additions) * F32_ROUNDING);
    let mut bound = ForceBound { acceleration: least, jerk: least, potential: least, blur: 0.0 };
    for (other, source) in bodies.iter().enumerate() {
        if other == index || source.mass == 0.0 {
            continue;
        }
        let (dx, dv) =
            (body.position_error + source.position_error, body.velocity_error + source.velocity_error);
        let r = (source.position.distance_squared(body.position) + softening * softening).sqrt();
        // The nearest and the fastest that the kernel may see the two.
        let (inverse_r, speed) = (1.0 / (r - dx).max(0.0), source.velocity.distance(body.velocity) + dv);
        let (blur, m_over_r) = (dx * inverse_r, source.mass * inverse_r);
        let m_over_r2 = m_over_r * inverse_r;
        // The first three derivatives of 1/r are at most 1/r², 2/r³ and 6/r⁴, softened or not.
        bound.potential += m_over_r * (of_potential + blur);
        bound.acceleration += m_over_r2 * (of_acceleration + 2.0 * blur);
        bound.jerk += m_over_r2 * inverse_r * (speed * (4.0 * of_jerk + 6.0 * blur) + 2.0 * dv);
        bound.blur = bound.blur.max(blur);
    }
    bound
}
