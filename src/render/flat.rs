//! Flat pictures: fields, cells and photographs.

use glam::{DVec2, DVec3};

use super::lettering::{LETTER, STRIP};
use super::viewpoint::{Bounds, Viewpoint};
use super::{BACKGROUND, Canvas, Frame, palette, shader};
use crate::error::Result;
use crate::render::picture::{CellView, Cells, Heatmap, Resident};
use crate::stream::reduce::{Operation, Reducer};
use crate::stream::{Array, Gpu, Shape, Variant};

/// However small a pattern is, its cells are at first no wider than this share of the picture's height.
const LARGEST_CELL: f64 = 1.0 / 36.0;

/// Which part of the plane a picture shows.
struct Chart {
    /// The picture's top left corner.
    origin: DVec2,
    pixels_per_unit: f64,
}

impl Chart {
    /// Fits `content` under the caption. `settle` may reduce the magnification that would just fit.
    fn new(content: Bounds, canvas: &Canvas, viewpoint: &mut Viewpoint, settle: impl Fn(f64) -> f64) -> Self {
        let framed = viewpoint.frame(content);
        let size = DVec2::from(canvas.size.map(|side| side as f64));
        let [top, rim] = [STRIP, LETTER].map(|dots| (dots * canvas.lettering) as f64);
        let room = (size - DVec2::new(2.0 * rim, top + rim)).max(size / 2.0);
        let fitting = (room / framed.extents().truncate().max(DVec2::ONE)).min_element();
        let pixels_per_unit = settle(fitting) * viewpoint.zoom.exp2();
        viewpoint.pixel = [DVec3::X / pixels_per_unit, DVec3::Y / pixels_per_unit];
        let middle = (framed.centre() + viewpoint.shift).truncate() * pixels_per_unit;
        // On a whole pixel, so that the edges of cells are sharp.
        let corner = (middle - (size + DVec2::new(0.0, top - rim)) / 2.0).round();
        Self { origin: corner / pixels_per_unit, pixels_per_unit }
    }

    fn of_plane(shape: Shape, canvas: &Canvas, viewpoint: &mut Viewpoint) -> Self {
        let [width, height, _] = shape.extents().map(|extent| extent as i64);
        Self::new(Bounds::of_rectangle([0, 0, width, height]), canvas, viewpoint, |fitting| fitting)
    }
}

pub(crate) struct MeasuredHeatmap<'a> {
    field: &'a Heatmap<'a>,
    values: Resident<'a, f32>,
    range: [f32; 2],
}

impl<'a> MeasuredHeatmap<'a> {
    pub(super) fn new(gpu: &Gpu, field: &'a Heatmap<'a>) -> Result<Self> {
        let values = field.values.on(gpu, field.name)?;
        let extreme = |operation| -> Result<f32> {
            let value = Reducer::new(gpu, Variant::Classic, operation, values.shape())?.total(&values)?;
            Ok(if value.is_finite() { value as f32 } else { 0.0 })
        };
        let range = match field.range {
            Some(range) => range,
            None => [extreme(Operation::Min)?, extreme(Operation::Max)?],
        };
        Ok(Self { field, values, range })
    }

    pub(super) fn draw(&self, canvas: &Canvas, viewpoint: &mut Viewpoint) -> Result<Frame> {
        let extents = self.values.shape().extents().map(|extent| extent as i32);
        let chart = Chart::of_plane(self.values.shape(), canvas, viewpoint);
        let (stops, range) = (palette::stops(self.field.palette), viewpoint.colour_range(self.range));
        let kernel = canvas.gpu.kernel(shader("field.frag"))?;
        let mut frame = canvas.frame(|picture| {
            kernel
                .pass()
                .read("field", &self.values)
                .set("extents", extents)
                .set("slice", (viewpoint.dial.round() as i32).min(extents[2] - 1).max(0))
                .set("origin", chart.origin.as_vec2().to_array())
                .set("nodes_per_pixel", chart.pixels_per_unit.recip() as f32)
                .set("smoothed", !self.field.is_sharp)
                .set("palette", &stops[..])
                .set("range", range)
                .set("background", BACKGROUND)
                .write(picture)
        })?;
        frame.legend(self.field.name, self.field.palette, range);
        Ok(frame)
    }
}

pub(super) fn draw_cells(cells: &Cells<'_>, canvas: &Canvas, viewpoint: &mut Viewpoint) -> Result<Frame> {
    let largest = (canvas.size[1] as f64 * LARGEST_CELL).max(8.0);
    // Cells that are a whole number of pixels wide, or at least of samples, all look alike.
    let settle = |fitting: f64| match fitting {
        3.0.. => fitting.min(largest).floor(),
        1.0.. => (2.0 * fitting).floor() / 2.0,
        _ => fitting,
    };
    let chart = Chart::new(Bounds::of_rectangle(cells.content), canvas, viewpoint, settle);
    let samples = canvas.samples();
    let mut shares = canvas.plane("shares", samples)?;
    let cells_per_texel = (chart.pixels_per_unit * samples as f64).recip();
    (cells.draw)(CellView { origin: chart.origin.into(), cells_per_texel }, &mut shares)?;

    let board = cells.board.map(Bounds::of_rectangle).map_or([[f32::MIN; 2], [f32::MAX; 2]], |board| {
        [board.least, board.greatest]
            .map(|corner| ((corner.truncate() - chart.origin) * chart.pixels_per_unit).as_vec2().to_array())
    });
    let kernel = canvas.gpu.kernel(shader("cells.frag"))?;
    canvas.frame(|picture| {
        kernel
            .pass()
            .read("shares", &shares)
            .set("samples", samples as i32)
            .set("phase", chart.origin.fract_gl().as_vec2().to_array())
            .set("pixels_per_cell", chart.pixels_per_unit as f32)
            .set("board", [board[0][0], board[0][1], board[1][0], board[1][1]])
            .set("background", BACKGROUND)
            .write(picture)
    })
}

pub(super) fn draw_photo(
    photo: &Array<[f32; 4]>,
    canvas: &Canvas,
    viewpoint: &mut Viewpoint,
) -> Result<Frame> {
    let chart = Chart::of_plane(photo.shape(), canvas, viewpoint);
    let kernel = canvas.gpu.kernel(shader("photo.frag"))?;
    canvas.frame(|picture| {
        kernel
            .pass()
            .read("photo", photo)
            .set("origin", chart.origin.as_vec2().to_array())
            .set("texels_per_pixel", chart.pixels_per_unit.recip() as f32)
            .set("background", BACKGROUND)
            .write(picture)
    })
}
