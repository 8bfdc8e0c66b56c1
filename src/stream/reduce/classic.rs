//! The 2x2 reduction: all of the host's code. The kernel is `glsl/stream/reduce_2x2.frag`.
//!
//! Fragments cannot add into a shared total. So each combines a 2x2 block of its input into one texel of a
//! texture that is half as wide and half as high. That texture is the next pass's input, and so on down a
//! pyramid, until so few texels are left that the host reads them back and combines them itself.
//!
//! The tuned reduction is this same code, with another kernel and larger blocks.

use crate::error::Result;
use crate::stream::{Array, Gpu, Kernel, Region, Shape, Source, Texel};

pub(super) const KERNEL: &str = "stream/reduce_2x2.frag";
/// The side of the block that a fragment combines.
pub(super) const BLOCK: usize = 2;
/// The host takes over when at most this many texels are left.
pub(super) const FEW: usize = 4;

#[derive(Debug)]
pub(super) struct Pyramid<T> {
    pub(super) step: Kernel,
    /// The operations in one fragment, by which a long pass is cut into short draws.
    pub(super) cost: usize,
    /// Ever smaller textures, down to a single texel.
    pub(super) levels: Vec<Array<T>>,
    /// The first level that has few enough texels for the host, and room for them.
    pub(super) last: usize,
    remainder: Vec<T>,
}

impl<T: Texel> Pyramid<T> {
    /// Allocates the levels for inputs of `shape`, and compiles the kernel.
    pub(super) fn new(gpu: &Gpu, shape: Shape, kernel: Source, block: usize, few: usize) -> Result<Self> {
        let mut size = gpu.texture_size(shape)?;
        let mut levels: Vec<Array<T>> = Vec::new();
        while levels.is_empty() || size != [1, 1] {
            // Rounding up lets a block hang over an odd edge. The kernel ignores what lies beyond.
            size = size.map(|texels| texels.div_ceil(block));
            levels.push(gpu.zeros(&format!("level {}", levels.len() + 1), Shape::plane(size[0], size[1]))?);
        }
        let last = levels.iter().take_while(|level| level.shape().len() > few).count();
        let remainder = vec![T::zeroed(); levels[last].shape().len()];
        Ok(Self { step: gpu.kernel(kernel)?, cost: 16 * block * block, levels, last, remainder })
    }

    /// Reduces `values` to a few texels, and returns those.
    pub(super) fn reduce(&mut self, values: &Array<T>) -> Result<&[T]> {
        descend(&self.step, self.cost, values, &mut self.levels[..=self.last])?;
        self.read_back()
    }

    /// Waits for the passes, and reads the last level that they drew.
    pub(super) fn read_back(&mut self) -> Result<&[T]> {
        self.levels[self.last].download_region(Region::all(), &mut self.remainder)?;
        Ok(&self.remainder)
    }
}

/// One pass for each of `levels`. The first reads `values`, and each other one the level before it.
pub(super) fn descend<T: Texel>(
    step: &Kernel,
    cost: usize,
    values: &Array<T>,
    levels: &mut [Array<T>],
) -> Result<()> {
    let mut input = values;
    for level in levels {
        let count = input.shape().len() as i32;
        step.pass().read("values", input).set("count", count).cost(cost).write(&mut *level)?;
        input = level;
    }
    Ok(())
}
