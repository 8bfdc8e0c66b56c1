//! Checks: kernels against their CPU twins and known answers, on this driver.
//!
//! ```
//! use quadpass::verify::{self, Check, Comparison};
//! use quadpass::{Gpu, Shape, Variant};
//!
//! let ramp = Check::new("mine/ramp", Variant::Classic, |gpu| {
//!     let mut x = gpu.zeros::<f32>("x", Shape::plane(3, 1))?;
//!     gpu.kernel("#version 330 core\nout float x; void main() { x = gl_FragCoord.x; }")?.pass().write(&mut x)?;
//!     Ok(Comparison::exact(x.download()?, [0.5, 1.5, 2.5]))
//! });
//! verify::require(&Gpu::headless()?, &[ramp])?;
//! # Ok::<(), quadpass::Error>(())
//! ```

mod check;
mod junit;
pub(crate) mod sample;
mod schedule;
pub(crate) mod stream;
mod verdict;

use std::time::Instant;

pub use check::Check;
pub(crate) use junit::write_junit;
pub use quadpass_core::check::{Comparison, F32_ROUNDING, canary};
pub(crate) use schedule::run;
pub(crate) use verdict::Verdict;

use crate::error::{Error, Result, refuse};
use crate::stream::{Gpu, Variant};

/// Runs every check, as a `#[test]` would. The error is an [`Error::Numerics`] that names each one that failed,
/// or that the driver cannot run.
pub fn require(gpu: &Gpu, checks: &[Check]) -> Result<()> {
    if checks.is_empty() {
        refuse!("there is no check to run");
    }
    let mut failures = Vec::new();
    for check in checks {
        let failure = Outcome::of(check, gpu)?.failure();
        failures.extend(failure.map(|failure| format!("{} ({}): {failure}", check.name, check.variant)));
    }
    if failures.is_empty() { Ok(()) } else { Err(Error::Numerics(failures.join("\n"))) }
}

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

    /// What the driver lacks, if that kept the check from running.
    pub(crate) fn not_run(&self) -> Option<&str> {
        if let Err(Error::Unsupported(reason)) = &self.result { Some(reason) } else { None }
    }

    /// What went wrong, if anything did.
    pub(crate) fn failure(&self) -> Option<String> {
        match &self.result {
            Ok(comparison) => (!comparison.ok()).then(|| comparison.to_string()),
            Err(error) => Some(error.to_string()),
        }
    }
}
