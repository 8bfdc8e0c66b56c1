//! Life as in chapter 3 of Geldof's thesis: all of the host's code. The kernel is `glsl/life/step.frag`.
//!
//! A cell is a float texel, 1 if it is alive and 0 if it is dead. A generation is one quad over the grid. A
//! pass cannot write the texture that it reads, so two textures take turns as input and output.
//!
//! The thesis surrounds its grid with a ring of dead texels that the quad leaves out. Here the shader looks
//! for the edge itself, so that the same few lines serve the torus too.

use crate::error::Result;
use crate::stream::{Array, Gpu, Kernel, PingPong, Region, Shape, Source};

pub(super) struct ClassicLife {
    step: Kernel,
    pub(super) cells: PingPong<Array<f32>>,
}

impl ClassicLife {
    /// Compiles the kernel, and uploads `cells`, which are given row by row.
    pub(super) fn new(gpu: &Gpu, shape: Shape, cells: &[f32]) -> Result<Self> {
        let step = gpu.kernel(Source::library("life/step.frag"))?;
        Ok(Self { step, cells: PingPong::with_twin(gpu.upload("cells", shape, cells)?)? })
    }

    /// Runs one generation, wholly on the GPU. Bit n of `birth` is set if a dead cell with n live neighbours
    /// is born, and bit n of `survival` if a live one lives on. On a `torus`, opposite edges meet.
    pub(super) fn step(&mut self, birth: i32, survival: i32, torus: bool) -> Result<()> {
        self.cells.advance(|old, new| {
            self.step
                .pass()
                .read("cells", old)
                .set("torus", torus)
                .set("birth", birth)
                .set("survival", survival)
                .write(new)
        })
    }

    /// Waits for the passes so far, and reads a `region` of the grid back into `cells`.
    pub(super) fn download(&self, region: Region, cells: &mut [f32]) -> Result<()> {
        self.cells.current().download_region(region, cells)
    }
}
