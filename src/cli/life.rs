//! `quadpass life`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};

use super::common::{Common, Run};
use super::destination::{Destination, Writes};
use super::progress::Progress;
use super::report::{Report, notice};
use super::values;
use super::watch::{Next, Watch};
use crate::error::{Error, Result, refuse};
use crate::stream::{Backend, Variant};
use crate::systems::life::{
    self, History, Life, MAX_CELLS, MAX_SAMPLES, MAX_SIDE, Overrides, Pattern, Topology,
};
use crate::verify::Comparison;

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

/// A run as far as it came.
struct Outcome {
    life: Life,
    history: History,
    /// Why it came no further, if the pattern outgrew the largest grid.
    outgrown: Option<Error>,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        if self.keeps_history() && self.steps / self.every > MAX_SAMPLES {
            let every = self.steps.div_ceil(MAX_SAMPLES);
            refuse!(
                "the population can be counted at most {MAX_SAMPLES} times; give --every {every} or more"
            );
        }
        let (mut run, start) = self.prepare()?;
        let Outcome { mut life, mut history, outgrown } = self.simulate(&mut run, &start)?;
        let census = run.timed(|_| life.census())?;
        let cells_wanted = self.out.is_some() || self.common.check;
        let end = cells_wanted.then(|| run.timed(|_| life.pattern())).transpose()?;
        let generation = life.generation();
        if let Some(touched) = life.touched_border() {
            notice(format!(
                "the pattern touched the border in generation {touched}; cells beyond it stay dead"
            ));
        }
        drop(life);

        if let Some((path, end)) = self.out.as_ref().zip(end.as_ref()) {
            end.write(path)?;
        }
        history.record(generation, census.population);
        self.write_history(&history, &start)?;

        let extent = start.grid.extent(census.bounds);
        let mut report = run.finish()?;
        report.put("rule", start.rule()).put("width", extent.width()).put("height", extent.height());
        report.put("generation", generation).put("population", census.population);
        if let Some(end) = end.filter(|_| self.common.check) {
            report.check(&judge(&start, &end, census.population)?);
        }
        if let Some(error) = outgrown {
            notice(match &self.out {
                Some(path) => format!("generation {generation} is kept in {}", path.display()),
                None => "give --out to keep the last generation that fits".to_owned(),
            });
            report.fail(error);
        }
        Ok(report)
    }

    /// Opens the backend and makes the first state. Its cells are laid out only once they are known to fit.
    fn prepare(&self) -> Result<(Run, Pattern)> {
        let (overrides, run) = (self.overrides(), self.common.start_when_needed());
        let admit = |extent| {
            life::check_holds(run.backend()?, extent, self.max_cells)?;
            if self.common.check {
                life::check_holds(&Backend::Cpu, extent, self.max_cells)
                    .map_err(|error| Error::Input(format!("--check runs the CPU path too, and {error}")))?;
            }
            Ok(())
        };
        let pattern = match (self.soup, &self.file) {
            (Some(density), _) => {
                admit(overrides.soup_area()?)?;
                Pattern::soup(density, self.seed, &overrides)?
            }
            (None, Some(path)) => Pattern::read_if(path, &overrides, &admit)?,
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

    fn simulate(&self, run: &mut Run, start: &Pattern) -> Result<Outcome> {
        let first = start.generation();
        let mut follower =
            self.watch.start(&self.common, run)?.follow("generation", first, first + self.steps);
        let begin = |run: &mut Run| run.timed(|backend| Life::within(backend, start, self.max_cells));
        let (mut life, mut history) = (begin(run)?, History::default());
        let progress = Progress::new("life");
        loop {
            let now = life.generation();
            let mut until = match follower.frame(now, || Ok(life.picture()?.into()))? {
                Next::Continue(until) => until.min(now + stride(&run.backend, &life)),
                Next::Reset => {
                    (life, history) = (begin(run)?, History::default());
                    continue;
                }
                Next::Stop => return Ok(Outcome { life, history, outgrown: None }),
            };
            if self.keeps_history() {
                let since_count = (now - first) % self.every;
                if since_count == 0 {
                    history.record(now, run.timed(|_| life.population())?);
                }
                until = until.min(now - since_count + self.every);
            }
            match run.timed(|_| life.advance(until - now)) {
                Err(error @ Error::Numerics(_)) => {
                    follower.stop(life.generation(), || Ok(life.picture()?.into()))?;
                    return Ok(Outcome { life, history, outgrown: Some(error) });
                }
                other => other?,
            }
            progress.set((until - first) as f64 / self.steps as f64);
        }
    }

    fn write_history(&self, history: &History, start: &Pattern) -> Result<()> {
        if let Some(path) = &self.population {
            history.write_csv(path)?;
        }
        if let Some(path) = &self.plot {
            history.write_svg(path, &format!("Population under {}", start.rule()))?;
        }
        Ok(())
    }
}

/// Generations between two moves of the progress bar: a second or two of a software driver's work, and
/// a whole number of passes on every path.
fn stride(backend: &Backend, life: &Life) -> u64 {
    let cells: u64 = if matches!(backend, Backend::Gl(_, Variant::Tuned)) { 1 << 34 } else { 1 << 26 };
    (cells / life.window().area()).clamp(1, 10_000).next_multiple_of(12)
}

/// Runs the CPU path from `start` to the generation of `end`, and compares the cells and their count.
fn judge(start: &Pattern, end: &Pattern, population: u64) -> Result<Comparison> {
    let progress = Progress::new("checking");
    let mut life = Life::new(&Backend::Cpu, start)?;
    let (steps, mut done) = (end.generation() - start.generation(), 0);
    while done < steps {
        let stride = stride(&Backend::Cpu, &life).min(steps - done);
        life.advance(stride)?;
        done += stride;
        progress.set(done as f64 / steps as f64);
    }
    let expected = life.pattern()?;
    let count = Comparison::scalar("the population", population as f64, expected.population() as f64, 0.0);
    Ok(life::compare(end, &expected).or_worse(count))
}
