//! The CPU path beside an explicit GL run, adding up what that run's rounding may have done.
//!
//! The bounds follow the actual flows and values, step by step, and are of first order in the rounding. All
//! is in the GL path's units, where values are at most 1.

use super::cpu;
use super::explicit::{Diffusion, Stepper};
use super::field::{Field, Window};
use super::matrix::Matrix;
use super::medium::total;
use crate::error::Result;
use crate::verify::F32_ROUNDING;

/// Roundings of a flow: 7 in its link, one each in the difference and the product, and 8 in the sums.
const FLOW_ROUNDINGS: f64 = 17.0;
/// Roundings of denoising's k.
const CONDUCTIVITY_ROUNDINGS: f64 = 16.0;
/// What a step loses of a second float, to underflow, and on the CPU path.
const LEAST_ERROR: f64 = 96.0 * F32_ROUNDING * F32_ROUNDING;

/// Heat from `initial` after `steps`, and the most by which a run may differ that keeps its values to
/// `rounding_after` each. A stable step does not magnify earlier errors, so those of the steps add up.
pub(super) fn heat(
    matrix: &Matrix,
    initial: Field,
    steps: u64,
    rounding_after: impl Fn(u64) -> f64,
) -> Result<(Vec<Field>, f64)> {
    let mut bound = rounding_after(0) + LEAST_ERROR;
    let mut twin = cpu::Heat::new(matrix, initial);
    for step in 1..=steps {
        let (u, rounding) = (&twin.u, rounding_after(step));
        let error = |x, y| {
            let flows = matrix.gain * flows(&matrix.medium.weights(x, y), &u.mirrored_window(x, y));
            error_of_step(u.at(x, y), flows, rounding)
        };
        bound += Field::largest(matrix.unknowns, error);
        twin.step()?;
    }
    Ok((twin.read()?, bound))
}

/// An image, and for each pixel the most by which a GL path may differ from it.
#[derive(Clone)]
pub(super) struct Image {
    pub(super) channels: Vec<Field>,
    pub(super) bounds: Field,
}

impl Image {
    /// The GL path has `channels` to within the relative error `rounding`.
    pub(super) fn new(channels: Vec<Field>, rounding: f64) -> Self {
        let bound = |x, y| largest(&channels, |u| rounding * u.at(x, y).abs()) + LEAST_ERROR;
        Self { bounds: Field::tabulate(channels[0].columns, channels[0].rows, bound), channels }
    }

    /// One step later. An error in the gradient changes k, which is how edges magnify errors.
    pub(super) fn step(&self, diffusion: Diffusion, rounding: f64) -> Result<Self> {
        let (columns, rows) = (self.bounds.columns, self.bounds.rows);
        let k = Field::tabulate(columns, rows, |x, y| {
            diffusion.dt * cpu::conductivity(diffusion, &self.channels, x, y)
        });
        let k_errors = Field::tabulate(columns, rows, |x, y| {
            let (gradient, e) = (cpu::gradient2(&self.channels, x, y).sqrt(), self.bounds.window(x, y));
            let doubt = (e[1][0] + e[1][2]).hypot(e[0][1] + e[2][1]) / 2.0;
            let k_for = |gradient: f64| diffusion.dt / (1.0 + (gradient.max(0.0) / diffusion.lambda).powi(2));
            (k_for(gradient - doubt) - k.at(x, y)).max(k.at(x, y) - k_for(gradient + doubt))
                + CONDUCTIVITY_ROUNDINGS * F32_ROUNDING * k.at(x, y)
        });
        let bounds = Field::tabulate(columns, rows, |x, y| {
            let [links, link_errors] = [&k, &k_errors].map(|k| diffusion.stencil.weights(&k.window(x, y)));
            let e = self.bounds.window(x, y);
            let inherited = ((1.0 - total(&links)).abs() + total(&link_errors)) * e[1][1]
                + weighted(&links, &e, |e| e)
                + weighted(&link_errors, &e, |e| e);
            let fresh = |channel: &Field| {
                let u = channel.window(x, y);
                flows(&link_errors, &u) + error_of_step(u[1][1], flows(&links, &u), rounding)
            };
            inherited + largest(&self.channels, fresh)
        });
        let mut twin = cpu::Denoise { channels: self.channels.clone(), diffusion };
        twin.step()?;
        Ok(Self { channels: twin.channels, bounds })
    }
}

/// What one step adds to the error of a `value`, which is then kept to a relative `rounding`.
fn error_of_step(value: f64, flows: f64, rounding: f64) -> f64 {
    FLOW_ROUNDINGS * F32_ROUNDING * flows + rounding * (value.abs() + flows) + LEAST_ERROR
}

/// The magnitudes of all that flows through the middle node's links.
fn flows(links: &Window, u: &Window) -> f64 {
    weighted(links, u, |value| (value - u[1][1]).abs())
}

#[inline(always)]
fn weighted(links: &Window, values: &Window, term: impl Fn(f64) -> f64) -> f64 {
    let row = |y: usize| {
        links[y][0] * term(values[y][0]) + links[y][1] * term(values[y][1]) + links[y][2] * term(values[y][2])
    };
    row(0) + row(1) + row(2)
}

fn largest(channels: &[Field], of: impl Fn(&Field) -> f64) -> f64 {
    channels.iter().map(of).fold(0.0, f64::max)
}
