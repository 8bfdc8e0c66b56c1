//! One force sum against the CPU path, which is given the bodies unrounded.

use glam::DVec3;

use super::cpu::CpuSolver;
use super::engine::Engine;
use super::fixed::{Base, Phase, Stage};
use super::forces::{Force, Star};
use super::rounding::{self, Seen, Uncertainty};
use crate::verify::Comparison;

/// The CPU path checks as many bodies as this many interactions allow.
const CHECKED_INTERACTIONS: usize = 1 << 26;
const COMPONENTS: [&str; 7] = ["ax", "ay", "az", "jx", "jy", "jz", "the potential"];

/// How some forces compare, in the units of the input.
pub(super) struct Agreement {
    pub(super) worst: Comparison,
    /// How many bodies were compared. One whose force rounding leaves unbounded is not.
    pub(super) bodies: usize,
    /// The largest bound on an acceleration.
    pub(super) bound: f64,
}

/// Compares `found`, the forces on every one of `stars`, which share one time.
pub(super) fn all_forces(engine: &Engine, stars: &[Star], found: &[Force]) -> Agreement {
    let sample = sample(stars.len(), CHECKED_INTERACTIONS);
    let found: Vec<Force> = sample.iter().map(|&index| found[index as usize]).collect();
    forces(engine, stars, stars[0].time, &sample, &found)
}

/// Compares `found`, the forces on `block` at `time`.
pub(super) fn forces(
    engine: &Engine,
    stars: &[Star],
    time: f64,
    block: &[u32],
    found: &[Force],
) -> Agreement {
    compare(engine, stars, time, block, found, COMPONENTS.len())
}

/// From rest, this leaves the accelerations in the velocities.
pub(super) const UNIT_KICK: Stage = Stage { base: Base::Current, drift: 0.0, kick: 1.0 };

pub(super) fn at_rest(stars: &[Star]) -> Vec<Phase> {
    stars.iter().map(|star| Phase::of(&Star { velocity: DVec3::ZERO, ..*star })).collect()
}

/// Checks the velocities that [`UNIT_KICK`] gave to `stars` from rest.
pub(super) fn kicked(engine: &Engine, stars: &[Star], phases: &[Phase]) -> Comparison {
    let sample = sample(stars.len(), CHECKED_INTERACTIONS);
    let force =
        |&index: &u32| Force { acceleration: phases[index as usize].star().velocity, ..Force::default() };
    let found: Vec<Force> = sample.iter().map(force).collect();
    compare(engine, stars, stars[0].time, &sample, &found, 3).worst
}

/// The bodies whose forces take about so many `interactions`: all, or an even spread that ends with the last.
pub(super) fn sample(bodies: usize, interactions: usize) -> Vec<u32> {
    const FEWEST: usize = 64;
    // An odd stride visits every lane of the tuned path's groups.
    let stride = bodies.div_ceil((interactions / bodies).max(FEWEST)) | 1;
    (((bodies - 1) % stride) as u32..bodies as u32).step_by(stride).collect()
}

fn compare(
    engine: &Engine,
    stars: &[Star],
    time: f64,
    block: &[u32],
    found: &[Force],
    components: usize,
) -> Agreement {
    let expected = CpuSolver::new(engine.softening).sum::<true>(stars, time, block);
    let seen = |star| Seen::predicted(engine, star, &Uncertainty::default(), time);
    let bounds = rounding::force_bounds(engine, &stars.iter().map(seen).collect::<Vec<_>>(), block);
    let worst = Comparison::scalar("the number of forces", found.len() as f64, block.len() as f64, 0.0);
    let mut agreement = Agreement { worst, bodies: 0, bound: 0.0 };
    for (((index, found), expected), bound) in block.iter().zip(found).zip(&expected).zip(bounds) {
        if !bound.blur.is_finite() {
            continue;
        }
        let [acceleration, jerk] = [bound.acceleration, bound.jerk].map(DVec3::splat);
        let [found, expected, bounds] =
            [found, expected, &Force { acceleration, jerk, potential: bound.potential }]
                .map(|force| engine.units.force_row(force));
        for (c, name) in COMPONENTS.iter().enumerate().take(components) {
            let element = format!("{name} of body {}", index + 1);
            agreement.worst =
                agreement.worst.or_worse(Comparison::scalar(element, found[c], expected[c], bounds[c]));
        }
        agreement.bodies += 1;
        agreement.bound = agreement.bound.max(bounds[0]);
    }
    agreement
}
