//! Solves Au = b to f64 accuracy: the host measures the defect, and a path's conjugate gradients correct it.

use super::boundary::Unknowns;
use super::field::Field;
use super::matrix::Matrix;
use crate::error::{Result, refuse};
use crate::solve::{self, Correctable, Goal, Krylov, Outcome, Progress, Stop};

const DEFAULT_TOLERANCE: f64 = 1e-10;
/// The rounding floor may raise the default tolerance up to this. A looser one must be asked for.
const LOOSEST_DEFAULT: f64 = 1e-4;
/// Rounding u to f64 leaves a defect of about this times ‖diag(A) u‖: each value is off by 0.21 ε in the
/// mean, and a row adds five such errors.
const ROUNDING: f64 = 0.25 * f64::EPSILON;

/// A short time step starts from a state that already meets the tolerance. Lest it stall, a solve also shrinks
/// its first defect by this factor, or by the tolerance if that is larger, as far as f64 allows.
const LEAST_REDUCTION: f64 = 1e-6;

/// From this ratio of the strongest link to the weakest, the residual hardly sees what lies behind an insulator.
const HIDING_CONTRAST: f64 = 1e3;
/// By default a solve then goes on until its defect is this share of the weakest flow, as far as f64 allows.
const AIMED_SHARE: f64 = 1e-3;
/// A defect above this share of the weakest flow gets a warning.
const DOUBTFUL_SHARE: f64 = 1e-2;

/// The weights of the multigrid's Jacobi sweeps: the inverse roots of Chebyshev's quadratic on 1/2 to 2, where
/// the modes that a coarser grid cannot hold have their eigenvalues. Two sweeps shrink those 4.6 times.
pub(super) const SMOOTHING_WEIGHTS: [f64; 2] = [0.5617, 1.3895];

/// A smooth k takes under 10 iterations, and one with small inclusions of contrast 10⁴ a few hundred.
pub(super) const MULTIGRID_ITERATION_LIMIT: usize = 3000;

/// When a solve stops.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Accuracy {
    /// The relative residual to reach. `None` means 10⁻¹⁰, raised to three times the f64 rounding floor on
    /// a problem whose floor is in the way.
    pub tolerance: Option<f64>,
    /// The most iterations in one solve. `None` means far more than a solve that converges takes.
    pub max_iterations: Option<usize>,
}

/// How a solve ended. Over several time steps: the sum of the iterations, and the worst residual.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Convergence {
    /// Iterations of conjugate gradients, over all corrections.
    pub iterations: usize,
    /// The true ‖b − Au‖ / ‖b‖, in f64.
    pub residual: f64,
    /// The tolerance that applied.
    pub tolerance: f64,
    stop: Stop,
    /// Whether the defect that is left could hide a whole region at the wrong level.
    may_hide_error: bool,
}

impl Convergence {
    pub(super) fn before_any_solve(accuracy: Accuracy) -> Self {
        let tolerance = accuracy.tolerance.unwrap_or(DEFAULT_TOLERANCE);
        Self { iterations: 0, residual: 0.0, tolerance, stop: Stop::Converged, may_hide_error: false }
    }

    /// Whether the tolerance was reached.
    pub fn converged(&self) -> bool {
        self.stop == Stop::Converged
    }

    /// Says, with a remedy, if the tolerance was reached but k varies too much for that to settle every value.
    pub fn contrast_warning(&self) -> Option<&'static str> {
        (self.converged() && self.may_hide_error).then_some(
            "k varies so much that the residual hardly sees what flows where it is smallest, so values in and \
             behind an insulator may be wrong; narrow the range of k, or lower `Accuracy::tolerance`",
        )
    }

    /// Says how the tolerance was missed, if it was.
    pub(crate) fn complaint(&self) -> Option<String> {
        let remedy = match self.stop {
            Stop::Converged => return None,
            Stop::IterationLimit => "raise `Accuracy::max_iterations`, or use the tuned kernel",
            Stop::Stagnated | Stop::Breakdown => {
                "raise `Accuracy::tolerance`; only the CPU path works in f64 throughout"
            }
        };
        Some(format!(
            "the residual is {:.2e} after {} iterations, above the tolerance of {:.2e}; the solver stopped \
             because {}: {remedy}",
            self.residual,
            self.iterations,
            self.tolerance,
            self.stop.reason()
        ))
    }

    /// Whether rounding made the default tolerance unreachable.
    pub(crate) fn tolerance_was_raised(&self, accuracy: Accuracy) -> bool {
        accuracy.tolerance.is_none() && self.tolerance > DEFAULT_TOLERANCE
    }

    pub(super) fn include(&mut self, next: Self) {
        self.iterations += next.iterations;
        self.residual = self.residual.max(next.residual);
        self.tolerance = self.tolerance.max(next.tolerance);
        self.may_hide_error |= next.may_hide_error;
        if self.converged() {
            self.stop = next.stop;
        }
    }
}

/// A vector that fills in any of its rows. On a large grid, working one out twice takes less time than fresh
/// memory does.
pub(super) type Values<'a> = &'a (dyn Fn(usize, &mut [f64]) + Sync);

/// Conjugate gradients on one of the three paths, with the transfers of the defect and the correction.
pub(super) trait Corrector: Krylov {
    /// Makes `b`, which is zero on the fixed nodes, the right-hand side.
    fn load(&mut self, b: Values) -> Result<()>;

    /// Solves for a `b` of norm 1.
    fn solve(&mut self, b: Values, goal: Goal, progress: Progress) -> Result<Outcome> {
        self.load(b)?;
        solve::conjugate_gradients(self, goal, progress)
    }

    /// Adds `scale` times the solution to `u`.
    fn add_solution(&mut self, u: &mut Field, scale: f64) -> Result<()>;

    /// The reduction of the residual that one solve can deliver at this path's precision.
    fn attainable_residual(&self) -> f64;

    /// Far more iterations than a solve that converges needs.
    fn iteration_limit(&self) -> usize;
}

/// What a multigrid holds for one coarse grid, so that the checks can hold one path's to another's.
pub(super) struct LevelTables {
    /// For each unknown of the finer grid, what it takes from the four corners of its cell.
    pub(super) shares: Vec<f64>,
    /// For each unknown, the window of its links.
    pub(super) links: Vec<f64>,
    pub(super) mass: Field,
    pub(super) rhs: Field,
    pub(super) x: Field,
}

/// One matrix, ready for any number of right-hand sides.
pub(super) struct Solver {
    matrix: Matrix,
    accuracy: Accuracy,
    corrector: Box<dyn Corrector>,
}

impl Accuracy {
    pub(super) fn validate(self) -> Result<()> {
        if let Some(tolerance) = self.tolerance.filter(|&tolerance| !(tolerance > 0.0 && tolerance < 1.0)) {
            refuse!("the tolerance is {tolerance}; give a relative residual above 0 and below 1");
        }
        if self.max_iterations == Some(0) {
            refuse!("no solve succeeds in 0 iterations; allow at least 1");
        }
        Ok(())
    }
}

impl Solver {
    pub(super) fn new(matrix: Matrix, accuracy: Accuracy, corrector: Box<dyn Corrector>) -> Self {
        Self { matrix, accuracy, corrector }
    }

    pub(super) fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    /// Improves `guess`, which is zero on the fixed nodes. Only the unknown nodes of `rhs` count.
    pub(super) fn solve(&mut self, rhs: Values, guess: Option<Field>, progress: Progress) -> Result<Solved> {
        let [rhs_norm] = Field::norms(self.matrix.unknowns, |y, [b]| rhs(y, b));
        let guess = guess.filter(|_| rhs_norm != 0.0);
        let max_iterations = self.accuracy.max_iterations.unwrap_or(self.corrector.iteration_limit());
        let mut equation = Equation {
            rhs,
            rhs_norm,
            is_zero: guess.is_none(),
            u: guess.unwrap_or_else(|| Field::zeros(self.matrix.columns, self.matrix.rows)),
            tolerance: self.accuracy.tolerance.unwrap_or(DEFAULT_TOLERANCE),
            first_defect: None,
            rounding: 0.0,
            weakest_flow: f64::INFINITY,
            solver: self,
        };
        // The equation's floor is the goal, since that depends on the solution.
        let goal = Goal { tolerance: 0.0, max_iterations };
        let Outcome { iterations, residual, stop } =
            solve::correct_defect(&mut equation, rhs_norm, goal, progress)?;
        let tolerance = equation.tolerance;
        let stop = if residual <= tolerance { Stop::Converged } else { stop };
        let defect = residual * rhs_norm;
        let may_hide_error = defect > DOUBTFUL_SHARE * equation.weakest_flow;
        let convergence = Convergence { iterations, residual, tolerance, stop, may_hide_error };
        // Only the promise must be kept. A solve may fall short of a lower aim.
        let defect_bound = equation.promise().min(equation.floor().max(defect)) + equation.rounding;
        Ok(Solved { defect_bound, u: equation.u, convergence })
    }
}

pub(super) struct Solved {
    pub(super) u: Field,
    pub(super) convergence: Convergence,
    /// The largest ‖b − Au‖ that counts as converged.
    pub(super) defect_bound: f64,
}

struct Equation<'a> {
    solver: &'a mut Solver,
    rhs: Values<'a>,
    rhs_norm: f64,
    u: Field,
    /// Whether u is still zero, and so the defect is b.
    is_zero: bool,
    tolerance: f64,
    first_defect: Option<f64>,
    /// A defect that rounding u to f64 surely stays below.
    rounding: f64,
    /// See [`weakest_flow`].
    weakest_flow: f64,
}

/// What the largest value of `u` would drive through the weakest link. A region behind such links can lie at any level,
/// and leave no larger a defect. It is infinite where no link is weak enough for that to matter.
fn weakest_flow(matrix: &Matrix, u: &Field) -> f64 {
    let (low, high) = matrix.medium.range();
    let [weakest, strongest] = [low, high].map(|k| matrix.mass + matrix.gain * k);
    if strongest < HIDING_CONTRAST * weakest {
        return f64::INFINITY;
    }
    let (least, most) = u.range();
    weakest * most.max(-least)
}

impl Equation<'_> {
    /// The defect that the tolerance stands for.
    fn promise(&self) -> f64 {
        let reduced = self.tolerance.max(LEAST_REDUCTION) * self.first_defect.unwrap_or(0.0);
        (self.tolerance * self.rhs_norm).min(reduced.max(self.rounding))
    }
}

impl Correctable for Equation<'_> {
    fn defect(&mut self) -> Result<f64> {
        let (Solver { matrix, accuracy, .. }, rhs, u) = (&*self.solver, &self.rhs, &self.u);
        let [norm, magnitude] = match self.is_zero {
            true => [self.rhs_norm, 0.0],
            false => Field::norms(matrix.unknowns, |y, [defect, diagonal]| {
                rhs(y, defect);
                matrix.subtract_row(u, y, defect, diagonal);
            }),
        };
        self.rounding = 3.0 * ROUNDING * magnitude;
        if magnitude > 0.0 {
            self.weakest_flow = weakest_flow(matrix, u);
        }
        if accuracy.tolerance.is_none() {
            let least = self.rounding / self.rhs_norm;
            let in_the_way = least > 2.0 * DEFAULT_TOLERANCE;
            self.tolerance = if in_the_way { least.min(LOOSEST_DEFAULT) } else { DEFAULT_TOLERANCE };
        }
        self.first_defect.get_or_insert(norm);
        Ok(norm)
    }

    fn correct(&mut self, scale: f64, goal: Goal, progress: Progress) -> Result<Outcome> {
        let (Solver { matrix, corrector, .. }, rhs) = (&mut *self.solver, &self.rhs);
        let mut solve_for = |u: Option<&Field>| {
            let Unknowns { first, last, .. } = matrix.unknowns;
            let b = |y, b: &mut [f64]| {
                if !matrix.unknowns.contains(first[0], y) {
                    return b.fill(0.0);
                }
                rhs(y, b);
                u.inspect(|u| matrix.subtract_row(u, y, b, &mut vec![0.0; u.columns]));
                b.iter_mut().for_each(|b| *b /= scale);
                b[..first[0]].fill(0.0);
                b[last[0] + 1..].fill(0.0);
            };
            corrector.solve(&b, goal, progress)
        };
        let outcome = match std::mem::take(&mut self.is_zero) {
            true => self.u.touch_during(|| solve_for(None))?,
            false => solve_for(Some(&self.u))?,
        };
        corrector.add_solution(&mut self.u, scale)?;
        Ok(outcome)
    }

    fn attainable_residual(&self) -> f64 {
        self.solver.corrector.attainable_residual()
    }

    fn floor(&self) -> f64 {
        match self.solver.accuracy.tolerance {
            Some(_) => self.promise(),
            None => self.promise().min((AIMED_SHARE * self.weakest_flow).max(self.rounding)),
        }
    }
}
