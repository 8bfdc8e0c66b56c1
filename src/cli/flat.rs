//! The inputs of the commands that work on f32 arrays of any shape.

use std::path::Path;

use super::common::PendingRun;
use super::report::notice;
use crate::error::Result;
use crate::formats::npy::{self, Npy};
use crate::stream::Shape;
use crate::verify::sample;

/// Reads an array, and tells the user if f32 could not hold it exactly.
pub(super) fn read_f32(path: &Path, admit: impl FnOnce(usize) -> Result<()>) -> Result<Npy<f32>> {
    let array = npy::read_f32(path, admit)?;
    if array.rounded {
        notice_rounding(path);
    }
    Ok(array)
}

pub(super) fn notice_rounding(path: &Path) {
    notice(format!("{}: rounding to f32 changed some values", path.display()));
}

/// The values of a file in C order, or with no file the built-in ones. `run` must hold them in one array.
pub(super) fn read_flat(path: Option<&Path>, run: &PendingRun) -> Result<Vec<f32>> {
    let Some(path) = path else { return Ok(sample::floats(0, 100_000, 0.0..1.0)) };
    let fits =
        |count| run.get()?.backend.gpu().map_or(Ok(()), |gpu| gpu.texture_size(Shape::line(count)).map(drop));
    Ok(read_f32(path, fits)?.values)
}
