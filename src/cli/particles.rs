//! `quadpass particles`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::common::{Common, Run};
use super::destination::{self, Destination, Writes};
use super::pace::Pace;
use super::progress::Progress;
use super::report::Report;
use super::values;
use super::watch::{Next, Watch, Watcher};
use crate::error::{Result, refuse};
use crate::formats::npy;
use crate::systems::particles::{self, MAX_COUNT, MAX_STEPS, Scene, SceneFile, Simulation};
use crate::verify::Comparison;

/// Particle systems: sprays, cloth, colliding balls and water
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass particles --scene fountain --view
  quadpass particles --scene dam-break --count 2000 --movie dam.gif
  quadpass particles --scene balls --steps 100 --check --out balls.npy
  quadpass particles --scene cloth --print-scene > mine.toml
  quadpass particles mine.toml --every 100 --snapshots frames")]
pub(super) struct Arguments {
    /// A scene, or - for standard input
    #[arg(value_name = "SCENE.toml", conflicts_with = "scene")]
    file: Option<PathBuf>,
    /// A built-in scene
    #[arg(long, value_name = "NAME", default_value = "fountain")]
    #[arg(value_parser = PossibleValuesParser::new(SceneFile::built_in_names()))]
    scene: String,
    /// The number of particles; their size and the time step follow [default: the scene's]
    #[arg(long, value_name = "N", conflicts_with = "state", value_parser = values::whole(1..=MAX_COUNT))]
    count: Option<usize>,
    /// How many steps to take [default: up to the scene's duration]
    #[arg(long, value_name = "N", value_parser = values::whole(0..=MAX_STEPS))]
    steps: Option<usize>,
    /// Print the scene as TOML, to start one of your own from, and run nothing
    #[arg(long, conflicts_with_all = ["state", "out", "pressure", "snapshots", "view", "image", "movie"])]
    print_scene: bool,
    /// Start from the rows `x y z vx vy vz` of a .npy or CSV file
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// The step at which that state was saved, to go on exactly from there
    #[arg(long, value_name = "N", requires = "state", value_parser = values::whole(0..=MAX_STEPS))]
    from_step: Option<usize>,
    /// Write the final state as .npy, .csv or .ply
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = Writes::checked_by(particles::check_extension).or_replaces(&["state"]))]
    out: Option<Destination>,
    /// Write a fluid's final rows `density pressure`
    #[arg(long, value_name = "FILE.npy", value_parser = Writes::ending(&["npy"]))]
    pressure: Option<Destination>,
    /// Write a snapshot at every multiple of N steps
    #[arg(long, value_name = "N", requires = "snapshots", value_parser = values::whole(1..=MAX_STEPS))]
    every: Option<usize>,
    /// The folder for the snapshots, which are numbered by their step
    #[arg(long, value_name = "DIR", requires = "every")]
    snapshots: Option<PathBuf>,
    /// The snapshots' format
    #[arg(long, value_name = "FORMAT", requires = "snapshots", default_value = "ply")]
    #[arg(value_parser = ["ply", "npy", "csv"])]
    snapshot_format: String,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    common: Common,
}

/// How often the run is asked whether it has blown up.
const INSPECT_EVERY: Duration = Duration::from_millis(500);
/// The fewest steps in a burst. It doubles from here, and so soon holds only whole tuned passes.
const LEAST_BURST: usize = 8;

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        let file = self.scene_file()?;
        if self.print_scene {
            let mut report = Report::default();
            report.put("scene", file.text());
            return Ok(report.with_text(file.text()));
        }
        let first_step = self.from_step.unwrap_or(0);
        let scene = match &self.state {
            Some(path) => file.scene_from(particles::read_state(path)?, first_step)?,
            None => file.scene()?,
        };
        let steps = self.steps.unwrap_or(scene.steps().saturating_sub(first_step));
        scene.check_steps(first_step, steps)?;
        self.check_outputs(&scene)?;

        let mut run = self.common.start()?;
        let watcher = self.watch.start(&self.common, &run)?;
        let mut simulation = run.timed(|backend| Simulation::new(backend, scene))?;
        let mut checks: Vec<Comparison> = Vec::new();
        if self.common.check {
            checks.extend(simulation.compare_maps()?.into_iter().chain([simulation.compare()?]));
        }
        self.simulate(&mut run, watcher, &mut simulation, steps)?;
        let (state, contacts, fluid) =
            run.timed(|_| Ok((simulation.state()?, simulation.contacts()?, simulation.fluid_state()?)))?;
        if let Some(path) = &self.out {
            particles::write_state(path, &state, fluid.as_deref())?;
        }
        if let (Some(path), Some(fluid)) = (&self.pressure, &fluid) {
            npy::write(path, &[fluid.len(), 2], fluid.as_flattened().iter().copied())?;
        }

        let (scene, mut report) = (simulation.scene(), run.finish()?);
        report.put("particles", scene.count()).put("steps", simulation.steps_done() - first_step);
        report.put("dt", scene.dt()).put("time", simulation.steps_done() as f64 * scene.dt());
        report.put("bounds", bounds(&state)).put("radius", scene.radius());
        if let Some(contacts) = contacts {
            report.put("contacts", contacts);
        }
        if self.common.check {
            report.check(&checks.into_iter().fold(simulation.compare()?, Comparison::or_worse));
        }
        Ok(report)
    }

    /// Takes the steps, pausing for pictures, snapshots and the progress bar.
    fn simulate(
        &self,
        run: &mut Run,
        watcher: Watcher,
        simulation: &mut Simulation,
        steps: usize,
    ) -> Result<()> {
        let (first, progress) = (simulation.steps_done(), Progress::new("particles"));
        let mut follower = watcher.follow("step", first as u64, (first + steps) as u64);
        let (mut pace, mut inspected) = (Pace::new(LEAST_BURST), Instant::now());
        loop {
            let done = simulation.steps_done();
            if let Some(path) = self.snapshot_path(done) {
                particles::write_state(&path, &simulation.state()?, simulation.fluid_state()?.as_deref())?;
            }
            let until = match follower.frame(done as u64, || simulation.picture())? {
                Next::Continue(until) => until as usize,
                Next::Reset => {
                    *simulation =
                        run.timed(|backend| Simulation::new(backend, simulation.scene().clone()))?;
                    continue;
                }
                Next::Stop => return Ok(()),
            };
            let left = self.every.map_or(until, |every| until.min((done + 1).next_multiple_of(every))) - done;
            pace.burst(|most| run.timed(|_| simulation.advance(most.min(left))).map(|()| most < left))?;
            progress.set((simulation.steps_done() - first) as f64 / steps as f64);
            if inspected.elapsed() > INSPECT_EVERY {
                simulation.ensure_sound()?;
                inspected = Instant::now();
            }
        }
    }

    fn scene_file(&self) -> Result<SceneFile> {
        let file = match &self.file {
            Some(path)
                if !path.exists() && SceneFile::built_in_names().any(|name| path.as_os_str() == name) =>
            {
                refuse!("{0}: there is no such file; for the built-in scene, use --scene {0}", path.display())
            }
            Some(path) => SceneFile::read(path)?,
            None => SceneFile::built_in(&self.scene)?,
        };
        match self.count {
            Some(count) => file.with_count(count),
            None => Ok(file),
        }
    }

    fn check_outputs(&self, scene: &Scene) -> Result<()> {
        if self.pressure.is_some() && !scene.is_fluid() {
            refuse!("--pressure needs a scene with a [fluid], such as --scene dam-break");
        }
        match (&self.snapshots, self.snapshot_path(0)) {
            (Some(folder), Some(first)) => destination::prepare_folder("--snapshots", folder, &first),
            _ => Ok(()),
        }
    }

    /// Where the snapshot of `step` goes, if one is due.
    fn snapshot_path(&self, step: usize) -> Option<PathBuf> {
        let folder =
            self.snapshots.as_ref().filter(|_| self.every.is_some_and(|n| step.is_multiple_of(n)))?;
        Some(folder.join(format!("particles-{step:08}.{}", self.snapshot_format)))
    }
}

/// `[[min], [max]]` of the positions.
fn bounds(state: &[[f64; 6]]) -> [[f64; 3]; 2] {
    let extreme = |pick: fn(f64, f64) -> f64| {
        std::array::from_fn(|axis| state.iter().map(|row| row[axis]).reduce(pick).unwrap_or(0.0))
    };
    [extreme(f64::min), extreme(f64::max)]
}
