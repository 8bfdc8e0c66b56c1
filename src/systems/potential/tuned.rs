//! The tuned direct sum. direct.frag says why it is fast; this side lists the sources that are not empty.

use super::ProgressCallback;
use super::grid::extents;
use crate::error::Result;
use crate::stream::{Array, PingPong, Shape, Source};

/// Cells along x in a texel of the result, and in a run of sources.
pub(super) const CELLS_PER_TEXEL: usize = 4;
pub(super) const CELLS_PER_RUN: usize = 8;
/// What a fragment spends on one run.
pub(super) const INSTRUCTIONS_PER_RUN: usize = 68;
pub(super) const ROOTS_PER_RUN: usize = 11;

/// A pass takes up to 256 runs, which are 12 KiB of the 16 that every driver's uniform block has.
const RUNS_PER_GROUP: usize = 16;
const MOST_GROUPS: usize = 16;

/// A software driver reports progress after about this many pairs. Each report waits, so a GPU makes far fewer.
const PAIRS_PER_REPORT: u64 = 1 << 31;

/// As the shader has it: the first cell, then the eight masses.
type Run = [[f32; 4]; 3];

pub(super) fn potential(masses: &Array<f32>, progress: &mut dyn ProgressCallback) -> Result<Vec<f64>> {
    let (gpu, shape) = (masses.gpu(), masses.shape());
    let mut runs = occupied_runs(&masses.download()?, shape);
    progress.planned(runs.iter().map(|run| cells_on_grid(run, shape) * shape.len() as u64).sum());

    let source = Source::library("potential/direct.frag");
    let kernel =
        gpu.kernel(source.define("RUNS_PER_GROUP", RUNS_PER_GROUP).define("MOST_GROUPS", MOST_GROUPS))?;
    let [width, height, depth] = shape.extents();
    let texels = Shape::volume(width.div_ceil(CELLS_PER_TEXEL), height, depth);
    let zeros = |name| gpu.zeros::<[f32; 4]>(name, texels);
    let mut sum = PingPong::new([zeros("total")?, zeros("error")?], [zeros("total'")?, zeros("error'")?]);
    let window = MOST_GROUPS * RUNS_PER_GROUP;
    // Runs without mass fill up the last window.
    let count = runs.len();
    runs.resize(count.next_multiple_of(window).max(window), Run::default());
    let block = gpu.block("sources", runs.as_flattened())?;
    let batches = runs[..count].chunks(window);
    let (passes, pairs_per_pass) = (batches.len(), window * CELLS_PER_RUN * shape.len());
    let pairs_per_report = if gpu.device().software { PAIRS_PER_REPORT } else { 64 * PAIRS_PER_REPORT };
    for (done, batch) in (1_usize..).zip(batches) {
        sum.advance(|[total, error], next| {
            kernel
                .pass()
                .block("Sources", &block, 3 * window * (done - 1))
                .set("groups", batch.len().div_ceil(RUNS_PER_GROUP) as i32)
                .set("extents", extents(texels))
                .read("total", total)
                .read("total_error", error)
                .cost(batch.len() * INSTRUCTIONS_PER_RUN)
                .write(next)
        })?;
        if (done as u64).is_multiple_of(pairs_per_report.div_ceil(pairs_per_pass as u64)) {
            gpu.finish()?;
            progress.advanced(done as f64 / passes as f64);
        }
    }

    let [total, error] = sum.current();
    let (total, error) = (total.download()?.into_flattened(), error.download()?.into_flattened());
    let padded_width = width.next_multiple_of(CELLS_PER_TEXEL);
    let mut potential = Vec::with_capacity(shape.len());
    for (total, error) in total.chunks(padded_width).zip(error.chunks(padded_width)) {
        potential.extend((0..width).map(|x| f64::from(total[x]) + f64::from(error[x])));
    }
    Ok(potential)
}

fn occupied_runs(masses: &[f32], shape: Shape) -> Vec<Run> {
    let [width, height, _] = shape.extents();
    let mut runs = Vec::new();
    for (row, masses) in masses.chunks(width).enumerate() {
        for (x, masses) in (0..).step_by(CELLS_PER_RUN).zip(masses.chunks(CELLS_PER_RUN)) {
            if masses.iter().any(|&mass| mass != 0.0) {
                let mut run = Run::default();
                run[0] = [x, row % height, row / height, 0].map(|place| place as f32);
                run[1..].as_flattened_mut()[..masses.len()].copy_from_slice(masses);
                runs.push(run);
            }
        }
    }
    runs
}

/// The last run of a row may stick out, and what does is not counted as work.
fn cells_on_grid([[x, ..], ..]: &Run, shape: Shape) -> u64 {
    (shape.extents()[0] - *x as usize).min(CELLS_PER_RUN) as u64
}
