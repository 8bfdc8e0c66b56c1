//! Particles as a system that steps in time.

use super::Simulation;
use crate::error::Result;
use crate::render::picture::Picture;
use crate::systems::Stepping;

impl Stepping for Simulation {
    /// The steps since the scene's time 0.
    type Time = u64;

    /// A quarter of a tuned pass of uncoupled particles: a whole one would be a long wait in water.
    const BATCH: u64 = 8;

    fn now(&self) -> u64 {
        self.steps_done() as u64
    }

    fn advance_towards(&mut self, until: u64, most_steps: u64) -> Result<()> {
        let steps = until.saturating_sub(self.now()).min(most_steps);
        self.advance(steps.try_into().unwrap_or(usize::MAX))
    }

    fn picture(&mut self) -> Result<Picture<'_>> {
        Simulation::picture(self)
    }
}
