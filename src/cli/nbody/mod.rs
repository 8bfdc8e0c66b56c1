//! `quadpass nbody`.

mod input;
mod numerics;
mod outputs;

use clap::Args;
use serde_json::json;

use self::input::Input;
use self::numerics::Numerics;
use self::outputs::Outputs;
use super::common::{Common, Run};
use super::flags::with_flags;
use super::progress::Progress;
use super::report::{Report, tell};
use super::series::Series;
use super::simulate::{Job, simulate};
use super::values;
use super::watch::Watch;
use crate::error::Result;
use crate::stream::Backend;
use crate::systems::nbody::{Beginning, Checkpoint, Simulation};
use crate::verify::Verdict;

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
        let (start, layout) = self.input.read(&self.numerics)?;
        let mut run = self.common.start()?;
        let (until, settings) = (start.end_time(self.until), start.settings().clone());
        let [began, now] = start.times();
        let plan = self.outputs.plan(began, until)?;
        let snapshots = self.outputs.series(&start, &plan)?;
        self.outputs.announce_replacement(&self.input);
        // A checkpoint keeps the settings for later steps.
        let precision = self.numerics.explain(&start, &run.backend, until > now || plan.checkpoint.is_some());
        let watcher = self.watch.start(&self.common, &run)?;
        let mut simulation = start.simulation(&mut run, until)?;
        let reset = self.watch.view.then(|| simulation.checkpoint()).transpose()?;
        let job = NbodyJob { outputs: &self.outputs, snapshots, reset, beginning: None, warned: 0 };
        let mut report = simulate(job, simulation, &plan, run, watcher)?;
        report.put("integrator", settings.integrator).put("precision", precision);
        report.number("softening", settings.softening).layout(layout);
        Ok(report)
    }
}

struct NbodyJob<'a> {
    outputs: &'a Outputs,
    snapshots: Option<Series<'a>>,
    /// Where the window's reset goes back to. It is kept only if there is a window.
    reset: Option<Checkpoint>,
    /// Where `--check` starts from.
    beginning: Option<Beginning>,
    /// How many of the simulation's warnings have been printed.
    warned: usize,
}

impl NbodyJob<'_> {
    fn print_warnings(&mut self, simulation: &Simulation) {
        for warning in simulation.warnings().skip(self.warned) {
            tell("warning", warning);
            self.warned += 1;
        }
    }
}

impl Job<Simulation> for NbodyJob<'_> {
    /// After a collision, the last sound state is kept.
    const SURVIVES_FAILURE: bool = true;

    fn check_start(&mut self, simulation: &mut Simulation, _: &Backend) -> Result<Option<Verdict>> {
        self.beginning = Some(simulation.beginning()?);
        Ok(None)
    }

    fn write_output(&mut self, simulation: &mut Simulation, run: &mut Run, number: u64) -> Result<()> {
        run.timed(|_| simulation.synchronise(self.outputs.keeps_history()))?;
        if let Some(series) = &self.snapshots {
            series.write(number, |path| simulation.snapshot()?.write(path))?;
        }
        self.outputs.record(simulation)?;
        simulation.check_energy()
    }

    fn inspect(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.print_warnings(simulation);
        Ok(())
    }

    fn write_checkpoint(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.outputs.write_progress(simulation)
    }

    fn restart(&mut self, simulation: &mut Simulation, backend: &Backend) -> Result<Simulation> {
        self.warned = 0;
        Simulation::resume(backend, self.reset.clone().map_or_else(|| simulation.checkpoint(), Ok)?)
    }

    fn finish(&mut self, simulation: &mut Simulation, run: &mut Run) -> Result<Report> {
        let with_forces = self.outputs.wants_forces() || self.outputs.keeps_history();
        Progress::during("last force sum", || run.timed(|_| simulation.synchronise(with_forces)))?;
        self.outputs.write_results(simulation)?;

        let mut report = run.finish()?;
        report.put("bodies", simulation.bodies()).number("time", simulation.time());
        report.number("energy_initial", simulation.initial().energy);
        report.number("energy_final", simulation.diagnostics()?.energy);
        report.number("energy_error", simulation.energy_error()?);
        report.put("interactions", simulation.interactions()).put("blocks", simulation.blocks());
        report.put("gpu_bytes", run.backend.gpu().map_or(0, |gpu| gpu.peak_memory()));
        let energy = simulation.check_energy();
        self.print_warnings(simulation);
        if self.warned > 0 {
            let entry = |warning| json!({ "message": with_flags(warning) });
            report.put("warnings", simulation.warnings().map(entry).collect::<Vec<_>>());
        }
        Ok(report.stopped_by(energy.err()))
    }

    fn check_end(self, mut simulation: Simulation, _: &Backend) -> Result<Verdict> {
        let beginning = self.beginning.map_or_else(|| simulation.beginning(), Ok)?;
        simulation.compare(beginning)
    }
}
