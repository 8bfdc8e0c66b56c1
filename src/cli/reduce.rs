//! `quadpass reduce`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::common::Common;
use super::destination::{Destination, Writes};
use super::report::Report;
use super::{flat, memory};
use crate::error::{Result, refuse};
use crate::formats::npy;
use crate::stream::reduce::{self, Operation};
use crate::verify::Flat;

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
        let input = self.read_values(operation)?;
        let values = &input.values;
        let mut run = self.common.start()?;
        memory::REDUCE.require(&run, values.len(), size_of::<f32>(), "this reduction")?;
        let value = run.timed(|backend| reduce::slice(backend, operation, values))?;
        if !(value as f32).is_finite() && values.iter().all(|value| value.is_finite()) {
            refuse!("the sum overflows f32, whose largest value is {:e}; scale the values down", f32::MAX);
        }
        if operation == Operation::Sum {
            flat::warn_of_cancellation(&input, &run.backend, value);
        }
        if let Some(path) = &self.out {
            npy::write(path, &[], [value])?;
        }
        let name = format!("{operation:?}").to_lowercase();
        super::trace::with(|trace| {
            trace.note_answer(&format!("The host finishes the reduction: the {name} is {value:?}."))
        });
        let mut report = run.finish()?;
        report.put("count", values.len()).number("value", value);
        run.check(&mut report, || input.judge_reduction(&run.backend, operation, value))?;
        Ok(report)
    }

    fn read_values(&self, operation: Operation) -> Result<Flat> {
        let input = flat::read(self.file.as_deref(), 1_000_000, |_| Ok(()))?;
        if let Some(path) =
            self.file.as_ref().filter(|_| input.values.is_empty() && operation != Operation::Sum)
        {
            refuse!("{}: the array is empty, so it has no minimum or maximum", path.display());
        }
        Ok(input)
    }
}
