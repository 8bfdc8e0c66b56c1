//! Timing one trial: warm up, repeat, take the median, and check the result.

use crate::bench::{Scale, Trial, Waker, Work, Workload};
use crate::error::Result;
use crate::stream::{Backend, Gpu, Tally};
use crate::verify::Comparison;

const MOST_RUNS: usize = 15;
/// Runs are repeated until they have taken this many seconds.
const ENOUGH: f64 = 0.06;
/// A run of more seconds than this is steady enough to be timed only twice.
const LONG: f64 = 0.15;

/// The timing of one workload on one path.
#[derive(Debug)]
pub struct Measurement {
    /// The size in words.
    pub size: String,
    /// The median time of one run.
    pub seconds: f64,
    pub(crate) fastest: f64,
    /// The slowest run less the fastest, as a share of the median.
    pub spread: f64,
    /// What the median run did: by its own account, in draw calls, and as the GPU counted.
    pub(crate) work: Work,
    pub(crate) passes: u64,
    /// Those of them that were dispatches.
    pub(crate) compute_passes: u64,
    pub(crate) tally: Tally,
    /// What the last run left, against the right answer.
    pub check: Comparison,
}

impl Measurement {
    /// In the workload's unit. A wrong result has no rate.
    pub fn rate(&self) -> Option<f64> {
        self.check.ok().then(|| self.work.amount / self.seconds)
    }
}

impl Workload {
    /// Sets it up on `backend`, warms up, takes the median of several runs, and checks the result.
    pub fn measure(&self, backend: &Backend, scale: Scale) -> Result<Measurement> {
        let waker = backend.gpu().map(|gpu| Waker::new(gpu, scale)).unwrap_or_default();
        measure(backend, &waker, scale, (self.prepare)(backend, scale)?)
    }
}

#[derive(Clone, Copy)]
struct Run {
    seconds: f64,
    work: Work,
    passes: u64,
    compute_passes: u64,
    tally: Tally,
}

impl Run {
    fn of(backend: &Backend, trial: &mut Trial) -> Result<Self> {
        let passes = || backend.gpu().map_or([0; 2], |gpu| [gpu.passes(), gpu.compute_passes()]);
        let tally = || backend.gpu().map(Gpu::take_tally).unwrap_or_default();
        let (before, _) = (passes(), tally());
        let (work, time) = backend.time(|| trial.run())?;
        let [passes, compute_passes] = [0, 1].map(|kind| passes()[kind] - before[kind]);
        Ok(Self { seconds: time.as_secs_f64(), work, passes, compute_passes, tally: tally() })
    }
}

pub(crate) fn measure(
    backend: &Backend,
    waker: &Waker,
    scale: Scale,
    mut trial: Trial,
) -> Result<Measurement> {
    let wake = || if backend.gpu().is_some() { waker.wake() } else { Ok(false) };
    wake()?;
    let mut runs = vec![Run::of(backend, &mut trial)?];
    if !scale.is_smoke() {
        // The first run warms up, which a long one hardly needs; but a software driver compiles during it, and a
        // GPU slows down if the host does.
        let is_spoilt = wake()? || backend.gpu().is_some_and(|gpu| gpu.device().software);
        runs.retain(|first| !is_spoilt && first.seconds > LONG);
        while !are_enough(&runs) {
            runs.push(Run::of(backend, &mut trial)?);
        }
    }
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let Run { seconds, work, passes, compute_passes, tally } = runs[(runs.len() - 1) / 2];
    let fastest = runs[0].seconds;
    let spread = (runs[runs.len() - 1].seconds - fastest) / seconds;
    Ok(Measurement {
        check: trial.check()?,
        size: trial.size,
        seconds,
        fastest,
        spread,
        work,
        passes,
        compute_passes,
        tally,
    })
}

fn are_enough(runs: &[Run]) -> bool {
    let spent: f64 = runs.iter().map(|run| run.seconds).sum();
    match runs.len() {
        0 | 1 => false,
        2 => spent > 2.0 * LONG,
        count => spent > ENOUGH || count == MOST_RUNS,
    }
}
