//! A multigrid V-cycle that needs to know nothing but the matrix (Dendy, "Black box multigrid", 1982).
//!
//! A few Jacobi sweeps remove the rough part of an error and leave the smooth part, which a grid with half
//! the nodes each way can represent. There it is rough again, and so on down. The interpolation P between
//! two grids is derived from the fine matrix A, and the coarse matrix is PᵀAP. So neither jumps in k nor
//! sides that do not halve evenly need any special care, and the cycle is symmetric, as conjugate gradients
//! require of a preconditioner.

use super::super::boundary::Unknowns;
use super::super::field::Field;
use super::super::matrix::Matrix;
use super::super::solver::{LevelTables, SMOOTHING_WEIGHTS};
use super::packing::{Packed, Packing, conductivity};
use crate::error::Result;
use crate::stream::{Array, Gpu, Kernel, Pass, PingPong, Shape, Source};

/// Operations for a fragment of the two kernels that set a level up.
const SETUP_COST: usize = 1024;

pub(super) struct Multigrid {
    finest: Level,
    coarser: Vec<Coarse>,
    restrict: Kernel,
    interpolate: Kernel,
}

/// One grid's matrix, as `matrix.glsl` reads it.
pub(super) struct Operator {
    pub(super) unknowns: Unknowns,
    /// The conductivity on the finest grid, or a stand-in if that is constant; the links on the others.
    pub(super) matrix: Array<[f32; 4]>,
    constant_k: Option<f32>,
    mass: Option<Packed>,
}

/// One grid, with its matrix and its unknowns.
struct Level {
    operator: Operator,
    x: PingPong<Packed>,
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
    fn new(gpu: &Gpu, shader: impl Fn(&str) -> Source) -> Result<Self> {
        Ok(Self {
            relax: gpu.kernel(shader("grid/tuned/relax.frag"))?,
            residual: gpu.kernel(shader("grid/tuned/residual.frag"))?,
            shares: gpu.kernel(shader("grid/tuned/shares.frag"))?,
            coarsen: gpu.kernel(shader("grid/tuned/coarsen.frag"))?,
        })
    }
}

impl Multigrid {
    pub(super) fn new(gpu: &Gpu, matrix: &Matrix) -> Result<Self> {
        let packing = Packing::new(matrix.columns, matrix.rows);
        let mass = || packing.upload(gpu, "mass 0", |x, y| matrix.mass * matrix.area(x, y));
        let constant_k = matrix.is_uniform().then(|| matrix.conductivity(0, 0) as f32);
        let operator = Operator {
            unknowns: matrix.unknowns,
            matrix: match constant_k {
                Some(_) => gpu.zeros("no k", Shape::plane(3, 3))?,
                None => conductivity(gpu, matrix, packing)?,
            },
            constant_k,
            mass: (matrix.mass > 0.0).then(mass).transpose()?,
        };
        let kernels = LevelKernels::new(gpu, |path| matrix.shader(path).define("STORED", 0))?;
        let mut multigrid = Self {
            finest: Level::new(0, operator, kernels)?,
            coarser: Vec::new(),
            restrict: gpu.kernel(Source::library("grid/tuned/restrict.frag"))?,
            interpolate: gpu.kernel(Source::library("grid/tuned/interpolate.frag"))?,
        };
        // Whatever the finest stencil, a coarse node is linked to all eight neighbours.
        let coarse_kernels =
            LevelKernels::new(gpu, |path| Source::library(path).define("STENCIL", 9).define("STORED", 1))?;
        for &unknowns in &matrix.hierarchy()[1..] {
            let coarse = multigrid.coarsen(gpu, unknowns, coarse_kernels.clone())?;
            multigrid.coarser.push(coarse);
        }
        Ok(multigrid)
    }

    pub(super) fn finest(&self) -> &Operator {
        &self.finest.operator
    }

    /// What the last [`cycle`](Self::cycle) found.
    pub(super) fn solution(&self) -> &Packed {
        self.finest.x.current()
    }

    /// Solves Ax ≈ `rhs`.
    pub(super) fn cycle(&mut self, rhs: &Packed) -> Result<()> {
        v_cycle(&mut self.finest, rhs, &mut self.coarser, &self.restrict, &self.interpolate)
    }

    /// Reads back what each coarse grid holds after a cycle.
    pub(super) fn tables(&self) -> Result<Vec<LevelTables>> {
        let finer = [&self.finest].into_iter().chain(self.coarser.iter().map(|coarse| &coarse.level));
        finer.zip(&self.coarser).map(|(fine, coarse)| coarse.tables(fine.operator.unknowns)).collect()
    }

    /// Derives a grid from the coarsest so far.
    fn coarsen(&self, gpu: &Gpu, unknowns: Unknowns, kernels: LevelKernels) -> Result<Coarse> {
        let Level { operator: fine, kernels: setup, .. } =
            self.coarser.last().map_or(&self.finest, |coarse| &coarse.level);
        let depth = self.coarser.len() + 1;
        let zeros = |name: &str, shape| gpu.zeros(&format!("{name} {depth}"), shape);
        let (cells, texels) = (Packing::of(fine.unknowns).shape(), Packing::of(unknowns).shape());

        let (mut sides, mut middle) = (zeros("side shares", cells)?, zeros("middle shares", cells)?);
        fine.pass(&setup.shares).cost(SETUP_COST).write((&mut sides, &mut middle))?;

        let mut links = zeros("links", cells)?;
        fine.pass(&setup.coarsen)
            .read("sides", &sides)
            .read("middle", &middle)
            .cost(SETUP_COST)
            .write(&mut links)?;

        // The rows of P sum to 1, so this is PᵀMP lumped onto its diagonal.
        let restricted = |fine_mass| -> Result<_> {
            let mut mass = zeros("mass", texels)?;
            transfer(&self.restrict, fine.unknowns, &sides, &middle)
                .read("fine", fine_mass)
                .write(&mut mass)?;
            Ok(mass)
        };
        let mass = fine.mass.as_ref().map(restricted).transpose()?;

        let level = Level::new(depth, Operator { unknowns, matrix: links, constant_k: None, mass }, kernels)?;
        Ok(Coarse { level, rhs: zeros("rhs", texels)?, sides, middle })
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
        let (Coarse { level: coarse, rhs: coarse_rhs, sides, middle }, fine) =
            (next, level.operator.unknowns);
        level.with_residual(rhs, |residual| {
            transfer(restrict, fine, sides, middle).read("fine", residual).write(&mut *coarse_rhs)
        })?;
        v_cycle(coarse, coarse_rhs, rest, restrict, interpolate)?;
        level.x.advance(|old, new| {
            transfer(interpolate, fine, sides, middle)
                .read("x", old)
                .read("coarse", coarse.x.current())
                .write(new)
        })?;
    }
    level.smooth(rhs, false)
}

/// Begins a pass of a kernel that includes `interpolation.glsl`.
fn transfer<'a>(kernel: &'a Kernel, fine: Unknowns, sides: &'a Packed, middle: &'a Packed) -> Pass<'a> {
    let mut pass = Packing::pass(kernel, fine);
    pass.read("sides", sides).read("middle", middle);
    pass
}

impl Operator {
    /// Begins a pass of a kernel that includes `matrix.glsl`.
    pub(super) fn pass<'a>(&'a self, kernel: &'a Kernel) -> Pass<'a> {
        let mut pass = Packing::pass(kernel, self.unknowns);
        pass.read("masses", self.mass.as_ref().unwrap_or(&self.matrix))
            .set("is_massless", i32::from(self.mass.is_none()));
        pass.set("k_is_constant", i32::from(self.constant_k.is_some()))
            .set("constant_k", self.constant_k.unwrap_or(0.0));
        pass.read("matrix", &self.matrix);
        pass
    }
}

impl Level {
    fn new(depth: usize, operator: Operator, kernels: LevelKernels) -> Result<Self> {
        let (gpu, texels) = (operator.matrix.gpu(), Packing::of(operator.unknowns).shape());
        let x = PingPong::with_twin(gpu.zeros(&format!("correction {depth}"), texels)?)?;
        Ok(Self { operator, x, kernels })
    }

    fn smooth(&mut self, rhs: &Packed, from_zero: bool) -> Result<()> {
        for (sweep, weight) in SMOOTHING_WEIGHTS.into_iter().enumerate() {
            self.x.advance(|old, new| {
                let mut pass = self.operator.pass(&self.kernels.relax);
                pass.set("weight", weight as f32).set("from_zero", i32::from(from_zero && sweep == 0));
                pass.read("b", rhs).read("x", old).write(new)
            })?;
        }
        Ok(())
    }

    /// Lends `rhs` − Ax to `reader`, in the array that x has to spare.
    fn with_residual(&mut self, rhs: &Packed, reader: impl FnOnce(&Packed) -> Result<()>) -> Result<()> {
        let kernel = &self.kernels.residual;
        self.x.advance(|x, spare| self.operator.pass(kernel).read("b", rhs).read("x", x).write(spare))?;
        self.x.advance(|residual, _| reader(residual))
    }
}

impl Coarse {
    fn tables(&self, fine: Unknowns) -> Result<LevelTables> {
        let Operator { unknowns, matrix, mass, .. } = &self.level.operator;
        let (sides, middle, owned) = (self.sides.download()?, self.middle.download()?, matrix.download()?);
        let width = matrix.shape().extents()[0];
        let shares = |(x, y): (usize, usize)| {
            let cell = y / 2 * width + x / 2;
            let [west, east, south, north] = sides[cell];
            [[1.0, 0.0, 0.0, 0.0], [west, east, 0.0, 0.0], [south, 0.0, north, 0.0], middle[cell]]
                [y % 2 * 2 + x % 2]
        };
        let links = |(x, y): (usize, usize)| {
            let of = |left: usize, down: usize| {
                if x < left || y < down { [0.0; 4] } else { owned[(y - down) * width + x - left] }
            };
            let ([e, n, ne, _], [w, _, _, nw], [_, s, _, se], [_, _, sw, _]) =
                (of(0, 0), of(1, 0), of(0, 1), of(1, 1));
            [sw, s, se, w, 0.0, e, nw, n, ne]
        };
        let read = |array| -> Result<Field> { Packing::of(*unknowns).download(array) };
        Ok(LevelTables {
            shares: fine.each().flat_map(shares).map(f64::from).collect(),
            links: unknowns.each().flat_map(links).map(f64::from).collect(),
            mass: mass.as_ref().map_or_else(|| Ok(Field::on(*unknowns, |_, _| 0.0)), read)?,
            rhs: read(&self.rhs)?,
            x: read(self.level.x.current())?,
        })
    }
}
