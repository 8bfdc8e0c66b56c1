//! `quadpass qcd pion`.

use clap::{Args, ValueEnum};

use super::results::Results;
use super::{Input, describe};
use crate::cli::common::Common;
use crate::cli::destination::{Destination, Writes};
use crate::cli::memory::{self, Footprint};
use crate::cli::progress::Progress;
use crate::cli::report::Report;
use crate::cli::values;
use crate::error::{Result, refuse};
use crate::formats::atomic;
use crate::stream::Backend;
use crate::systems::qcd::{
    Fermion, Gauge, KAPPAS, MASSES, MAX_ITERATIONS, Pion, Precision, Quarks, compare, pion_with_progress,
};

/// Solve for a quark's propagator from a point, and print the pion's correlator and effective mass
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass qcd pion --check
  quadpass qcd pion my.ildg --fermion wilson --kappa 0.12 --propagator quark.npy
  quadpass qcd pion my.ildg --fermion staggered --mass 0.05,0.1,0.2 --out pion.csv --plot pion.svg")]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The Dirac operator [default: staggered with --mass, else wilson]
    #[arg(long, value_enum)]
    fermion: Option<FermionName>,
    /// The hopping parameter of Wilson quarks [default: 0.12]
    #[arg(long, value_name = "K[,K…]", value_delimiter = ',', value_parser = values::within(KAPPAS))]
    kappa: Vec<f64>,
    /// The masses of staggered quarks, which share one multishift solve [default: 0.1]
    #[arg(long, value_name = "M[,M…]", value_delimiter = ',', value_parser = values::within(MASSES))]
    mass: Vec<f64>,
    /// The true relative residual that every solve must reach [default: 1e-10, or 1e-5 in single precision]
    #[arg(long, value_name = "X", value_parser = values::residual)]
    tolerance: Option<f64>,
    /// The precision in which solutions are kept
    #[arg(long, value_enum, default_value_t = PrecisionName::Mixed)]
    precision: PrecisionName,
    /// Give up on a source after this many iterations [default: 20000]
    #[arg(long, value_name = "N", value_parser = values::whole(1..=MAX_ITERATIONS))]
    max_iterations: Option<usize>,
    /// Write the correlators and effective masses as .csv or .svg, or the correlators as .npy
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["csv", "svg", "npy"]))]
    out: Option<Destination>,
    /// Plot the correlators and effective masses
    #[arg(long, value_name = "FILE.svg", value_parser = Writes::ending(&["svg"]))]
    plot: Option<Destination>,
    /// Write the propagator, complex and indexed by t, z, y, x, sink, source
    #[arg(long, value_name = "FILE.npy", value_parser = Writes::ending(&["npy"]))]
    propagator: Option<Destination>,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
enum FermionName {
    /// Four spins of three colours; takes --kappa
    Wilson,
    /// Three colours; takes --mass
    Staggered,
}

#[derive(Clone, Copy, ValueEnum)]
enum PrecisionName {
    /// f32 solves, corrected in f64
    Mixed,
    /// f32, down to a residual of about 1e-7
    Single,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        let quarks = self.quarks()?;
        // What is past the limit is refused before a lattice of that size is made.
        self.input.dims.map(|lattice| quarks.propagator_len(lattice)).transpose()?;
        let file = self.input.read()?;
        let mut run = self.common.start()?;
        let input = self.input.or_built_in(file, &run, footprint(&quarks))?;
        let pions = run.timed(|backend| solve("solving", backend, &input.gauge, &quarks))?;
        let results = Results { lattice: input.gauge.lattice(), quarks, pions };

        let mut report = run.finish()?;
        describe(&mut report, &input);
        results.describe(&mut report);
        if let Some(miss) = results.miss() {
            report.fail(miss);
            return Ok(report);
        }
        results.mention_doubtful_slices();
        atomic::together(|| {
            self.out.iter().chain(&self.plot).try_for_each(|path| results.write_correlators(path))?;
            self.propagator.as_deref().map_or(Ok(()), |path| results.write_propagator(path))
        })?;
        run.check(&mut report, || {
            let tolerance = Some(results.quarks.tolerance().min(Precision::Mixed.default_tolerance()));
            let judge = Quarks {
                precision: Precision::Mixed,
                tolerance,
                keep_propagator: false,
                ..results.quarks.clone()
            };
            let exact = solve("checking", &Backend::Cpu, &input.gauge, &judge)?;
            Ok(compare::pions(&results.quarks, &results.pions, &exact))
        })?;
        Ok(report)
    }

    fn quarks(&self) -> Result<Quarks> {
        let mut quarks = match (self.fermion, &self.kappa[..], &self.mass[..]) {
            (None | Some(FermionName::Wilson), [], []) => Quarks::new(Fermion::Wilson, &[0.12]),
            (None | Some(FermionName::Wilson), kappas, []) => Quarks::new(Fermion::Wilson, kappas),
            (Some(FermionName::Staggered), [], []) => Quarks::new(Fermion::Staggered, &[0.1]),
            (None | Some(FermionName::Staggered), [], masses) => Quarks::new(Fermion::Staggered, masses),
            _ => refuse!(
                "--fermion wilson takes --kappa, and --fermion staggered takes --mass; give only that one"
            ),
        };
        quarks.precision = match self.precision {
            PrecisionName::Mixed => Precision::Mixed,
            PrecisionName::Single => Precision::Single,
        };
        quarks.tolerance = self.tolerance;
        quarks.max_iterations = self.max_iterations.unwrap_or(quarks.max_iterations);
        quarks.keep_propagator = self.propagator.is_some();
        quarks.validate()?;
        Ok(quarks)
    }
}

fn footprint(quarks: &Quarks) -> Footprint {
    /// The vectors that a multishift solve keeps for each mass.
    const BYTES_A_MASS: usize = 120;
    let count = quarks.parameters.len();
    let propagators = if quarks.keep_propagator { count * quarks.sources().pow(2) } else { 0 };
    let solver = match quarks.fermion {
        Fermion::Wilson => memory::WILSON,
        Fermion::Staggered => memory::STAGGERED.plus(count * BYTES_A_MASS),
    };
    solver.plus(propagators * size_of::<[f64; 2]>())
}

fn solve(label: &str, backend: &Backend, gauge: &Gauge, quarks: &Quarks) -> Result<Vec<Pion>> {
    let (progress, mut furthest) = (Progress::new(label), 0.0);
    pion_with_progress(backend, gauge, quarks, &mut |done, residual| {
        // The residual falls about exponentially, though not steadily, and starts anew for each κ or m.
        let share = (residual.ln() / quarks.tolerance().ln()).clamp(0.0, 1.0);
        furthest = f64::max(furthest, (done as f64 + share) / quarks.sources() as f64);
        progress.set(furthest);
        progress.describe(format_args!(
            "source {} of {}, residual {residual:.0e}",
            done + 1,
            quarks.sources()
        ));
        Ok(())
    })
}
