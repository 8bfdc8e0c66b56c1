//! A program as the run loop sees it.

use std::cell::RefCell;

use super::reload::Texts;
use super::{Arguments, Order, Saves, summary};
use crate::cli::common::Run;
use crate::cli::report::{Report, notice};
use crate::cli::series::Series;
use crate::cli::simulate::{Job, Plan, Schedule, simulate};
use crate::cli::watch::ENDLESS;
use crate::error::{Error, Result};
use crate::formats::atomic;
use crate::program::Runner;
use crate::render::picture::Picture;
use crate::stream::Backend;
use crate::systems::Stepping;
use crate::verify::{Comparison, Verdict};

/// The snapshots of an earlier series that are looked for before a run. A later one is found when it is due.
const MOST_LOOKED_FOR: usize = 100_000;

/// A program's state, which under `--watch` outlives a run.
pub(super) struct Session<'a> {
    pub(super) flags: &'a Arguments,
    pub(super) runner: Runner,
    pub(super) saves: Saves,
    pub(super) shown: String,
    /// Under `--watch`, the files as they were last read.
    pub(super) texts: Option<Texts>,
    /// How many of the runner's cut loops the user has been told of.
    pub(super) warned: usize,
    /// The step at which the present run ends.
    last: u64,
}

impl<'a> Session<'a> {
    pub(super) fn start(
        flags: &'a Arguments,
        Order { plan, saves, shown }: Order,
        run: &mut Run,
    ) -> Result<Self> {
        plan.notes().iter().for_each(notice);
        let texts = flags.watch.then(|| Texts::of(&plan));
        let mut runner = run.timed(|_| Runner::new(plan))?;
        runner.stop_on_nan(flags.stop_on_nan);
        Ok(Self { flags, runner, saves, shown, texts, warned: 0, last: 0 })
    }

    /// Takes the steps that were asked for, from wherever the runner is, and writes the results.
    pub(super) fn run(&mut self, mut run: Run) -> Result<Report> {
        let (flags, plan) = (self.flags, self.runner.plan());
        let endless = (flags.pictures.view && (plan.evolves() || flags.watch)).then_some(ENDLESS);
        self.last =
            self.runner.steps() + flags.steps.map(u64::from).or(endless).or(plan.steps()).unwrap_or(1);
        let (job, watcher) = (RunJob { series: self.series()? }, flags.pictures.start(&flags.common, &run)?);
        match run.timed(|_| self.begin()) {
            Err(error @ Error::Numerics(_)) => {
                return Ok(atomic::together(|| summary::finish(self, &mut run))?.stopped_by(Some(error)));
            }
            other => other?,
        }
        let outputs = flags.every.map(|every| Schedule { origin: 0, every: every.into() });
        let plan = Plan { outputs, ..Plan::new("steps", self.last) };
        simulate(job, Live { session: &RefCell::new(self), shown: String::new() }, &plan, run, watcher)
    }

    /// Runs the set-up; and the first step too, if until then there is nothing to look at.
    fn begin(&mut self) -> Result<()> {
        self.runner.set_up()?;
        let plan = self.runner.plan();
        let is_blank = self.runner.steps() == 0 && plan.starts_blank(plan.array_shown_by(&self.shown)?);
        if is_blank && self.flags.pictures.wanted() && self.flags.every.is_none() {
            self.step()
        } else {
            Ok(())
        }
    }

    fn step(&mut self) -> Result<()> {
        if self.runner.steps() + 1 == self.last {
            self.runner.try_loops_again();
        }
        let stepped = self.runner.step();
        self.warn();
        stepped
    }

    pub(super) fn warn(&mut self) {
        self.runner.cut_loops()[self.warned..].iter().for_each(summary::warn_of);
        self.warned = self.runner.cut_loops().len();
    }

    fn series(&self) -> Result<Option<Series<'a>>> {
        let (flags, first) = (self.flags, self.runner.steps());
        let (Some(folder), Some(every)) = (&flags.snapshots, flags.every) else { return Ok(None) };
        let array = self.runner.plan().array_shown_by(&self.shown)?;
        let stem: String = array.chars().filter(|&c| c.is_alphanumeric() || "_-".contains(c)).collect();
        let series = Series::new(folder, move |step| format!("{stem}-{step:08}.{}", flags.snapshot_format));
        series.prepare(first)?;
        if first > 0 {
            series.resume_at(first);
        } else if let Some(step) =
            series.first_taken((0..=self.last).step_by(every as usize).skip(1).take(MOST_LOOKED_FOR))
        {
            return Err(series.refusal(step));
        }
        Ok(Some(series))
    }
}

/// The loop owns its system, and is only lent the session.
#[derive(Clone)]
struct Live<'s, 'a> {
    session: &'s RefCell<&'s mut Session<'a>>,
    /// What a picture's legend borrows.
    shown: String,
}

impl Stepping for Live<'_, '_> {
    type Time = u64;

    fn now(&self) -> u64 {
        self.session.borrow().runner.steps()
    }

    fn advance_towards(&mut self, until: u64, most_steps: u64) -> Result<()> {
        let (now, mut session) = (self.now(), self.session.borrow_mut());
        (now..until.min(now.saturating_add(most_steps))).try_for_each(|_| session.step())
    }

    fn picture(&mut self) -> Result<Picture<'_>> {
        let session = self.session.borrow();
        self.shown.clone_from(&session.shown);
        session.runner.picture(&self.shown)
    }
}

struct RunJob<'a> {
    series: Option<Series<'a>>,
}

impl<'s, 'a> Job<Live<'s, 'a>> for RunJob<'a> {
    const SURVIVES_FAILURE: bool = true;

    fn write_output(&mut self, live: &mut Live<'s, 'a>, _: &mut Run, _: u64) -> Result<()> {
        let (Some(series), session) = (&self.series, live.session.borrow()) else { return Ok(()) };
        let runner = &session.runner;
        let data = runner.state(runner.plan().array_shown_by(&session.shown)?)?;
        series.write(runner.steps(), |path| runner.save(&data, path).map(drop))
    }

    fn inspect(&mut self, live: &mut Live<'s, 'a>) -> Result<()> {
        live.session.borrow_mut().reload_if_saved().map(drop)
    }

    fn restart(&mut self, live: &mut Live<'s, 'a>, _: &Backend) -> Result<Live<'s, 'a>> {
        let mut session = live.session.borrow_mut();
        session.reload_if_saved()?;
        let (mut runner, stops) = (Runner::new(session.runner.plan().clone())?, session.flags.stop_on_nan);
        runner.stop_on_nan(stops);
        (session.runner, session.warned) = (runner, 0);
        session.begin().map(|()| live.clone())
    }

    fn finish(&mut self, live: &mut Live<'s, 'a>, run: &mut Run) -> Result<Report> {
        summary::finish(&mut live.session.borrow_mut(), run)
    }

    fn check_end(self, live: Live<'s, 'a>, _: &Backend) -> Result<Verdict> {
        let judgements = live.session.borrow().runner.judge()?;
        let worst = Comparison::worst_of(
            judgements.into_iter().map(|each| Ok(each.worst.of(format!("'{}'", each.array)))),
        )?;
        Ok(Verdict::new("the last state, against the expected arrays", worst))
    }
}
