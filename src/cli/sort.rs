//! `quadpass sort`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::common::Common;
use super::destination::{Destination, Writes};
use super::flat::{read_f32, read_flat};
use super::report::Report;
use crate::error::{Result, refuse};
use crate::formats::npy::{self, Npy};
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
    /// Write those values in the order of their keys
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
        let values = self.values.as_deref().map(|path| read_rows(path, keys.len())).transpose()?;
        let mut run = pending.started()?;
        let (sorted, order) = run.timed(|backend| sort::slice(backend, &keys))?;
        let mut report = run.finish()?;
        report.put("count", keys.len());
        if let Some(path) = &self.out {
            npy::write(path, &[keys.len()], sorted.iter().copied())?;
        }
        if let Some(path) = &self.order {
            npy::write(path, &[keys.len()], order.iter().copied())?;
        }
        if let Some((Npy { shape, values, .. }, path)) = values.zip(self.values_out) {
            let rows: Vec<_> = values.chunks(shape[1..].iter().product::<usize>().max(1)).collect();
            let in_order = order.iter().filter_map(|&index| rows.get(index as usize).copied());
            npy::write(&path, &shape, in_order.flatten().copied())?;
        }
        run.check(&mut report, || {
            let expected = sort::cpu(&keys);
            let keys = Comparison::exact(sorted, expected.iter().map(|&index| keys[index as usize]));
            let worst = keys.or_worse(Comparison::exact(order, expected).of("the order"));
            Ok(Verdict::new("every key and its place", worst))
        })?;
        Ok(report)
    }
}

/// Values whose first axis runs over the keys.
fn read_rows(path: &Path, keys: usize) -> Result<Npy<f32>> {
    let mut array = read_f32(path, |_| Ok(()))?;
    if array.shape.first() != Some(&keys) {
        if array.values.len() != keys {
            let shape = npy::describe_shape(&array.shape);
            refuse!(
                "{}: its shape is {shape}; give one number or one row for each of the {keys} keys",
                path.display()
            );
        }
        array.shape = vec![keys];
    }
    Ok(array)
}
