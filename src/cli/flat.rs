//! The inputs of the commands that work on f32 arrays of any shape.

use std::path::Path;

use super::common::{Common, Run};
use super::report::notice;
use crate::error::Result;
use crate::formats::npy::{self, Npy};
use crate::offer::sample;
use crate::stream::Shape;

/// Reads an array, and tells the user if f32 could not hold it exactly.
pub(super) fn read_f32(path: &Path) -> Result<Npy<f32>> {
    let array = npy::read_f32(path)?;
    if array.rounded {
        notice_rounding(path);
    }
    Ok(array)
}

pub(super) fn notice_rounding(path: &Path) {
    notice(format!("{}: rounding to f32 changed some values", path.display()));
}

/// The values of a file in C order, or with no file the built-in ones, and the run that will hold them in one array.
pub(super) fn start_with_values(common: &Common, path: Option<&Path>) -> Result<(Run, Vec<f32>)> {
    let Some(path) = path else { return Ok((common.start()?, sample::floats(0, 100_000, 0.0..1.0))) };
    let run = common.start_when_needed();
    let array = npy::read_f32_if(path, |count| {
        run.backend()?.gpu().map_or(Ok(()), |gpu| gpu.texture_size(Shape::line(count)).map(drop))
    })?;
    if array.rounded {
        notice_rounding(path);
    }
    Ok((run.started()?, array.values))
}
