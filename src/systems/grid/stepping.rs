//! Heat and denoising as systems that step in time, which they count in steps.

use super::denoise::Denoise;
use super::heat::Heat;
use crate::error::Result;
use crate::render::picture::Picture;
use crate::systems::Stepping;

impl Stepping for Heat {
    type Time = u64;

    fn now(&self) -> u64 {
        self.steps_done()
    }

    fn advance_towards(&mut self, until: u64, most_steps: u64) -> Result<()> {
        self.advance(until.saturating_sub(self.now()).min(most_steps))
    }

    fn picture(&mut self) -> Result<Picture<'_>> {
        Heat::picture(self)
    }
}

impl Stepping for Denoise {
    type Time = u64;

    fn now(&self) -> u64 {
        self.steps_done()
    }

    fn advance_towards(&mut self, until: u64, most_steps: u64) -> Result<()> {
        self.advance(until.saturating_sub(self.now()).min(most_steps))
    }

    fn picture(&mut self) -> Result<Picture<'_>> {
        Denoise::picture(self)
    }
}
