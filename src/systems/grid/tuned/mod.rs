//! The tuned path. It differs from the classic one in four ways:
//!
//! - A texel holds 2 x 2 nodes, so a pass shades a quarter of the fragments and shares most of its fetches.
//! - No matrix of the finest grid is stored: each product assembles it on the fly from k.
//! - Conjugate gradients are preconditioned by a multigrid cycle, so they take about eight iterations on a
//!   grid of any size instead of five or more for each node along its side.
//! - The defect between two rounds of them is measured on the GPU, in double-single.

mod defect;
mod explicit;
mod multigrid;
mod packing;
mod transfer;
mod two_floats;

pub(super) use explicit::{Denoise, Heat};
pub(super) use two_floats::TwoFloats;

use super::field::Field;
use super::matrix::Matrix;
use super::solver::{Corrector, LevelTables, MULTIGRID_ITERATION_LIMIT, Values};
use crate::error::Result;
use crate::solve::{Goal, Krylov, Outcome, Progress, Stop, conjugate_gradients};
use crate::stream::reduce::{Operation, Reducer};
use crate::stream::{Gpu, Kernel, PingPong, Shape, Source, Variant};
use defect::Defect;
use multigrid::Multigrid;
use packing::{Packed, Packing};

pub(super) fn texels(columns: usize, rows: usize) -> Shape {
    Packing::new(columns, rows).shape()
}

/// The vectors of preconditioned conjugate gradients; z is the multigrid's solution.
pub(super) struct Vectors {
    packing: Packing,
    multigrid: Multigrid,
    defect: Defect,
    state: PingPong<State>,
    p: PingPong<Packed>,
    q: Packed,
    direction: Kernel,
    product: Kernel,
    advance: Kernel,
    sum: Reducer<[f32; 4]>,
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
            multigrid: Multigrid::new(gpu, matrix)?,
            defect: Defect::new(gpu, matrix)?,
            state: PingPong::new(state("")?, state("'")?),
            p: PingPong::with_twin(zeros("p")?)?,
            q: zeros("q")?,
            direction: gpu.kernel(Source::library("grid/tuned/direction.frag"))?,
            product: gpu.kernel(matrix.shader("grid/tuned/product.frag").define("STORED", 0))?,
            advance: gpu.kernel(Source::library("grid/tuned/advance.frag"))?,
            sum: Reducer::new(gpu, Variant::Tuned, Operation::Sum, packing.shape())?,
        })
    }

    pub(super) fn tables(&self) -> Result<Vec<LevelTables>> {
        self.multigrid.tables()
    }

    /// The defect that the solution so far leaves of another `b`.
    pub(super) fn defect_of(&mut self, b: Values) -> Result<Field> {
        self.packing.send(&mut self.defect.b_high, b)?;
        self.measure_defect(b)?;
        self.packing.download(&self.state.current().r)
    }

    /// Replaces r by the true defect. The high part of `b` is loaded.
    fn measure_defect(&mut self, b: Values) -> Result<()> {
        self.defect.load_rest(self.packing, b)?;
        let State { x_high, x_low, r } = self.state.current_mut();
        self.defect.measure(self.multigrid.finest(), [x_high, x_low], r)
    }

    /// The nodes along the shorter side.
    fn side(&self) -> f64 {
        let [columns, rows] = self.packing.nodes();
        columns.min(rows).into()
    }

    /// The reduction of the residual that f32 can deliver in one round. A flux is rounded, and exceeds the
    /// source that it balances by about the number of nodes a side.
    fn reach_of_a_round(&self) -> f64 {
        f64::from(f32::EPSILON) * (self.side() / 16.0).max(8.0)
    }
}

impl Krylov for Vectors {
    /// Leaves x as it is, so that a second round adds to the first.
    fn start(&mut self) -> Result<f64> {
        let r = &self.state.current().r;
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
    fn load(&mut self, b: Values) -> Result<()> {
        self.packing.send(&mut self.defect.b_high, b)?;
        let (State { x_high, x_low, r }, b) = (self.state.current_mut(), &self.defect.b_high);
        x_high.fill([0.0; 4])?;
        x_low.fill([0.0; 4])?;
        self.direction.pass().read("z", b).read("p", b).set("beta", 0f32).write(r)
    }

    /// In two rounds if one will not do.
    fn solve(&mut self, b: Values, goal: Goal, progress: Progress) -> Result<Outcome> {
        self.load(b)?;
        let reach = self.reach_of_a_round();
        let first =
            conjugate_gradients(self, Goal { tolerance: goal.tolerance.max(reach), ..goal }, progress)?;
        if goal.tolerance >= reach || first.stop != Stop::Converged {
            return Ok(first);
        }
        self.measure_defect(b)?;
        let left = self.start()?.sqrt();
        let rest = Goal {
            tolerance: (goal.tolerance / left).max(reach),
            max_iterations: goal.max_iterations - first.iterations,
        };
        let mut overall = |done, reduction| progress(first.iterations + done, left * reduction);
        let second = conjugate_gradients(self, rest, &mut overall)?;
        Ok(Outcome {
            iterations: first.iterations + second.iterations,
            residual: left * second.residual,
            ..second
        })
    }

    fn add_solution(&mut self, u: &mut Field, scale: f64) -> Result<()> {
        let State { x_high, x_low, .. } = self.state.current();
        self.packing.add_to(u, scale, [x_high, x_low])
    }

    fn attainable_residual(&self) -> f64 {
        // Two floats round x too, and the matrix magnifies that by the square of the side.
        self.reach_of_a_round().powi(2).max((f64::from(f32::EPSILON) * self.side() / 8.0).powi(2))
    }

    fn iteration_limit(&self) -> usize {
        MULTIGRID_ITERATION_LIMIT
    }
}
