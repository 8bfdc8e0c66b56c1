//! `quadpass nbody`.

mod input;
mod numerics;
mod outputs;
mod schedule;

use clap::Args;

use self::input::Input;
use self::numerics::Numerics;
use self::outputs::{Outputs, Writer};
use super::common::{Common, Run};
use super::pace::Pace;
use super::progress::Progress;
use super::report::{Report, notice};
use super::watch::{Next, Watch, Watcher};
use super::{interrupt, values};
use crate::error::{Error, Result};
use crate::systems::nbody::{Checkpoint, Simulation};
use crate::verify::Comparison;

/// A star cluster, or any few bodies, under gravity by direct summation
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass nbody --plummer 256 --check
  quadpass nbody cluster.txt --softening 0.004 --until 10 --out end.txt --checkpoint run.checkpoint
  quadpass nbody --resume run.checkpoint --until 20 --every 0.5 --snapshots frames --plot run.svg
  quadpass nbody planets.csv --gravity 6.6743e-11 --until 3.156e7 --integrator leapfrog --dt 3600
  quadpass nbody cluster.tipsy --until 0 --forces forces.npy
  quadpass nbody --clusters 2048 --until 8 --movie collision.gif")]
pub(super) struct Arguments {
    /// The absolute end time; 0 is one force sum [default: 0.5, or where a resumed run was bound]
    #[arg(long, value_name = "T", value_parser = values::finite)]
    until: Option<f64>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    numerics: Numerics,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        let start = self.input.read(&self.numerics)?;
        let mut run = self.common.start()?;
        let (until, settings) = (start.end_time(self.until), start.settings().clone());
        let [began, now] = start.times();
        let writer = self.outputs.writer(self.input.file(), [began, now, until])?;
        let precision = self.numerics.explain(&start, &run.backend);
        let watcher = self.watch.start(&self.common, &run)?;
        let mut simulation = start.simulation(&mut run, until)?;
        let mut job = Job {
            writer,
            beginning: self.watch.view.then(|| simulation.checkpoint()).transpose()?,
            span: (now, until),
            progress: Progress::new("nbody"),
            pace: Pace::new(1),
            run,
            simulation,
        };

        let first_check = self.common.check.then(|| judge(&mut job.simulation)).transpose()?;
        let stopped = match job.integrate(watcher) {
            Ok(()) => None,
            Err(error @ (Error::Numerics(_) | Error::Interrupted)) => Some(error),
            Err(error) => return Err(error),
        };
        let mut report = job.conclude(stopped, first_check)?;
        report.put("integrator", settings.integrator).put("precision", precision);
        report.number("softening", settings.softening);
        Ok(report)
    }
}

fn judge(simulation: &mut Simulation) -> Result<Comparison> {
    Progress::during("checking", || simulation.compare())
}

/// A run under way.
struct Job<'a> {
    run: Run,
    simulation: Simulation,
    writer: Writer<'a>,
    /// Where the window's reset goes back to.
    beginning: Option<Checkpoint>,
    progress: Progress,
    /// The times at which this command started and will end.
    span: (f64, f64),
    pace: Pace,
}

impl Job<'_> {
    fn integrate(&mut self, watcher: Watcher) -> Result<()> {
        if self.writer.keeps_checkpoints() {
            interrupt::defer();
        }
        let mut follower = watcher.follow("t =", self.span.0, self.span.1);
        let outcome = self.follow(|simulation| {
            let now = simulation.time();
            follower.frame(now, move || simulation.picture())
        });
        if let Err(Error::Numerics(_) | Error::Interrupted) = outcome {
            let (now, simulation) = (self.simulation.time(), &mut self.simulation);
            // The state must still be saved if it cannot be drawn.
            follower.stop(now, move || simulation.picture()).unwrap_or_else(notice);
        }
        outcome
    }

    /// Steps from output to output, as far each time as `frame` says.
    fn follow(&mut self, mut frame: impl FnMut(&mut Simulation) -> Result<Next<f64>>) -> Result<()> {
        while !interrupt::requested() {
            let (now, next_output) = (self.simulation.time(), self.writer.next_time());
            if next_output.is_some_and(|time| time <= now) {
                self.run.timed(|_| self.simulation.synchronise(false))?;
                self.writer.write_timed(&mut self.simulation)?;
                self.simulation.check_energy()?;
                continue;
            }
            match frame(&mut self.simulation)? {
                Next::Continue(until) => {
                    self.take_steps(next_output.map_or(until, |time| time.min(until)))?
                }
                Next::Reset => self.reset()?,
                Next::Stop => return Ok(()),
            }
        }
        Err(Error::Interrupted)
    }

    fn take_steps(&mut self, until: f64) -> Result<()> {
        self.pace.burst(|most| {
            self.run.timed(|_| {
                let mut steps = (0..most).map(|_| self.simulation.step_towards(until));
                let arrived = steps.find(|step| !matches!(step, Ok(false))).unwrap_or(Ok(false))?;
                Ok(!arrived)
            })
        })?;
        let (time, (start, end)) = (self.simulation.time(), self.span);
        self.progress.set((time - start) / (end - start));
        self.progress.describe(format_args!("t = {time:.4}"));
        self.writer.checkpoint_if_due(&mut self.simulation)
    }

    fn reset(&mut self) -> Result<()> {
        if let Some(beginning) = &self.beginning {
            self.simulation = Simulation::resume(&self.run.backend, beginning.clone())?;
            self.writer.go_to(self.simulation.time());
        }
        Ok(())
    }

    /// Writes what was asked for. A run that has `stopped` early keeps its state so far, and then fails.
    fn conclude(mut self, stopped: Option<Error>, first_check: Option<Comparison>) -> Result<Report> {
        let simulation = &mut self.simulation;
        // The checkpoint goes first, since it needs no force sum and is what a long run can least spare.
        self.writer.write_progress(simulation)?;
        if interrupt::end_deferral() {
            self.writer.say_how_to_resume(simulation);
            return Err(Error::Interrupted);
        }
        let with_forces = self.writer.wants_forces();
        Progress::during("last force sum", || self.run.timed(|_| simulation.synchronise(with_forces)))?;
        self.writer.write_results(simulation)?;
        let last_check = first_check.as_ref().map(|_| judge(simulation)).transpose()?;

        let gpu_bytes = self.run.backend.gpu().map(|gpu| gpu.peak_memory());
        let mut report = self.run.finish()?;
        report.put("bodies", simulation.bodies()).number("time", simulation.time());
        report.number("energy_initial", simulation.initial().energy);
        report.number("energy_final", simulation.diagnostics()?.energy);
        report.number("energy_error", simulation.energy_error()?);
        report.put("interactions", simulation.interactions()).put("blocks", simulation.blocks());
        report.put("gpu_bytes", gpu_bytes.unwrap_or(0));
        if let Some(error) = stopped.or(simulation.check_energy().err()) {
            report.fail(error);
        }
        if let Some((first, last)) = first_check.zip(last_check) {
            report.check(&first.or_worse(last));
        }
        Ok(report)
    }
}
