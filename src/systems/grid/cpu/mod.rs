//! The CPU path: f64, a node at a time, straight from the equations.

mod multigrid;

use multigrid::Multigrid;

use super::explicit::{Diffusion, Rule, Stepper};
use super::field::{Field, Window, each_row};
use super::matrix::Matrix;
use super::medium::outflow;
use super::picture::State;
use super::solver::{Corrector, LevelTables, MULTIGRID_ITERATION_LIMIT, Values};
use crate::error::Result;
use crate::solve::Krylov;

/// Explicit heat: u' = u − Au on the unknown nodes.
pub(super) struct Heat {
    matrix: Matrix,
    pub(super) u: Field,
    next: Field,
}

impl Heat {
    pub(super) fn new(matrix: &Matrix, u: Field) -> Self {
        Self { matrix: matrix.clone(), next: u.clone(), u }
    }
}

impl Stepper for Heat {
    fn step(&mut self) -> Result<()> {
        let Self { matrix, u, next } = self;
        next.update(matrix.unknowns, |x, y, _| {
            u.at(x, y) - matrix.gain * outflow(&matrix.medium.weights(x, y), &u.mirrored_window(x, y))
        });
        std::mem::swap(&mut self.u, &mut self.next);
        Ok(())
    }

    fn read(&self) -> Result<Vec<Field>> {
        Ok(vec![self.u.clone()])
    }

    fn state(&self) -> State<'_> {
        State::Host(std::slice::from_ref(&self.u))
    }
}

/// Edge-preserving diffusion. The channels share one conductivity.
pub(super) struct Denoise {
    pub(super) channels: Vec<Field>,
    pub(super) diffusion: Diffusion,
}

impl Stepper for Denoise {
    fn step(&mut self) -> Result<()> {
        let Diffusion { stencil, dt, .. } = self.diffusion;
        let (columns, rows) = (self.channels[0].columns, self.channels[0].rows);
        let k = Field::tabulate(columns, rows, |x, y| conductivity(self.diffusion, &self.channels, x, y));
        for u in &mut self.channels {
            *u = Field::tabulate(columns, rows, |x, y| {
                u.at(x, y) - dt * outflow(&stencil.weights(&k.window(x, y)), &u.window(x, y))
            });
        }
        Ok(())
    }

    fn read(&self) -> Result<Vec<Field>> {
        Ok(self.channels.clone())
    }

    fn state(&self) -> State<'_> {
        State::Host(&self.channels)
    }
}

pub(super) fn conductivity(
    Diffusion { lambda, .. }: Diffusion,
    channels: &[Field],
    x: usize,
    y: usize,
) -> f64 {
    1.0 / (1.0 + gradient2(channels, x, y) / lambda / lambda)
}

/// The share of its difference from each neighbour that a node makes up in one step.
pub(super) fn links(rule: &Rule, channels: &[Field], x: usize, y: usize) -> Window {
    let (factor, weights) = match *rule {
        Rule::Heat(ref matrix) => (matrix.gain, matrix.medium.weights(x, y)),
        Rule::Denoise(diffusion) => {
            let around = |at: usize, nodes: usize| [at.saturating_sub(1), at, (at + 1).min(nodes - 1)];
            let row = |y| around(x, channels[0].columns).map(|x| conductivity(diffusion, channels, x, y));
            (diffusion.dt, diffusion.stencil.weights(&around(y, channels[0].rows).map(row)))
        }
    };
    weights.map(|row| row.map(|weight| factor * weight))
}

/// |grad u|² by central differences, as a mean over the channels.
pub(super) fn gradient2(channels: &[Field], x: usize, y: usize) -> f64 {
    let of_channel = |channel: &Field| {
        let u = channel.window(x, y);
        ((u[1][2] - u[1][0]) / 2.0).powi(2) + ((u[2][1] - u[0][1]) / 2.0).powi(2)
    };
    channels.iter().map(of_channel).sum::<f64>() / channels.len() as f64
}

/// Conjugate gradients, preconditioned by a multigrid cycle.
pub(super) struct Vectors {
    matrix: Matrix,
    multigrid: Multigrid,
    x: Field,
    r: Field,
    z: Field,
    p: Field,
    q: Field,
}

impl Vectors {
    pub(super) fn new(matrix: &Matrix) -> Self {
        let [x, r, z, p, q] = std::array::from_fn(|_| Field::zeros(matrix.columns, matrix.rows));
        Self { matrix: matrix.clone(), multigrid: Multigrid::new(matrix), x, r, z, p, q }
    }

    pub(super) fn tables(&self) -> Vec<LevelTables> {
        self.multigrid.tables()
    }
}

impl Krylov for Vectors {
    fn start(&mut self) -> Result<f64> {
        self.x.values.fill(0.0);
        Ok(self.r.update_and_sum(self.matrix.unknowns, |_, _, r| (r, r * r)))
    }

    fn precondition(&mut self, _: f64) -> Result<f64> {
        self.multigrid.cycle(&self.r, &mut self.z);
        Ok(self.z.update_and_sum(self.matrix.unknowns, |x, y, z| (z, z * self.r.at(x, y))))
    }

    fn search(&mut self, beta: f64) -> Result<f64> {
        self.p.update(self.matrix.unknowns, |x, y, p| self.z.at(x, y) + beta * p);
        Ok(self.q.update_and_sum(self.matrix.unknowns, |x, y, _| {
            let (q, _) = self.matrix.row_times(&self.p, x, y);
            (q, q * self.p.at(x, y))
        }))
    }

    fn advance(&mut self, alpha: f64) -> Result<f64> {
        self.x.update(self.matrix.unknowns, |x, y, solution| solution + alpha * self.p.at(x, y));
        Ok(self.r.update_and_sum(self.matrix.unknowns, |x, y, r| {
            let r = r - alpha * self.q.at(x, y);
            (r, r * r)
        }))
    }
}

impl Corrector for Vectors {
    fn load(&mut self, b: Values) -> Result<()> {
        each_row(&mut self.r.values, self.r.columns, 1, b);
        Ok(())
    }

    fn add_solution(&mut self, u: &mut Field, scale: f64) -> Result<()> {
        u.update(self.matrix.unknowns, |x, y, u| u + scale * self.x.at(x, y));
        Ok(())
    }

    fn attainable_residual(&self) -> f64 {
        1e-12
    }

    fn iteration_limit(&self) -> usize {
        MULTIGRID_ITERATION_LIMIT
    }
}
