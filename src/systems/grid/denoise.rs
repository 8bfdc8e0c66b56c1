//! Edge-preserving diffusion of an image (Perona and Malik, 1990).
//!
//! Lengths are in pixels, so that the same settings suit an image of any size. The edges are insulated,
//! which keeps each colour's mean.

use super::boundary::Unknowns;
use super::cpu;
use super::explicit::{Diffusion, Rule, explicit_step};
use super::field::Field;
use super::medium::{Medium, Stencil};
use super::state::Explicit;
use crate::error::{Result, refuse};
use crate::render::picture::Picture;
use crate::stream::Backend;

pub(crate) const LAMBDA_RANGE: std::ops::RangeInclusive<f64> = 1e-100..=1e100;
/// The default λ over the median gradient, which in most images is that of the noise.
const LAMBDA_OVER_MEDIAN: f64 = 0.6;
/// The least default λ over the image's range: half a step of an 8-bit image.
const LEAST_LAMBDA: f64 = 1.0 / 512.0;

/// The settings of [`Denoise`]. Start from `default()` and set the fields that matter.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DenoiseSettings {
    /// Five or nine points.
    pub stencil: Stencil,
    /// Gradients above this, in value per pixel, count as edges. `None` estimates it from the noise.
    pub lambda: Option<f64>,
    /// The time step, in pixels squared. `None` means 0.8 of the largest stable one.
    pub dt: Option<f64>,
}

/// An image under u' = div(k grad u) with k = 1 / (1 + |grad u|² / λ²), stepped explicitly.
pub struct Denoise {
    diffusion: Diffusion,
    range: (f64, f64),
    pub(super) state: Explicit,
}

impl Denoise {
    /// Starts from one grey channel, or from red, green and blue, which then share their edges.
    pub fn new(backend: &Backend, channels: &[Field], settings: DenoiseSettings) -> Result<Self> {
        if !matches!(channels.len(), 1 | 3) {
            refuse!("an image to denoise has 1 or 3 channels, not {}", channels.len());
        }
        if channels
            .iter()
            .any(|channel| (channel.columns, channel.rows) != (channels[0].columns, channels[0].rows))
        {
            refuse!("the channels of the image differ in size");
        }
        // k is at most 1, whatever the image.
        let stable = Medium::uniform(settings.stencil).matrix(3, 3, 0.0, 1.0)?.largest_stable_step();
        let remedy = "use a `DenoiseSettings::dt` of that or less, and more steps";
        let dt = explicit_step(settings.dt, stable, remedy)?;
        let range = Field::range_of_all(channels);
        let lambda = settings.lambda.unwrap_or_else(|| estimate_lambda(channels, range));
        if !LAMBDA_RANGE.contains(&lambda) {
            refuse!("lambda is {lambda:e}; give the gradient at which an edge begins, such as 0.05");
        }
        let diffusion = Diffusion { stencil: settings.stencil, lambda, dt };
        Ok(Self { diffusion, range, state: Explicit::new(backend, Rule::Denoise(diffusion), channels)? })
    }

    /// The λ in use.
    pub fn lambda(&self) -> f64 {
        self.diffusion.lambda
    }

    /// The time step in use.
    pub fn dt(&self) -> f64 {
        self.diffusion.dt
    }

    /// Takes `steps` steps. Only after 1024, 2048, 4096 and so on does it read the state back.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        (0..steps).try_for_each(|_| self.state.step())
    }

    /// The steps taken so far.
    pub fn steps_done(&self) -> u64 {
        self.state.steps
    }

    /// The image now.
    pub fn channels(&self) -> Result<Vec<Field>> {
        self.state.read()
    }

    /// Says, with a remedy, if steps were too small for the path's precision to keep.
    pub fn rounding_warning(&self) -> Option<String> {
        self.state.warning("`DenoiseSettings::dt`")
    }

    pub(crate) fn picture(&self) -> Result<Picture<'static>> {
        self.state.view().photo(self.range)
    }

    /// Settings that repeat this diffusion on any image.
    pub(crate) fn settings(&self) -> DenoiseSettings {
        let Diffusion { stencil, lambda, dt } = self.diffusion;
        DenoiseSettings { stencil, lambda: Some(lambda), dt: Some(dt) }
    }

    /// The diffusion in the units of the path.
    pub(super) fn held_diffusion(&self) -> Diffusion {
        self.diffusion.in_units_of(self.state.units.unit)
    }
}

impl std::fmt::Debug for Denoise {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Denoise(after {} steps)", self.state.steps)
    }
}

/// Looks at no more than 256 x 256 evenly spread pixels.
fn estimate_lambda(channels: &[Field], (low, high): (f64, f64)) -> f64 {
    let pixels = Unknowns::all(channels[0].columns, channels[0].rows).spread(256);
    let mut gradients: Vec<f64> = pixels.map(|(x, y)| cpu::gradient2(channels, x, y)).collect();
    let middle = gradients.len() / 2;
    let median = gradients.select_nth_unstable_by(middle, f64::total_cmp).1.sqrt();

    (LAMBDA_OVER_MEDIAN * median)
        .max(LEAST_LAMBDA * (high - low))
        .clamp(*LAMBDA_RANGE.start(), *LAMBDA_RANGE.end())
}
