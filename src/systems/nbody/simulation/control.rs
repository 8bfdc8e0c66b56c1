//! The finer control of a run that the command needs.

use super::super::diagnostics::{Diagnostics, HOST_ENERGY_BODIES};
use super::super::history::Row;
use super::{Cache, Simulation, check_goal};
use crate::error::Result;
use crate::render::picture::Picture;

impl Simulation {
    /// Refuses an end time that cannot be reached, and notes it for a checkpoint.
    pub(crate) fn aim_at(&mut self, until: f64) -> Result<()> {
        check_goal(until, [self.run.start, self.run.time], self.plan.step * self.run.units.time)?;
        self.run.goal = until;
        self.survey()
    }

    /// Takes one step if it ends by `until`. If none does, sets the clock to `until` and returns true.
    pub(crate) fn step_towards(&mut self, until: f64) -> Result<bool> {
        let elapsed = self.internal_time(until).max(self.run.elapsed);
        if !self.method.is_due(elapsed) {
            if until != self.run.time {
                (self.run.time, self.run.elapsed, self.cache) = (until, elapsed, Cache::default());
            }
            return Ok(true);
        }
        self.method.step().map_err(|stop| self.explain(stop))?;
        self.update_clock();
        self.run.time = self.run.time.min(until);
        self.inspect()?;
        Ok(false)
    }

    /// Adds a row to the history, which a checkpoint keeps, unless it has one for this time.
    pub(crate) fn record(&mut self) -> Result<()> {
        if self.run.history.last().is_none_or(|last| last.diagnostics.time < self.run.time) {
            let (diagnostics, energy_error) = (self.diagnostics()?, self.energy_error()?);
            let structure = Some(self.structure()?);
            self.run.history.push(Row { diagnostics, energy_error, structure });
        }
        Ok(())
    }

    /// The bodies in internal units, straight from the state textures where there are any.
    pub(crate) fn picture(&mut self) -> Result<Picture<'_>> {
        self.method.scene(self.run.elapsed).map(Picture::from)
    }

    pub(crate) fn history(&self) -> &[Row] {
        &self.run.history
    }

    /// The diagnostics of the input, even after a resume, or else of the last change of settings.
    pub(crate) fn initial(&self) -> &Diagnostics {
        &self.run.initial
    }

    pub(crate) fn bodies(&self) -> usize {
        self.masses.len()
    }

    /// Brings a copy of the bodies to the time reached, perhaps with their forces. That is the backend's part
    /// of an output, which is timed; the host's part comes later.
    pub(crate) fn synchronise(&mut self, with_forces: bool) -> Result<()> {
        if with_forces || self.masses.len() > HOST_ENERGY_BODIES {
            self.internal_forces()?;
        }
        self.stars().map(drop)
    }
}
