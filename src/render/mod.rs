//! Pictures, movies and the window. A system describes its state as a [`Picture`], and [`write_png`] draws it.

// A picture becomes a `Subject` once for each state, which measures what has to be measured. The subject is then
// drawn from any `Viewpoint`, by ordinary passes that read the state's own textures, into a `Frame` of pixels.
// Frames go to a PNG, to a `Movie`, or to the window.

mod camera;
mod flat;
mod frame;
mod lettering;
mod movie;
#[cfg(target_family = "wasm")]
mod painter;
mod palette;
pub mod picture;
mod scene;
mod solids;
mod survey;
#[cfg(test)]
mod tests;
mod viewpoint;
pub(crate) mod window;

pub(crate) use frame::Frame;
pub(crate) use movie::Movie;
#[cfg(target_family = "wasm")]
pub use painter::Painter;
pub(crate) use viewpoint::Viewpoint;

use crate::error::{Result, refuse};
use crate::render::picture::{Cells, Picture, Resident};
use crate::stream::{Array, Gpu, Kernel, Shape, Source, Texel};

/// The shortest and the longest side of a picture, in pixels.
pub(crate) const MIN_SIDE: usize = 16;
pub(crate) const MAX_SIDE: usize = 8192;

const BACKGROUND: [f32; 3] = [8.0 / 255.0, 10.0 / 255.0, 18.0 / 255.0];

/// Draws `picture`, whose arrays are on `gpu`, into a PNG of `size` pixels. A trace does not see these passes.
pub fn write_png(gpu: &Gpu, picture: &Picture<'_>, size: [usize; 2], path: &std::path::Path) -> Result<()> {
    if size.iter().any(|side| !(MIN_SIDE..=MAX_SIDE).contains(side)) {
        refuse!("each side of a picture has {MIN_SIDE} to {MAX_SIDE} pixels, not {}x{}", size[0], size[1]);
    }
    let canvas = Canvas { gpu: gpu.clone(), size, smooth: true, lettering: 1 };
    gpu.unobserved(|| Subject::new(gpu, picture)?.draw(&canvas, &mut Viewpoint::default()))?.write_png(path)
}

/// One state, ready to be drawn.
pub(crate) enum Subject<'a> {
    Heatmap(flat::MeasuredHeatmap<'a>),
    Photo(Resident<'a, [f32; 4]>),
    Cells(&'a Cells<'a>),
    Scene(Box<scene::MeasuredScene<'a>>),
}

impl<'a> Subject<'a> {
    pub(crate) fn new(gpu: &Gpu, picture: &'a Picture<'a>) -> Result<Self> {
        Ok(match picture {
            Picture::Heatmap(field) => Self::Heatmap(flat::MeasuredHeatmap::new(gpu, field)?),
            Picture::Photo(photo) => Self::Photo(photo.on(gpu, "photo")?),
            Picture::Cells(cells) => Self::Cells(cells),
            Picture::Scene(scene) => Self::Scene(Box::new(scene::MeasuredScene::new(gpu, scene)?)),
        })
    }

    pub(crate) fn draw(&self, canvas: &Canvas, viewpoint: &mut Viewpoint) -> Result<Frame> {
        match self {
            Self::Heatmap(field) => field.draw(canvas, viewpoint),
            Self::Photo(photo) => flat::draw_photo(photo, canvas, viewpoint),
            Self::Cells(cells) => flat::draw_cells(cells, canvas, viewpoint),
            Self::Scene(scene) => scene.draw(canvas, viewpoint),
        }
    }
}

/// Where frames are drawn, and how large.
pub(crate) struct Canvas {
    pub(crate) gpu: Gpu,
    pub(crate) size: [usize; 2],
    /// Whether to smooth edges, by drawing four samples to a pixel.
    pub(crate) smooth: bool,
    /// Pixels to a dot of lettering; with 0 there is none.
    pub(crate) lettering: usize,
}

impl Canvas {
    /// The samples along a pixel's side. A very large picture has no need of more than one.
    fn samples(&self) -> usize {
        let room = self.gpu.limits().texture_size.min(MAX_SIDE / 2);
        if self.smooth && self.size.iter().all(|&side| 2 * side <= room) { 2 } else { 1 }
    }

    /// A plane of zeros, with `samples` texels along each pixel's side.
    fn plane<T: Texel>(&self, name: &str, samples: usize) -> Result<Array<T>> {
        self.gpu.zeros(name, Shape::plane(self.size[0] * samples, self.size[1] * samples))
    }

    /// The frame that `paint` draws.
    fn frame(&self, paint: impl FnOnce(&mut Array<[u8; 4]>) -> Result<()>) -> Result<Frame> {
        let mut picture = self.plane("picture", 1)?;
        paint(&mut picture)?;
        Ok(Frame { size: self.size, pixels: picture.download()?, dot: self.lettering })
    }
}

fn shader(name: &str) -> Source {
    Source::library(&format!("render/{name}"))
}

fn kernel(gpu: &Gpu, vertex: &str, fragment: &str) -> Result<Kernel> {
    gpu.kernel(shader(fragment).vertex(shader(vertex)))
}
