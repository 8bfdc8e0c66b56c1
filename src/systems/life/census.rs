//! Counting the live cells and finding their bounds, by a reduction on the GPU.
//!
//! Each path has its own first pass, which sums up blocks of its cells. `tally.frag` then merges blocks
//! until few are left, and the host merges those in integers.

use glam::{I64Vec2, Vec2};

use super::board::Census;
use super::lazy::LazyKernel;
use super::rect::Rect;
use crate::error::Result;
use crate::stream::{Array, Gpu, Pass, Shape, Source};

/// `tally.frag` merges this many blocks along each axis.
const MERGED: usize = 8;
/// Reading this many blocks back costs no more than another pass.
const FEW_BLOCKS: usize = 64;
/// Floats hold every whole number up to here.
const EXACT_COUNT: usize = 1 << 24;

/// One level of the reduction.
struct Blocks {
    populations: Array<f32>,
    bounds: Array<[f32; 4]>,
}

pub(super) struct CensusReduction {
    reduction: LazyKernel,
    /// Never empty.
    levels: Vec<Blocks>,
}

impl CensusReduction {
    /// For a first pass that makes `blocks`, each of at most `cells_each` cells.
    pub(super) fn new(gpu: &Gpu, mut blocks: Shape, mut cells_each: usize) -> Result<Self> {
        let mut levels = Vec::new();
        loop {
            let (populations, bounds) = (gpu.zeros("populations", blocks)?, gpu.zeros("bounds", blocks)?);
            levels.push(Blocks { populations, bounds });
            cells_each *= MERGED * MERGED;
            if blocks.len() <= FEW_BLOCKS || cells_each > EXACT_COUNT {
                return Ok(Self {
                    reduction: LazyKernel::new(gpu, Source::library("life/tally.frag")),
                    levels,
                });
            }
            let [width, height, _] = blocks.extents();
            blocks = Shape::plane(width.div_ceil(MERGED), height.div_ceil(MERGED));
        }
    }

    /// Draws the `first` pass, which gives places within `window`, and reduces what it wrote.
    pub(super) fn census(&mut self, first: &mut Pass, window: Rect) -> Result<Census> {
        let mut levels = self.levels.iter_mut();
        let mut last = levels.next().expect("there is always a first level");
        first.cost(1000).write((&mut last.populations, &mut last.bounds))?;
        for next in levels {
            self.reduction
                .pass()?
                .read("block_populations", &last.populations)
                .read("block_bounds", &last.bounds)
                .cost(1000)
                .write((&mut next.populations, &mut next.bounds))?;
            last = next;
        }

        let cell = |x, y| Vec2::new(x, y).as_ivec2().as_i64vec2() + window.start;
        let blocks = last.populations.download()?.into_iter().zip(last.bounds.download()?);
        let censuses = blocks.map(|(population, [left, top, right, bottom])| {
            let bounds = Rect { start: cell(left, top), end: cell(right, bottom) + I64Vec2::ONE };
            // A user's edited shader may report any bounds, so they are clipped to the window.
            Census { population: u64::from(population as u32), bounds: bounds.intersection(window) }
        });
        Ok(censuses.fold(Census::default(), Census::merged))
    }
}
