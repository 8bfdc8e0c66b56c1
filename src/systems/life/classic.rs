//! Life as in chapter 3 of Geldof's thesis: all of the host's code. The kernel is `glsl/life/step.frag`.
//!
//! A cell is a float texel, 1 if it is alive and 0 if it is dead. A generation is one quad over the grid. A
//! pass cannot write the texture that it reads, so two textures take turns as input and output.
//!
//! As in the thesis, a ring of dead texels surrounds the grid. The quad leaves it out, so it stays dead, and
//! the shader needs no test for an edge. Only a torus, or a grid that leaves no room for a ring, has one.

use crate::error::Result;
use crate::stream::{Array, Gpu, Kernel, PingPong, Region, Source};

/// What lies beyond the outer cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    /// The outer texels of the textures, which are dead.
    Ring,
    /// Dead cells that no texel holds.
    Bare,
    /// The opposite edge.
    Torus,
}

pub(super) struct ClassicLife {
    step: Kernel,
    pub(super) edge: Edge,
    pub(super) cells: PingPong<Array<f32>>,
}

impl ClassicLife {
    /// Compiles the kernel, and makes a second texture, all dead, for `cells` to take turns with.
    pub(super) fn new(gpu: &Gpu, cells: Array<f32>, edge: Edge) -> Result<Self> {
        let source = Source::library("life/step.frag");
        let step = gpu.kernel(if edge == Edge::Ring { source.define("RING", 1) } else { source })?;
        Ok(Self { step, edge, cells: PingPong::with_twin(cells)? })
    }

    /// Runs one generation, wholly on the GPU. Bit n of `birth` is set if a dead cell with n live neighbours
    /// is born, and bit n of `survival` if a live one lives on.
    pub(super) fn step(&mut self, birth: i32, survival: i32) -> Result<()> {
        self.cells.advance(|old, new| {
            let mut pass = self.step.pass();
            match self.edge {
                Edge::Ring => pass.region(Region::interior(1)),
                Edge::Bare | Edge::Torus => pass.set("torus", self.edge == Edge::Torus),
            };
            pass.read("cells", old).set("birth", birth).set("survival", survival).write(new)
        })
    }

    /// Waits for the passes so far, and reads a `region` of the grid back into `cells`.
    pub(super) fn download(&self, region: Region, cells: &mut [f32]) -> Result<()> {
        self.cells.current().download_region(region, cells)
    }
}
