//! What the operations that take any element type share.

use super::{Array, Shape, Source, Texel};
use crate::error::{Error, Result};
use crate::stream::ValueType;

/// One of our shaders, with `VALUE` and `VALUE_SAMPLER` defined as the GLSL types for `T`.
pub(super) fn for_texel<T: Texel>(path: &str) -> Source {
    let (scalar, channels) = (T::FORMAT.scalar(), T::FORMAT.channels());
    Source::library(path)
        .define("VALUE", ValueType::vector(scalar, channels))
        .define("VALUE_SAMPLER", format!("{}sampler2D", scalar.prefix()))
}

/// Refuses an array of another shape than `operation` needs.
pub(super) fn require_shape<T: Texel>(operation: &str, array: &Array<T>, shape: Shape) -> Result<()> {
    if array.shape() == shape {
        return Ok(());
    }
    Err(Error::Binding(format!("this {operation} needs the shape {shape}, but was given {array:?}")))
}

/// 1, 2, 4 and so on, below `end`.
pub(super) fn powers_of_two_below(end: usize) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
    (0..end.next_power_of_two().ilog2()).map(|exponent| 1 << exponent)
}
