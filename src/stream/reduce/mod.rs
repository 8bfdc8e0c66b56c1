//! Reduction: many values to one, though no fragment can see another's result.
//!
//! Each pass combines blocks of texels into a smaller texture, until so few are left that the host reads
//! them back and finishes in f64 (Egri, Fodor, Hoelbling, Katz, Nógrádi and Szabó, *Lattice QCD as a video
//! game*, 2007). The order of the operations is fixed by the shape, so the same input gives the same bits.
//!
//! ```
//! use quadpass::stream::reduce::{Operation, Reducer};
//! use quadpass::{Gpu, Shape, Variant};
//!
//! let gpu = Gpu::headless()?;
//! let values: Vec<f32> = (1..=100).map(|n| n as f32).collect();
//! let array = gpu.upload("values", Shape::line(100), &values)?;
//! let mut sum = Reducer::new(&gpu, Variant::Classic, Operation::Sum, array.shape())?;
//! assert_eq!(sum.total(&array)?, 5050.0);
//! assert_eq!(sum.dot(&array, &array)?, 338_350.0);
//! # Ok::<(), quadpass::Error>(())
//! ```

mod classic;
pub mod cpu;
mod reducer;
#[cfg(test)]
mod tests;

pub use reducer::Reducer;

use super::{Backend, F32_ROUNDING, Region, Shape, Variant};
use crate::error::Result;

/// How values are combined. A NaN among them makes the result NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// Their sum; 0 for none.
    Sum,
    /// The least; +∞ for none.
    Min,
    /// The greatest; −∞ for none.
    Max,
}

impl Operation {
    /// The value that changes nothing when combined with another.
    fn identity(self) -> f64 {
        match self {
            Self::Sum => 0.0,
            Self::Min => f64::INFINITY,
            Self::Max => f64::NEG_INFINITY,
        }
    }
}

/// A slice goes to the GPU in parts of this many values, which fit the least driver's largest texture.
pub(crate) const PART: usize = 1 << 22;

/// Reduces a slice of any length on any path. On the GPU a partial sum that overflows f32 is infinite.
pub fn slice(backend: &Backend, operation: Operation, values: &[f32]) -> Result<f64> {
    let Backend::Gl(gpu, variant) = backend else { return Ok(cpu::reduce(operation, values)) };
    let shape = Shape::line(values.len().min(PART).div_ceil(4));
    let mut array = gpu.zeros::<[f32; 4]>("values", shape)?;
    let mut reducer = Reducer::new(gpu, *variant, operation, shape)?;
    let mut totals = Vec::new();
    for part in values.chunks(PART) {
        // Four values to a texel, and the identity in the places that are left.
        let (texels, rest) = part.as_chunks::<4>();
        let last = std::array::from_fn(|i| rest.get(i).copied().unwrap_or(operation.identity() as f32));
        if texels.len() < shape.len() {
            array.fill([operation.identity() as f32; 4])?;
            array.upload_region(Region::elements(texels.len()..texels.len() + 1), &[last])?;
        }
        array.upload_region(Region::first(texels.len()), texels)?;
        totals.push(reducer.total(&array)?);
    }
    Ok(cpu::reduce(operation, &totals))
}

/// How far the GPU's sum of an array can be from the exact one, given the sum of its values' magnitudes.
///
/// Each addition on a value's way to the result rounds by at most 2⁻²⁴ of the magnitudes below it. A
/// compiler may reorder the additions within a pass, so all of a fragment's are counted; one more rounding
/// allows for a dot product. A driver may also flush any value or partial sum below 2⁻¹²⁶ to zero.
pub(crate) fn sum_bound(variant: Variant, texture_side: usize, count: usize, magnitudes: f64) -> f64 {
    let side = reducer::block_side(variant);
    let passes = std::iter::successors(Some(texture_side), |&left| (left > 1).then(|| left.div_ceil(side)))
        .count()
        - 1;
    let roundings = passes.max(1) * (side * side - 1) + 1;
    roundings as f64 * F32_ROUNDING * magnitudes + 2.0 * count as f64 * f64::from(f32::MIN_POSITIVE)
}

/// [`sum_bound`] for [`slice`].
pub(crate) fn slice_sum_bound(variant: Variant, values: &[f32]) -> f64 {
    let side = 2 * values.len().min(PART).div_ceil(4).isqrt().next_power_of_two();
    sum_bound(variant, side, values.len(), values.iter().map(|&value| f64::from(value.abs())).sum())
}
