//! Hands a density to the method and the path that were asked for.

use std::fmt;

use super::convolution::Convolution;
use super::masses::Masses;
use super::{Density, Grid, capacity, classic, cpu, tuned};
use crate::error::{Error, Result, refuse};
use crate::stream::{Backend, Gpu, Variant};

/// How the sum is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// As a convolution, by Fourier transforms. There are no periodic images.
    #[default]
    Fft,
    /// Pair by pair, skipping empty space.
    Direct,
}

impl Method {
    /// The method that runs on `backend`: the classic path has only the direct sum.
    pub(crate) fn on(self, backend: &Backend) -> Self {
        if matches!(backend, Backend::Gl(_, Variant::Classic)) { Self::Direct } else { self }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Fft => "fft",
            Self::Direct => "direct",
        })
    }
}

/// Receives the progress of a computation.
pub(crate) trait ProgressCallback {
    /// A direct sum is about to evaluate this many pairs of cells.
    fn planned(&mut self, _pairs: u64) {}

    /// This share of the work, from 0 to 1, has been done.
    fn advanced(&mut self, _done: f64) {}
}

impl ProgressCallback for () {}

impl Density {
    /// The potential of every cell. The classic path sums directly, whatever the `method`.
    pub fn potential(&self, backend: &Backend, method: Method) -> Result<Grid> {
        self.potential_with_progress(backend, method, &mut ())
    }

    pub(crate) fn potential_with_progress(
        &self,
        backend: &Backend,
        method: Method,
        progress: &mut dyn ProgressCallback,
    ) -> Result<Grid> {
        let method = method.on(backend);
        capacity::check(backend, method, self.shape())?;
        let (mut values, scale) = match backend {
            Backend::Cpu => (cpu::potential(&cpu::density(self), method, progress), self.spacing().powi(2)),
            Backend::Gl(gpu, variant) => {
                self.sum_on(gpu, *variant, method, progress).map_err(|error| match error {
                    Error::OutOfMemory(_) => capacity::out_of_memory(gpu, method, self.shape()),
                    other => other,
                })?
            }
        };
        values.iter_mut().for_each(|value| *value *= scale);
        if !values.iter().all(|value| value.is_finite()) {
            refuse!(
                "the potential overflows f64; choose units in which the density or the spacing is smaller"
            );
        }
        Ok(Grid::of(self.shape(), values))
    }

    /// The sums, and what to multiply them by.
    fn sum_on(
        &self,
        gpu: &Gpu,
        variant: Variant,
        method: Method,
        progress: &mut dyn ProgressCallback,
    ) -> Result<(Vec<f64>, f64)> {
        let Masses { array, scale } = Masses::new(gpu, self)?;
        let values = match (method, variant) {
            (Method::Direct, Variant::Classic) => classic::potential(&array, progress)?,
            (Method::Direct, Variant::Tuned) => tuned::potential(&array, progress)?,
            (Method::Fft, _) => {
                let mut convolution = Convolution::new(gpu, self.shape())?;
                let values = convolution.potential(&array, progress)?.download()?;
                values.into_iter().map(f64::from).collect()
            }
        };
        // No sum of masses near 1 can overflow, so this is never the input's fault.
        if !values.iter().all(|value| value.is_finite()) {
            let message = "the GPU's potential is not finite; run `quadpass verify potential`";
            return Err(Error::Numerics(message.to_owned()));
        }
        Ok((values, scale))
    }
}
