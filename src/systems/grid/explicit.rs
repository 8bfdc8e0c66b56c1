//! What explicit heat and denoising share on all three paths: a step, its settings and its stability limit.

use super::boundary::Unknowns;
use super::field::{Field, Window};
use super::matrix::Matrix;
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

/// What an explicit step does.
pub(super) enum Rule {
    /// u' = u − Au, with each row of A divided by its area.
    Heat(Matrix),
    Denoise(Diffusion),
}

impl Rule {
    /// The same for values that are divided by `unit`.
    pub(super) fn in_units_of(self, unit: f64) -> Self {
        match self {
            Self::Heat(_) => self,
            Self::Denoise(diffusion) => Self::Denoise(diffusion.in_units_of(unit)),
        }
    }

    pub(super) fn unknowns(&self, grid: &Field) -> Unknowns {
        match self {
            Self::Heat(matrix) => matrix.unknowns,
            Self::Denoise(_) => Unknowns::all(grid.columns, grid.rows),
        }
    }

    /// What a node sees of `u`.
    pub(super) fn window(&self, u: &Field, x: usize, y: usize) -> Window {
        match self {
            Self::Heat(_) => u.mirrored_window(x, y),
            Self::Denoise(_) => u.window(x, y),
        }
    }

    /// The least dt · k / h², leaving aside an image's edges.
    pub(super) fn weakest_link(&self) -> f64 {
        match self {
            Self::Heat(matrix) => matrix.gain * matrix.medium.range().0,
            Self::Denoise(diffusion) => diffusion.dt,
        }
    }
}

/// The settings of a denoising run, with the defaults filled in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Diffusion {
    pub(super) stencil: Stencil,
    pub(super) lambda: f64,
    pub(super) dt: f64,
}

impl Diffusion {
    pub(super) fn in_units_of(self, unit: f64) -> Self {
        Self { lambda: self.lambda / unit, ..self }
    }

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
