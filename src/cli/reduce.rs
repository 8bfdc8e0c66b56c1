//! `quadpass reduce`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::common::Common;
use super::destination::{Destination, Writes};
use super::flat::read_f32;
use super::memory;
use super::report::Report;
use crate::error::{Result, refuse};
use crate::formats::npy;
use crate::stream::reduce::{self, Operation, cpu};
use crate::verify::{Comparison, Verdict, sample};

/// The sum, minimum or maximum of an array, by halving it pass after pass
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass reduce --check
  quadpass reduce values.npy --op max
  quadpass reduce values.npy --kernel classic --json")]
pub(super) struct Arguments {
    /// A .npy array of any shape, or - for standard input [default: a million random numbers]
    file: Option<PathBuf>,
    /// How to combine the values; a NaN among them gives NaN
    #[arg(long, value_enum, default_value_t = OperationName::Sum)]
    op: OperationName,
    /// Write the value as a .npy scalar
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["npy"]))]
    out: Option<Destination>,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
enum OperationName {
    Sum,
    Min,
    Max,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        let operation = match self.op {
            OperationName::Sum => Operation::Sum,
            OperationName::Min => Operation::Min,
            OperationName::Max => Operation::Max,
        };
        let values = self.read_values(operation)?;
        let mut run = self.common.start()?;
        memory::REDUCE.require(&run, values.len(), size_of::<f32>(), "this reduction")?;
        let value = run.timed(|backend| reduce::slice(backend, operation, &values))?;
        if !(value as f32).is_finite() && values.iter().all(|value| value.is_finite()) {
            refuse!("the sum overflows f32, whose largest value is {:e}; scale the values down", f32::MAX);
        }
        if let Some(path) = &self.out {
            npy::write(path, &[], [value])?;
        }
        let mut report = run.finish()?;
        report.put("count", values.len()).number("value", value);
        run.check(&mut report, || {
            let bound = match operation {
                Operation::Sum => reduce::slice_sum_bound(self.common.variant().unwrap_or_default(), &values),
                _ => 0.0,
            };
            let worst = Comparison::scalar("the value", value, cpu::reduce(operation, &values), bound);
            Ok(Verdict::new("the value", worst))
        })?;
        Ok(report)
    }

    fn read_values(&self, operation: Operation) -> Result<Vec<f32>> {
        let Some(path) = &self.file else { return Ok(sample::floats(0, 1_000_000, 0.0..1.0)) };
        let array = read_f32(path, |_| Ok(()))?;
        if array.values.is_empty() && operation != Operation::Sum {
            refuse!("{}: the array is empty, so it has no minimum or maximum", path.display());
        }
        Ok(array.values)
    }
}
