//! The classic path: a node a texel, a band matrix in textures, and one pass for each vector operation.

use super::explicit::{Diffusion, Stepper};
use super::field::{Field, each_row, fill_row, tabulate};
use super::matrix::Matrix;
use super::medium::Stencil;
use super::picture::State;
use super::solver::{Corrector, Values};
use crate::error::Result;
use crate::solve::Krylov;
use crate::stream::banded::{self, BandMatrix, Product};
use crate::stream::reduce::{Operation, Reducer};
use crate::stream::{Array, Gpu, Kernel, PingPong, Region, Shape, Source, Variant};

/// Plain conjugate gradients need about 5 iterations for each node along a side when k is constant, and up
/// to the square root of k's contrast times that when it is not.
const ITERATIONS_PER_NODE: usize = 1000;

const HEAT: &str = "grid/classic/heat.frag";

/// Explicit heat. The fixed nodes are not drawn, so they keep their values in both textures.
pub(super) struct Heat {
    kernel: Kernel,
    region: Region,
    u: PingPong<Array<f32>>,
    k: Array<f32>,
}

impl Heat {
    pub(super) fn new(gpu: &Gpu, matrix: &Matrix, u: &Field) -> Result<Self> {
        let copy = |name| upload(gpu, name, matrix, |x, y| u.at(x, y));
        let ([x, y], [width, height]) = (matrix.unknowns.first, matrix.unknowns.extents());
        Ok(Self {
            kernel: gpu.kernel(matrix.shader(HEAT).define("IMAGE", 0))?,
            region: Region::rectangle(x, y, width, height),
            u: PingPong::new(copy("u")?, copy("u'")?),
            k: upload(gpu, "k", matrix, |x, y| matrix.conductivity(x, y))?,
        })
    }
}

impl Stepper for Heat {
    fn step(&mut self) -> Result<()> {
        self.u.advance(|old, new| {
            self.kernel.pass().read("u", old).read("k", &self.k).region(self.region.clone()).write(new)
        })
    }

    fn read(&self) -> Result<Vec<Field>> {
        let [columns, rows, _] = self.k.shape().extents();
        let values = self.u.current().download()?.into_iter().map(f64::from).collect();
        Ok(vec![Field { columns, rows, values }])
    }

    fn state(&self) -> State<'_> {
        State::Nodes(self.u.current())
    }
}

/// Edge-preserving diffusion: one pass for the conductivity, and then a step of heat for all colours.
pub(super) struct Denoise {
    conductivity: Kernel,
    heat: Kernel,
    diffusion: Diffusion,
    channels: usize,
    u: PingPong<Array<[f32; 4]>>,
    k: Array<f32>,
}

impl Denoise {
    pub(super) fn new(gpu: &Gpu, channels: &[Field], diffusion: Diffusion) -> Result<Self> {
        let (columns, rows) = (channels[0].columns, channels[0].rows);
        let pixels = tabulate(columns, rows, |x, y| {
            let colour = |n: usize| channels[n % channels.len()].at(x, y) as f32;
            [colour(0), colour(1), colour(2), 1.0]
        });
        let shape = Shape::plane(columns, rows);
        Ok(Self {
            conductivity: gpu.kernel(Source::library("grid/classic/conductivity.frag"))?,
            heat: gpu.kernel(
                Source::library(HEAT).define("STENCIL", diffusion.stencil.points()).define("IMAGE", 1),
            )?,
            diffusion,
            channels: channels.len(),
            u: PingPong::with_twin(gpu.upload("u", shape, &pixels)?)?,
            k: gpu.zeros("k", shape)?,
        })
    }
}

impl Stepper for Denoise {
    fn step(&mut self) -> Result<()> {
        self.conductivity
            .pass()
            .read("u", self.u.current())
            .set("dt", self.diffusion.dt as f32)
            .set("inverse_lambda2", self.diffusion.inverse_lambda2())
            .write(&mut self.k)?;
        self.u.advance(|old, new| self.heat.pass().read("u", old).read("k", &self.k).write(new))
    }

    fn read(&self) -> Result<Vec<Field>> {
        let [columns, rows, _] = self.k.shape().extents();
        let pixels = self.u.current().download()?;
        let channel = |n: usize| Field::tabulate(columns, rows, |x, y| pixels[y * columns + x][n].into());
        Ok((0..self.channels).map(channel).collect())
    }

    fn state(&self) -> State<'_> {
        State::Pixels(self.u.current())
    }
}

/// The vectors of conjugate gradients. They are zero on the fixed nodes, whose rows of the matrix are empty.
pub(super) struct Vectors {
    matrix: BandMatrix,
    add: Kernel,
    sum: Reducer<f32>,
    x: PingPong<Array<f32>>,
    r: PingPong<Array<f32>>,
    p: PingPong<Array<f32>>,
    q: Array<f32>,
}

impl Vectors {
    pub(super) fn new(gpu: &Gpu, matrix: &Matrix) -> Result<Self> {
        let shape = Shape::plane(matrix.columns, matrix.rows);
        let vector = |name| PingPong::with_twin(gpu.zeros(name, shape)?);
        Ok(Self {
            matrix: assemble(gpu, matrix)?,
            add: gpu.kernel(Source::library("grid/classic/add.frag"))?,
            sum: Reducer::new(gpu, Variant::Classic, Operation::Sum, shape)?,
            x: vector("x")?,
            r: vector("r")?,
            p: vector("p")?,
            q: gpu.zeros("q", shape)?,
        })
    }
}

impl Krylov for Vectors {
    fn start(&mut self) -> Result<f64> {
        self.x.current_mut().fill(0.0)?;
        self.sum.dot(self.r.current(), self.r.current())
    }

    fn search(&mut self, beta: f64) -> Result<f64> {
        self.p.advance(|p, next| add(&self.add, self.r.current(), beta, p, next))?;
        self.matrix.multiply(self.p.current(), &mut self.q)?;
        self.sum.dot(self.p.current(), &self.q)
    }

    fn advance(&mut self, alpha: f64) -> Result<f64> {
        self.x.advance(|x, next| add(&self.add, x, alpha, self.p.current(), next))?;
        self.r.advance(|r, next| add(&self.add, r, -alpha, &self.q, next))?;
        self.sum.dot(self.r.current(), self.r.current())
    }
}

impl Corrector for Vectors {
    fn load(&mut self, b: Values) -> Result<()> {
        let [columns, rows, _] = self.q.shape().extents();
        let mut rounded = vec![0.0; columns * rows];
        each_row(&mut rounded, columns, 1, |y, row| {
            let mut values = vec![0.0; columns];
            b(y, &mut values);
            fill_row(row, |x| values[x] as f32);
        });
        self.r.current_mut().upload(&rounded)
    }

    fn add_solution(&mut self, u: &mut Field, scale: f64) -> Result<()> {
        for (u, x) in u.values.iter_mut().zip(self.x.current().download()?) {
            *u += scale * f64::from(x);
        }
        Ok(())
    }

    fn attainable_residual(&self) -> f64 {
        1e-4
    }

    fn iteration_limit(&self) -> usize {
        let [columns, rows, _] = self.q.shape().extents();
        ITERATIONS_PER_NODE * (columns + rows)
    }
}

/// Sets `sum` = x + `factor` · y.
fn add(kernel: &Kernel, x: &Array<f32>, factor: f64, y: &Array<f32>, sum: &mut Array<f32>) -> Result<()> {
    kernel.pass().read("x", x).set("factor", factor as f32).read("y", y).write(sum)
}

/// Has a kernel write the five or nine bands.
pub(super) fn assemble(gpu: &Gpu, matrix: &Matrix) -> Result<BandMatrix> {
    let offsets = match matrix.stencil() {
        Stencil::FivePoint => banded::Stencil::FIVE_POINT,
        Stencil::NinePoint => banded::Stencil::NINE_POINT,
    };
    let entries = matrix.shader("grid/classic/entries.frag");
    let k = upload(gpu, "k", matrix, |x, y| matrix.conductivity(x, y))?;
    let mut bands =
        BandMatrix::new(&banded::Stencil::new(gpu, entries, offsets)?, k.shape(), Product::Gather)?;
    bands.assemble(|pass| {
        pass.read("k", &k).set("mass", matrix.mass as f32).set("free_sides", matrix.unknowns.free_sides())
    })?;
    Ok(bands)
}

fn upload(
    gpu: &Gpu,
    name: &str,
    grid: &Matrix,
    value: impl Fn(usize, usize) -> f64 + Sync,
) -> Result<Array<f32>> {
    let values = tabulate(grid.columns, grid.rows, |x, y| value(x, y) as f32);
    gpu.upload(name, Shape::plane(grid.columns, grid.rows), &values)
}
