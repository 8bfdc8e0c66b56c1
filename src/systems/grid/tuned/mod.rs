//! The tuned path. It differs from the classic one in three ways:
//!
//! - A texel holds 2 x 2 nodes, so a pass shades a quarter of the fragments and shares most of its fetches.
//! - No matrix of the finest grid is stored: each product assembles it on the fly from k.
//! - Conjugate gradients are preconditioned by a multigrid cycle, so they take about eight iterations on a
//!   grid of any size instead of five or more for each node along its side.

mod explicit;
mod multigrid;
mod packing;
mod two_floats;

pub(super) use explicit::{Denoise, Heat};
pub(super) use two_floats::TwoFloats;

use super::boundary::Unknowns;
use super::field::Field;
use super::matrix::Matrix;
use super::solver::{Corrector, LevelTables, MULTIGRID_ITERATION_LIMIT};
use crate::error::Result;
use crate::solve::Krylov;
use crate::stream::reduce::{Operation, Reducer};
use crate::stream::{Gpu, Kernel, PingPong, Region, Shape, Source, Variant};
use multigrid::Multigrid;
use packing::{Packed, Packing};

pub(super) fn texels(columns: usize, rows: usize) -> Shape {
    Packing::new(columns, rows).shape()
}

/// The vectors of preconditioned conjugate gradients; z is the multigrid's solution.
pub(super) struct Vectors {
    packing: Packing,
    unknowns: Unknowns,
    multigrid: Multigrid,
    state: PingPong<State>,
    p: PingPong<Packed>,
    q: Packed,
    direction: Kernel,
    product: Kernel,
    advance: Kernel,
    sum: Reducer<[f32; 4]>,
    /// Host memory for the transfers, kept because fresh pages cost more than the copy.
    staging: Vec<[f32; 4]>,
}

/// What one pass of `advance.frag` updates.
struct State {
    x_high: Packed,
    x_low: Packed,
    r: Packed,
}

impl Vectors {
    pub(super) fn new(gpu: &Gpu, matrix: &Matrix) -> Result<Self> {
        let packing = Packing::new(matrix.columns, matrix.rows);
        let zeros = |name: &str| gpu.zeros(name, packing.shape());
        let state = |mark: &str| -> Result<State> {
            let zeros = |name: &str| zeros(&format!("{name}{mark}"));
            Ok(State { x_high: zeros("x high")?, x_low: zeros("x low")?, r: zeros("r")? })
        };
        Ok(Self {
            packing,
            unknowns: matrix.unknowns,
            multigrid: Multigrid::new(gpu, matrix)?,
            state: PingPong::new(state("")?, state("'")?),
            p: PingPong::with_twin(zeros("p")?)?,
            q: zeros("q")?,
            direction: gpu.kernel(Source::library("grid/tuned/direction.frag"))?,
            product: gpu.kernel(matrix.shader("grid/tuned/product.frag").define("STORED", 0))?,
            advance: gpu.kernel(Source::library("grid/tuned/advance.frag"))?,
            sum: Reducer::new(gpu, Variant::Tuned, Operation::Sum, packing.shape())?,
            staging: vec![[0.0; 4]; packing.shape().len()],
        })
    }

    pub(super) fn tables(&self) -> Result<Vec<LevelTables>> {
        self.multigrid.tables()
    }
}

impl Krylov for Vectors {
    fn start(&mut self) -> Result<f64> {
        let State { x_high, x_low, r } = self.state.current_mut();
        x_high.fill([0.0; 4])?;
        x_low.fill([0.0; 4])?;
        self.sum.dot(r, r)
    }

    fn precondition(&mut self, _: f64) -> Result<f64> {
        let r = &self.state.current().r;
        self.multigrid.cycle(r)?;
        self.sum.dot(r, self.multigrid.solution())
    }

    fn search(&mut self, beta: f64) -> Result<f64> {
        let z = self.multigrid.solution();
        self.p.advance(|old, new| {
            self.direction.pass().read("z", z).read("p", old).set("beta", beta as f32).write(new)
        })?;
        self.multigrid.finest().pass(&self.product).read("p", self.p.current()).write(&mut self.q)?;
        self.sum.dot(self.p.current(), &self.q)
    }

    fn advance(&mut self, alpha: f64) -> Result<f64> {
        self.state.advance(|old, new| {
            let mut pass = self.advance.pass();
            pass.read("x_high", &old.x_high).read("x_low", &old.x_low).read("r", &old.r);
            pass.read("p", self.p.current()).read("q", &self.q).set("alpha", alpha as f32);
            pass.write((&mut new.x_high, &mut new.x_low, &mut new.r))
        })?;
        let r = &self.state.current().r;
        self.sum.dot(r, r)
    }
}

impl Corrector for Vectors {
    fn load(&mut self, defect: &Field, scale: f64) -> Result<()> {
        self.packing.pack(&mut self.staging, |x, y| defect.at(x, y) / scale);
        self.state.current_mut().r.upload(&self.staging)
    }

    fn add_solution(&mut self, u: &mut Field, scale: f64) -> Result<()> {
        let State { x_high, x_low, .. } = self.state.current();
        for part in [x_low, x_high] {
            part.download_region(Region::all(), &mut self.staging)?;
            let (packing, texels) = (self.packing, &self.staging);
            u.update(self.unknowns, |x, y, u| u + scale * packing.node(texels, x, y));
        }
        Ok(())
    }

    fn attainable_residual(&self) -> f64 {
        // A flux is rounded to f32, and exceeds the source that it balances by about the number of nodes a
        // side.
        let side = self.packing.nodes().into_iter().min().unwrap_or(1);
        f64::from(f32::EPSILON) * (f64::from(side) / 16.0).max(8.0)
    }

    fn iteration_limit(&self) -> usize {
        MULTIGRID_ITERATION_LIMIT
    }
}
