//! Water without a sort (Kolb and Cuntz, 2005): every particle draws its footprint into a 3-D array,
//! blending adds the footprints up, and every particle then reads the sum at its own place.
//!
//! That happens twice in a step: first for the density, and then, with the pressures known, for the force.

use super::passes::{State, Vectors, set_mirrors, set_water, shader, vec3};
use super::scene::Fluid;
use crate::error::{Result, refuse};
use crate::stream::{Array, Blend, Gpu, Kernel, Pass, Shape};

/// The nodes beyond each wall: a particle's image may lie a whole reach outside.
const MARGIN: usize = Fluid::NODES_IN_REACH + 1;
/// A footprint is this many squares, each this many nodes wide.
const WIDTH: usize = 2 * Fluid::NODES_IN_REACH;
/// At 36 bytes a node, this is 2.4 GB.
const MAX_NODES: usize = 1 << 26;

/// The layout of `grid.glsl`.
struct Grid {
    fluid: Fluid,
    nodes: [usize; 3],
    tiles_in_row: usize,
}

impl Grid {
    fn new(fluid: &Fluid) -> Result<Self> {
        let nodes = (fluid.tank.size() / fluid.node_spacing()).ceil() + (2 * MARGIN + 1) as f64;
        if nodes.element_product() > MAX_NODES as f64 {
            refuse!(
                "footprints in this container would need a grid of {:.1e} nodes, and the limit is \
                 {MAX_NODES}; use `Variant::Tuned`, fewer particles or a smaller container",
                nodes.element_product()
            );
        }
        let tiles_in_row = (nodes.z * nodes.y / nodes.x).sqrt().ceil().min(nodes.z) as usize;
        Ok(Self { fluid: fluid.clone(), nodes: nodes.as_usizevec3().to_array(), tiles_in_row })
    }

    fn shape(&self) -> Shape {
        let [width, height, slices] = self.nodes;
        Shape::plane(width * self.tiles_in_row, height * slices.div_ceil(self.tiles_in_row))
    }

    fn pass<'a>(&self, kernel: &'a Kernel, state: &'a State, ahead: f64) -> Pass<'a> {
        let mut pass = state.pass(kernel, ahead);
        pass.set("grid_origin", vec3(self.fluid.tank.min))
            .set("grid_nodes", self.nodes.map(|nodes| nodes as i32))
            .set("grid_margin", MARGIN as i32)
            .set("tiles_in_row", self.tiles_in_row as i32)
            .set("node_spacing", self.fluid.node_spacing() as f32);
        pass
    }

    /// A pass that adds every particle's footprint to its targets.
    fn draw<'a>(&self, kernel: &'a Kernel, state: &'a State, ahead: f64) -> Pass<'a> {
        let mut pass = self.pass(kernel, state, ahead);
        set_water(&mut pass, &self.fluid).set("nodes_in_reach", Fluid::NODES_IN_REACH as i32);
        pass.triangles(2 * WIDTH * state.positions.shape().len()).blend(Blend::Add).cost(50 * WIDTH * WIDTH);
        pass
    }

    /// A pass in which every particle reads the grid.
    fn look_up<'a>(&self, kernel: &'a Kernel, state: &'a State, ahead: f64) -> Pass<'a> {
        let mut pass = self.pass(kernel, state, ahead);
        set_mirrors(&mut pass, &self.fluid).cost(2000);
        pass
    }
}

pub(super) struct Footprints {
    grid: Grid,
    draw_density: Kernel,
    read_density: Kernel,
    draw_force: Kernel,
    read_force: Kernel,
    density_grid: Array<f32>,
    factor_grid: Vectors,
    push_grid: Vectors,
    densities: Array<f32>,
}

impl Footprints {
    pub(super) fn new(gpu: &Gpu, count: usize, fluid: &Fluid) -> Result<Self> {
        let grid = Grid::new(fluid)?;
        let footprint = |name| gpu.kernel(shader(name).vertex(shader("footprint.vert")));
        Ok(Self {
            draw_density: footprint("density_footprint.frag")?,
            read_density: gpu.kernel(shader("density_lookup.frag"))?,
            draw_force: footprint("force_footprint.frag")?,
            read_force: gpu.kernel(shader("force_lookup.frag"))?,
            density_grid: gpu.zeros("density grid", grid.shape())?,
            factor_grid: gpu.zeros("factor grid", grid.shape())?,
            push_grid: gpu.zeros("push grid", grid.shape())?,
            densities: gpu.zeros("densities", Shape::line(count))?,
            grid,
        })
    }

    pub(super) fn forces(&mut self, state: &State, ahead: f64, forces: &mut Vectors) -> Result<()> {
        self.find_densities(state, ahead)?;
        self.factor_grid.fill([0.0; 4])?;
        self.push_grid.fill([0.0; 4])?;
        self.grid
            .draw(&self.draw_force, state, ahead)
            .read("densities", &self.densities)
            .write((&mut self.factor_grid, &mut self.push_grid))?;
        self.grid
            .look_up(&self.read_force, state, ahead)
            .read("densities", &self.densities)
            .read("factor_grid", &self.factor_grid)
            .read("push_grid", &self.push_grid)
            .write(forces)
    }

    pub(super) fn densities(&mut self, state: &State) -> Result<Vec<f32>> {
        self.find_densities(state, 0.0)?;
        self.densities.download()
    }

    fn find_densities(&mut self, state: &State, ahead: f64) -> Result<()> {
        self.density_grid.fill(0.0)?;
        self.grid.draw(&self.draw_density, state, ahead).write(&mut self.density_grid)?;
        self.grid
            .look_up(&self.read_density, state, ahead)
            .read("density_grid", &self.density_grid)
            .write(&mut self.densities)
    }
}
