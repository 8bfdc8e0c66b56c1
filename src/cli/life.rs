//! `quadpass life`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};

use super::common::{Common, Run};
use super::destination::{Destination, Writes};
use super::memory;
use super::report::{Report, noted, notice};
use super::simulate::{Job, Plan, Schedule, advance_twin, simulate};
use super::watch::Watch;
use super::{ignored, values};
use crate::error::{Error, Result, refuse};
use crate::stream::Backend;
use crate::systems::life::{
    self, History, Life, MAX_CELLS, MAX_SAMPLES, MAX_SIDE, Overrides, Pattern, Topology,
};
use crate::verify::{Comparison, Verdict};

const MAX_STEPS: u64 = 1_000_000_000;

/// Conway's Life, or any other two-state B/S rule, with the same results as Golly
#[derive(Args)]
#[command(group(ArgGroup::new("history").multiple(true)), after_help = "\
Examples:
  quadpass life --check
  quadpass life gun.rle --steps 5000 --out later.rle
  quadpass life gun.rle --view
  quadpass life gun.rle --size 333x257 --kernel classic
  quadpass life --soup 0.5 --size 4096 --topology torus --rule B36/S23 --plot population.svg")]
pub(super) struct Arguments {
    /// RLE, plaintext, Life 1.05 or 1.06, macrocell or .npy, perhaps gzipped, or - for standard input
    /// [default: the R-pentomino on a 1024x1024 plane]
    file: Option<PathBuf>,
    /// Start from a random grid, with this share of its cells alive
    #[arg(long, value_name = "DENSITY", value_parser = values::within(0.0..=1.0), conflicts_with = "file")]
    soup: Option<f64>,
    /// Which random grid
    #[arg(long, value_name = "S", default_value_t = 1, requires = "soup", value_parser = values::seed)]
    seed: u64,
    /// A bounded grid [default: the file's, or else unbounded; 1024x1024 with no file]
    #[arg(long, value_name = "WxH", value_parser = values::size(1..=MAX_SIDE as usize))]
    size: Option<[usize; 2]>,
    /// What lies beyond the grid's edges [default: the file's, or else plane]
    #[arg(long, value_enum)]
    topology: Option<TopologyName>,
    /// A rule such as B36/S23, or with a grid, B36/S23:T64,64 [default: the file's, or else B3/S23]
    #[arg(long)]
    rule: Option<String>,
    /// How many generations to run
    #[arg(long, value_name = "G", default_value_t = 1000, value_parser = values::whole(0..=MAX_STEPS))]
    steps: u64,
    /// Write the last generation: .rle, .rle.gz, .cells (plaintext), .png or .npy
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = Writes::checked_by(life::check_extension).or_replaces(&["file"]))]
    out: Option<Destination>,
    /// In a .png of --out, draw the live cells black on white, as Golly reads an image
    #[arg(long, requires = "out")]
    black_cells: bool,
    /// Write the population over time as a table
    #[arg(long, value_name = "FILE.csv", group = "history", value_parser = Writes::ending(&["csv"]))]
    population: Option<Destination>,
    /// Draw the population over time
    #[arg(long, value_name = "FILE.svg", group = "history", value_parser = Writes::ending(&["svg"]))]
    plot: Option<Destination>,
    /// Count the population only every so many generations
    #[arg(long, value_name = "G", default_value_t = 1, requires = "history")]
    #[arg(value_parser = values::whole(1..=MAX_STEPS))]
    every: u64,
    /// The most cells of a grid; the unbounded plane stops growing there
    #[arg(long, value_name = "N", default_value_t = MAX_CELLS, value_parser = values::whole(1..=MAX_CELLS))]
    max_cells: u64,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
enum TopologyName {
    /// Cells that stay dead
    Plane,
    /// The opposite edge
    Torus,
    /// More of the plane; --size is then only the size of a soup
    Unbounded,
}

impl Arguments {
    pub(super) fn execute(mut self) -> Result<Report> {
        if self.keeps_history() && self.steps / self.every > MAX_SAMPLES {
            let every = self.steps.div_ceil(MAX_SAMPLES);
            refuse!(
                "the population can be counted at most {MAX_SAMPLES} times; give --every {every} or more"
            );
        }
        if matches!(self.topology, Some(TopologyName::Unbounded)) && self.soup.is_none() {
            ignored::note(&["--size"], "the unbounded plane has no size");
        }
        if self.black_cells && !self.out.as_ref().is_some_and(|out| out.has_extension("png")) {
            refuse!("--black-cells is for a picture; end the name of --out in .png");
        }
        let (mut run, start) = self.prepare()?;
        // A pattern that outgrows the memory then stops as at any other limit, and is kept.
        self.max_cells = self.max_cells.min(memory::LIFE.room_to_grow(&run)?.max(start.extent().area()));
        let watcher = self.watch.start(&self.common, &run)?;
        let life = run.timed(|backend| Life::within(backend, &start, self.max_cells))?;
        let first = start.generation();
        let outputs = self.keeps_history().then_some(Schedule { origin: first, every: self.every as f64 });
        let plan = Plan { clock: "generation", outputs, ..Plan::new("life", first + self.steps) };
        simulate(LifeJob { flags: &self, start, history: History::default() }, life, &plan, run, watcher)
    }

    /// Opens the backend and makes the first state. Its cells are laid out only once they are known to fit.
    fn prepare(&self) -> Result<(Run, Pattern)> {
        let (overrides, run) = (self.overrides(), self.common.start_when_needed());
        let admit = |extent: life::Rect| {
            life::check_holds(&run.get()?.backend, extent, self.max_cells)?;
            if self.common.check {
                life::check_holds(&Backend::Cpu, extent, self.max_cells)
                    .map_err(|error| Error::Input(format!("--check runs the CPU path too, and {error}")))?;
            }
            memory::LIFE.require(run.get()?, extent.area() as usize, 0, format_args!("a grid of {extent}"))
        };
        let pattern = match (self.soup, &self.file) {
            (Some(density), _) => {
                admit(overrides.soup_area()?)?;
                Pattern::soup(density, self.seed, &overrides)?
            }
            (None, Some(path)) => noted(path, Pattern::read_if(path, &overrides, &admit)?).0,
            (None, None) => {
                let pentomino = Pattern::r_pentomino(&overrides)?;
                admit(pentomino.extent())?;
                pentomino
            }
        };
        Ok((run.started()?, pattern))
    }

    fn keeps_history(&self) -> bool {
        self.population.is_some() || self.plot.is_some()
    }

    fn overrides(&self) -> Overrides {
        let topology = self.topology.map(|name| match name {
            TopologyName::Plane => Topology::Plane,
            TopologyName::Torus => Topology::Torus,
            TopologyName::Unbounded => Topology::Unbounded,
        });
        Overrides {
            rule: self.rule.clone(),
            size: self.size.map(|size| size.map(|side| side as u32)),
            topology,
        }
    }
}

struct LifeJob<'a> {
    flags: &'a Arguments,
    start: Pattern,
    history: History,
}

impl Job<Life> for LifeJob<'_> {
    /// A pattern that outgrows the largest grid is kept at the last generation that fits.
    const SURVIVES_FAILURE: bool = true;

    fn write_output(&mut self, life: &mut Life, run: &mut Run, _: u64) -> Result<()> {
        // The last generation is counted for the report anyway.
        if life.generation() < self.start.generation() + self.flags.steps {
            self.history.record(life.generation(), run.timed(|_| life.population())?);
        }
        Ok(())
    }

    fn restart(&mut self, _: &mut Life, backend: &Backend) -> Result<Life> {
        self.history = History::default();
        Life::within(backend, &self.start, self.flags.max_cells)
    }

    fn finish(&mut self, life: &mut Life, run: &mut Run) -> Result<Report> {
        let (flags, rule, generation) = (self.flags, self.start.rule(), life.generation());
        let census = run.timed(|_| life.census())?;
        if let Some(touched) = life.touched_border() {
            notice(format!(
                "the pattern touched the border in generation {touched}; cells beyond it stay dead"
            ));
        }
        if let Some(path) = &flags.out {
            let write = if flags.black_cells { Pattern::write_black_on_white } else { Pattern::write };
            write(&run.timed(|_| life.pattern())?, path)?;
        }
        self.history.record(generation, census.population);
        if let Some(path) = &flags.population {
            self.history.write_csv(path)?;
        }
        if let Some(path) = &flags.plot {
            self.history.write_svg(path, &format!("Population under {rule}"))?;
        }
        if generation < self.start.generation() + flags.steps {
            notice(match &flags.out {
                Some(path) => format!("generation {generation} is kept in {}", path.display()),
                None => format!("give --out to keep generation {generation}"),
            });
        }

        let (extent, mut report) = (self.start.grid.extent(census.bounds), run.finish()?);
        report.put("rule", rule).put("width", extent.width()).put("height", extent.height());
        report.put("generation", generation).put("population", census.population);
        Ok(report)
    }

    /// Runs the CPU path from the start, and compares the cells and their count.
    fn check_end(self, mut life: Life, _: &Backend) -> Result<Verdict> {
        let (end, population) = (life.pattern()?, life.population()?);
        drop(life);
        let mut twin = Life::new(&Backend::Cpu, &self.start)?;
        advance_twin(&mut twin, end.generation())?;
        let expected = twin.pattern()?;
        let count =
            Comparison::scalar("the population", population as f64, expected.population() as f64, 0.0);
        let what = format!("every cell of generation {}, run from the start", end.generation());
        Ok(Verdict::new(what, life::compare(&end, &expected).or_worse(count)))
    }
}
