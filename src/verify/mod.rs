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
mod flat;
mod junit;
mod outcome;
pub(crate) mod sample;
mod schedule;
#[cfg(target_family = "wasm")]
pub mod session;
pub(crate) mod stream;
mod verdict;

pub use check::Check;
pub(crate) use flat::Flat;
pub(crate) use junit::write_junit;
pub(crate) use outcome::{Ending, Outcome, comparison_json, json_number, report_json};
pub use quadpass_core::check::{Comparison, F32_ROUNDING, canary};
pub(crate) use schedule::{Lane, lanes_for, run};
pub(crate) use verdict::Verdict;

use crate::error::{Error, Result, refuse};
use crate::stream::Gpu;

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
