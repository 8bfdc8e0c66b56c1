//! The paper's method: the host walks the cells, and each one that has mass is a pass over the whole grid.

use super::ProgressCallback;
use super::grid::{cell_of, extents};
use crate::error::Result;
use crate::stream::{Array, PingPong, Source};

/// After this many passes the host takes over the sum so far, in f64. One f32 that took a million terms
/// would keep only four digits.
const PASSES_PER_READBACK: usize = 1024;

/// Progress is reported after about this many fragments.
const FRAGMENTS_PER_REPORT: usize = 1 << 26;

pub(super) fn potential(masses: &Array<f32>, progress: &mut dyn ProgressCallback) -> Result<Vec<f64>> {
    let (gpu, shape) = (masses.gpu(), masses.shape());
    let sources: Vec<_> =
        masses.download()?.into_iter().enumerate().filter(|&(_, mass)| mass != 0.0).collect();
    progress.planned(sources.len() as u64 * shape.len() as u64);

    let kernel = gpu.kernel(Source::library("potential/classic.frag"))?;
    let mut potential = PingPong::with_twin(gpu.zeros::<f32>("potential", shape)?)?;
    let mut total = vec![0.0; shape.len()];
    for (done, &(index, mass)) in (1_usize..).zip(&sources) {
        potential.advance(|old, new| {
            kernel
                .pass()
                .read("potential", old)
                .set("extents", extents(shape))
                .set("source", cell_of(index, shape).map(|place| place as i32))
                .set("mass", mass)
                .write(new)
        })?;
        if done.is_multiple_of(PASSES_PER_READBACK) || done == sources.len() {
            let so_far = potential.current().download()?;
            total.iter_mut().zip(so_far).for_each(|(total, part)| *total += f64::from(part));
            potential.current_mut().fill(0.0)?;
        }
        if done.is_multiple_of(FRAGMENTS_PER_REPORT.div_ceil(shape.len())) {
            gpu.finish()?;
            progress.advanced(done as f64 / sources.len() as f64);
        }
    }
    Ok(total)
}
