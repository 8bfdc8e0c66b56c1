//! Defect correction: f64 accuracy from a solver that works in f32.
//!
//! The host measures the defect d = b − Ax in f64, the fast solver finds a rough c with Ac ≈ d, and the host
//! adds c to x. Each round gains the few digits that f32 can give.

use super::cg::finite;
use super::{Goal, Outcome, Progress, Stop};
use crate::error::Result;

/// Rounds in a row that may fail to halve the defect. One such round is normal for a badly conditioned
/// matrix: it removes the smooth error, and leaves rounding noise that the next round removes.
const MAX_STALLED_ROUNDS: usize = 3;

/// A round aims this far below what is still missing, lest it fall just short and cost another.
const MARGIN: f64 = 0.5;

/// A system Ax = b whose solution x is kept in f64, with a solver of lower precision.
pub trait Correctable {
    /// Sets d = b − Ax in f64. Returns ‖d‖.
    fn defect(&mut self) -> Result<f64>;

    /// Solves Ac = d / `scale` as far as `goal` says, and sets x += `scale` · c.
    ///
    /// `scale` is ‖d‖. Dividing by it in f64, before rounding, keeps every defect in the range of f32.
    fn correct(&mut self, scale: f64, goal: Goal, progress: Progress) -> Result<Outcome>;

    /// The smallest relative residual worth asking of the next round.
    fn attainable_residual(&self) -> f64 {
        1e-5
    }

    /// A ‖d‖ that counts as converged whatever the tolerance, for the x of the last [`defect`](Self::defect).
    fn floor(&self) -> f64 {
        0.0
    }
}

/// Improves the system's x until ‖b − Ax‖ ≤ tolerance · `rhs_norm`, and reports that true residual.
///
/// Iterations are those of the inner solver, summed. If b is zero, x must start as zero.
pub fn correct_defect(
    system: &mut (impl Correctable + ?Sized),
    rhs_norm: f64,
    goal: Goal,
    progress: Progress,
) -> Result<Outcome> {
    if finite(rhs_norm, 0)? == 0.0 {
        return Ok(Outcome { iterations: 0, residual: 0.0, stop: Stop::Converged });
    }
    let (mut iterations, mut best, mut idle_rounds) = (0, f64::INFINITY, 0);
    let mut last_stop = Stop::Converged;
    loop {
        let defect = finite(system.defect()?, iterations)?;
        let residual = defect / rhs_norm;
        let tolerance = goal.tolerance.max(system.floor() / rhs_norm);
        if residual < best / 2.0 {
            (best, idle_rounds) = (residual, 0);
        } else {
            idle_rounds += 1;
        }
        let stopped = |stop| Ok(Outcome { iterations, residual, stop });
        if residual <= tolerance {
            return stopped(Stop::Converged);
        }
        if iterations >= goal.max_iterations {
            return stopped(Stop::IterationLimit);
        }
        if idle_rounds >= MAX_STALLED_ROUNDS {
            return stopped(if last_stop == Stop::Breakdown { Stop::Breakdown } else { Stop::Stagnated });
        }
        let round = Goal {
            tolerance: (MARGIN * tolerance / residual).max(system.attainable_residual()),
            max_iterations: goal.max_iterations - iterations,
        };
        let mut overall = |done, reduction| progress(iterations + done, residual * reduction);
        let outcome = system.correct(defect, round, &mut overall)?;
        iterations += outcome.iterations;
        last_stop = outcome.stop;
    }
}
