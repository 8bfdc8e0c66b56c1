//! One force sum against the CPU path, within what rounding can explain.
//!
//! Each term may be off by the roundings that go into it, and by one more for each addition that it passes
//! through. The bound is that many roundings of the sum of the terms' magnitudes.

use glam::DVec3;
use rayon::prelude::*;

use super::cpu::CpuSolver;
use super::engine::Engine;
use super::fixed::{Base, Phase, Stage, Stepper};
use super::forces::{Force, Star};
use super::settings::Precision;
use super::tuned::partition::most_additions;
use crate::error::Result;
use crate::stream::{Backend, Variant};
use crate::verify::{Comparison, F32_ROUNDING};

/// Roundings in one term. A separation has 2, so r² has 8, and 1/r has 8 with `inversesqrt`'s own 2 ulp.
/// The acceleration has three such factors and the jerk five, and both a few products more.
const POTENTIAL_ROUNDINGS: f64 = 10.0;
const ACCELERATION_ROUNDINGS: f64 = 32.0;
const JERK_ROUNDINGS: f64 = 56.0;
/// What a term may lose where a driver flushes m/r³ to zero, at the largest separation that a run admits.
const UNDERFLOW: f64 = 1e-23;
/// The CPU path checks as many bodies as this many interactions allow, spread evenly.
const CHECKED_INTERACTIONS: usize = 1 << 26;

/// How far the positions and velocities that a kernel saw may be from those that the CPU path is given.
#[derive(Clone, Copy, Default)]
pub(super) struct InputError {
    pub(super) position: f64,
    pub(super) velocity: f64,
}

/// Compares `found`, the forces on every one of `stars`, with the CPU path's.
pub(super) fn all_forces(engine: &Engine, stars: &[Star], found: &[Force]) -> Comparison {
    let sample = sample(stars);
    let found: Vec<Force> = sample.iter().map(|&index| found[index as usize]).collect();
    forces(engine, &rounded_as_on_path(engine, stars), &sample, &found, InputError::default())
}

/// Compares `found`, the forces on `block`, with the CPU path's. All of `stars` are at one time.
pub(super) fn forces(
    engine: &Engine,
    stars: &[Star],
    block: &[u32],
    found: &[Force],
    input_error: InputError,
) -> Comparison {
    compare_result(engine, stars, block, found, input_error, COMPONENTS.len())
}

/// Checks the accelerations of `stepper`. They equal the velocities after a kick of unit time from rest.
pub(super) fn accelerations(
    engine: &Engine,
    stars: &[Star],
    stepper: &mut dyn Stepper,
) -> Result<Comparison> {
    stepper.load(&at_rest(stars))?;
    stepper.stage(UNIT_KICK)?;
    Ok(kicked(engine, stars, &stepper.read()?))
}

pub(super) const UNIT_KICK: Stage = Stage { base: Base::Current, drift: 0.0, kick: 1.0 };

pub(super) fn at_rest(stars: &[Star]) -> Vec<Phase> {
    stars.iter().map(|star| Phase::of(&Star { velocity: DVec3::ZERO, ..*star })).collect()
}

/// Checks the velocities that [`UNIT_KICK`] gave to `stars` from rest.
pub(super) fn kicked(engine: &Engine, stars: &[Star], phases: &[Phase]) -> Comparison {
    let sample = sample(stars);
    let force =
        |&index: &u32| Force { acceleration: phases[index as usize].star().velocity, ..Force::default() };
    let found: Vec<Force> = sample.iter().map(force).collect();
    compare_result(engine, &rounded_as_on_path(engine, stars), &sample, &found, InputError::default(), 3)
}

fn sample(stars: &[Star]) -> Vec<u32> {
    let stride = stars.len().saturating_mul(stars.len()).div_ceil(CHECKED_INTERACTIONS);
    (0..stars.len() as u32).rev().step_by(stride).collect()
}

/// The stars with their numbers rounded as the path rounds them.
pub(super) fn rounded_as_on_path(engine: &Engine, stars: &[Star]) -> Vec<Star> {
    let rounded = |star: &Star| Star {
        mass: f64::from(star.mass as f32),
        position: engine.rounded(star.position),
        velocity: star.velocity.as_vec3().as_dvec3(),
        ..*star
    };
    if engine.float_precision().is_some() { stars.iter().map(rounded).collect() } else { stars.to_vec() }
}

const COMPONENTS: [&str; 7] = ["ax", "ay", "az", "jx", "jy", "jz", "the potential"];

fn compare_result(
    engine: &Engine,
    stars: &[Star],
    block: &[u32],
    found: &[Force],
    input_error: InputError,
    components: usize,
) -> Comparison {
    let expected = CpuSolver::new(engine.softening).sum::<true>(stars, stars[0].time, block);
    let (additions, softening2) = (additions(engine, stars.len()), engine.softening * engine.softening);
    let bound = |&index: &u32| bounds(stars, index as usize, softening2, additions, input_error);
    let bounds: Vec<[f64; 3]> = block.par_iter().map(bound).collect();
    let mut worst = Comparison::scalar("the number of forces", found.len() as f64, block.len() as f64, 0.0);
    for (((index, found), expected), bounds) in block.iter().zip(found).zip(&expected).zip(bounds) {
        let (found, expected) = (found.to_row(), expected.to_row());
        for (c, name) in COMPONENTS.iter().enumerate().take(components) {
            let element = format!("{name} of body {}", index + 1);
            worst = worst.or_worse(Comparison::scalar(element, found[c], expected[c], bounds[c / 3]));
        }
    }
    worst
}

/// The most uncompensated additions that a term passes through.
fn additions(engine: &Engine, bodies: usize) -> f64 {
    let [in_a_slice, among_slices] = most_additions(bodies);
    let count = match (&engine.backend, engine.precision) {
        (Backend::Gl(_, Variant::Tuned), Precision::DoubleSingle) => in_a_slice + 2,
        (Backend::Gl(_, Variant::Tuned), Precision::Single) => in_a_slice + among_slices,
        _ => bodies,
    };
    count.min(bodies) as f64
}

/// The error bounds for a component of the acceleration, for one of the jerk, and for the potential.
fn bounds(
    stars: &[Star],
    index: usize,
    softening2: f64,
    additions: f64,
    input_error: InputError,
) -> [f64; 3] {
    let body = &stars[index];
    // Subtracting two low words rounds too, at the size of a low word.
    let separation_error =
        2.0 * input_error.position + 4.0 * F32_ROUNDING * F32_ROUNDING * body.position.length();
    let mut bounds = [UNDERFLOW * stars.len() as f64; 3];
    for (_, source) in stars.iter().enumerate().filter(|&(other, source)| other != index && source.mass > 0.0)
    {
        let r = (source.position.distance_squared(body.position) + softening2).sqrt();
        // A term that goes as r⁻ⁿ changes by at most about 2n times the relative change of the separation.
        let share = |roundings: f64, power: f64| {
            (roundings + additions) * F32_ROUNDING + 2.0 * power * separation_error / r
        };
        let jerk_per_speed = 4.0 * source.mass / (r * r * r);
        let speed = source.velocity.distance(body.velocity);
        bounds[0] += share(ACCELERATION_ROUNDINGS, 2.0) * source.mass / (r * r);
        bounds[1] += jerk_per_speed * (share(JERK_ROUNDINGS, 3.0) * speed + 2.0 * input_error.velocity);
        bounds[2] += share(POTENTIAL_ROUNDINGS, 1.0) * source.mass / r;
    }
    bounds
}
