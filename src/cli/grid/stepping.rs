//! The time loop of heat and denoise, with its progress bar and its pictures.

use super::Arguments;
use crate::cli::common::Run;
use crate::cli::progress::Progress;
use crate::cli::watch::Next;
use crate::error::Result;
use crate::render::picture::Picture;
use crate::stream::Backend;
use crate::systems::grid::{Denoise, Field, Heat};

/// Explicit steps are queued in batches of about this many nodes, between which the progress bar moves.
const NODES_PER_BATCH: usize = 1 << 25;

pub(super) trait Simulation {
    const NAME: &str;
    fn advance(&mut self, steps: u64) -> Result<()>;
    fn picture(&self) -> Result<Picture<'_>>;
}

impl Simulation for Heat {
    const NAME: &str = "heat";

    fn advance(&mut self, steps: u64) -> Result<()> {
        Heat::advance(self, steps)
    }

    fn picture(&self) -> Result<Picture<'_>> {
        Heat::picture(self)
    }
}

impl Simulation for Denoise {
    const NAME: &str = "denoise";

    fn advance(&mut self, steps: u64) -> Result<()> {
        Denoise::advance(self, steps)
    }

    fn picture(&self) -> Result<Picture<'_>> {
        Denoise::picture(self)
    }
}

impl Arguments {
    /// Takes `steps` steps from `start`, or fewer if the user closes the window.
    pub(super) fn simulate<S: Simulation>(
        &self,
        run: &mut Run,
        grid: &Field,
        steps: u64,
        batch: u64,
        start: impl Fn(&Backend) -> Result<S>,
    ) -> Result<S> {
        let mut follower = self.watcher(run, grid)?.follow("step", 0, steps);
        let (mut simulation, mut done) = (run.timed(&start)?, 0);
        let progress = Progress::new(S::NAME);
        loop {
            match follower.frame(done, || simulation.picture())? {
                Next::Continue(until) => {
                    let until = until.min(done + batch);
                    run.timed(|_| simulation.advance(until - done))?;
                    done = until;
                    progress.set(done as f64 / steps as f64);
                }
                Next::Reset => (simulation, done) = (run.timed(&start)?, 0),
                Next::Stop => return Ok(simulation),
            }
        }
    }
}

pub(super) fn explicit_batch(field: &Field) -> u64 {
    (NODES_PER_BATCH / field.values().len()).clamp(1, 10_000) as u64
}
