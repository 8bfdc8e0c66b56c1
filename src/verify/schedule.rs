//! Runs checks on several threads, each with its own context. On a software driver most of a check's time
//! is the compiling of its shaders, which takes one core.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::{Check, Outcome};
use crate::error::Result;
use crate::stream::Gpu;

const MOST_THREADS: usize = 8;

/// Runs the checks at the places `chosen` of `checks()`, and returns their outcomes in that order.
/// `finished` hears how many are done, and the name of the latest.
pub(crate) fn run(
    gpu: &Gpu,
    checks: impl Fn() -> Vec<Check> + Sync,
    chosen: &[usize],
    finished: impl Fn(usize, &str) + Sync,
) -> Result<Vec<Outcome>> {
    let batches = batches(&checks(), chosen);
    let (next_batch, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = |gpu: &Gpu| -> Result<Vec<(usize, Outcome)>> {
        let (checks, mut outcomes) = (checks(), Vec::new());
        while let Some(batch) = batches.get(next_batch.fetch_add(1, Ordering::Relaxed)) {
            for &place in batch {
                outcomes.push((place, Outcome::of(&checks[place], gpu)?));
                finished(done.fetch_add(1, Ordering::Relaxed) + 1, &checks[place].name);
            }
        }
        Ok(outcomes)
    };
    // A trace would miss the passes of any other context.
    let threads = match gpu.device().software && gpu.device().opens_on_any_thread() && !gpu.is_observed() {
        true => thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(batches.len()),
        false => 1,
    };
    let options = gpu.options();
    let results: Vec<_> = thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(|| work(&Gpu::open(&options)?))).collect();
        // All are joined even after an error: a driver's destructors must not overlap the process's exit.
        let joined =
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        [work(gpu)].into_iter().chain(joined).collect()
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
