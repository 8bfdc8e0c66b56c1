//! The one loop that runs a system through time.
//!
//! It decides when things happen: bursts of steps, the progress bar, outputs, checkpoints, pictures, signals
//! and `--check`. A command says what they are, in a [`Job`] and a [`Plan`].

mod moment;
mod pace;

use std::path::Path;
use std::time::{Duration, Instant};

pub(super) use moment::{Moment, Schedule};

use super::common::Run;
use super::interrupt;
use super::progress::Progress;
use super::report::{Report, notice};
use super::watch::{Follower, Next, Watcher};
use crate::error::{Error, Result};
use crate::formats::atomic;
use crate::stream::Backend;
use crate::systems::Stepping;
use crate::verify::Verdict;
use pace::Pace;

const INSPECT_EVERY: Duration = Duration::from_millis(500);

/// What a command does with its system `S`, in the order in which the loop asks for it.
pub(super) trait Job<S> {
    /// Whether the state is still sound after [`Error::Numerics`], so that the results are worth writing.
    const SURVIVES_FAILURE: bool = false;

    /// The part of `--check` that needs the first state.
    fn check_start(&mut self, _: &mut S, _: &Backend) -> Result<Option<Verdict>> {
        Ok(None)
    }

    /// Writes or records the output of this number in [`Plan::outputs`].
    fn write_output(&mut self, _: &mut S, _: &mut Run, _number: u64) -> Result<()> {
        Ok(())
    }

    /// Called twice a second, for a test that is too dear for every step.
    fn inspect(&mut self, _: &mut S) -> Result<()> {
        Ok(())
    }

    /// Saves what a killed run would lose: as [`Plan::checkpoint`] says, and when the run stops early.
    fn write_checkpoint(&mut self, _: &mut S) -> Result<()> {
        Ok(())
    }

    /// The first state again, for the window's reset.
    fn restart(&mut self, system: &mut S, backend: &Backend) -> Result<S>;

    /// Writes the results, which are committed together, and reports on them.
    fn finish(&mut self, system: &mut S, run: &mut Run) -> Result<Report>;

    /// The part of `--check` that needs the last state.
    fn check_end(self, system: S, backend: &Backend) -> Result<Verdict>;
}

/// How far a run goes, and when it writes.
pub(super) struct Plan<'a, M> {
    /// What the progress bar calls the run.
    pub(super) name: &'static str,
    /// What goes before a moment in a caption.
    pub(super) clock: &'static str,
    pub(super) last: M,
    pub(super) outputs: Option<Schedule<M>>,
    /// The checkpoint's file, and the seconds between two.
    pub(super) checkpoint: Option<(&'a Path, f64)>,
}

impl<M> Plan<'_, M> {
    /// Up to the step `last`, with no outputs on the way.
    pub(super) fn new(name: &'static str, last: M) -> Self {
        Self { name, clock: "step", last, outputs: None, checkpoint: None }
    }
}

/// Runs `system` to the end of the plan, or until it fails, is interrupted, or its window is closed.
pub(super) fn simulate<S: Stepping<Time: Moment>, J: Job<S>>(
    mut job: J,
    mut system: S,
    plan: &Plan<S::Time>,
    mut run: Run,
    watcher: Watcher,
) -> Result<Report> {
    let first_check = match run.is_checked() {
        true => Progress::during("checking", || job.check_start(&mut system, &run.backend))?,
        false => None,
    };
    if plan.checkpoint.is_some() {
        interrupt::defer();
    }
    let first = system.now();
    let mut follower = watcher.follow(plan.clock, first, plan.last);
    let writes_on_the_way = plan.outputs.is_some() || plan.checkpoint.is_some();
    let mut stopped = match take_steps(&mut job, &mut system, plan, &mut run, &mut follower) {
        Ok(()) => None,
        Err(error @ Error::Interrupted) => Some(error),
        Err(error @ Error::Numerics(_)) if J::SURVIVES_FAILURE => Some(error),
        Err(error @ (Error::Io { .. } | Error::Input(_))) if writes_on_the_way && system.now() > first => {
            Some(error)
        }
        Err(error) => return Err(error),
    };
    let finished = write_results(&mut job, &mut system, plan, &mut run, follower, &mut stopped);
    if plan.checkpoint.is_some() && interrupt::end_deferral() {
        add_failure(&mut stopped, Error::Interrupted);
    }
    let mut report = match (finished, stopped) {
        (Ok(report), stopped @ (None | Some(Error::Numerics(_)))) => report.stopped_by(stopped),
        (Ok(report), stopped) => return Ok(report.stopped_by(stopped)),
        (Err(error), mut stopped) => {
            add_failure(&mut stopped, error);
            return Ok(Report::default().stopped_by(stopped));
        }
    };
    run.check(&mut report, || {
        let last_check = job.check_end(system, &run.backend)?;
        Ok(first_check.into_iter().rfold(last_check, |last, first| first.and(last)))
    })?;
    Ok(report)
}

/// Saves all that a run has, which is the more needed if it has `stopped` early.
fn write_results<S: Stepping<Time: Moment>>(
    job: &mut impl Job<S>,
    system: &mut S,
    plan: &Plan<S::Time>,
    run: &mut Run,
    follower: Follower<S::Time>,
    stopped: &mut Option<Error>,
) -> Result<Report> {
    // The checkpoint goes first and alone, since it is quick, and is what a long run can least spare.
    if plan.checkpoint.is_some() || stopped.is_some() {
        match (job.write_checkpoint(system), plan.checkpoint, &*stopped) {
            (Err(error), ..) => add_failure(stopped, error),
            (Ok(()), _, None | Some(Error::Numerics(_))) | (Ok(()), None, _) => {}
            (Ok(()), Some((path, _)), _) => {
                notice(format!(
                    "stopped at {} {}; go on with --resume {}",
                    plan.clock,
                    system.now(),
                    path.display()
                ));
            }
        }
    }
    atomic::together(|| {
        match follower.finish(system) {
            // The state of a stopped run must still be saved if it cannot be drawn.
            Err(error) if stopped.is_some() => add_failure(stopped, error),
            other => other?,
        }
        job.finish(system, run)
    })
}

/// The first failure is the one to report. Any other gets a note.
fn add_failure(first: &mut Option<Error>, error: Error) {
    match first {
        Some(first) if first.to_string() == error.to_string() => {}
        Some(_) => notice(error),
        None => *first = Some(error),
    }
}

fn take_steps<S: Stepping<Time: Moment>>(
    job: &mut impl Job<S>,
    system: &mut S,
    plan: &Plan<S::Time>,
    run: &mut Run,
    follower: &mut Follower<S::Time>,
) -> Result<()> {
    let (first, progress, mut pace) = (system.now(), Progress::new(plan.name), Pace::default());
    let all_outputs = || plan.outputs.iter().flat_map(|outputs| outputs.between(first, plan.last)).peekable();
    let (mut outputs, mut inspected, mut saved) = (all_outputs(), Instant::now(), Instant::now());
    while !interrupt::deferred() {
        if let Some((number, _)) = outputs.next_if(|&(_, due)| due <= system.now()) {
            job.write_output(system, run, number)?;
            continue;
        }
        let until = match (follower.frame(system)?, outputs.peek()) {
            (Next::Continue(until), Some(&(_, due))) if due < until => due,
            (Next::Continue(until), _) => until,
            (Next::Reset, _) => {
                (*system, outputs) = (run.timed(|backend| job.restart(system, backend))?, all_outputs());
                continue;
            }
            (Next::Stop, _) => return Ok(()),
        };
        pace.burst(system, until, |system, most| run.timed(|_| system.advance_towards(until, most)))?;
        let span = plan.last.since(first);
        progress.set(system.now().since(first) / span);
        progress.describe(format_args!("{} {}", plan.clock, system.now().text(span / 1e4)));
        if inspected.elapsed() > INSPECT_EVERY {
            job.inspect(system)?;
            inspected = Instant::now();
        }
        if plan.checkpoint.is_some_and(|(_, seconds)| saved.elapsed().as_secs_f64() >= seconds) {
            job.write_checkpoint(system)?;
            saved = Instant::now();
        }
    }
    Err(Error::Interrupted)
}

/// Takes a check's CPU twin to `until`, under a progress bar.
pub(super) fn advance_twin<S: Stepping<Time: Moment>>(twin: &mut S, until: S::Time) -> Result<()> {
    let (first, progress, mut pace) = (twin.now(), Progress::new("checking"), Pace::default());
    while twin.now() < until {
        pace.burst(twin, until, |twin, most| twin.advance_towards(until, most))?;
        progress.set(twin.now().since(first) / until.since(first));
    }
    Ok(())
}
