//! A multigrid V-cycle that needs to know nothing but the matrix (Dendy, "Black box multigrid", 1982).
//!
//! A few Jacobi sweeps remove the rough part of an error and leave the smooth part, which a grid with half
//! the nodes each way can represent. There it is rough again, and so on down. The interpolation P between
//! two grids is derived from the fine matrix A, and the coarse matrix is PᵀAP. So neither jumps in k nor
//! sides that do not halve evenly need any special care, and the cycle is symmetric, as conjugate gradients
//! require of a preconditioner.

use super::super::medium::Matrix;
use super::super::solver::SMOOTHING_WEIGHTS;
use super::packing::{Packed, Packing, conductivity};
use crate::error::Result;
use crate::stream::{Array, Gpu, Kernel, Pass, PingPong, Source};

/// Operations for a fragment of the two kernels that set a level up.
const SETUP_COST: usize = 1024;

pub(super) struct Multigrid {
    finest: Level,
    coarser: Vec<Coarse>,
    restrict: Kernel,
    interpolate: Kernel,
}

/// One grid, with its matrix and its unknowns.
struct Level {
    packing: Packing,
    /// The conductivity on the finest grid; the links of each node on the others.
    matrix: Array<[f32; 4]>,
    mass: Packed,
    x: PingPong<Packed>,
    residual: Packed,
    kernels: LevelKernels,
}

/// A coarse grid, and the way to it from the next finer one.
struct Coarse {
    level: Level,
    rhs: Packed,
    /// The interpolation, as `shares.frag` describes it.
    sides: Array<[f32; 4]>,
    middle: Array<[f32; 4]>,
}

/// The kernels that depend on how a level holds its matrix.
#[derive(Clone)]
struct LevelKernels {
    relax: Kernel,
    residual: Kernel,
    shares: Kernel,
    coarsen: Kernel,
}

impl LevelKernels {
    fn new(gpu: &Gpu, points: u32, stored: bool) -> Result<Self> {
        let kernel = |path| {
            gpu.kernel(Source::library(path).define("STENCIL", points).define("STORED", u8::from(stored)))
        };
        Ok(Self {
            relax: kernel("grid/tuned/relax.frag")?,
            residual: kernel("grid/tuned/residual.frag")?,
            shares: kernel("grid/tuned/shares.frag")?,
            coarsen: kernel("grid/tuned/coarsen.frag")?,
        })
    }
}

impl Multigrid {
    pub(super) fn new(gpu: &Gpu, matrix: &Matrix) -> Result<Self> {
        let packing = Packing::new(matrix.columns, matrix.rows);
        let mut mass = gpu.zeros("mass 0", packing.shape())?;
        mass.fill([matrix.mass as f32; 4])?;
        let kernels = LevelKernels::new(gpu, matrix.stencil().points(), false)?;
        let mut multigrid = Self {
            finest: Level::new(0, packing, conductivity(gpu, matrix, packing)?, mass, kernels)?,
            coarser: Vec::new(),
            restrict: gpu.kernel(Source::library("grid/tuned/restrict.frag"))?,
            interpolate: gpu.kernel(Source::library("grid/tuned/interpolate.frag"))?,
        };
        // Whatever the finest stencil, a coarse node is linked to all eight neighbours.
        let coarse_kernels = LevelKernels::new(gpu, 9, true)?;
        for &(columns, rows) in &matrix.hierarchy()[1..] {
            let coarse = multigrid.coarsen(gpu, Packing::new(columns, rows), coarse_kernels.clone())?;
            multigrid.coarser.push(coarse);
        }
        Ok(multigrid)
    }

    /// k on the finest grid.
    pub(super) fn conductivity(&self) -> &Packed {
        &self.finest.matrix
    }

    /// What the last [`cycle`](Self::cycle) found.
    pub(super) fn solution(&self) -> &Packed {
        self.finest.x.current()
    }

    /// Solves Ax ≈ `rhs`.
    pub(super) fn cycle(&mut self, rhs: &Packed) -> Result<()> {
        v_cycle(&mut self.finest, rhs, &mut self.coarser, &self.restrict, &self.interpolate)
    }

    /// Derives a grid from the coarsest so far.
    fn coarsen(&self, gpu: &Gpu, packing: Packing, kernels: LevelKernels) -> Result<Coarse> {
        let fine = self.coarser.last().map_or(&self.finest, |coarse| &coarse.level);
        let depth = self.coarser.len() + 1;
        let zeros = |name: &str, shape| gpu.zeros(&format!("{name} {depth}"), shape);
        let (cells, nodes) = (fine.packing.shape(), fine.packing.nodes());

        let (mut sides, mut middle) = (zeros("side shares", cells)?, zeros("middle shares", cells)?);
        fine.kernels
            .shares
            .pass()
            .set("nodes", nodes)
            .read("matrix", &fine.matrix)
            .cost(SETUP_COST)
            .write((&mut sides, &mut middle))?;

        let mut links = zeros("links", cells)?;
        transfer(&fine.kernels.coarsen, fine.packing, &sides, &middle)
            .read("matrix", &fine.matrix)
            .cost(SETUP_COST)
            .write(&mut links)?;

        // The rows of P sum to 1, so this is PᵀMP lumped onto its diagonal.
        let mut mass = zeros("mass", packing.shape())?;
        transfer(&self.restrict, fine.packing, &sides, &middle).read("fine", &fine.mass).write(&mut mass)?;

        let level = Level::new(depth, packing, links, mass, kernels)?;
        Ok(Coarse { level, rhs: zeros("rhs", packing.shape())?, sides, middle })
    }
}

fn v_cycle(
    level: &mut Level,
    rhs: &Packed,
    coarser: &mut [Coarse],
    restrict: &Kernel,
    interpolate: &Kernel,
) -> Result<()> {
    level.smooth(rhs, true)?;
    if let Some((next, rest)) = coarser.split_first_mut() {
        let Coarse { level: coarse, rhs: coarse_rhs, sides, middle } = next;
        level.measure_residual(rhs)?;
        transfer(restrict, level.packing, sides, middle)
            .read("fine", &level.residual)
            .write(&mut *coarse_rhs)?;
        v_cycle(coarse, coarse_rhs, rest, restrict, interpolate)?;
        level.x.advance(|old, new| {
            transfer(interpolate, level.packing, sides, middle)
                .read("x", old)
                .read("coarse", coarse.x.current())
                .write(new)
        })?;
    }
    level.smooth(rhs, false)
}

/// Begins a pass of a kernel that includes `interpolation.glsl`.
fn transfer<'a>(kernel: &'a Kernel, fine: Packing, sides: &'a Packed, middle: &'a Packed) -> Pass<'a> {
    let mut pass = kernel.pass();
    pass.set("nodes", fine.nodes()).read("sides", sides).read("middle", middle);
    pass
}

impl Level {
    fn new(
        depth: usize,
        packing: Packing,
        matrix: Packed,
        mass: Packed,
        kernels: LevelKernels,
    ) -> Result<Self> {
        let zeros = |name: &str| mass.gpu().zeros(&format!("{name} {depth}"), packing.shape());
        let (x, residual) = (PingPong::with_twin(zeros("correction")?)?, zeros("residual")?);
        Ok(Self { packing, matrix, mass, x, residual, kernels })
    }

    fn smooth(&mut self, rhs: &Packed, from_zero: bool) -> Result<()> {
        for (sweep, weight) in SMOOTHING_WEIGHTS.into_iter().enumerate() {
            self.x.advance(|old, new| {
                let mut pass = self.kernels.relax.pass();
                pass.set("nodes", self.packing.nodes()).read("matrix", &self.matrix).read("mass", &self.mass);
                pass.set("weight", weight as f32).set("from_zero", i32::from(from_zero && sweep == 0));
                pass.read("b", rhs).read("x", old).write(new)
            })?;
        }
        Ok(())
    }

    fn measure_residual(&mut self, rhs: &Packed) -> Result<()> {
        let mut pass = self.kernels.residual.pass();
        pass.set("nodes", self.packing.nodes()).read("matrix", &self.matrix).read("mass", &self.mass);
        pass.read("b", rhs).read("x", self.x.current()).write(&mut self.residual)
    }
}
