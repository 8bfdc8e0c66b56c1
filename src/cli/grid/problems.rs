//! The three problems, each from its inputs to its report.

use super::files::{self, Layers};
use super::{Arguments, Problem};
use crate::cli::common::Run;
use crate::cli::memory;
use crate::cli::progress::Progress;
use crate::cli::report::{Report, notice, tell};
use crate::cli::simulate::{Job, Plan, simulate};
use crate::cli::watch::Watcher;
use crate::error::{Error, Result};
use crate::formats::atomic;
use crate::stream::{Backend, Shape};
use crate::systems::grid::{
    Convergence, Denoise, DenoiseSettings, Field, Heat, HeatSettings, Medium, Poisson, Scheme, check_fits,
    compare, examples,
};
use crate::verify::Verdict;

/// The paper's grid.
const DEFAULT_SIZE: [usize; 2] = [257, 257];

impl Arguments {
    pub(super) fn poisson(&self) -> Result<Report> {
        let fixed = self.values.as_deref().map(files::read_field).transpose()?;
        let (mut run, f, medium) = self.prepare(examples::source, fixed.as_ref())?;
        if fixed.is_some() && self.file.is_none() {
            notice("with no FILE, f is the built-in example's; for no source, give an array of zeros");
        }
        let watcher = self.watcher(&run, &f)?;
        let solution = run.timed(|backend| {
            let progress = Progress::new("poisson");
            let digits = self.tolerance.unwrap_or(1e-10).ln();
            let mut poisson = Poisson::new(backend, &medium, f.columns(), f.rows(), self.accuracy())?;
            if let Some((values, path)) = fixed.as_ref().zip(self.values.as_deref()) {
                poisson.set_fixed_values(values).map_err(|error| error.in_file(path))?;
            }
            poisson.solve_with_progress(&f, &mut |iterations, residual| {
                progress.set(residual.ln() / digits);
                progress.describe(format_args!("iteration {iterations}, residual {residual:.1e}"));
                Ok(())
            })
        })?;
        let ((), results) = atomic::hold(|| self.write(&[&solution.field]))?;
        watcher.still(results, || solution.picture())?;

        let mut report = self.report(&run, std::slice::from_ref(&solution.field))?;
        self.report_convergence(&mut report, solution.convergence);
        run.check(&mut report, || compare::poisson(&solution, &medium, &f, fixed.as_ref()))?;
        Ok(report)
    }

    pub(super) fn heat(&self) -> Result<Report> {
        let (mut run, initial, medium) = self.prepare(examples::temperature, None)?;
        let settings = HeatSettings { medium, scheme: self.scheme(), dt: self.dt, accuracy: self.accuracy() };
        let steps = self.steps.unwrap_or(if settings.scheme == Scheme::Implicit { 20 } else { 1000 });
        let watcher = self.watcher(&run, &initial)?;
        let heat = run.timed(|backend| Heat::new(backend, &initial, &settings))?;
        simulate(HeatJob { flags: self, initial, settings }, heat, &Plan::new("heat", steps), run, watcher)
    }

    pub(super) fn denoise(&self) -> Result<Report> {
        let [columns, rows] = self.size.unwrap_or(DEFAULT_SIZE);
        let file = self.file.as_deref().map(Layers::read).transpose()?;
        let mut run = self.start_for(file.as_ref().map_or(&[], |layers| &layers.colours), [columns, rows])?;
        let Layers { colours, alpha } = match file {
            Some(layers) => layers,
            None => Layers { colours: examples::noisy_image(columns, rows)?, alpha: None },
        };
        let settings = DenoiseSettings { stencil: self.stencil(), lambda: self.lambda, dt: self.dt };
        let watcher = self.watcher(&run, &colours[0])?;
        let denoise = run.timed(|backend| Denoise::new(backend, &colours, settings))?;
        let plan = Plan::new("denoise", self.steps.unwrap_or(50));
        simulate(DenoiseJob { flags: self, colours, alpha }, denoise, &plan, run, watcher)
    }

    fn prepare(
        &self,
        example: fn(usize, usize) -> Result<Field>,
        fixed: Option<&Field>,
    ) -> Result<(Run, Field, Medium)> {
        let (medium, shape) = self.medium()?;
        let shape = shape.or(fixed.map(|values| [values.columns(), values.rows()]));
        let [columns, rows] = self.size.or(shape).unwrap_or(DEFAULT_SIZE);
        let file = self.file.as_deref().map(files::read_field).transpose()?;
        let run = self.start_for(file.as_slice(), [columns, rows])?;
        Ok((run, file.map_or_else(|| example(columns, rows), Ok)?, medium))
    }

    /// Opens a backend that holds the file's fields, or else an example of `size`, which is made only then.
    fn start_for(&self, file: &[Field], size: [usize; 2]) -> Result<Run> {
        let [columns, rows] = file.first().map_or(size, |field| [field.columns(), field.rows()]);
        let run = self.common.start()?;
        check_fits(&run.backend, columns, rows)?;
        let (footprint, colours) = match (self.problem, self.scheme()) {
            (Problem::Poisson, _) => (memory::POISSON, 1),
            (Problem::Heat, Scheme::Implicit) => (memory::IMPLICIT_HEAT, 1),
            (Problem::Heat, _) => (memory::EXPLICIT_HEAT, 1),
            (Problem::Denoise, _) => (memory::DENOISE, if file.len() == 1 { 1 } else { 3 }),
        };
        let held = if file.is_empty() { 0 } else { size_of::<f64>() };
        footprint.require(
            &run,
            columns * rows * colours,
            held,
            format_args!("a grid of {columns}x{rows}"),
        )?;
        Ok(run)
    }

    /// The tuned path packs its nodes, and the CPU's has no textures, so both hold grids that cannot be drawn.
    fn watcher(&self, run: &Run, grid: &Field) -> Result<Watcher> {
        self.watch.start(&self.common, run)?.fitting(Shape::plane(grid.columns(), grid.rows()))
    }

    fn write(&self, channels: &[&Field]) -> Result<()> {
        self.out.as_ref().map_or(Ok(()), |path| files::write(path, channels))
    }

    fn report(&self, run: &Run, result: &[Field]) -> Result<Report> {
        let (minimum, maximum) = Field::range_of_all(result);
        let mut report = run.finish()?;
        report.put("shape", [result[0].rows(), result[0].columns()]).put("stencil", self.stencil().points());
        report.number("minimum", minimum).number("maximum", maximum);
        Ok(report)
    }

    fn report_convergence(&self, report: &mut Report, convergence: Convergence) {
        report.put("iterations", convergence.iterations).number("residual", convergence.residual);
        report.number("tolerance", convergence.tolerance);
        if convergence.tolerance_was_raised(self.accuracy()) {
            let tolerance = convergence.tolerance;
            notice(format!(
                "rounding to f64 limits this problem's residual, so the tolerance is {tolerance:.1e}"
            ));
        }
        convergence.contrast_warning().inspect(|warning| tell("warning", warning));
        if let Some(complaint) = convergence.complaint() {
            report.fail(Error::Numerics(complaint));
        }
    }
}

struct HeatJob<'a> {
    flags: &'a Arguments,
    initial: Field,
    settings: HeatSettings,
}

impl Job<Heat> for HeatJob<'_> {
    fn restart(&mut self, _: &mut Heat, backend: &Backend) -> Result<Heat> {
        Heat::new(backend, &self.initial, &self.settings)
    }

    fn finish(&mut self, heat: &mut Heat, run: &mut Run) -> Result<Report> {
        let (result, steps) = (run.timed(|_| heat.field())?, heat.steps_done());
        self.flags.write(&[&result])?;
        let mut report = self.flags.report(run, &[result])?;
        report.put("steps", steps).number("dt", heat.dt()).number("time", steps as f64 * heat.dt());
        heat.rounding_warning().inspect(|warning| tell("warning", warning));
        if let Some(convergence) = heat.convergence() {
            self.flags.report_convergence(&mut report, convergence);
        }
        Ok(report)
    }

    fn check_end(self, heat: Heat, backend: &Backend) -> Result<Verdict> {
        compare::heat(&heat, backend, &self.initial, &self.settings)
    }
}

struct DenoiseJob<'a> {
    flags: &'a Arguments,
    colours: Vec<Field>,
    alpha: Option<Field>,
}

impl Job<Denoise> for DenoiseJob<'_> {
    fn restart(&mut self, denoise: &mut Denoise, backend: &Backend) -> Result<Denoise> {
        Denoise::new(backend, &self.colours, denoise.settings())
    }

    fn finish(&mut self, denoise: &mut Denoise, run: &mut Run) -> Result<Report> {
        let result = run.timed(|_| denoise.channels())?;
        self.flags.write(&result.iter().chain(&self.alpha).collect::<Vec<_>>())?;
        let mut report = self.flags.report(run, &result)?;
        report.put("steps", denoise.steps_done()).number("dt", denoise.dt());
        report.number("lambda", denoise.lambda());
        denoise.rounding_warning().inspect(|warning| tell("warning", warning));
        Ok(report)
    }

    fn check_end(self, mut denoise: Denoise, backend: &Backend) -> Result<Verdict> {
        compare::denoise(&mut denoise, backend, &self.colours)
    }
}
