//! Judging a potential by sums in f64: direct ones at every cell of a small grid, and at a sample of a large one.

use std::collections::HashMap;

use rand::Rng;
use rayon::prelude::*;

use super::cloud::Point;
use super::cpu::{self, Sources};
use super::density::Content;
use super::grid::{cell_of, index_of};
use super::masses::BODIES_PER_BATCH;
use super::{Density, Grid, Method};
use crate::stream::Backend;
use crate::verify::{Comparison, F32_ROUNDING, Verdict, sample};

/// What every method promises, as a share of the largest Σ |ρ| / r. Where ρ has one sign, that is max |φ|.
pub(super) const ACCURACY: f64 = 1e-5;

/// A sample takes about a second of one core, but is never smaller than this.
const SAMPLE_PAIRS: usize = 1 << 28;
const FEWEST_RANDOM_CELLS: usize = 32;

impl Density {
    /// How `potential` compares with the direct sums, and at how many cells those were taken.
    pub(crate) fn compare(&self, potential: &Grid) -> (Comparison, usize) {
        self.compare_within(SAMPLE_PAIRS, potential)
    }

    /// What `--check` says, and at how many cells it summed directly. Where those are not all, the CPU path's FFT
    /// judges the rest, if the host has room for it.
    pub(crate) fn judge(&self, potential: &Grid, with_fft: bool) -> (Verdict, usize) {
        let (worst, cells) = self.compare(potential);
        let bound = worst.bound;
        let mut verdict = Verdict::new(format!("{cells} cells, each summed directly"), worst);
        let wants_more = with_fft && cells < potential.values().len();
        if let Some(Ok(exact)) = wants_more.then(|| self.potential(&Backend::Cpu, Method::Fft)) {
            let [actual, expected] = [potential, &exact].map(|grid| grid.values().iter().copied());
            let worst = Comparison::within(actual, expected, |_| bound).of("the flattened grid");
            verdict = verdict.and(Verdict::new("every cell, by an FFT in f64", worst));
        }
        (verdict.against_change(potential.largest_magnitude()), cells)
    }

    pub(super) fn compare_within(&self, pairs: usize, potential: &Grid) -> (Comparison, usize) {
        let (shape, scale) = (self.shape(), self.spacing().powi(2));
        let sources = Sources::new(&cpu::density(self));
        let cells = cells_to_compare(potential, pairs / sources.len().max(1));
        let sums: Vec<_> = cells.par_iter().map(|&index| sources.sum_at(cell_of(index, shape))).collect();
        let magnitudes = sums.iter().map(|&(_, magnitudes)| magnitudes).fold(0.0, f64::max);
        let bound = (ACCURACY + self.deposit_roundings() as f64 * F32_ROUNDING) * magnitudes * scale;

        let pairs =
            cells.iter().zip(sums).map(|(&index, (sum, _))| (index, potential.values()[index], sum * scale));
        let error = |&(_, actual, expected): &(usize, f64, f64)| (actual - expected).abs();
        let (index, actual, expected) =
            pairs.max_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or_default();
        let [x, y, z] = cell_of(index, shape);
        (Comparison::scalar(format!("cell [{z}, {y}, {x}]"), actual, expected, bound), cells.len())
    }

    /// The most times that the mass of one cell is rounded while bodies are added to it.
    pub(super) fn deposit_roundings(&self) -> usize {
        let Content::Bodies(cloud) = &self.content else { return 0 };
        let most_in_one_place = |batch: &[Point]| {
            let mut counts = HashMap::new();
            batch.iter().for_each(|point| *counts.entry(point.place.floor().as_ivec3()).or_insert(0) += 1);
            // A cell is a corner of eight such places.
            (8 * counts.into_values().max().unwrap_or(0)).min(batch.len())
        };
        let batches = cloud.points.chunks(BODIES_PER_BATCH);
        batches.len() + batches.map(most_in_one_place).max().unwrap_or(0)
    }
}

/// Every cell if that is `affordable`. Otherwise the corners, where images would show, the centre, the
/// deepest cell, and others at random.
fn cells_to_compare(potential: &Grid, affordable: usize) -> Vec<usize> {
    let (shape, values) = (potential.shape(), potential.values());
    if shape.len() <= affordable {
        return (0..shape.len()).collect();
    }
    let corner = |bits: usize| std::array::from_fn(|axis| (bits >> axis & 1) * (shape.extents()[axis] - 1));
    let mut cells: Vec<_> =
        (0..8).map(corner).chain([potential.centre()]).map(|cell| index_of(cell, shape)).collect();
    cells.extend((0..shape.len()).max_by(|&a, &b| values[a].abs().total_cmp(&values[b].abs())));
    let mut random = sample::generator(6);
    cells.extend((0..affordable.max(FEWEST_RANDOM_CELLS)).map(|_| random.random_range(0..shape.len())));
    cells.sort_unstable();
    cells.dedup();
    cells
}
