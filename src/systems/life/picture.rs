//! Drawing a board: the share of live cells under each texel. The GL paths read their state textures.

use glam::{DVec2, I64Vec2};

use super::board::uniform;
use super::rect::Rect;
use crate::error::Result;
use crate::render::picture::CellView;
use crate::stream::{Array, Pass, Shape};

/// A view from further off than this sees nothing, and its cell's number still fits an int.
const FAR: f64 = 1e9;

/// Gives a pass the uniforms of `footprint.glsl`, and draws it.
pub(super) fn draw(pass: &mut Pass, window: Rect, view: CellView, shares: &mut Array<f32>) -> Result<()> {
    let corner = corner(window, view);
    let cells_under = view.cells_per_texel.clamp(1.0, 64.0).powi(2);
    pass.set("view_cell", corner.floor().as_ivec2().to_array())
        .set("view_phase", corner.fract_gl().as_vec2().to_array())
        .set("cells_per_texel", view.cells_per_texel as f32)
        .set("size", uniform(window.size()))
        .cost(100 + 10 * cells_under as usize)
        .write(shares)
}

/// The same on the host. `live_in` counts the live cells of a part of the window.
pub(super) fn shares_on_host(
    live_in: impl Fn(Rect) -> u64,
    window: Rect,
    view: CellView,
    picture: Shape,
) -> Vec<f32> {
    let [width, height, _] = picture.extents();
    let (corner, reach) = (corner(window, view), 0.5 * view.cells_per_texel.max(1.0));
    let share = |index: usize| {
        let texel = DVec2::new((index % width) as f64, (index / width) as f64);
        let centre = corner + (texel + 0.5) * view.cells_per_texel;
        let [start, end] = [-reach, reach].map(|side| (centre + side - 0.5).ceil().as_i64vec2());
        let under = Rect { start, end: end.max(start + I64Vec2::ONE) }.moved(window.start);
        live_in(under.intersection(window)) as f32 / under.area() as f32
    };
    (0..width * height).map(share).collect()
}

/// The view's top left, from the window's.
fn corner(window: Rect, view: CellView) -> DVec2 {
    (DVec2::from(view.origin) - window.start.as_dvec2()).clamp(DVec2::splat(-FAR), DVec2::splat(FAR))
}
