//! Iterative solvers, generic over where their vectors live.
//!
//! A solver here holds only scalars. The vectors belong to an implementation of [`Krylov`] or
//! [`Correctable`], which keeps them in textures or in host memory. So the GL paths and the CPU path
//! share one recurrence, and one treatment of everything that can go wrong with it.
//!
//! ```
//! use quadpass::solve::{Goal, Krylov, Stop, conjugate_gradients};
//!
//! /// 4x = 2, with vectors of one number.
//! #[derive(Default)]
//! struct Quarter { x: f64, r: f64, p: f64 }
//!
//! impl Krylov for Quarter {
//!     fn start(&mut self) -> quadpass::Result<f64> {
//!         (self.x, self.r) = (0.0, 2.0);
//!         Ok(self.r * self.r)
//!     }
//!     fn search(&mut self, beta: f64) -> quadpass::Result<f64> {
//!         self.p = self.r + beta * self.p;
//!         Ok(self.p * 4.0 * self.p)
//!     }
//!     fn advance(&mut self, alpha: f64) -> quadpass::Result<f64> {
//!         (self.x, self.r) = (self.x + alpha * self.p, self.r - alpha * 4.0 * self.p);
//!         Ok(self.r * self.r)
//!     }
//! }
//!
//! let (mut system, goal) = (Quarter::default(), Goal { tolerance: 1e-12, max_iterations: 10 });
//! let outcome = conjugate_gradients(&mut system, goal, &mut |_, _| Ok(()))?;
//! assert_eq!((outcome.stop, system.x), (Stop::Converged, 0.5));
//! # Ok::<(), quadpass::Error>(())
//! ```

mod cg;
mod defect;
pub(crate) mod multishift;
#[cfg(test)]
mod tests;

pub use cg::{Krylov, conjugate_gradients};
pub use defect::{Correctable, correct_defect};

use crate::error::Result;

/// When a solver may stop, and when it must.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The wanted ‖b − Ax‖ / ‖b‖.
    pub tolerance: f64,
    /// After these it stops, whatever the residual.
    pub max_iterations: usize,
}

/// Called after each iteration with the count so far and the relative residual. An error ends the solve.
pub type Progress<'a> = &'a mut dyn FnMut(usize, f64) -> Result<()>;

/// How far a solver came. Missing the goal is no error here, so that the caller can still report the figures.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Those that were made.
    pub iterations: usize,
    /// Relative: the iterated residual from [`conjugate_gradients`], the true one from [`correct_defect`].
    pub residual: f64,
    /// Why it came no further.
    pub stop: Stop,
}

/// Why a solver stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// It reached the tolerance.
    Converged,
    /// It used up its iterations.
    IterationLimit,
    /// Rounding keeps the true residual from falling further.
    Stagnated,
    /// A curvature that must be positive was not. The solution is that of the iteration before.
    Breakdown,
}

impl Stop {
    /// Completes the sentence "the solver stopped because …".
    pub fn reason(self) -> &'static str {
        match self {
            Self::Converged => "it reached the tolerance",
            Self::IterationLimit => "it used up its iterations",
            Self::Stagnated => "rounding errors keep the residual from falling further",
            Self::Breakdown => "the matrix is not positive definite at this precision",
        }
    }
}
