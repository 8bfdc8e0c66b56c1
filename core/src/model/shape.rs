//! The shape of an array, and how it is laid onto a two-dimensional texture.

use std::fmt;

/// The extents of an array. On the host, x varies fastest, then y, then z.
///
/// A plane is its texture, texel for texel. A line or a volume is folded row by row into a nearly square
/// texture whose width is a power of two; kernels reach it through `#include "lib/array.glsl"`. The texels
/// left over in the last row are zero, and no quad covers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    extents: [usize; 3],
    rank: usize,
}

impl Shape {
    /// One dimension.
    pub const fn line(len: usize) -> Self {
        Self { extents: [len, 1, 1], rank: 1 }
    }

    /// Two dimensions.
    pub const fn plane(width: usize, height: usize) -> Self {
        Self { extents: [width, height, 1], rank: 2 }
    }

    /// Three dimensions.
    pub const fn volume(width: usize, height: usize, depth: usize) -> Self {
        Self { extents: [width, height, depth], rank: 3 }
    }

    /// Width, height and depth; a missing dimension counts 1.
    pub const fn extents(self) -> [usize; 3] {
        self.extents
    }

    /// The number of dimensions.
    pub const fn rank(self) -> usize {
        self.rank
    }

    /// The number of elements.
    pub const fn len(self) -> usize {
        self.extents[0].saturating_mul(self.extents[1]).saturating_mul(self.extents[2])
    }

    /// Whether there are no elements.
    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The width and height of the texture, if neither is above `largest`.
    pub(crate) fn texture_size(self, largest: usize) -> Option<[usize; 2]> {
        let size = if self.rank == 2 {
            [self.extents[0], self.extents[1]]
        } else {
            // A GPU shades 2x2 texels at a time, so a single long row would idle half of it.
            let width = self.len().isqrt().next_power_of_two().min(1 << largest.ilog2());
            [width, self.len().div_ceil(width)]
        };
        // An empty array still needs a texture to bind.
        size.iter().all(|&side| side <= largest).then(|| size.map(|side| side.max(1)))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let extents: Vec<_> = self.extents[..self.rank].iter().map(usize::to_string).collect();
        f.pad(&extents.join("x"))
    }
}
