//! `quadpass sort`.

use std::path::PathBuf;

use clap::Args;

use super::common::Common;
use super::destination::{Destination, Writes};
use super::flat::read_flat;
use super::memory;
use super::report::Report;
use crate::error::Result;
use crate::formats::npy_rows::Rows;
use crate::formats::{atomic, npy};
use crate::stream::sort;
use crate::verify::{Comparison, Verdict};

/// Sort an array into ascending order with a bitonic network
///
/// The array is flattened and rounded to f32. The sort is stable; -0 equals 0, and NaN comes last.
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
        let keys = read_flat(self.file.as_deref(), &pending)?;
        let values = self.values.as_deref().map(|path| Rows::read(path, keys.len())).transpose()?;
        let mut run = pending.started()?;
        memory::SORT.require(&run, keys.len(), size_of::<f32>(), "this sort")?;
        let (sorted, order) = run.timed(|backend| sort::slice(backend, &keys))?;
        let mut report = run.finish()?;
        report.put("count", keys.len());
        atomic::together(|| {
            if let Some(path) = &self.out {
                npy::write(path, &[keys.len()], sorted.iter().copied())?;
            }
            if let Some(path) = &self.order {
                npy::write(path, &[keys.len()], order.iter().copied())?;
            }
            values.zip(self.values_out).map_or(Ok(()), |(rows, path)| rows.write(&path, &order))
        })?;
        run.check(&mut report, || {
            let expected = sort::cpu(&keys);
            let keys = Comparison::exact(sorted, expected.iter().map(|&index| keys[index as usize]));
            let worst = keys.or_worse(Comparison::exact(order, expected).of("the order"));
            Ok(Verdict::new("every key and its place", worst))
        })?;
        Ok(report)
    }
}
