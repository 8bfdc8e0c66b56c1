//! The inputs of the commands that work on f32 arrays of any shape, and what single precision does to them.

use std::path::Path;

use super::common::PendingRun;
use super::report::{notice, tell};
use crate::error::Result;
use crate::formats::npy;
use crate::stream::Backend;
use crate::verify::{F32_ROUNDING, Flat, sample};

/// A sum is in doubt if its values' magnitudes exceed it this many times, which costs four of f32's seven digits.
const CANCELLATION: f64 = 1e4;

/// The values of a file in C order, or with no file `built_in` random ones.
pub(super) fn read(
    path: Option<&Path>,
    built_in: usize,
    admit: impl FnOnce(usize) -> Result<()>,
) -> Result<Flat> {
    let Some(path) = path else {
        return Ok(Flat { values: sample::floats(0, built_in, 0.0..1.0), unrounded: None });
    };
    let (array, unrounded) = npy::read_f32(path, admit)?;
    if array.rounded {
        notice_rounding(path);
    }
    if unrounded.as_ref().is_some_and(|wide| wide.rounded) {
        notice(format!(
            "{}: some integers have over 53 bits, and even f64 takes neighbours for equal",
            path.display()
        ));
    }
    Ok(Flat { values: array.values, unrounded: unrounded.map(|wide| wide.values) })
}

/// The same, where `run` must hold them in one array.
pub(super) fn read_line(path: Option<&Path>, run: &PendingRun) -> Result<Flat> {
    let fits = |count| run.get()?.require_line(count);
    read(path, 100_000, fits)
}

pub(super) fn notice_rounding(path: &Path) {
    notice(format!("{}: rounding to f32 changed some values", path.display()));
}

/// Warns if single precision may have spoilt this `total` of the values.
pub(super) fn warn_of_cancellation(input: &Flat, backend: &Backend, total: f64) {
    let remedy = match (&input.unrounded, backend) {
        (Some(_), _) => {
            "the values themselves were rounded, so take out their large parts before saving them"
        }
        (None, Backend::Cpu) => return,
        (None, _) => "--backend cpu adds in double precision",
    };
    if let Some(magnitudes) = input.inexact_magnitudes().filter(|&sum| sum > CANCELLATION * total.abs()) {
        let error = F32_ROUNDING * magnitudes;
        let cause = format!(
            "the values cancel: their magnitudes add up to {magnitudes:.1e}, and they to {total:.1e}"
        );
        tell(
            "warning",
            format!("{cause}, which single precision may get wrong by {error:.0e} or more; {remedy}"),
        );
    }
}
