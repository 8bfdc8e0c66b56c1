//! `quadpass scan`.

use std::path::PathBuf;

use clap::Args;

use super::common::Common;
use super::destination::{Destination, Writes};
use super::report::Report;
use super::{flat, memory};
use crate::error::{Result, refuse};
use crate::formats::npy;
use crate::stream::scan;

/// The prefix sums of an array: element i becomes the sum of elements 0 to i
///
/// The array is flattened and rounded to f32. A NaN or an infinity spoils only the sums from it on.
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass scan --check
  quadpass scan values.npy --out sums.npy
  quadpass scan values.npy --kernel classic --json")]
pub(super) struct Arguments {
    /// A .npy array of any shape, or - for standard input [default: 100000 random numbers]
    file: Option<PathBuf>,
    /// Write the sums as .npy
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["npy"]).or_replaces(&["file"]))]
    out: Option<Destination>,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        let pending = self.common.start_when_needed();
        let input = flat::read_line(self.file.as_deref(), &pending)?;
        let values = &input.values;
        let mut run = pending.started()?;
        memory::SCAN.require(&run, values.len(), size_of::<f32>(), "this scan")?;
        let sums = run.timed(|backend| scan::slice(backend, values))?;
        let mut of_finite_values = values.iter().zip(&sums).take_while(|(value, _)| value.is_finite());
        if let Some(index) = of_finite_values.position(|(_, sum)| !sum.is_finite()) {
            refuse!(
                "the sum up to element {index} overflows f32, whose largest value is {:e}; scale the values down",
                f32::MAX
            );
        }
        if let Some(path) = &self.out {
            npy::write(path, &[sums.len()], sums.iter().copied())?;
        }
        let mut report = run.finish()?;
        let total = sums.last().map_or(0.0, |&sum| sum.into());
        flat::warn_of_cancellation(&input, &run.backend, total);
        report.put("count", values.len()).number("total", total);
        run.check(&mut report, || input.judge_scan(&run.backend, sums))?;
        Ok(report)
    }
}
