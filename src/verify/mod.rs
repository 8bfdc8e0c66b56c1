//! `verify`: every kernel of every system against the CPU path and known answers, on this driver.

mod check;
mod comparison;
mod junit;
pub(crate) mod sample;
mod schedule;
pub(crate) mod stream;

use std::time::Instant;

pub(crate) use crate::stream::F32_ROUNDING;
pub(crate) use check::Check;
pub(crate) use comparison::Comparison;
pub(crate) use junit::write_junit;
pub(crate) use schedule::run;

use crate::error::{Error, Result};
use crate::stream::{Gpu, Variant};

/// How one check went.
pub(crate) struct Outcome {
    pub(crate) name: String,
    pub(crate) variant: Variant,
    pub(crate) seconds: f64,
    /// An error if the check could not get as far as a comparison.
    pub(crate) result: Result<Comparison>,
}

impl Outcome {
    /// Runs a check. Only the loss of the context is an error, since no later check could run.
    pub(crate) fn of(check: &Check, gpu: &Gpu) -> Result<Self> {
        let start = Instant::now();
        let result = (check.run)(gpu).and_then(|comparison| gpu.finish().map(|()| comparison));
        if let Err(Error::ContextLost) = result {
            return Err(Error::ContextLost);
        }
        let seconds = start.elapsed().as_secs_f64();
        Ok(Self { name: check.name.clone(), variant: check.variant, seconds, result })
    }

    /// What went wrong, if anything did.
    pub(crate) fn failure(&self) -> Option<String> {
        match &self.result {
            Ok(comparison) => (!comparison.ok()).then(|| comparison.to_string()),
            Err(error) => Some(error.to_string()),
        }
    }
}
