//! Solving M x = b to a true residual: a path's rough solves, corrected in f64 on the host.

use num_complex::Complex64 as Complex;

use super::classic::Classic;
use super::cpu::{self, Cpu};
use super::dirac::{Dirac, Fermion, Hop};
use super::gauge::{Gauge, filled};
use super::lattice::Parity;
use super::normal::{Inverter, NormalEquations};
use super::su3::{Colour, NO_COLOUR, norm2};
use super::tuned::Tuned;
use crate::error::Result;
use crate::solve::multishift::multishift;
use crate::solve::{Correctable, Goal, Outcome, Progress, conjugate_gradients, correct_defect};
use crate::stream::{Backend, Variant};

/// The precision in which a solution is kept. The GL paths iterate in f32 either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// f64: each f32 solve corrects the one before, down to a residual of about 10⁻¹⁵.
    #[default]
    Mixed,
    /// f32, which holds no residual much below 10⁻⁷.
    Single,
}

impl Precision {
    /// The tolerance that applies when none is given.
    pub(crate) fn default_tolerance(self) -> f64 {
        match self {
            Self::Mixed => 1e-10,
            Self::Single => 1e-5,
        }
    }
}

pub(super) struct Solver<'a> {
    gauge: &'a Gauge,
    fermion: Fermion,
    precision: Precision,
    inverter: Box<dyn Inverter + 'a>,
    /// b − Mx, and room for the steps from there to a correction.
    defect: Vec<Colour>,
    scratch: Vec<Colour>,
}

pub(super) struct Solution {
    pub(super) x: Vec<Colour>,
    /// With the true residual.
    pub(super) outcome: Outcome,
}

impl<'a> Solver<'a> {
    pub(super) fn new(
        backend: &Backend,
        gauge: &'a Gauge,
        fermion: Fermion,
        precision: Precision,
    ) -> Result<Self> {
        // Each solve loads its own κ or m.
        let dirac = Dirac::new(fermion, 1.0);
        let inverter: Box<dyn Inverter> = match backend {
            Backend::Gl(gpu, Variant::Classic) => {
                Box::new(NormalEquations::new(Classic::new(gpu, gauge, fermion)?, dirac)?)
            }
            Backend::Gl(gpu, Variant::Tuned) => {
                Box::new(NormalEquations::new(Tuned::new(gpu, gauge, fermion)?, dirac)?)
            }
            Backend::Cpu => Box::new(NormalEquations::new(Cpu::new(gauge, fermion), dirac)?),
        };
        let zeros = || filled(gauge.lattice.volume() * fermion.spins(), NO_COLOUR);
        Ok(Self { gauge, fermion, precision, inverter, defect: zeros()?, scratch: zeros()? })
    }

    /// Solves M x = `source` for each κ or m in `parameters`.
    pub(super) fn solve(
        &mut self,
        parameters: &[f64],
        source: &[Colour],
        goal: Goal,
        progress: Progress,
    ) -> Result<Vec<Solution>> {
        let mut guesses = Vec::new();
        for _ in parameters {
            guesses.push((filled(source.len(), NO_COLOUR)?, 0));
        }
        if self.fermion == Fermion::Staggered && parameters.len() > 1 {
            self.guess_all_masses(parameters, source, goal, progress, &mut guesses)?;
        }
        let refine = |(&parameter, (x, spent)): (&f64, (Vec<Colour>, usize))| {
            let dirac = Dirac::new(self.fermion, parameter);
            let mut system = System { solver: self, dirac, source, x };
            let rest = Goal { max_iterations: goal.max_iterations - spent, ..goal };
            let outcome = correct_defect(&mut system, norm2(source).sqrt(), rest, progress)?;
            Ok(Solution {
                x: system.x,
                outcome: Outcome { iterations: spent + outcome.iterations, ..outcome },
            })
        };
        parameters.iter().zip(guesses).map(refine).collect()
    }

    /// One multishift solve, which gives each mass a first x and the count of its iterations. After it their
    /// defects are no longer multiples of one another, so each is corrected alone.
    fn guess_all_masses(
        &mut self,
        masses: &[f64],
        source: &[Colour],
        goal: Goal,
        progress: Progress,
        guesses: &mut [(Vec<Colour>, usize)],
    ) -> Result<()> {
        let lightest = (0..masses.len()).min_by(|&a, &b| masses[a].total_cmp(&masses[b])).unwrap_or(0);
        let heavier: Vec<usize> = (0..masses.len()).filter(|&index| index != lightest).collect();
        let shifts: Vec<f64> =
            heavier.iter().map(|&index| masses[index].powi(2) - masses[lightest].powi(2)).collect();
        let goal =
            Goal { tolerance: (goal.tolerance / 2.0).max(self.inverter.attainable_residual()), ..goal };
        self.inverter.load(Dirac::new(self.fermion, masses[lightest]), source)?;
        let (outcome, iterations) = multishift(&mut *self.inverter, &shifts, goal, progress)?;
        for (index, (x, spent)) in guesses.iter_mut().enumerate() {
            let shift = heavier.iter().position(|&other| other == index);
            *spent = shift.map_or(outcome.iterations, |shift| iterations[shift]);
            self.defect.copy_from_slice(source);
            self.add_solution(Dirac::new(self.fermion, masses[index]), shift, 1.0, x)?;
        }
        Ok(())
    }

    /// Adds `scale` times the inverter's solution c of M c = `self.defect` to x.
    fn add_solution(
        &mut self,
        dirac: Dirac,
        shift: Option<usize>,
        scale: f64,
        x: &mut [Colour],
    ) -> Result<()> {
        // An even-odd inverter leaves the odd sites alone. There c = (defect − hopping · H c) / diagonal.
        cpu::combine(1.0 / dirac.diagonal, &self.defect, 0.0, &mut self.scratch);
        self.inverter.unload(dirac, shift, &mut self.scratch)?;
        cpu::combine(scale, &self.scratch, 1.0, x);
        if self.inverter.is_even_odd() {
            let hop = Hop::onto(Parity::Odd, -scale * dirac.hopping / dirac.diagonal);
            cpu::add_hop(self.gauge, self.fermion, hop, Some(Parity::Odd), &self.scratch, x);
        }
        if self.precision == Precision::Single {
            for entry in x.as_flattened_mut() {
                *entry = Complex::new((entry.re as f32).into(), (entry.im as f32).into());
            }
        }
        Ok(())
    }
}

/// One M x = b under correction.
struct System<'s, 'a> {
    solver: &'s mut Solver<'a>,
    dirac: Dirac,
    source: &'s [Colour],
    x: Vec<Colour>,
}

impl Correctable for System<'_, '_> {
    fn defect(&mut self) -> Result<f64> {
        let solver = &mut *self.solver;
        cpu::defect(solver.gauge, self.dirac, self.source, &self.x, &mut solver.defect);
        Ok(norm2(&solver.defect).sqrt())
    }

    fn correct(&mut self, scale: f64, goal: Goal, progress: Progress) -> Result<Outcome> {
        let (solver, dirac) = (&mut *self.solver, self.dirac);
        cpu::combine(1.0 / scale, &solver.defect, 0.0, &mut solver.scratch);
        solver.defect.copy_from_slice(&solver.scratch);
        if solver.inverter.is_even_odd() {
            // Eliminating the odd sites moves their share of the defect onto the even ones.
            let hop = Hop::onto(Parity::Even, -dirac.hopping / dirac.diagonal);
            cpu::add_hop(
                solver.gauge,
                dirac.fermion,
                hop,
                Some(Parity::Even),
                &solver.defect,
                &mut solver.scratch,
            );
        }
        solver.inverter.load(dirac, &solver.scratch)?;
        let outcome = conjugate_gradients(&mut *solver.inverter, goal, progress)?;
        solver.add_solution(dirac, None, scale, &mut self.x)?;
        Ok(outcome)
    }

    fn attainable_residual(&self) -> f64 {
        self.solver.inverter.attainable_residual()
    }
}
