//! Neighbour search by space subdivision and bitonic sort (after Kipfer, Segal and Westermann, 2004).
//!
//! Their kernel looked a fixed way along the sorted array, and so missed some pairs. Here a table says
//! where each cell's particles begin, and a sum takes as many rounds as the most crowded cell needs.

use glam::DVec3;

use super::super::scene::Scene;
use super::{State, Vectors, shader, vec3};
use crate::error::Result;
use crate::stream::scatter::{Landing, Method, Scatter};
use crate::stream::sort::Sort;
use crate::stream::{Array, Blend, Gpu, Kernel, LOOP_BUDGET, Pass, Shape, Variant};

/// A round takes this many particles from each of nine rows of cells.
pub(in super::super) const ROUND_SIZE: usize = LOOP_BUDGET / 9 - 1;

/// The keys of `cells.glsl`.
struct Cells {
    origin: DVec3,
    width: f64,
    slices: usize,
    /// The keys' strides along y and z. With y slowest, particles that have settled fill one run of keys.
    strides: [usize; 2],
    /// A power of two.
    keys: usize,
}

impl Cells {
    fn new(scene: &Scene, reach: f64, slices: usize, most_keys: usize) -> Self {
        let region = scene.boundaries.container.map_or_else(|| scene.start_bounds(), |(walls, _)| walls);
        // The extra width covers the rounding of a place up to 32768 cubes away.
        let width = reach * (1.0 + 1.0 / 64.0);
        let cubes = (region.size() / width).ceil() + 2.0;
        let wanted = (cubes.element_product() * slices as f64).min(2.0 * scene.count as f64) as usize;
        let keys = wanted.next_power_of_two().clamp(256, most_keys);
        // The nine rows round a point must not share a key, or a neighbour would count twice.
        let in_row = ((cubes.x * slices as f64) as usize).clamp(2 * slices + 2, keys / 16) | 1;
        let rows = (cubes.z as usize).clamp(3, (keys / in_row / 3 - 1) | 1) | 1;
        Self { origin: region.centre(), width, slices, strides: [rows * in_row, in_row], keys }
    }

    fn set(&self, pass: &mut Pass<'_>) {
        pass.set("cell_origin", vec3(self.origin))
            .set("cells_per_length", self.width.recip() as f32)
            .set("slices", self.slices as f32)
            .set("key_strides", self.strides.map(|stride| stride as i32))
            .set("key_mask", self.keys as i32 - 1);
    }
}

/// How values are moved from the sorted order back to the particles' own.
enum Unsort {
    Scatter(Scatter<[f32; 4]>),
    Gather(Kernel),
}

/// The particles in the order of their cells.
pub(in super::super) struct Neighbours {
    cells: Cells,
    find_keys: Kernel,
    arrange: Kernel,
    find_starts: Kernel,
    sort: Sort<u32>,
    unsort: Unsort,
    keys: Array<u32>,
    sorted_keys: Array<u32>,
    /// For each slot of the sorted arrays, the particle in it.
    order: Array<u32>,
    starts: Array<i32>,
    places: Vectors,
}

impl Neighbours {
    /// For sums out to `reach`. More `slices` to a cube mean fewer candidates, but a longer table.
    pub(in super::super) fn new(
        gpu: &Gpu,
        variant: Variant,
        scene: &Scene,
        reach: f64,
        slices: usize,
    ) -> Result<Self> {
        let cells = Cells::new(scene, reach, slices, 1 << (2 * gpu.limits().texture_size.ilog2()));
        let shape = Shape::line(scene.count);
        Ok(Self {
            find_keys: gpu.kernel(shader("keys.frag"))?,
            arrange: gpu.kernel(shader("arrange.frag"))?,
            find_starts: gpu.kernel(shader("starts.frag"))?,
            sort: Sort::new(gpu, shape, variant)?,
            unsort: match variant {
                Variant::Classic => Unsort::Scatter(Scatter::new(gpu, shape, Method::Points)?),
                Variant::Tuned => Unsort::Gather(gpu.kernel(shader("unsort.frag"))?),
            },
            keys: gpu.zeros("cell keys", shape)?,
            sorted_keys: gpu.zeros("sorted cell keys", shape)?,
            order: gpu.zeros("order", shape)?,
            starts: gpu.zeros("cell starts", Shape::line(cells.keys))?,
            places: gpu.zeros("sorted places", shape)?,
            cells,
        })
    }

    /// Compiles a kernel that includes `neighbours.glsl`.
    pub(in super::super) fn kernel(gpu: &Gpu, name: &str) -> Result<Kernel> {
        gpu.kernel(shader(name).vertex(shader("rounds.vert")))
    }

    /// Sorts the particles by where they are `ahead` in time. `motions` gets their velocities in that order.
    pub(in super::super) fn sort(&mut self, state: &State, ahead: f64, motions: &mut Vectors) -> Result<()> {
        let mut pass = state.pass(&self.find_keys, ahead);
        self.cells.set(&mut pass);
        pass.write(&mut self.keys)?;
        self.sort.order(&self.keys, &mut self.sorted_keys, &mut self.order)?;
        state.pass(&self.arrange, ahead).read("order", &self.order).write((&mut self.places, motions))?;
        let count = self.keys.shape().len() as i32;
        self.find_starts
            .pass()
            .read("sorted_keys", &self.sorted_keys)
            .set("count", count)
            .cost(200)
            .write(&mut self.starts)
    }

    /// A pass that adds `kernel`'s sum over the neighbours within `reach` to its target, in sorted order,
    /// once for each of a particle's `images`.
    pub(in super::super) fn sum<'a>(&'a self, kernel: &'a Kernel, reach: f64, images: usize) -> Pass<'a> {
        let count = self.keys.shape().len();
        let triangles = count.div_ceil(ROUND_SIZE) * images;
        let mut pass = kernel.pass();
        self.cells.set(&mut pass);
        pass.read("sorted_keys", &self.sorted_keys).read("starts", &self.starts).read("places", &self.places);
        pass.set("count", count as i32).set("reach", reach as f32).set("images", images as i32);
        pass.set("round_size", ROUND_SIZE as i32).set("loop_budget", LOOP_BUDGET as i32);
        // Each round is a triangle, and nearly all are culled as not needed, so together they cost one round.
        pass.triangles(triangles).blend(Blend::Add).cost(2000 * count / triangles);
        pass
    }

    /// Puts values that are in sorted order back in the particles' own.
    pub(in super::super) fn unsort(&mut self, sorted: &Vectors, unsorted: &mut Vectors) -> Result<()> {
        match &mut self.unsort {
            Unsort::Scatter(scatter) => scatter.run(sorted, &self.order, Landing::Replace, unsorted),
            Unsort::Gather(kernel) => {
                let mut pass = kernel.pass();
                pass.read("keys", &self.keys).read("order", &self.order).read("starts", &self.starts);
                pass.set("count", self.keys.shape().len() as i32).set("key_mask", self.cells.keys as i32 - 1);
                pass.read("sorted", sorted).write(unsorted)
            }
        }
    }
}
