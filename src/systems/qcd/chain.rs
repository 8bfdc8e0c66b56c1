//! Quenched configurations: a Markov chain whose weight is Wilson's gauge action, with no quarks in it.

use rayon::prelude::*;

use super::atlas::{Atlas, Updater};
use super::cpu;
use super::gauge::Gauge;
use super::lattice::Parity;
use super::measure::PlaquetteReducer;
use crate::error::{Result, refuse};
use crate::stream::Backend;

pub(crate) const MAX_BETA: f64 = 1000.0;
pub(crate) const MAX_OVERRELAXATIONS: usize = 100;

/// What a [`Chain`] samples, and how.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ensemble {
    /// The coupling 6/g², from 0 to 1000.
    pub beta: f64,
    /// The same seed, start and driver give the same links.
    pub seed: u64,
    /// Over-relaxations of every link before each heat bath; at most 100.
    pub overrelaxations: usize,
}

impl Ensemble {
    /// With three over-relaxations in a sweep.
    pub const fn new(beta: f64, seed: u64) -> Self {
        Self { beta, seed, overrelaxations: 3 }
    }

    /// What the sweep of this number does to every link, in order.
    pub(super) fn steps(self, sweep: u32) -> impl Iterator<Item = Step> {
        let heat_bath = Step::HeatBath { beta: self.beta, seed: self.seed, sweep };
        std::iter::repeat_n(Step::Overrelax, self.overrelaxations).chain([heat_bath])
    }

    fn validate(self) -> Result<()> {
        if !(0.0..=MAX_BETA).contains(&self.beta) {
            refuse!("beta is {:?}, but must be from 0 to {MAX_BETA}", self.beta);
        }
        if self.overrelaxations > MAX_OVERRELAXATIONS {
            refuse!(
                "{} over-relaxations a sweep are past the limit of {MAX_OVERRELAXATIONS}",
                self.overrelaxations
            );
        }
        Ok(())
    }
}

/// One way to replace a link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step {
    /// Draws it anew, given its neighbours. The random numbers depend on the seed, the sweep and the link.
    HeatBath { beta: f64, seed: u64, sweep: u32 },
    /// Moves it as far as it can go at the same action.
    Overrelax,
}

/// The directions and parities, in the order in which a step takes them. No two links of one share a plaquette.
pub(super) fn parts() -> impl Iterator<Item = (usize, Parity)> {
    (0..4).flat_map(|mu| Parity::BOTH.map(|parity| (mu, parity)))
}

/// A configuration under heat bath and over-relaxation. On a GL backend it stays on the GPU throughout.
pub struct Chain {
    links: Links,
    ensemble: Ensemble,
    sweeps: u32,
}

enum Links {
    Gl { atlas: Atlas, updater: Updater, reducer: Box<PlaquetteReducer> },
    Cpu(Gauge),
}

impl Chain {
    /// Starts a chain from `start`, which is usually [`Gauge::unit`].
    ///
    /// # Errors
    /// If a setting is out of range or the lattice does not fit the device.
    pub fn new(backend: &Backend, start: &Gauge, ensemble: Ensemble) -> Result<Self> {
        ensemble.validate()?;
        let links = match backend {
            Backend::Gl(gpu, variant) => Links::Gl {
                atlas: Atlas::upload(gpu, start)?,
                updater: Updater::new(gpu, start.lattice)?,
                reducer: Box::new(PlaquetteReducer::new(gpu, *variant, start.lattice)?),
            },
            Backend::Cpu => Links::Cpu(start.clone()),
        };
        Ok(Self { links, ensemble, sweeps: 0 })
    }

    /// Over-relaxes every link, then draws each from the heat bath. Returns the new plaquette.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn sweep(&mut self) -> Result<f64> {
        self.ensemble.steps(self.sweeps).try_for_each(|step| self.update_all(step))?;
        self.sweeps = self.sweeps.wrapping_add(1);
        match &mut self.links {
            Links::Gl { atlas, reducer, .. } => reducer.plaquette(atlas),
            Links::Cpu(gauge) => Ok(cpu::measure(gauge).plaquette()),
        }
    }

    /// A copy of the present configuration.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn gauge(&self) -> Result<Gauge> {
        let mut gauge = self.stored()?;
        if matches!(self.links, Links::Gl { .. }) {
            gauge.links.par_iter_mut().for_each(|link| *link = link.reunitarised());
        }
        Ok(gauge)
    }

    /// The links as the path holds them. Making them unitary would hide an update that does not.
    pub(super) fn stored(&self) -> Result<Gauge> {
        match &self.links {
            Links::Gl { atlas, .. } => atlas.download(),
            Links::Cpu(gauge) => Ok(gauge.clone()),
        }
    }

    pub(super) fn update_all(&mut self, step: Step) -> Result<()> {
        parts().try_for_each(|(mu, parity)| self.update(step, mu, parity))
    }

    pub(super) fn update(&mut self, step: Step, mu: usize, parity: Parity) -> Result<()> {
        match &mut self.links {
            Links::Gl { atlas, updater, .. } => updater.update(atlas, step, mu, parity)?,
            Links::Cpu(gauge) => cpu::update(gauge, step, mu, parity),
        }
        Ok(())
    }
}

impl std::fmt::Debug for Chain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Chain(at beta {} after {} sweeps)", self.ensemble.beta, self.sweeps)
    }
}
