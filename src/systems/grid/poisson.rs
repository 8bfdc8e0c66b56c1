//! The Poisson equation −div(k grad u) = f, with u given on the fixed sides.

use super::boundary::Side;
use super::field::Field;
use super::medium::Medium;
use super::paths;
use super::picture::View;
use super::solver::{Accuracy, Convergence, Solved, Solver};
use super::state::origin_for_f64;
use crate::error::{Result, refuse};
use crate::render::picture::Picture;
use crate::stream::Backend;

/// Solves −div(k grad u) = f for as many f as you like. On the fixed sides u is 0, unless
/// [`set_fixed_values`](Self::set_fixed_values) says otherwise.
pub struct Poisson {
    solver: Solver,
    /// What f is multiplied by on the right-hand side.
    rhs_factor: f64,
    fixed: Option<Fixed>,
}

/// Values for the fixed nodes, and what they add to the right-hand side when u is measured from `origin`.
struct Fixed {
    values: Field,
    origin: f64,
    inflow: Field,
}

/// What [`Poisson::solve`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// u.
    pub field: Field,
    /// How near it is. A missed tolerance is no error, so look at [`Convergence::converged`].
    pub convergence: Convergence,
    /// The largest ‖b − Au‖ if the tolerance was reached.
    pub(super) defect_bound: f64,
}

impl Solution {
    pub(crate) fn picture(&self) -> Result<Picture<'static>> {
        let (low, high) = self.field.range();
        View::of(&self.field).field((low, high), low < 0.0)
    }
}

impl Poisson {
    /// Prepares the solver for a grid of at least 3 x 3 nodes, with at least one side fixed.
    pub fn new(
        backend: &Backend,
        medium: &Medium,
        columns: usize,
        rows: usize,
        accuracy: Accuracy,
    ) -> Result<Self> {
        accuracy.validate()?;
        if !medium.sides.contains(&Side::Fixed) {
            refuse!(
                "a Poisson problem that is insulated all round has no single solution: any constant may be \
                 added, and there is none unless the source sums to 0; make one side fixed"
            );
        }
        // The equation is divided by the largest k, which brings the matrix into the range of f32.
        let gain = 1.0 / medium.range().1;
        let matrix = medium.matrix(columns, rows, 0.0, gain)?;
        let corrector = paths::corrector(backend, &matrix)?;
        let rhs_factor = gain * Field::spacing_of(columns).powi(2);
        Ok(Self { solver: Solver::new(matrix, accuracy, corrector), rhs_factor, fixed: None })
    }

    /// Takes u on the fixed sides from the outer nodes of `values`, for the solves that follow.
    pub fn set_fixed_values(&mut self, values: &Field) -> Result<()> {
        let matrix = self.solver.matrix();
        matrix.check_fits(values, "array of fixed values")?;
        let origin = matrix.unknowns.range_of_fixed(values).map_or(0.0, |range| origin_for_f64(range, range));
        self.fixed = Some(Fixed { values: values.clone(), origin, inflow: matrix.inflow(values, origin) });
        Ok(())
    }

    /// Solves for the source `f`, whose fixed nodes are not used.
    pub fn solve(&mut self, f: &Field) -> Result<Solution> {
        self.solve_with_progress(f, &mut |_, _| Ok(()))
    }

    /// Calls `progress` with the iterations so far and the estimated residual. Its error ends the solve.
    pub fn solve_with_progress(
        &mut self,
        f: &Field,
        progress: &mut dyn FnMut(usize, f64) -> Result<()>,
    ) -> Result<Solution> {
        let (matrix, factor) = (self.solver.matrix().clone(), self.rhs_factor);
        matrix.check_fits(f, "source")?;
        let inflow = self.fixed.as_ref().map(|fixed| &fixed.inflow);
        let rhs = |y, b: &mut [f64]| matrix.weigh_row(factor, f, inflow, y, b);
        let Solved { u: mut field, convergence, defect_bound } = self.solver.solve(&rhs, None, progress)?;
        if let Some(Fixed { values, origin, .. }) = &self.fixed {
            let relative = std::mem::replace(&mut field, values.clone());
            field.update(matrix.unknowns, |x, y, _| origin + relative.at(x, y));
        }
        Ok(Solution { field, convergence, defect_bound })
    }

    /// The most by which a defect of norm 1 moves a value. Call it before any fixed values are set.
    ///
    /// The lowest eigenvalue is known only for the least k. But no entry of A⁻¹ is negative, so the
    /// solution for a source of 1 gives its norm, which is far smaller behind a thin insulator.
    pub(super) fn magnification(&mut self) -> Result<f64> {
        let matrix = self.solver.matrix();
        let (rough, least_rhs) = (1.0 / matrix.lowest_eigenvalue(), self.rhs_factor * matrix.least_area());
        if matrix.is_uniform() {
            return Ok(rough);
        }
        let Solution { field, convergence, .. } = self.solve(&Field::on(matrix.unknowns, |_, _| 1.0))?;
        Ok(if convergence.converged() { rough.min(field.range().1 / least_rhs) } else { rough })
    }
}

impl std::fmt::Debug for Poisson {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Poisson({}x{})", self.solver.matrix().columns, self.solver.matrix().rows)
    }
}
