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

/// Progress is reported after about this many pairs.
const PAIRS_PER_REPORT: usize = 1 << 31;

/// As the shader has it: the first cell, then the eight masses.
type Run = [[f32; 4]; 3];

pub(super) fn potential(masses: &Array<f32>, progress: &mut dyn ProgressCallback) -> Result<Vec<f64>> {
    let (gpu, shape) = (masses.gpu(), masses.shape());
    let runs = occupied_runs(&masses.download()?, shape);
    progress.planned(runs.iter().map(|run| cells_on_grid(run, shape) * shape.len() as u64).sum());

    let source = Source::library("potential/direct.frag");
    let kernel =
        gpu.kernel(source.define("RUNS_PER_GROUP", RUNS_PER_GROUP).define("MOST_GROUPS", MOST_GROUPS))?;
    let [width, height, depth] = shape.extents();
    let texels = Shape::volume(width.div_ceil(CELLS_PER_TEXEL), height, depth);
    let zeros = |name| gpu.zeros::<[f32; 4]>(name, texels);
    let mut sum = PingPong::new([zeros("total")?, zeros("error")?], [zeros("total'")?, zeros("error'")?]);
    let mut window = [Run::default(); MOST_GROUPS * RUNS_PER_GROUP];
    let mut block = gpu.block("sources", window.as_flattened())?;
    let batches = runs.chunks(window.len());
    let (passes, pairs_per_pass) = (batches.len(), window.len() * CELLS_PER_RUN * shape.len());
    for (done, batch) in (1_usize..).zip(batches) {
        // Runs without mass fill up the last group.
        window.fill(Run::default());
        window[..batch.len()].copy_from_slice(batch);
        block.upload(0, window.as_flattened())?;
        sum.advance(|[total, error], next| {
            kernel
                .pass()
                .block("Sources", &block, 0)
                .set("groups", batch.len().div_ceil(RUNS_PER_GROUP) as i32)
                .set("extents", extents(texels))
                .read("total", total)
                .read("total_error", error)
                .cost(batch.len() * INSTRUCTIONS_PER_RUN)
                .write(next)
        })?;
        if done.is_multiple_of(PAIRS_PER_REPORT.div_ceil(pairs_per_pass)) {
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
