//! What the three paths have in common.

use glam::I64Vec2;

use super::bitmap::Bitmap;
use super::rect::Rect;
use crate::error::Result;
use crate::render::picture::CellView;
use crate::stream::Array;

/// How many cells are alive, and the smallest rectangle that holds them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Census {
    pub(crate) population: u64,
    pub(crate) bounds: Rect,
}

impl Census {
    pub(crate) fn merged(self, other: Self) -> Self {
        Self { population: self.population + other.population, bounds: self.bounds.union(other.bounds) }
    }
}

/// A finite window on the plane, and the means to run it. Its edges are walls or meet, as the
/// pattern's topology says. Along an axis without end, the caller keeps the cells away from them.
pub(super) trait Board {
    fn window(&self) -> Rect;

    fn advance(&mut self, generations: u64) -> Result<()>;

    fn census(&mut self) -> Result<Census>;

    /// Changes to another window, which must hold all live cells.
    fn move_to(&mut self, window: Rect) -> Result<()>;

    /// The cells of a part of the window.
    fn download(&self, part: Rect) -> Result<Bitmap>;

    /// Fills a picture with the share of live cells under each texel.
    fn draw(&self, view: CellView, shares: &mut Array<f32>) -> Result<()>;
}

/// A place or a size within a window, as an `ivec2`.
pub(super) fn uniform(vector: I64Vec2) -> [i32; 2] {
    vector.as_ivec2().to_array()
}
