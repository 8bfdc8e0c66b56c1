//! Where the bodies come from: a file, a built-in model or a checkpoint.

use std::path::{Path, PathBuf};

use clap::Args;

use super::numerics::Numerics;
use crate::cli::common::Run;
use crate::cli::memory;
use crate::cli::progress::Progress;
use crate::cli::report::{noted, notice};
use crate::cli::values;
use crate::error::Result;
use crate::formats::snapshot::{Columns, MAX_BODIES, Snapshot};
use crate::systems::nbody::{self, Checkpoint, Settings, Simulation};

const DEFAULT_BODIES: usize = 1024;
const DEFAULT_END_TIME: f64 = 0.5;
/// The thesis's. A file's bodies are points unless the user says otherwise.
const MODEL_SOFTENING: f64 = 1.0 / 256.0;

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(super) struct Input {
    /// A snapshot as text, CSV, .npy or tipsy, or - for standard input [default: --plummer 1024]
    #[arg(group = "bodies")]
    file: Option<PathBuf>,
    /// What the file's columns hold, such as x,y,z,vx,vy,vz,m; _ skips one
    #[arg(long, value_name = "LIST", requires = "file")]
    columns: Option<Columns>,
    /// Start from a Plummer sphere of N bodies, in standard units
    #[arg(long, value_name = "N", group = "bodies", value_parser = values::whole(1..=MAX_BODIES))]
    plummer: Option<usize>,
    /// Start from two Plummer spheres on a collision course, with N bodies in all
    #[arg(long, value_name = "N", group = "bodies", value_parser = values::whole(2..=MAX_BODIES))]
    clusters: Option<usize>,
    /// The model's random seed [default: 1]
    #[arg(long, value_name = "S", conflicts_with_all = ["file", "resume"], value_parser = values::seed)]
    seed: Option<u64>,
    /// Set the clock to T at the start [default: the file's time, or 0]
    #[arg(long, value_name = "T", conflicts_with = "resume", value_parser = values::finite)]
    start: Option<f64>,
    /// Go on from a checkpoint, with its settings or another --eta or --softening
    #[arg(long, value_name = "FILE", group = "bodies")]
    resume: Option<PathBuf>,
}

/// Makes the bodies. A large model takes seconds, so that waits until the flags are known to be good.
type Bodies = Box<dyn FnOnce(&Run) -> Result<Snapshot>>;

pub(super) enum Start {
    Fresh {
        bodies: Bodies,
        time: f64,
        settings: Settings,
    },
    /// With the settings that it is to go on with.
    Resumed(Box<Checkpoint>, Settings),
}

impl Input {
    /// The checkpoint that the run goes on from.
    pub(super) fn checkpoint(&self) -> Option<&Path> {
        self.resume.as_deref()
    }

    /// The start, and the layout of the file if there is one.
    pub(super) fn read(&self, numerics: &Numerics) -> Result<(Start, Option<String>)> {
        if let Some(path) = &self.resume {
            let mut checkpoint = Checkpoint::read(path)?;
            let settings = numerics.reconcile(&mut checkpoint).map_err(|error| error.in_file(path))?;
            return Ok((Start::Resumed(Box::new(checkpoint), settings), None));
        }
        let mut settings = Settings::default();
        let (time, gravity, layout, bodies): (_, _, _, Bodies) = match &self.file {
            Some(path) => {
                let (snapshot, layout) = noted(path, Snapshot::reading(path, self.columns.as_ref())?);
                let (time, gravity) = (snapshot.time, snapshot.gravity);
                (
                    time,
                    gravity,
                    Some(layout),
                    Box::new(|run| admit(run, snapshot.bodies.len()).map(|()| snapshot)),
                )
            }
            None => {
                settings.softening = MODEL_SOFTENING;
                (0.0, Some(1.0), None, self.model())
            }
        };
        numerics.apply(&mut settings);
        // Tables of G differ in their last digits.
        if let Some(gravity) = gravity.filter(|gravity| (settings.gravity / gravity - 1.0).abs() > 0.01) {
            notice(format!(
                "these bodies are in units in which --gravity is {gravity}, not {}",
                settings.gravity
            ));
        }
        Ok((Start::Fresh { bodies, time: self.start.unwrap_or(time), settings }, layout))
    }

    fn model(&self) -> Bodies {
        let (count, seed) =
            (self.clusters.or(self.plummer).unwrap_or(DEFAULT_BODIES), self.seed.unwrap_or(1));
        let generate = if self.clusters.is_some() { nbody::two_clusters } else { nbody::plummer };
        Box::new(move |run| admit(run, count).and_then(|()| generate(count, seed)))
    }
}

/// Refuses more bodies than the device or the host can hold.
fn admit(run: &Run, count: usize) -> Result<()> {
    run.require_line(count)?;
    let footprint = if run.is_checked() { memory::CHECKED_NBODY } else { memory::NBODY };
    footprint.require(run, count, 0, format_args!("a run of {count} bodies"))
}

impl Start {
    pub(super) fn settings(&self) -> &Settings {
        match self {
            Self::Fresh { settings, .. } | Self::Resumed(_, settings) => settings,
        }
    }

    /// The time at which the run began, and the one that it has reached.
    pub(super) fn times(&self) -> [f64; 2] {
        match self {
            Self::Fresh { time, .. } => [*time; 2],
            Self::Resumed(checkpoint, _) => [checkpoint.start(), checkpoint.time()],
        }
    }

    /// Begins a run that is bound for `until`.
    pub(super) fn simulation(self, run: &mut Run, until: f64) -> Result<Simulation> {
        match self {
            Self::Fresh { bodies, time, settings } => Progress::during("first force sum", || {
                Simulation::check_start(&settings, time, until)?;
                let mut snapshot = bodies(run)?;
                snapshot.time = time;
                let mut simulation =
                    run.timed(|backend| Simulation::unmeasured(backend, &snapshot, &settings, until))?;
                simulation.measure_start()?;
                Ok(simulation)
            }),
            Self::Resumed(checkpoint, settings) => {
                admit(run, checkpoint.bodies())?;
                let changes = changes(checkpoint.settings(), &settings);
                let mut simulation = run.timed(|backend| Simulation::resume(backend, *checkpoint))?;
                if !changes.is_empty() {
                    run.timed(|_| simulation.amend(settings.eta, settings.softening))?;
                    let time = simulation.time();
                    notice(format!(
                        "at t = {time}, {changes}; the energy error is measured afresh from here"
                    ));
                }
                simulation.aim_at(until)?;
                Ok(simulation)
            }
        }
    }

    pub(super) fn end_time(&self, asked: Option<f64>) -> f64 {
        match (self, asked) {
            (&Self::Fresh { time, .. }, Some(0.0)) if time > 0.0 => {
                notice(format!("--until 0 is one force sum, at the input's own time of {time}"));
                time
            }
            (_, Some(until)) => until,
            (Self::Fresh { .. }, None) => DEFAULT_END_TIME,
            (Self::Resumed(checkpoint, _), None) => checkpoint.goal(),
        }
    }
}

/// What a resume changes, in words.
fn changes(old: &Settings, new: &Settings) -> String {
    let both = [("--eta", old.eta, new.eta), ("--softening", old.softening, new.softening)];
    let changed = both.into_iter().filter(|(_, old, new)| old != new);
    changed
        .map(|(flag, old, new)| format!("{flag} changes from {old} to {new}"))
        .collect::<Vec<_>>()
        .join(", and ")
}
