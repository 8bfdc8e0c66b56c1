//! `quadpass particles`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::common::{Common, Run};
use super::destination::{Destination, Writes};
use super::flags::with_flags;
use super::memory;
use super::report::{Report, noted, tell};
use super::series::Series;
use super::simulate::{Job, Plan, Schedule, simulate};
use super::watch::Watch;
use super::{ignored, values};
use crate::error::{Result, refuse};
use crate::formats::npy;
use crate::stream::Backend;
use crate::systems::particles::{self, MAX_COUNT, MAX_STEPS, SceneFile, Simulation};
use crate::verify::Verdict;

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

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        let file = self.scene_file()?;
        if self.print_scene {
            let of_a_run = ["--steps", "--backend", "--kernel", "--check", "--trace"];
            let of_pictures = ["--picture-size", "--frames", "--fps", "--no-caption"];
            ignored::note(&[&of_a_run[..], &of_pictures].concat(), "--print-scene runs nothing");
            let mut report = Report::default();
            report.put("scene", file.text());
            return Ok(report.with_text(file.text()));
        }
        let first_step = self.from_step.unwrap_or(0);
        let read = |path: &PathBuf| particles::state_reading(path).map(|reading| noted(path, reading));
        let (state, layout) = self.state.as_ref().map(read).transpose()?.unzip();
        let scene = state.map_or_else(|| file.scene(), |state| file.scene_from(state, first_step))?;
        let steps = self.steps.unwrap_or(scene.steps().saturating_sub(first_step));
        scene.check_steps(first_step, steps)?;
        if self.pressure.is_some() && !scene.is_fluid() {
            refuse!("--pressure needs a scene with a [fluid], such as --scene dam-break");
        }
        let outputs = self.every.map(|every| Schedule { origin: 0, every: every as f64 });
        let plan = Plan { outputs, ..Plan::new("particles", (first_step + steps) as u64) };
        let snapshots = self.series(first_step as u64, plan.last)?;

        let mut run = self.common.start()?;
        let watcher = self.watch.start(&self.common, &run)?;
        run.require_line(scene.count())?;
        let footprint = if scene.is_fluid() { memory::FLUID } else { memory::PARTICLES };
        // The check keeps several states, beside its twin.
        let footprint = footprint.plus(if run.is_checked() { 420 } else { 0 });
        footprint.require(&run, scene.count(), 0, format_args!("a scene of {} particles", scene.count()))?;
        let simulation = run.timed(|backend| Simulation::new(backend, scene))?;
        let mut report = simulate(ParticlesJob { flags: &self, snapshots }, simulation, &plan, run, watcher)?;
        report.layout(layout);
        Ok(report)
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

    /// The snapshots of the steps from `first` to `last`, which number them.
    fn series(&self, first: u64, last: u64) -> Result<Option<Series<'_>>> {
        let (Some(folder), Some(every)) = (&self.snapshots, self.every) else { return Ok(None) };
        let series = Series::new(folder, |step| format!("particles-{step:08}.{}", self.snapshot_format));
        series.prepare(first)?;
        if first > 0 {
            series.resume_at(first);
        } else if let Some(step) = series.first_taken((0..=last).step_by(every).skip(1)) {
            return Err(series.refusal(step));
        }
        Ok(Some(series))
    }
}

struct ParticlesJob<'a> {
    flags: &'a Arguments,
    snapshots: Option<Series<'a>>,
}

impl Job<Simulation> for ParticlesJob<'_> {
    fn write_output(&mut self, simulation: &mut Simulation, _: &mut Run, _: u64) -> Result<()> {
        let Some(series) = &self.snapshots else { return Ok(()) };
        series.write(simulation.steps_done() as u64, |path| {
            particles::write_state(path, &simulation.state()?, simulation.fluid_state()?.as_deref())
        })
    }

    fn inspect(&mut self, simulation: &mut Simulation) -> Result<()> {
        simulation.ensure_sound()
    }

    fn restart(&mut self, simulation: &mut Simulation, backend: &Backend) -> Result<Simulation> {
        Simulation::new(backend, simulation.scene().clone())
    }

    fn finish(&mut self, simulation: &mut Simulation, run: &mut Run) -> Result<Report> {
        let warning = simulation.precision_warning()?;
        let (state, contacts, fluid) =
            run.timed(|_| Ok((simulation.state()?, simulation.contacts()?, simulation.fluid_state()?)))?;
        if let Some(path) = &self.flags.out {
            particles::write_state(path, &state, fluid.as_deref())?;
        }
        if let (Some(path), Some(fluid)) = (&self.flags.pressure, &fluid) {
            npy::write(path, &[fluid.len(), 2], fluid.as_flattened().iter().copied())?;
        }

        let (scene, done, mut report) = (simulation.scene(), simulation.steps_done(), run.finish()?);
        report.put("particles", scene.count()).put("steps", done - self.flags.from_step.unwrap_or(0));
        report.put("dt", scene.dt()).put("time", done as f64 * scene.dt());
        report.put("bounds", bounds(&state)).put("radius", scene.radius());
        if let Some(contacts) = contacts {
            report.put("contacts", contacts);
        }
        warning.iter().for_each(|warning| tell("warning", warning));
        report.put("warnings", Vec::from_iter(warning.as_deref().map(with_flags)));
        Ok(report)
    }

    fn check_end(self, simulation: Simulation, _: &Backend) -> Result<Verdict> {
        simulation.judge()
    }
}

/// `[[min], [max]]` of the positions.
fn bounds(state: &[[f64; 6]]) -> [[f64; 3]; 2] {
    let extreme = |pick: fn(f64, f64) -> f64| {
        std::array::from_fn(|axis| state.iter().map(|row| row[axis]).reduce(pick).unwrap_or(0.0))
    };
    [extreme(f64::min), extreme(f64::max)]
}
