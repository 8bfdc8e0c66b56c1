//! Bodies as a system that steps in time.

use super::Simulation;
use crate::error::Result;
use crate::render::picture::Picture;
use crate::systems::Stepping;

/// Unlike [`Simulation::advance_to`], this does not check the energy on arrival, which takes a force sum.
impl Stepping for Simulation {
    /// The time, in the input's units. A step is that of one block of bodies.
    type Time = f64;

    fn now(&self) -> f64 {
        self.time()
    }

    fn advance_towards(&mut self, until: f64, most_steps: u64) -> Result<()> {
        if until > self.time() {
            let mut steps = 0;
            // Several blocks may fall due at `until` itself, and to arrive is to have taken them all.
            while (steps < most_steps || self.time() == until) && !self.step_towards(until)? {
                steps += 1;
            }
        }
        Ok(())
    }

    fn picture(&mut self) -> Result<Picture<'_>> {
        Simulation::picture(self)
    }
}
