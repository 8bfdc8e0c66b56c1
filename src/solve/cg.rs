//! Conjugate gradients, with or without a preconditioner (Hestenes and Stiefel, 1952).

use super::{Goal, Outcome, Progress, Stop};
use crate::error::{Error, Result};

/// The vectors of one solve of Ax = b, with A symmetric (or Hermitian) and positive definite: the solution
/// x, the residual r, the preconditioned residual z, the direction p and its image q.
///
/// Each operation is all that lies between two scalar products, so an implementation may fuse its passes
/// as it likes.
pub trait Krylov {
    /// Sets x = 0 and r = b. Returns r·r.
    fn start(&mut self) -> Result<f64>;

    /// Sets z = M⁻¹r and returns r·z. Without a preconditioner z is r, and so the answer is `residual2`.
    fn precondition(&mut self, residual2: f64) -> Result<f64> {
        Ok(residual2)
    }

    /// Sets p = z + βp, then q = Ap. Returns p·q. β is 0 after [`start`](Self::start), when the old p
    /// may be anything finite.
    fn search(&mut self, beta: f64) -> Result<f64>;

    /// Sets x += αp and r −= αq. Returns r·r.
    fn advance(&mut self, alpha: f64) -> Result<f64>;
}

/// Solves Ax = b from x = 0. A zero b is solved in no iterations; a NaN or an overflow is an error.
///
/// The residual that this reports is the iterated one, which goes on falling after rounding has stopped the
/// true one. Only [`correct_defect`](super::correct_defect) can vouch for a solution.
pub fn conjugate_gradients(
    vectors: &mut (impl Krylov + ?Sized),
    goal: Goal,
    progress: Progress,
) -> Result<Outcome> {
    let initial2 = finite(vectors.start()?, 0)?;
    if initial2 == 0.0 {
        return Ok(Outcome { iterations: 0, residual: 0.0, stop: Stop::Converged });
    }
    let (mut residual2, mut last_rho, mut iterations) = (initial2, f64::INFINITY, 0);
    let relative = |residual2: f64| (residual2 / initial2).sqrt();
    let stop = loop {
        if relative(residual2) <= goal.tolerance {
            break Stop::Converged;
        }
        if iterations >= goal.max_iterations {
            break Stop::IterationLimit;
        }
        let rho = finite(vectors.precondition(residual2)?, iterations)?;
        if rho <= 0.0 {
            break Stop::Breakdown;
        }
        let curvature = finite(vectors.search(rho / last_rho)?, iterations)?;
        if curvature <= 0.0 {
            break Stop::Breakdown;
        }
        residual2 = finite(vectors.advance(rho / curvature)?, iterations)?;
        last_rho = rho;
        iterations += 1;
        progress(iterations, relative(residual2))?;
    };
    Ok(Outcome { iterations, residual: relative(residual2), stop })
}

/// Passes on a scalar of the recurrence, unless it shows that the vectors hold NaN or have overflowed.
pub(super) fn finite(value: f64, iterations: usize) -> Result<f64> {
    if value.is_finite() {
        return Ok(value);
    }
    Err(Error::Numerics(format!(
        "the solver met {value} after {iterations} iterations: the matrix is singular, or its values are \
         out of range for this precision"
    )))
}
