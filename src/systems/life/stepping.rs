//! Life as a system that steps in time.

use super::Life;
use crate::error::Result;
use crate::render::picture::Picture;
use crate::systems::Stepping;

impl Stepping for Life {
    /// The generation.
    type Time = u64;

    /// A whole number of passes on every path.
    const BATCH: u64 = 12;

    fn now(&self) -> u64 {
        self.generation()
    }

    fn advance_towards(&mut self, until: u64, most_steps: u64) -> Result<()> {
        self.advance_about(until.saturating_sub(self.now()), most_steps)
    }

    fn picture(&mut self) -> Result<Picture<'_>> {
        Life::picture(self).map(Picture::from)
    }
}
