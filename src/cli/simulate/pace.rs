//! How many steps a run takes before it looks up, to move its progress bar or to save its state.

use std::time::{Duration, Instant};

use crate::error::Result;
use crate::systems::Stepping;

const BURST: Duration = Duration::from_millis(100);

/// It counts steps instead of watching the clock, since passes are queued far faster than they run.
#[derive(Default)]
pub(super) struct Pace {
    /// A burst is the system's batch, doubled so many times.
    doublings: u32,
}

impl Pace {
    /// Has `advance` take at most a number of steps and wait for them, and learns from the time that took.
    pub(super) fn burst<S: Stepping>(
        &mut self,
        system: &mut S,
        until: S::Time,
        advance: impl FnOnce(&mut S, u64) -> Result<()>,
    ) -> Result<()> {
        let started = Instant::now();
        advance(system, S::BATCH << self.doublings)?;
        if started.elapsed() > BURST {
            self.doublings = self.doublings.saturating_sub(1);
        } else if system.now() < until {
            self.doublings += 1;
        }
        Ok(())
    }
}
