//! The pion: a quark's propagator from a point, squared and summed over each slice of time.

use num_complex::Complex64 as Complex;

use std::ops::RangeInclusive;

use super::dirac::Fermion;
use super::gauge::{Gauge, filled};
use super::lattice::{Lattice, TIME};
use super::solver::{Precision, Solver};
use super::su3::{Colour, NO_COLOUR, norm2};
use crate::error::{Result, refuse};
use crate::solve::{Goal, Outcome, Stop};
use crate::stream::Backend;

const MAX_PARAMETERS: usize = 32;
pub(crate) const MAX_ITERATIONS: usize = 1_000_000;
pub(crate) const KAPPAS: RangeInclusive<f64> = 1e-6..=1.0;
pub(crate) const MASSES: RangeInclusive<f64> = 1e-6..=1000.0;
const MAX_PROPAGATOR_BYTES: u64 = 32 << 30;

/// The quarks of [`pion`], and how exactly to solve for them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Quarks {
    /// The Dirac operator.
    pub fermion: Fermion,
    /// Up to 32 values of κ (up to 1) or of m (10⁻⁶ to 1000). Masses share one multishift solve.
    pub parameters: Vec<f64>,
    /// The precision in which solutions are kept.
    pub precision: Precision,
    /// The true relative residual that each solve must reach; by default 10⁻¹⁰, or 10⁻⁵ in single precision.
    pub tolerance: Option<f64>,
    /// The most iterations for one source and one parameter.
    pub max_iterations: usize,
    /// Fill in [`Pion::propagator`].
    pub keep_propagator: bool,
}

impl Quarks {
    /// In mixed precision, with up to 20 000 iterations a solve.
    pub fn new(fermion: Fermion, parameters: &[f64]) -> Self {
        Self {
            fermion,
            parameters: parameters.to_vec(),
            precision: Precision::Mixed,
            tolerance: None,
            max_iterations: 20_000,
            keep_propagator: false,
        }
    }

    /// The number of point sources: one for each spin and colour.
    pub(crate) fn sources(&self) -> usize {
        3 * self.fermion.spins()
    }

    pub(crate) fn tolerance(&self) -> f64 {
        self.tolerance.unwrap_or(self.precision.default_tolerance())
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let name = self.fermion.parameter_name();
        if !(1..=MAX_PARAMETERS).contains(&self.parameters.len()) {
            refuse!("give from 1 to {MAX_PARAMETERS} values of {name}, not {}", self.parameters.len());
        }
        let (least, most) = if self.fermion == Fermion::Wilson { KAPPAS } else { MASSES }.into_inner();
        if let Some(value) = self.parameters.iter().find(|value| !(least..=most).contains(*value)) {
            refuse!("{name} is {value:?}, but must be from {least:e} to {most}");
        }
        let tolerance = self.tolerance();
        if !(tolerance > 0.0 && tolerance < 1.0) {
            refuse!("the tolerance is {tolerance:?}, but must be above 0 and below 1");
        }
        if !(1..=MAX_ITERATIONS).contains(&self.max_iterations) {
            refuse!("the most iterations must be from 1 to {MAX_ITERATIONS}, not {}", self.max_iterations);
        }
        Ok(())
    }

    pub(crate) fn propagator_len(&self, lattice: Lattice) -> Result<usize> {
        let entries =
            if self.keep_propagator { lattice.volume() as u64 * self.sources().pow(2) as u64 } else { 0 };
        let bytes = entries * (self.parameters.len() * size_of::<Complex>()) as u64;
        if bytes > MAX_PROPAGATOR_BYTES {
            let (wanted, limit) = (bytes.div_ceil(1 << 30), MAX_PROPAGATOR_BYTES >> 30);
            refuse!(
                "the propagators would take {wanted} GiB, past the limit of {limit}; ask for fewer at once"
            );
        }
        Ok(usize::try_from(entries).unwrap_or(usize::MAX))
    }
}

/// The result for one κ or m. Look at [`shortfall`](Self::shortfall) before the rest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pion {
    /// Why a solve missed the tolerance, if one did.
    pub shortfall: Option<&'static str>,
    /// C(t): |S|² summed over the slice and over every index of sink and source, with no factor.
    pub correlator: Vec<f64>,
    /// The worst true ‖b − Mx‖ / ‖b‖ of the sources, measured in f64.
    pub residual: f64,
    /// Iterations of conjugate gradients, summed over the sources.
    pub iterations: usize,
    /// S as `[t][z][y][x][sink][source]`, where an index is 3 · spin + colour. Empty unless asked for.
    pub propagator: Vec<Complex>,
}

impl Pion {
    /// The m for which cosh m(t − Lt/2) has the ratio C(t) / C(t + 1), for each t; NaN where there is none.
    pub fn effective_mass(&self) -> Vec<f64> {
        let (c, length) = (&self.correlator, self.correlator.len());
        let mass_at = |t: usize| {
            // Of t and t + 1, the one nearer to the middle is `inner` slices from it.
            let (inner, ratio) = match (length / 2).checked_sub(t + 1) {
                Some(inner) => (inner as f64, c[t] / c[t + 1]),
                None => ((t - length / 2) as f64, c[(t + 1) % length] / c[t]),
            };
            if !(ratio >= 1.0 && ratio.is_finite()) {
                return f64::NAN;
            }
            // cosh m(n + 1) / cosh mn, in a form that cannot overflow. It lies between eᵐ/2 and eᵐ.
            let ratio_of = |m: f64| m.cosh() + m.sinh() * (m * inner).tanh();
            let halve = |(low, high): (f64, f64), _| {
                let middle = (low + high) / 2.0;
                if ratio_of(middle) < ratio { (middle, high) } else { (low, middle) }
            };
            (0..64).fold((ratio.ln(), ratio.ln() + 1.0), halve).0
        };
        (0..length).map(mass_at).collect()
    }

    /// An estimate of each slice's relative error after solves to `tolerance`.
    ///
    /// A residual vouches for the propagator as a whole, to about that fraction of its norm, and says
    /// nothing of where the error lies. All of it may fall on one slice, however small that is.
    pub fn uncertainty(&self, tolerance: f64) -> Vec<f64> {
        let total: f64 = self.correlator.iter().sum();
        self.correlator.iter().map(|slice| 2.0 * tolerance * (total / slice).sqrt()).collect()
    }

    fn add_source(&mut self, source: usize, sources: usize, x: &[Colour], outcome: Outcome) {
        let slices = x.chunks_exact(x.len() / self.correlator.len());
        self.correlator.iter_mut().zip(slices).for_each(|(sum, slice)| *sum += norm2(slice));
        let column = self.propagator.iter_mut().skip(source).step_by(sources);
        column.zip(x.as_flattened()).for_each(|(entry, value)| *entry = *value);
        self.residual = self.residual.max(outcome.residual);
        self.iterations += outcome.iterations;
        if outcome.stop != Stop::Converged {
            self.shortfall = Some(outcome.stop.reason());
        }
    }
}

/// Solves M S = δ for a point source at the origin in every spin and colour. Returns a [`Pion`] for each of
/// the quarks' parameters, in their order.
///
/// # Errors
/// If a setting is out of range or the lattice does not fit the device. A solve that only misses its
/// tolerance is no error: see [`Pion::shortfall`].
pub fn pion(backend: &Backend, gauge: &Gauge, quarks: &Quarks) -> Result<Vec<Pion>> {
    pion_with_progress(backend, gauge, quarks, &mut |_, _| Ok(()))
}

/// Calls `progress` after each iteration, with the number of sources done and the residual of this one.
pub(crate) fn pion_with_progress(
    backend: &Backend,
    gauge: &Gauge,
    quarks: &Quarks,
    progress: &mut dyn FnMut(usize, f64) -> Result<()>,
) -> Result<Vec<Pion>> {
    quarks.validate()?;
    let lattice = gauge.lattice;
    let mut pions = Vec::new();
    for _ in &quarks.parameters {
        let propagator = filled(quarks.propagator_len(lattice)?, Complex::ZERO)?;
        let correlator = vec![0.0; lattice.dims()[TIME]];
        pions.push(Pion { shortfall: None, correlator, residual: 0.0, iterations: 0, propagator });
    }
    let mut solver = Solver::new(backend, gauge, quarks.fermion, quarks.precision)?;
    let goal = Goal { tolerance: quarks.tolerance(), max_iterations: quarks.max_iterations };
    let mut point = filled(lattice.volume() * quarks.fermion.spins(), NO_COLOUR)?;
    for source in 0..quarks.sources() {
        point.as_flattened_mut()[source] = Complex::ONE;
        let solutions =
            solver.solve(&quarks.parameters, &point, goal, &mut |_, left| progress(source, left))?;
        point.as_flattened_mut()[source] = Complex::ZERO;
        for (pion, solution) in pions.iter_mut().zip(solutions) {
            pion.add_source(source, quarks.sources(), &solution.x, solution.outcome);
        }
    }
    Ok(pions)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(correlator: Vec<f64>) -> Pion {
        Pion { shortfall: None, correlator, residual: 0.0, iterations: 0, propagator: Vec::new() }
    }

    #[test]
    fn a_cosh_has_its_own_mass_on_every_slice() {
        for mass in [0.01, 0.7, 20.0] {
            let pion = with((0..16).map(|t| 3.0 * (mass * f64::from(t - 8)).cosh()).collect());
            assert!(pion.effective_mass().iter().all(|found| (found / mass - 1.0).abs() < 1e-10), "{mass}");
        }
    }

    #[test]
    fn a_rising_or_vanishing_correlator_has_no_mass() {
        let masses = with(vec![1.0, 2.0, 0.0, 0.0]).effective_mass();
        assert!(masses.iter().all(|mass| mass.is_nan()), "{masses:?}");
    }
}
