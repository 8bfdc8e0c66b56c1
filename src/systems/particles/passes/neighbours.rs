//! Neighbour search by space subdivision and bitonic sort (after Kipfer, Segal and Westermann, 2004).
//!
//! Their kernel looked a fixed way along the sorted array, and so missed some pairs. Here a table says
//! where each cell's particles begin, and a sum takes as many rounds as the most crowded cell needs.
//! Rounds are blended, which takes the rasteriser. So a GPU, which lets a loop run on, takes each sum whole.

use std::f64::consts::SQRT_2;

use glam::DVec3;

use super::super::scene::{Coupling, Scene};
use super::{State, Vectors, mirror_sides, shader};
use crate::error::Result;
use crate::stream::scatter::{Landing, Method, Scatter};
use crate::stream::sort::Sort;
use crate::stream::{Array, Blend, Gpu, Kernel, LOOP_BUDGET, Pass, Shape, Stage, Variant};

/// A round takes this many particles from each of nine rows of cells.
pub(in super::super) const ROUND_SIZE: usize = LOOP_BUDGET / 9 - 1;

/// The keys of `cells.glsl`.
struct Cells {
    /// The cubes in a unit of length: a number of ten bits.
    per_length: f32,
    slices: usize,
    /// The keys' strides along y and z.
    strides: [usize; 2],
    /// A power of two.
    keys: usize,
}

impl Cells {
    /// With fewer keys, two of the nine rows round a point could share one, and a neighbour would count twice.
    const FEWEST_KEYS: usize = 512;

    fn new(scene: &Scene, reach: f64, slices: usize, most_keys: usize) -> Self {
        // The extra width covers rounding, and the count of contacts, which looks a little past the reach.
        let per_length = f32::from_bits(((1.0 / (1.002 * reach)) as f32).to_bits() & 0xffff_c000);
        let room = scene.boundaries.container.map_or(DVec3::INFINITY, |(walls, _)| walls.size());
        let cubes = (room * f64::from(per_length)).ceil() + 2.0;
        let in_room = cubes.element_product() * slices as f64;
        let wanted = in_room.min(2.0 * scene.count as f64) as usize;
        let keys = wanted.next_power_of_two().clamp(Self::FEWEST_KEYS, most_keys);
        let strides = if in_room <= keys as f64 {
            // Every slice has a key of its own. With y slowest, particles that have settled fill one run of them.
            [cubes.x * cubes.z, cubes.x].map(|cubes| cubes as usize * slices)
        } else {
            // Irrational shares of the keys spread the rows evenly over them, whatever the shape of the crowd.
            [SQRT_2 - 1.0, (5f64.sqrt() - 1.0) / 2.0].map(|share| (share * keys as f64) as usize | 1)
        };
        Self { per_length, slices, strides, keys }
    }

    fn set(&self, pass: &mut Pass<'_>) {
        pass.set("cells_per_length", self.per_length)
            .set("slices", self.slices as i32)
            .set("key_strides", self.strides.map(|stride| stride as u32))
            .set("key_mask", self.keys as i32 - 1);
    }
}

fn images(scene: &Scene) -> usize {
    if let Coupling::Fluid(fluid) = &scene.coupling { mirror_sides(fluid).pow(3) } else { 1 }
}

/// It is software drivers that end a long loop without a word. The compute stage has no use for rounds that a
/// small scene cannot need.
pub(in super::super) fn sums_in_rounds(gpu: &Gpu, scene: &Scene) -> bool {
    gpu.device().software && (gpu.stage() != Stage::Compute || scene.count * images(scene) > LOOP_BUDGET)
}

/// How values are moved from the sorted order back to the particles' own.
enum Unsort {
    Scatter(Scatter<[f32; 4]>),
    Gather(Kernel),
}

/// The particles in the order of their cells.
pub(in super::super) struct Neighbours {
    cells: Cells,
    /// How many mirror images a particle can have, with itself.
    images: usize,
    pub(in super::super) in_rounds: bool,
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
            images: images(scene),
            in_rounds: sums_in_rounds(gpu, scene),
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
    pub(in super::super) fn kernel(&self, name: &str) -> Result<Kernel> {
        let source = shader(name).define("ROUNDS", u8::from(self.in_rounds));
        self.keys.gpu().kernel(if self.in_rounds { source.vertex(shader("rounds.vert")) } else { source })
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

    /// Makes `sums` ready for a [`sum`](Self::sum), whose rounds add to what is there.
    pub(in super::super) fn clear(&self, sums: &mut Vectors) -> Result<()> {
        if self.in_rounds { sums.fill([0.0; 4]) } else { Ok(()) }
    }

    /// A pass that takes `kernel`'s sum over the neighbours within `reach`, in sorted order.
    pub(in super::super) fn sum<'a>(&'a self, kernel: &'a Kernel, reach: f64) -> Pass<'a> {
        let count = self.keys.shape().len();
        let mut pass = kernel.pass();
        self.cells.set(&mut pass);
        pass.read("starts", &self.starts).read("places", &self.places);
        pass.set("count", count as i32).set("reach", reach as f32).set("all_images", self.images as i32);
        if self.in_rounds {
            let triangles = count.div_ceil(ROUND_SIZE) * self.images;
            pass.read("sorted_keys", &self.sorted_keys);
            pass.set("round_size", ROUND_SIZE as i32).set("loop_budget", LOOP_BUDGET as i32);
            // Each round is a triangle, and nearly all are culled as not needed, so together they cost one round.
            pass.triangles(triangles).blend(Blend::Add).cost(2000 * count / triangles);
        } else {
            pass.set("round_size", count as i32).cost(2000);
        }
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

#[cfg(test)]
mod tests {
    use super::super::super::{SceneFile, cpu};
    use super::*;
    use crate::testing::gpu;

    const BALLS: &str = "version = 1\nradius = 0.5\ncollisions = { sound_speed = 1, restitution = 1 }";

    /// 4096 particles a unit apart, `along` so many in x and in z.
    fn lattice([x, z]: [usize; 2], corner: f64) -> Vec<[f64; 6]> {
        let site = |n: usize| [n % x, n / x / z, n / x % z].map(|along| corner + along as f64 + 0.25);
        (0..4096).map(site).map(|[x, y, z]| [x, y, z, 0.0, 0.0, 0.0]).collect()
    }

    /// The candidates that a search tests for the mean particle: on the GPU, and on the CPU.
    fn candidates(scene: &Scene, variant: Variant, reach: f64, slices: usize) -> [usize; 2] {
        let (gpu, particles) = (gpu(), scene.start());
        let mut state = State::zeros(&gpu, scene.count, "").unwrap();
        state.upload(&particles).unwrap();
        let mut neighbours = Neighbours::new(&gpu, variant, scene, reach, slices).unwrap();
        neighbours.sort(&state, 0.0, &mut gpu.zeros("motions", Shape::line(scene.count)).unwrap()).unwrap();
        let (Cells { strides: [y, z], keys: size, .. }, keys) =
            (neighbours.cells, neighbours.keys.download().unwrap());
        let mut crowds = vec![0; size];
        keys.iter().for_each(|&key| crowds[key as usize] += 1);
        let searched = |key: &u32| {
            let first = *key as usize + 2 * size - y - z - slices;
            (0..9usize)
                .flat_map(move |row| (0..=2 * slices).map(move |x| first + row / 3 * y + row % 3 * z + x))
        };
        let on_gpu: usize = keys.iter().flat_map(searched).map(|key| crowds[key % size]).sum();
        let (cells, mut on_cpu) = (cpu::Cells::new(&particles, reach), 0);
        particles.iter().for_each(|p| cells.candidates(p.position, |_, _| on_cpu += 1));
        [on_gpu, on_cpu].map(|total| total / scene.count)
    }

    #[test]
    fn a_search_costs_no_more_for_strays_or_distance_or_the_crowds_shape() {
        let stray = |far: f64| [lattice([16, 16], 0.0), vec![[far, far, -far, 0.0, 0.0, 0.0]]].concat();
        let hall = "container = { min = [0, 0, 0], max = [1e7, 1e7, 1e7] }";
        for (name, walls, state) in [
            ("a stray", "", stray(1e6)),
            ("a far stray", "", stray(1e14)),
            ("two crowds", "", [lattice([16, 16], 0.0), lattice([16, 16], 3e6)].concat()),
            ("a corner of a hall", hall, lattice([16, 16], 0.0)),
            ("a floor", "", lattice([64, 64], 0.0)),
            ("a wall", "", lattice([1, 64], 0.0)),
            ("a column", "", lattice([1, 1], 0.0)),
        ] {
            let file = SceneFile::parse(format!("{BALLS}\n{walls}").as_bytes()).unwrap();
            let scene = file.scene_from(state, 0).unwrap();
            // As balls and as water search. 27 cubes hold 27 and 373 particles of a lattice without end.
            for (variant, reach, slices, most) in
                [(Variant::Classic, 1.0, 1, 54), (Variant::Tuned, 2.4, 4, 373)]
            {
                let counts = candidates(&scene, variant, reach, slices);
                assert!(counts.iter().all(|&count| 0 < count && count <= most), "{name}: {counts:?}");
            }
        }
    }

    #[test]
    fn the_nine_rows_round_a_point_share_no_key() {
        let mut scene = SceneFile::parse(BALLS.as_bytes()).unwrap().scene_from(vec![[0.0; 6]], 0).unwrap();
        for count in (0..=23).map(|power| 1 << power) {
            scene.count = count;
            let Cells { strides: [y, z], keys, slices, .. } = Cells::new(&scene, 1.0, 4, usize::MAX);
            let row = |row: usize| (0..=2 * slices).map(move |x| (row / 3 * y + row % 3 * z + x) % keys);
            let distinct: std::collections::BTreeSet<_> = (0..9).flat_map(row).collect();
            assert_eq!(distinct.len(), 81, "{count}");
        }
    }
}
