//! The Poisson equation −div(k grad u) = f, with u = 0 on the outer nodes.

use super::field::Field;
use super::medium::Medium;
use super::paths;
use super::picture::View;
use super::solver::{Accuracy, Convergence, Solver};
use crate::error::Result;
use crate::render::picture::Picture;
use crate::stream::Backend;

/// Solves −div(k grad u) = f with u = 0 on the outer nodes, for as many f as you like.
pub struct Poisson {
    solver: Solver,
    /// What f is multiplied by on the right-hand side.
    rhs_factor: f64,
}

/// What [`Poisson::solve`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// u.
    pub field: Field,
    /// How near it is. A missed tolerance is no error, so look at [`Convergence::converged`].
    pub convergence: Convergence,
    /// The most by which a value is off if the tolerance was reached.
    pub(crate) error_bound: f64,
}

impl Solution {
    pub(crate) fn picture(&self) -> Result<Picture<'static>> {
        let (low, high) = self.field.range();
        View::of(&self.field).field((low, high), low < 0.0)
    }
}

impl Poisson {
    /// Prepares the solver for a grid of at least 3 x 3 nodes.
    pub fn new(
        backend: &Backend,
        medium: &Medium,
        columns: usize,
        rows: usize,
        accuracy: Accuracy,
    ) -> Result<Self> {
        accuracy.validate()?;
        // Both sides are divided by the largest k, which brings the matrix into the range of f32.
        let gain = 1.0 / medium.range().1;
        let matrix = medium.matrix(columns, rows, 0.0, gain)?;
        let corrector = paths::corrector(backend, &matrix)?;
        let rhs_factor = gain * Field::spacing_of(columns).powi(2);
        Ok(Self { solver: Solver::new(matrix, accuracy, corrector), rhs_factor })
    }

    /// Solves for the source `f`, whose outer nodes are not used.
    pub fn solve(&mut self, f: &Field) -> Result<Solution> {
        self.solve_with_progress(f, &mut |_, _| Ok(()))
    }

    /// Calls `progress` with the iterations so far and the estimated residual. Its error ends the solve.
    pub fn solve_with_progress(
        &mut self,
        f: &Field,
        progress: &mut dyn FnMut(usize, f64) -> Result<()>,
    ) -> Result<Solution> {
        self.solver.matrix().check_fits(f, "source")?;
        let (factor, mut rhs, mut field) = (self.rhs_factor, f.zeros_like(), f.zeros_like());
        rhs.update(|x, y, _| factor * f.at(x, y));
        let (convergence, error_bound) = self.solver.solve(&rhs, &mut field, progress)?;
        Ok(Solution { field, convergence, error_bound })
    }
}

impl std::fmt::Debug for Poisson {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Poisson({}x{})", self.solver.matrix().columns, self.solver.matrix().rows)
    }
}
