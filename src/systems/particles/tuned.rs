//! Water by sorted neighbours.
//!
//! The classic path blends 512 texels a particle into each of three grids, and interpolates. Writing is
//! the dearest thing that a fragment does, and the interpolation blurs the very differences of density
//! that make pressure. Here the particles are sorted by cell, and each gathers its sums exactly.

use super::passes::{Neighbours, State, Vectors, set_mirrors};
use super::scene::{Fluid, Scene};
use crate::error::Result;
use crate::stream::{Gpu, Kernel, Shape, Variant};

/// With this many slices to a cube, a particle tests about 150 candidates in place of 390.
const SLICES: usize = 4;

pub(super) struct SortedWater {
    fluid: Fluid,
    neighbours: Neighbours,
    density: Kernel,
    pressure: Kernel,
    /// Velocity and density.
    motions: Vectors,
    sums: Vectors,
}

impl SortedWater {
    pub(super) fn new(gpu: &Gpu, scene: &Scene, fluid: &Fluid) -> Result<Self> {
        let neighbours = Neighbours::new(gpu, Variant::Tuned, scene, fluid.reach, SLICES)?;
        Ok(Self {
            fluid: fluid.clone(),
            density: neighbours.kernel("density.frag")?,
            pressure: neighbours.kernel("pressure.frag")?,
            motions: gpu.zeros("sorted velocities and densities", Shape::line(scene.count))?,
            sums: gpu.zeros("sorted forces", Shape::line(scene.count))?,
            neighbours,
        })
    }

    pub(super) fn forces(&mut self, state: &State, ahead: f64, forces: &mut Vectors) -> Result<()> {
        self.find_densities(state, ahead)?;
        self.neighbours.clear(&mut self.sums)?;
        set_mirrors(&mut self.neighbours.sum(&self.pressure, self.fluid.reach), &self.fluid)
            .read("motions", &self.motions)
            .write(&mut self.sums)?;
        self.neighbours.unsort(&self.sums, forces)
    }

    pub(super) fn densities(&mut self, state: &State, scratch: &mut Vectors) -> Result<Vec<f32>> {
        self.find_densities(state, 0.0)?;
        self.neighbours.unsort(&self.motions, scratch)?;
        Ok(scratch.download()?.iter().map(|motion| motion[3]).collect())
    }

    fn find_densities(&mut self, state: &State, ahead: f64) -> Result<()> {
        // Rounds add the density to the velocities where they lie. A whole sum copies them.
        let in_rounds = self.neighbours.in_rounds;
        self.neighbours.sort(state, ahead, if in_rounds { &mut self.motions } else { &mut self.sums })?;
        let mut pass = self.neighbours.sum(&self.density, self.fluid.reach);
        set_mirrors(&mut pass, &self.fluid).read("motions", &self.sums).write(&mut self.motions)
    }
}
