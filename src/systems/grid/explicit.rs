//! What explicit heat and denoising share on all three paths: a step, its settings and its stability limit.

use super::field::Field;
use super::medium::Stencil;
use super::picture::State;
use crate::error::{Result, refuse};

/// The default step over the stability limit. At the limit itself, the highest mode would never decay.
pub(super) const SHARE_OF_STABLE_STEP: f64 = 0.8;
pub(crate) const STEP_RANGE: std::ops::RangeInclusive<f64> = 1e-100..=1e100;

/// An explicit scheme on one of the three paths.
pub(super) trait Stepper {
    fn step(&mut self) -> Result<()>;

    /// The state, a field for each channel.
    fn read(&self) -> Result<Vec<Field>>;

    /// The state where it is, for a picture.
    fn state(&self) -> State<'_>;
}

/// The settings of a denoising run, with the defaults filled in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Diffusion {
    pub(super) stencil: Stencil,
    pub(super) lambda: f64,
    pub(super) dt: f64,
}

impl Diffusion {
    /// 1/λ² for the kernels. Past this cap k is already 0 wherever f32 can see a gradient.
    pub(super) fn inverse_lambda2(self) -> f32 {
        self.lambda.powi(-2).min(1e30) as f32
    }
}

/// The step to take when `stable` is the largest safe one.
pub(super) fn explicit_step(asked: Option<f64>, stable: f64, remedy: &str) -> Result<f64> {
    let dt = checked_step(asked.unwrap_or(SHARE_OF_STABLE_STEP * stable))?;
    // The limit worked out another way may differ in its last bits.
    if dt > stable * (1.0 + 1e-12) {
        refuse!("an explicit step of {dt:e} is unstable; the largest stable step is {stable:e}: {remedy}");
    }
    Ok(dt)
}

pub(super) fn checked_step(dt: f64) -> Result<f64> {
    if !STEP_RANGE.contains(&dt) {
        refuse!("the time step is {dt:e}; give one from {:e} to {:e}", STEP_RANGE.start(), STEP_RANGE.end());
    }
    Ok(dt)
}
