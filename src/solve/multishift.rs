//! Multishift conjugate gradients: (A + σ)x = b for many σ at the price of one (Jegerlehner, 1996).
//!
//! Shifting A does not change its Krylov space, so each shifted system's residual is a multiple ζ of the
//! unshifted one. Its α and β follow from those of the ordinary iteration, and it never applies A itself.

use super::{Goal, Krylov, Outcome, Progress, conjugate_gradients};
use crate::error::Result;

/// The vectors of an unpreconditioned solve, with a solution xₛ and a direction pₛ for each shift.
pub(crate) trait Shifted: Krylov {
    /// Sets xₛ = 0 for this many shifts.
    fn start_shifts(&mut self, count: usize) -> Result<()>;

    /// Sets pₛ = ζr + βpₛ. β is 0 the first time, when the old pₛ may be anything finite.
    fn search_shift(&mut self, shift: usize, zeta: f64, beta: f64) -> Result<()>;

    /// Sets xₛ += αpₛ.
    fn advance_shift(&mut self, shift: usize, alpha: f64) -> Result<()>;
}

/// Solves Ax = b, and (A + σ)xₛ = b for each σ ≥ 0 in `shifts`. Returns the outcome for A, which is the
/// slowest, and the iterations that each shift took part in. All the residuals are iterated ones.
pub(crate) fn multishift(
    vectors: &mut (impl Shifted + ?Sized),
    shifts: &[f64],
    goal: Goal,
    progress: Progress,
) -> Result<(Outcome, Vec<usize>)> {
    let shifts =
        shifts.iter().map(|&sigma| Shift { sigma, zeta: 1.0, ratio: 1.0, iterations: 0, done: false });
    let mut systems = ShiftedSystems {
        vectors,
        shifts: shifts.collect(),
        tolerance: goal.tolerance,
        initial2: 0.0,
        last_alpha: 1.0,
        beta: 0.0,
    };
    let outcome = conjugate_gradients(&mut systems, goal, progress)?;
    Ok((outcome, systems.shifts.iter().map(|shift| shift.iterations).collect()))
}

struct Shift {
    sigma: f64,
    /// This system's residual over the unshifted one.
    zeta: f64,
    /// The factor by which the last iteration changed ζ.
    ratio: f64,
    iterations: usize,
    /// A system that has converged is left alone: that saves its passes, and ζ would soon underflow.
    done: bool,
}

/// Wraps the unshifted system for plain conjugate gradients, and updates the shifted ones at each iteration.
struct ShiftedSystems<'a, V: ?Sized> {
    vectors: &'a mut V,
    shifts: Vec<Shift>,
    tolerance: f64,
    initial2: f64,
    last_alpha: f64,
    beta: f64,
}

impl<V: Shifted + ?Sized> Krylov for ShiftedSystems<'_, V> {
    fn start(&mut self) -> Result<f64> {
        self.initial2 = self.vectors.start()?;
        self.vectors.start_shifts(self.shifts.len())?;
        Ok(self.initial2)
    }

    fn search(&mut self, beta: f64) -> Result<f64> {
        self.beta = beta;
        for (index, shift) in self.shifts.iter().enumerate().filter(|(_, shift)| !shift.done) {
            self.vectors.search_shift(index, shift.zeta, beta * shift.ratio * shift.ratio)?;
        }
        self.vectors.search(beta)
    }

    fn advance(&mut self, alpha: f64) -> Result<f64> {
        let memory = alpha * self.beta / self.last_alpha;
        self.last_alpha = alpha;
        let residual2 = self.vectors.advance(alpha)?;
        for (index, shift) in self.shifts.iter_mut().enumerate().filter(|(_, shift)| !shift.done) {
            shift.ratio = 1.0 / (1.0 + shift.sigma * alpha + memory * (1.0 - shift.ratio));
            shift.zeta *= shift.ratio;
            shift.iterations += 1;
            shift.done = shift.zeta * (residual2 / self.initial2).sqrt() <= self.tolerance;
            self.vectors.advance_shift(index, alpha * shift.ratio)?;
        }
        Ok(residual2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A = diag(1, 2, 3, …) + `offset`, and b = (1, 1, 1, …). System 0 is the unshifted one.
    struct Ramp {
        offset: f64,
        r: Vec<f64>,
        x: Vec<Vec<f64>>,
        p: Vec<Vec<f64>>,
    }

    const SIZE: usize = 200;

    impl Ramp {
        fn solved(offset: f64, shifts: &[f64], goal: Goal) -> (Self, Outcome, Vec<usize>) {
            let systems = vec![vec![0.0; SIZE]; 1 + shifts.len()];
            let mut ramp = Self { offset, r: vec![1.0; SIZE], x: systems.clone(), p: systems };
            let (outcome, iterations) = multishift(&mut ramp, shifts, goal, &mut |_, _| Ok(())).unwrap();
            (ramp, outcome, iterations)
        }

        fn entry(&self, row: usize) -> f64 {
            row as f64 + 1.0 + self.offset
        }

        fn turn(&mut self, system: usize, zeta: f64, beta: f64) {
            self.p[system].iter_mut().zip(&self.r).for_each(|(p, r)| *p = zeta * r + beta * *p);
        }

        fn step(&mut self, system: usize, alpha: f64) {
            self.x[system].iter_mut().zip(&self.p[system]).for_each(|(x, p)| *x += alpha * p);
        }
    }

    impl Krylov for Ramp {
        fn start(&mut self) -> Result<f64> {
            Ok(self.r.iter().map(|r| r * r).sum())
        }

        fn search(&mut self, beta: f64) -> Result<f64> {
            self.turn(0, 1.0, beta);
            Ok((0..SIZE).map(|row| self.entry(row) * self.p[0][row].powi(2)).sum())
        }

        fn advance(&mut self, alpha: f64) -> Result<f64> {
            self.step(0, alpha);
            (0..SIZE).for_each(|row| self.r[row] -= alpha * self.entry(row) * self.p[0][row]);
            self.start()
        }
    }

    impl Shifted for Ramp {
        fn start_shifts(&mut self, _: usize) -> Result<()> {
            Ok(())
        }

        fn search_shift(&mut self, shift: usize, zeta: f64, beta: f64) -> Result<()> {
            self.turn(1 + shift, zeta, beta);
            Ok(())
        }

        fn advance_shift(&mut self, shift: usize, alpha: f64) -> Result<()> {
            self.step(1 + shift, alpha);
            Ok(())
        }
    }

    #[test]
    fn each_shift_follows_its_own_separate_solve_iteration_for_iteration() {
        let shifts = [0.0, 0.5, 30.0, 1e6];
        for max_iterations in [1, 2, 7, 1000] {
            let goal = Goal { tolerance: 1e-9, max_iterations };
            let (together, _, iterations) = Ramp::solved(0.0, &shifts, goal);
            for (index, &sigma) in shifts.iter().enumerate() {
                let (alone, outcome, _) = Ramp::solved(sigma, &[], goal);
                assert_eq!(iterations[index], outcome.iterations, "σ = {sigma}");
                let mut pairs = together.x[1 + index].iter().zip(&alone.x[0]);
                assert!(pairs.all(|(a, b)| (a / b - 1.0).abs() < 1e-11), "σ = {sigma}");
            }
        }
    }
}
