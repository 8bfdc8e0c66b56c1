//! The files that a run writes.

use std::path::PathBuf;

use clap::Args;

use super::input::{Input, Start};
use crate::cli::destination::{Destination, Writes};
use crate::cli::report::notice;
use crate::cli::series::Series;
use crate::cli::simulate::{Plan, Schedule};
use crate::cli::values;
use crate::error::{Result, refuse};
use crate::formats::snapshot::Snapshot;
use crate::formats::{atomic, npy};
use crate::systems::nbody::{Simulation, history};

/// The most output times in a run. A snapshot's number has six digits.
const MAX_OUTPUTS: u32 = 100_000;
/// The diagnostics divide a run into this many intervals, unless `--every` is given.
const DEFAULT_INTERVALS: f64 = 50.0;

#[derive(Args)]
#[command(next_help_heading = "Output")]
#[command(group(clap::ArgGroup::new("timed").args(["snapshots", "diagnostics", "plot"]).multiple(true)))]
pub(super) struct Outputs {
    /// Write the bodies at the end: .txt, .csv or .npy without loss, or .tipsy
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = Writes::checked_by(Snapshot::check_extension).or_replaces(&["file"]))]
    out: Option<Destination>,
    /// Write the rows `ax ay az jx jy jz potential` at the end, as .npy
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["npy"]))]
    forces: Option<Destination>,
    /// The time between snapshots, and between rows of diagnostics [default: a fiftieth of the run]
    #[arg(long, value_name = "DT", requires = "timed", value_parser = values::positive)]
    every: Option<f64>,
    /// Write DIR/snapshot-000000.txt and so on, from the start of the run
    #[arg(long, value_name = "DIR", requires = "every")]
    snapshots: Option<PathBuf>,
    /// The snapshots' format
    #[arg(long, value_name = "FORMAT", requires = "snapshots", default_value = "txt")]
    #[arg(value_parser = ["txt", "csv", "npy", "tipsy"])]
    snapshot_format: String,
    /// Write energy, momenta, radii, the core, the hardest binary and escapers over time, as .csv
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["csv"]))]
    diagnostics: Option<Destination>,
    /// Draw the same as .svg
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["svg"]))]
    plot: Option<Destination>,
    /// Keep a checkpoint for --resume: now and then, at the end, and when the run is stopped
    #[arg(long, value_name = "FILE", value_parser = Writes::any_name().or_replaces(&["resume"]))]
    checkpoint: Option<Destination>,
    /// The wall-clock time between checkpoints
    #[arg(long, value_name = "SECONDS", default_value_t = 60.0, requires = "checkpoint")]
    #[arg(value_parser = values::not_negative)]
    checkpoint_every: f64,
}

impl Outputs {
    /// For a run that began at `start`. It refuses what it can before any work.
    pub(super) fn plan(&self, start: f64, until: f64) -> Result<Plan<'_, f64>> {
        let every = self.every.or(self.keeps_history().then(|| (until - start) / DEFAULT_INTERVALS));
        let outputs = every.filter(|&every| every > 0.0).map(|every| Schedule { origin: start, every });
        if let Some(count) =
            self.every.map(|every| (until - start) / every).filter(|&count| count > MAX_OUTPUTS.into())
        {
            refuse!(
                "--every asks for {count:.3e} outputs up to --until, and the limit is {MAX_OUTPUTS}; give a longer time"
            );
        }
        let checkpoint = self.checkpoint.as_deref().map(|path| (path, self.checkpoint_every));
        Ok(Plan { name: "nbody", clock: "t =", last: until, outputs, checkpoint })
    }

    /// The snapshots from the start on. It refuses, before any work, what it can see would replace another series.
    pub(super) fn series(&self, start: &Start, plan: &Plan<f64>) -> Result<Option<Series<'_>>> {
        let [_, now] = start.times();
        let (Some(folder), Some(schedule)) = (&self.snapshots, plan.outputs) else { return Ok(None) };
        let series = Series::new(folder, |number| format!("snapshot-{number:06}.{}", self.snapshot_format));
        let due: Vec<_> = schedule.between(now, plan.last).collect();
        let (numbers, first) = (due.iter().map(|&(number, _)| number), due.first().copied());
        series.prepare(first.map_or(0, |(number, _)| number))?;
        let clash = if let Start::Resumed(checkpoint, _) = start {
            let at_start = first.filter(|&(_, time)| time == now);
            if let Some((number, _)) = at_start {
                series.resume_at(number);
            }
            // Under another --every, the same number stands for another time. Not every format keeps that.
            if ["txt", "tipsy"].contains(&self.snapshot_format.as_str()) {
                series.first_taken(numbers).filter(|&number| {
                    Snapshot::read(&series.path(number), None)
                        .map_or(true, |old| !due.contains(&(number, old.time)))
                })
            } else {
                match checkpoint.snapshot_interval() {
                    Some(interval) if interval == schedule.every => None,
                    Some(_) => series.first_taken(numbers),
                    None => series.first_taken(numbers.skip(at_start.is_some().into())),
                }
            }
        } else {
            // The first snapshot is judged as it is written, which is before any step.
            series.first_taken(numbers.skip(1))
        };
        clash.map_or(Ok(()), |number| Err(series.refusal(number)))?;
        Ok(Some(series))
    }

    /// Says so if the checkpoint will replace any file but the one that this run goes on from.
    pub(super) fn announce_replacement(&self, input: &Input) {
        if let Some(path) = self.checkpoint.as_ref().filter(|path| path.exists())
            && input.checkpoint().map(atomic::resolve) != Some(atomic::resolve(path))
        {
            notice(format!(
                "{0} is there already, and this run's checkpoint will replace it; --resume {0} goes on from it instead",
                path.display()
            ));
        }
    }

    pub(super) fn keeps_history(&self) -> bool {
        self.diagnostics.is_some() || self.plot.is_some()
    }

    pub(super) fn wants_forces(&self) -> bool {
        self.forces.is_some()
    }

    /// Adds a row to the diagnostics, if any are wanted.
    pub(super) fn record(&self, simulation: &mut Simulation) -> Result<()> {
        if self.keeps_history() { simulation.record() } else { Ok(()) }
    }

    /// The checkpoint, and the diagnostics so far.
    pub(super) fn write_progress(&self, simulation: &mut Simulation) -> Result<()> {
        if let Some(path) = &self.checkpoint {
            let interval = self.snapshots.as_ref().and(self.every);
            simulation.checkpoint()?.with_snapshot_interval(interval).write(path)?;
        }
        atomic::together(|| self.write_history(simulation))
    }

    fn write_history(&self, simulation: &Simulation) -> Result<()> {
        if let Some(path) = &self.diagnostics {
            history::write_csv(path, simulation.history())?;
        }
        if let Some(path) = &self.plot {
            history::write_plot(path, simulation.history(), simulation.initial())?;
        }
        Ok(())
    }

    /// What belongs to the end of the run. A last row of diagnostics that is off the schedule stays out of the
    /// checkpoint, so that a resumed run's table is an unbroken one's.
    pub(super) fn write_results(&self, simulation: &mut Simulation) -> Result<()> {
        if let Some(path) = &self.out {
            simulation.snapshot()?.write(path)?;
        }
        if let Some(path) = &self.forces {
            npy::write(path, &[simulation.bodies(), 7], simulation.forces()?.into_iter().flatten())?;
        }
        self.record(simulation)?;
        self.write_history(simulation)
    }
}
