//! The sizes of loops, batches and textures that suit a driver.

use crate::stream::{Gpu, Stage};

#[derive(Clone, Copy, Debug)]
pub(in super::super) struct Tuning {
    /// Sources, and slices, in one turn of a loop. llvmpipe is slow to compile fetches, and no faster unrolled.
    pub(super) source_tile: usize,
    pub(super) slice_tile: usize,
    /// The width of the patch of fragments that run in lockstep.
    pub(super) band: usize,
    /// The most sources in a fragment's loop, which must stay far below the driver's limit on iterations.
    pub(super) longest_slice: usize,
    /// The most groups in a batch.
    pub(super) batch_groups: usize,
    /// The width of the partial sums' textures, which also limits a batch.
    pub(super) partials_width: usize,
    /// Whether a block is split so that the GPU and the host work at once. A software driver gains nothing,
    /// and has no use for the fields that follow.
    pub(super) hides_latency: bool,
    /// A small block is quickest where its fragments number this many times the sources in a slice.
    pub(super) fragments_per_source: usize,
    /// The most groups times parts that are read back for a small block. More would slow the readback.
    pub(super) most_part_groups: usize,
    /// A part has at least this many slices.
    pub(super) shortest_part: usize,
    /// The GPU computes about this many interactions while the host corrects one body.
    pub(super) interactions_per_correction: usize,
    /// It could compute this many in the time that one more batch leaves it idle.
    pub(super) interactions_per_batch: usize,
}

impl Tuning {
    /// Its partial sums take 29 MB.
    pub(in super::super) const HARDWARE: Self = Self {
        source_tile: 8,
        slice_tile: 8,
        band: 16,
        longest_slice: 1024,
        batch_groups: 4096,
        partials_width: 256,
        hides_latency: true,
        fragments_per_source: 64,
        most_part_groups: 128,
        shortest_part: 16,
        interactions_per_correction: 3072,
        interactions_per_batch: 1 << 21,
    };

    /// For compute shaders, which get all of a card's multiprocessors. A batch of the longest slices fills an H200
    /// just six times over, and its partial sums take 59 MB.
    pub(in super::super) const WHOLE_CARD: Self = Self {
        batch_groups: 6336,
        partials_width: 512,
        fragments_per_source: 1024,
        interactions_per_correction: 12_000,
        interactions_per_batch: 1 << 26,
        ..Self::HARDWARE
    };

    pub(in super::super) const SOFTWARE: Self = Self {
        source_tile: 1,
        slice_tile: 1,
        band: 4,
        partials_width: 32,
        hides_latency: false,
        ..Self::HARDWARE
    };

    pub(in super::super) fn of(gpu: &Gpu) -> Self {
        match (gpu.device().software, gpu.stage()) {
            (true, _) => Self::SOFTWARE,
            (false, Stage::Compute) => Self::WHOLE_CARD,
            (false, _) => Self::HARDWARE,
        }
    }

    /// The same kernels, in batches and parts so small that a check's few bodies fill several.
    pub(in super::super) fn in_small_batches(self) -> Self {
        Self { batch_groups: self.band + 1, shortest_part: self.slice_tile + 1, ..self }
    }
}
