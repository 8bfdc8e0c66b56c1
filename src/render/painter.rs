//! Pictures as pixels, for a browser's canvas.

use super::picture::Picture;
use super::{Canvas, Subject, Viewpoint};
use crate::error::Result;
use crate::stream::Gpu;

/// Draws the states of one run, from a point of view that holds still.
#[derive(Default)]
pub struct Painter(Viewpoint);

impl std::fmt::Debug for Painter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Painter")
    }
}

impl Painter {
    /// The RGBA bytes of `picture`, from the top row down. Its arrays are on `gpu`.
    pub fn paint(&mut self, gpu: &Gpu, picture: &Picture<'_>, size: [usize; 2]) -> Result<Vec<u8>> {
        let canvas = Canvas { gpu: gpu.clone(), size, smooth: !gpu.device().software, lettering: 1 };
        let frame = gpu.unobserved(|| Subject::new(gpu, picture)?.draw(&canvas, &mut self.0))?;
        Ok(frame.pixels.into_flattened())
    }
}
