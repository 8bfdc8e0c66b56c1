//! `quadpass sort`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::common::Common;
use super::destination::{Destination, Writes};
use super::report::Report;
use super::{flat, memory};
use crate::error::Result;
use crate::formats::npy_rows::Rows;
use crate::formats::{atomic, npy};
use crate::stream::sort;

/// Sort an array into ascending order with a bitonic network
///
/// The array is flattened and rounded to f32. The order is stable, and that of the unrounded keys; -0 equals 0, and NaN comes last.
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass sort --check
  quadpass sort values.npy --out sorted.npy
  quadpass sort keys.npy --out sorted.npy --order indices.npy
  quadpass sort radii.npy --values stars.npy --values-out stars_by_radius.npy")]
pub(super) struct Arguments {
    /// A .npy array of any shape, or - for standard input [default: 100000 random numbers]
    file: Option<PathBuf>,
    /// Write the sorted keys as .npy
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["npy"]).or_replaces(&["file"]))]
    out: Option<Destination>,
    /// Write the index that each sorted key had, as numpy.argsort does
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["npy"]))]
    order: Option<Destination>,
    /// A .npy array with one number, or one row, for each key
    #[arg(long, value_name = "FILE", requires = "values_out")]
    values: Option<PathBuf>,
    /// Write those values in the order of their keys, with their dtype and their bits
    #[arg(long, value_name = "FILE", requires = "values")]
    #[arg(value_parser = Writes::ending(&["npy"]).or_replaces(&["values"]))]
    values_out: Option<Destination>,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        let pending = self.common.start_when_needed();
        let input = flat::read_line(self.file.as_deref(), &pending)?;
        let keys = &input.values;
        let values = self.values.as_deref().map(|path| Rows::read(path, keys.len())).transpose()?;
        let mut run = pending.started()?;
        memory::SORT.require(&run, keys.len(), size_of::<f32>(), "this sort")?;
        let (sorted, mut order) = run.timed(|backend| sort::slice(backend, keys))?;
        if let Some(unrounded) = &input.unrounded {
            let mut start = 0;
            for ties in sorted.chunk_by(|a, b| a == b) {
                sort::settle(&mut order[start..][..ties.len()], unrounded);
                start += ties.len();
            }
        }
        let mut report = run.finish()?;
        report.put("count", keys.len());
        atomic::together(|| {
            if let Some(path) = &self.out {
                let real = |path: &Path| path.canonicalize().ok();
                let is_input =
                    self.file.as_deref().and_then(real).is_some_and(|file| Some(file) == real(path));
                match input.unrounded.as_ref().filter(|_| is_input) {
                    // The only copy of the keys must not lose its digits.
                    Some(wide) => {
                        npy::write(path, &[keys.len()], order.iter().map(|&from| wide[from as usize]))?
                    }
                    None => npy::write(path, &[keys.len()], sorted.iter().copied())?,
                }
            }
            if let Some(path) = &self.order {
                npy::write(path, &[keys.len()], order.iter().copied())?;
            }
            values.zip(self.values_out).map_or(Ok(()), |(rows, path)| rows.write(&path, &order))
        })?;
        run.check(&mut report, || Ok(input.judge_sort(sorted, order)))?;
        Ok(report)
    }
}
