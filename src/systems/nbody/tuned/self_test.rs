//! Proof that this driver's compiler has left double-single arithmetic alone.
//!
//! Double-single holds a number as the sum of two floats, the high and the low word. The programs that a run
//! will use are tried on a few bodies whose force depends wholly on the low words.

use glam::DVec3;

use super::super::fixed::{Base, Phase, Stage, Stepper};
use super::super::forces::{ForceSolver, Star, all_indices};
use super::stepper::TunedStepper;
use super::{Layout, TunedSolver};
use crate::error::{Error, Result};

/// Three slices of sources.
const BODIES: usize = 48;
/// A float's last bit is worth 2⁻¹³ here.
const FAR_OUT: DVec3 = DVec3::new(1024.0, 0.0, 0.0);
const TINY_OFFSET: f64 = 1.0 / (1 << 16) as f64;
/// So small that adding it to 1 in f32 changes nothing.
const TINY_MASS: f64 = 1.0 / (1 << 26) as f64;
/// What body 0 feels after a unit of time.
pub(in super::super) const EXPECTED: DVec3 = DVec3::new(1.0, TINY_MASS, 0.0);

/// Along x, body 1 starts a tiny offset from body 0 and drifts to twice that, which tests the positions.
/// Along y, a tiny pull is added between two large ones that cancel, each in its own slice, which tests the
/// sum.
fn probe() -> Vec<Star> {
    let star = |mass, offset: DVec3| Star { mass, position: FAR_OUT + offset, ..Star::default() };
    let mut stars = vec![star(0.0, DVec3::ZERO); BODIES];
    stars[1] = Star {
        velocity: TINY_OFFSET * DVec3::X,
        ..star(4.0 * TINY_OFFSET * TINY_OFFSET, TINY_OFFSET * DVec3::X)
    };
    stars[2] = star(1.0, DVec3::Y);
    stars[BODIES / 2] = star(TINY_MASS, DVec3::Y);
    stars[BODIES - 1] = star(1.0, -DVec3::Y);
    stars
}

fn for_probe(layout: &Layout) -> Layout {
    Layout { bodies: BODIES, softening: 0.0, ..layout.clone() }
}

/// What the Hermite kernels make of [`EXPECTED`].
pub(in super::super) fn hermite(layout: &Layout) -> Result<DVec3> {
    let (mut solver, stars) = (TunedSolver::untested(&for_probe(layout))?, probe());
    solver.update(&stars, &all_indices(&stars))?;
    Ok(solver.forces(&stars, 1.0, &[0])?[0].acceleration)
}

/// What the kernels of a fixed step make of it.
pub(in super::super) fn fixed_step(layout: &Layout) -> Result<DVec3> {
    let mut stepper = TunedStepper::untested(&for_probe(layout))?;
    stepper.load(&probe().iter().map(Phase::of).collect::<Vec<_>>())?;
    stepper.stage(Stage { base: Base::Current, drift: 1.0, kick: 0.0 })?;
    stepper.stage(Stage { base: Base::Current, drift: 0.0, kick: 1.0 })?;
    Ok(stepper.read()?[0].star().velocity)
}

/// A lost low word changes the answer by its whole size, so any tolerance well below 1 tells the two apart.
pub(super) fn judge(layout: &Layout, found: DVec3) -> Result<()> {
    let is_near = |found: f64, expected: f64| (found / expected - 1.0).abs() < 0.01;
    let lost = match (is_near(found.x, EXPECTED.x), is_near(found.y, EXPECTED.y)) {
        (true, true) => return Ok(()),
        (false, _) => "the low words of positions",
        (true, false) => "the rounding errors of a compensated sum",
    };
    Err(Error::Numerics(format!(
        "double-single precision failed its self-test on {}: the compiled shaders lose {lost}; run with \
         `Precision::Single`",
        layout.gpu.device().renderer
    )))
}
