//! Proof that this driver's compiler has left double-single arithmetic alone.
//!
//! The programs that a run will use are tried on a few bodies whose force lies wholly in the low words.

use glam::DVec3;

use super::super::field::{Field, Star, everyone};
use super::super::fixed::{Base, Phase, Stage, Stepper};
use super::super::settings::Precision;
use super::TunedField;
use super::stepper::TunedStepper;
use crate::error::{Error, Result};
use crate::stream::Gpu;

/// Three slices of sources.
const BODIES: usize = 48;
/// A float's last bit is worth 2⁻¹³ here.
const FAR_OUT: DVec3 = DVec3::new(1024.0, 0.0, 0.0);
const NUDGE: f64 = 1.0 / (1 << 16) as f64;
/// Less than a float can add to 1.
const FEATHER: f64 = 1.0 / (1 << 26) as f64;
/// What body 0 feels after a unit of time.
const EXPECTED: DVec3 = DVec3::new(1.0, FEATHER, 0.0);

/// Body 1 starts one nudge from body 0, and drifts to two. Along y, a feather's pull comes between two large
/// ones that cancel, each in a slice of its own.
fn probe() -> Vec<Star> {
    let star = |mass, offset: DVec3| Star { mass, position: FAR_OUT + offset, ..Star::default() };
    let mut stars = vec![star(0.0, DVec3::ZERO); BODIES];
    stars[1] = Star { velocity: NUDGE * DVec3::X, ..star(4.0 * NUDGE * NUDGE, NUDGE * DVec3::X) };
    stars[2] = star(1.0, DVec3::Y);
    stars[BODIES / 2] = star(FEATHER, DVec3::Y);
    stars[BODIES - 1] = star(1.0, -DVec3::Y);
    stars
}

pub(super) fn hermite(gpu: &Gpu) -> Result<()> {
    let (mut field, stars) = (TunedField::untested(gpu, BODIES, 0.0, Precision::DoubleSingle)?, probe());
    field.update(&stars, &everyone(&stars))?;
    judge(gpu, field.forces(&stars, 1.0, &[0])?[0].acceleration)
}

pub(super) fn fixed_step(gpu: &Gpu) -> Result<()> {
    let mut stepper = TunedStepper::untested(gpu, BODIES, 0.0, Precision::DoubleSingle)?;
    stepper.load(&probe().iter().map(Phase::of).collect::<Vec<_>>())?;
    stepper.stage(Stage { base: Base::Current, drift: 1.0, kick: 0.0 })?;
    stepper.stage(Stage { base: Base::Current, drift: 0.0, kick: 1.0 })?;
    judge(gpu, stepper.read()?[0].star().velocity)
}

/// A lost low word changes the answer by its whole size, so any tolerance well below 1 tells the two apart.
fn judge(gpu: &Gpu, found: DVec3) -> Result<()> {
    let is_near = |found: f64, expected: f64| (found / expected - 1.0).abs() < 0.01;
    let lost = match (is_near(found.x, EXPECTED.x), is_near(found.y, EXPECTED.y)) {
        (true, true) => return Ok(()),
        (false, _) => "the low words of positions",
        (true, false) => "the rounding errors of a compensated sum",
    };
    Err(Error::Numerics(format!(
        "double-single precision failed its self-test on {}: the compiled shaders lose {lost}; run with \
         `Precision::Single`",
        gpu.device().renderer
    )))
}
