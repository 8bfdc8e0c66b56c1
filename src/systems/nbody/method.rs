//! What a run asks of an integrator. Times here are internal, and count from the start of the run.

use serde::{Deserialize, Serialize};

use super::fixed::Phase;
use super::forces::{Force, Star};
use crate::error::{Error, Result};
use crate::render::picture::Scene;

/// An integrator, with the bodies that it advances.
pub(super) trait Method {
    /// When the last step ended.
    fn time(&self) -> f64;

    /// Whether the next step ends no later than `until`.
    fn is_due(&self, until: f64) -> bool;

    /// Takes the next step. If it cannot, the last valid state is kept.
    fn step(&mut self) -> Result<(), Stop>;

    /// A copy of the bodies brought to `time`, which is before the end of the next step. The bodies
    /// themselves are left alone, so that output never changes a trajectory.
    fn copy_at(&mut self, time: f64) -> Result<Vec<Star>, Stop>;

    /// One force sum over a copy.
    fn forces_on(&mut self, copy: &[Star]) -> Result<Vec<Force>>;

    /// All that is needed to go on with the same bits.
    fn state(&mut self) -> Result<State, Stop>;

    /// The bodies at about `time`, to be drawn, at no cost of a force sum.
    fn scene(&mut self, time: f64) -> Result<Scene<'_>>;

    fn work(&self) -> Work;
}

/// An integrator's bodies, not brought to a common time.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum State {
    Hermite(Vec<Star>),
    Fixed(Vec<Phase>),
}

impl State {
    /// Hermite's are each at their own time. The others have no clock, and count as at time zero.
    pub(super) fn into_stars(self) -> Vec<Star> {
        match self {
            Self::Hermite(stars) => stars,
            Self::Fixed(phases) => phases.iter().map(Phase::star).collect(),
        }
    }
}

/// What the trajectory has cost so far. Copies for output are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Work {
    pub(super) blocks: u64,
    pub(super) interactions: u64,
}

impl Work {
    /// Counts one force sum on `targets` of `bodies`.
    pub(super) fn add_sum(&mut self, targets: usize, bodies: usize) {
        self.interactions = self.interactions.saturating_add(targets as u64 * (bodies as u64 - 1));
    }
}

/// Why a step was not taken.
#[derive(Debug)]
pub(super) enum Stop {
    /// This body's force, or its place, is no longer a number.
    NotFinite(usize),
    /// This body needs a step too short ever to finish the run.
    Collapse(usize),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
