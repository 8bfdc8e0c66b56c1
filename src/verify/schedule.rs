//! Shares checks out among lanes, each with its own context. On a software driver most of a check's time is the
//! compiling of its shaders, which takes one core.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use super::{Check, Outcome};
use crate::error::Result;
use crate::stream::Gpu;

const MOST_LANES: usize = 8;

/// What runs checks, one after another: a context, or a process that has one.
pub(crate) trait Lane {
    /// `place` is that of the `check` in the list of all.
    fn run(&mut self, place: usize, check: &Check) -> Result<Outcome>;
}

impl Lane for Gpu {
    fn run(&mut self, _: usize, check: &Check) -> Result<Outcome> {
        let start = Instant::now();
        let outcome = Outcome::of(check, self)?;
        Ok(Outcome { seconds: start.elapsed().as_secs_f64(), ..outcome })
    }
}

/// How many lanes suit a device.
pub(crate) fn lanes_for(gpu: &Gpu) -> usize {
    // An observer would miss the passes of any other context.
    match gpu.device().software && gpu.device().suits_several_threads() && !gpu.is_observed() {
        true => thread::available_parallelism().map_or(1, usize::from).min(MOST_LANES),
        false => 1,
    }
}

/// Runs the checks at the places `chosen` of `checks()`, and returns their outcomes in that order. The `first` lane
/// is this thread's, and each other of the `lanes` is a thread's that calls `open`. On its lane's thread, `finished`
/// hears of each outcome, and how many there are by then.
pub(crate) fn run<L: Lane>(
    (first, lanes, open): (L, usize, impl Fn() -> Result<L> + Sync),
    checks: impl Fn() -> Vec<Check> + Sync,
    chosen: &[usize],
    finished: impl Fn(usize, &Outcome) + Sync,
) -> Result<Vec<Outcome>> {
    let batches = batches(&checks(), chosen);
    let (next_batch, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = |mut lane: L| -> Result<Vec<(usize, Outcome)>> {
        let (checks, mut outcomes) = (checks(), Vec::new());
        while let Some(batch) = batches.get(next_batch.fetch_add(1, Ordering::Relaxed)) {
            for &place in batch {
                let outcome = lane.run(place, &checks[place])?;
                finished(done.fetch_add(1, Ordering::Relaxed) + 1, &outcome);
                outcomes.push((place, outcome));
            }
        }
        Ok(outcomes)
    };
    let results: Vec<_> = thread::scope(|scope| {
        let others: Vec<_> = (1..lanes.min(batches.len())).map(|_| scope.spawn(|| work(open()?))).collect();
        // All are joined even after an error: a driver's destructors must not overlap the process's exit.
        let joined =
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        [work(first)].into_iter().chain(joined).collect()
    });
    let mut outcomes: Vec<_> =
        results.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    outcomes.sort_by_key(|&(place, _)| place);
    Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
}

/// The checks of one path of one system share kernels, so one context takes them all. Long batches go first.
fn batches(checks: &[Check], chosen: &[usize]) -> Vec<Vec<usize>> {
    let mut by_path: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for &place in chosen {
        by_path.entry((checks[place].system(), checks[place].variant.to_string())).or_default().push(place);
    }
    let mut batches: Vec<_> = by_path.into_values().collect();
    batches.sort_by_key(|batch| std::cmp::Reverse(batch.len()));
    batches
}
