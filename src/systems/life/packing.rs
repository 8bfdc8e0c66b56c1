//! Where the tuned path keeps each cell. `glsl/life/packed.glsl` draws the layout of a texel.
//!
//! The step kernel handles two kinds of edge: dead borders anywhere, and wrapping from the last tile to the
//! first. A torus that is no whole number of tiles wraps elsewhere, so it is stored with a margin of ghost
//! cells, copied from its opposite side. Each generation invalidates one more ring of them, until they are
//! renewed.

use std::array;

use glam::I64Vec2;

use super::bitmap::BitRow;
use super::grid::Topology;
use super::rect::Rect;
use crate::stream::Shape;

/// The cells in a texel.
const TILE_WIDTH: i64 = 120;
/// The cells that one fragment writes, a row to each target. A tall tile recomputes the least of its fringe.
pub(super) const TALL_TILE: I64Vec2 = I64Vec2::new(TILE_WIDTH, 8);
/// A GPU finishes a small grid sooner than its driver can change eight targets, so there two are faster.
pub(super) const SHORT_TILE: I64Vec2 = I64Vec2::new(TILE_WIDTH, 2);
/// The width of a tile's fringe, or halo: the cells around it that its fragment also loads. Each generation
/// uses up one ring of them, so a pass can run this many generations.
pub(super) const FRINGE: u64 = 4;
/// The margin of a torus. A wider one is renewed less often, but is more cells to compute.
pub(super) const MARGIN: i64 = 60;

/// The bits of a word that hold the tile's own cells, and not its fringe.
const OWN_BITS: u32 = 0x7FFF_FFFE;

pub(super) type Texel = [u32; 4];

/// Where a window's cells lie in the textures.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) window: Rect,
    pub(super) tile: I64Vec2,
    /// The cells before the window, and at least as many after it.
    pub(super) margin: I64Vec2,
}

impl Layout {
    pub(super) fn new(window: Rect, topology: Topology, tile: I64Vec2) -> Self {
        let seam_is_astray = (window.size() % tile).cmpne(I64Vec2::ZERO);
        let width = I64Vec2::splat(if topology == Topology::Torus { MARGIN } else { 0 });
        Self { window, tile, margin: I64Vec2::select(seam_is_astray, width, I64Vec2::ZERO) }
    }

    /// The place on the plane of the textures' first cell.
    pub(super) fn corner(self) -> I64Vec2 {
        self.window.start - self.margin
    }

    pub(super) fn tiles(self) -> I64Vec2 {
        (self.window.grown(self.margin).size() + self.tile - 1) / self.tile
    }

    /// The tiles, padded so that no side is a power of two. llvmpipe recompiles a program for each mix of
    /// power-of-two and other sides, and a growing grid would meet all four.
    pub(super) fn shape(self) -> Shape {
        let pad = |side: usize| if side.is_power_of_two() { side.max(2) + 1 } else { side };
        Shape::plane(pad(self.tiles().x as usize), pad(self.tiles().y as usize))
    }

    /// The outer columns and rows of texels that hold the margin, and the cells that it repeats.
    pub(super) fn rim(self) -> [usize; 2] {
        let [width, height, _] = self.shape().extents();
        let stored = I64Vec2::new(width as i64, height as i64) * self.tile;
        let depth = (stored - self.window.size() + self.tile - 1) / self.tile;
        (depth * self.margin.signum()).to_array().map(|texels| texels as usize)
    }
}

/// Fills a row of texels with the cells from x eastwards.
pub(super) fn pack(row: BitRow, x: i64, texels: &mut [Texel]) {
    for (texel, first) in texels.iter_mut().zip((x - FRINGE as i64..).step_by(TILE_WIDTH as usize)) {
        let half = |x| u64::from(row.word_at(x)) | (u64::from(row.word_at(x + 32)) << 32);
        let (west, east) = (half(first), half(first + 64));
        *texel = array::from_fn(|word| (gather(west >> word) | (gather(east >> word) << 16)) & OWN_BITS);
    }
}

/// The cells of a row of texels, as the words of a [`BitRow`].
pub(super) fn unpack(texels: &[Texel]) -> Vec<u32> {
    let mut bytes = Vec::with_capacity(size_of_val(texels) + 3);
    for texel in texels {
        let half = |shift| (0..4).fold(0, |cells, word| cells | (spread(texel[word] >> shift) << word));
        let cells = (u128::from(half(0)) | (u128::from(half(16)) << 64)) >> FRINGE;
        bytes.extend_from_slice(&cells.to_le_bytes()[..TILE_WIDTH as usize / 8]);
    }
    bytes.extend([0; 3]);
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// The masks of the steps that gather every fourth bit of a word: single bits, pairs, fours, eights, and all
/// sixteen together.
const GROUPS: [u64; 5] =
    [0x1111_1111_1111_1111, 0x0303_0303_0303_0303, 0x000F_000F_000F_000F, 0x0000_00FF_0000_00FF, 0xFFFF];

/// Bit 4i becomes bit i.
#[inline]
fn gather(bits: u64) -> u32 {
    (0..4).fold(bits & GROUPS[0], |bits, step| (bits | (bits >> (3 << step))) & GROUPS[step + 1]) as u32
}

/// Bit i becomes bit 4i, for i below 16.
#[inline]
fn spread(bits: u32) -> u64 {
    (0..4).rfold(u64::from(bits) & GROUPS[4], |bits, step| (bits | (bits << (3 << step))) & GROUPS[step])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cell_goes_to_the_bit_that_the_shaders_expect_and_comes_back() {
        for x in 0..120 {
            let (mut words, mut expected, mut texels) = ([0; 4], [0; 4], [[0; 4]]);
            words[x / 32] = 1 << (x % 32);
            expected[x % 4] = 1 << (1 + x / 4);
            pack(BitRow { start: -7, words: &words }, -7, &mut texels);
            assert_eq!(texels, [expected]);
            assert_eq!(unpack(&texels), words);
        }
    }
}
