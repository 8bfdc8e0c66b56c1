//! The files that a run writes.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::destination::{self, Destination, Writes};
use crate::cli::simulate::{Plan, Schedule};
use crate::cli::values;
use crate::error::{Result, refuse};
use crate::formats::snapshot::Snapshot;
use crate::formats::{atomic, npy};
use crate::systems::nbody::{Simulation, history};

/// The most output times in a run. A snapshot's number has six digits.
const MAX_OUTPUTS: u32 = 100_000;
const SNAPSHOT_STEM: &str = "snapshot-";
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
    /// Write energy, momenta, virial ratio and Lagrangian radii over time, as .csv
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["csv"]))]
    diagnostics: Option<Destination>,
    /// Draw the same as .svg
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["svg"]))]
    plot: Option<Destination>,
    /// Keep a checkpoint for --resume: now and then, at the end, and on Ctrl-C
    #[arg(long, value_name = "FILE", value_parser = Writes::any_name().or_replaces(&["resume"]))]
    checkpoint: Option<Destination>,
    /// The wall-clock time between checkpoints
    #[arg(long, value_name = "SECONDS", default_value_t = 60.0, requires = "checkpoint")]
    #[arg(value_parser = values::not_negative)]
    checkpoint_every: f64,
}

impl Outputs {
    /// For a run that began at `start` and is now at `now`. It refuses what it can before any work.
    pub(super) fn plan(&self, input: Option<&Path>, [start, now, until]: [f64; 3]) -> Result<Plan<'_, f64>> {
        let every = self.every.or(self.keeps_history().then(|| (until - start) / DEFAULT_INTERVALS));
        let outputs = every.filter(|&every| every > 0.0).map(|every| Schedule { origin: start, every });
        if let Some(count) =
            self.every.map(|every| (until - start) / every).filter(|&count| count > MAX_OUTPUTS.into())
        {
            refuse!(
                "--every asks for {count:.3e} outputs up to --until, and the limit is {MAX_OUTPUTS}; give a longer time"
            );
        }
        if let Some(folder) = &self.snapshots {
            let first = outputs.and_then(|outputs| outputs.between(now, until).next());
            let first = self.snapshot_path(folder, first.map_or(0, |(number, _)| number));
            destination::prepare_folder("--snapshots", folder, &first)?;
            if let Some(input) = input.filter(|input| is_snapshot_in(folder, input)) {
                refuse!(
                    "{}: a new run numbers its snapshots from 0, and would write over this series; give \
                     --snapshots another folder",
                    input.display()
                );
            }
        }
        let checkpoint = self.checkpoint.as_deref().map(|path| (path, self.checkpoint_every));
        Ok(Plan { name: "nbody", clock: "t =", last: until, outputs, checkpoint })
    }

    fn keeps_history(&self) -> bool {
        self.diagnostics.is_some() || self.plot.is_some()
    }

    pub(super) fn wants_forces(&self) -> bool {
        self.forces.is_some()
    }

    /// Writes what is due at the output time of this `number`.
    pub(super) fn write_timed(&self, simulation: &mut Simulation, number: u64) -> Result<()> {
        if let Some(folder) = &self.snapshots {
            simulation.snapshot()?.write(&self.snapshot_path(folder, number))?;
        }
        if self.keeps_history() { simulation.record() } else { Ok(()) }
    }

    fn snapshot_path(&self, folder: &Path, number: u64) -> PathBuf {
        folder.join(format!("{SNAPSHOT_STEM}{number:06}.{}", self.snapshot_format))
    }

    /// The checkpoint, and the diagnostics so far.
    pub(super) fn write_progress(&self, simulation: &mut Simulation) -> Result<()> {
        if let Some(path) = &self.checkpoint {
            simulation.checkpoint()?.write(path)?;
        }
        self.write_history(simulation)
    }

    fn write_history(&self, simulation: &Simulation) -> Result<()> {
        if let Some(path) = &self.diagnostics {
            history::write_csv(path, simulation.history(), simulation.initial())?;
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
        if self.keeps_history() {
            simulation.record()?;
        }
        self.write_history(simulation)
    }
}

fn is_snapshot_in(folder: &Path, file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default();
    name.to_string_lossy().starts_with(SNAPSHOT_STEM)
        && atomic::resolve(&folder.join(name)) == atomic::resolve(file)
}
