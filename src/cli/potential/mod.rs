//! `quadpass potential`.

mod forecast;
mod input;

use clap::{Args, ValueEnum};

use super::common::Common;
use super::destination::{Destination, Writes};
use super::ignored;
use super::progress::Progress;
use super::report::{Report, tell};
use super::watch::Watch;
use crate::error::Result;
use crate::formats::{atomic, npy};
use crate::systems::potential::{Grid, Method, Profile};
use crate::verify::Verdict;
use forecast::Forecast;

/// The gravitational potential of a density grid, or of the bodies of a snapshot
#[derive(Args)]
#[command(after_help = "\
Each cell gets the sum of -density * H^3 / distance over all other cells, with G = 1.

Examples:
  quadpass potential --check
  quadpass potential --density quadratic --size 121 --profile profile.svg --image slice.png
  quadpass potential --size 31 --kernel classic
  quadpass potential density.npy --spacing 0.5 --out potential.npy
  quadpass potential cluster.txt --size 64 --spacing 0.1 --movie slices.gif")]
pub(super) struct Arguments {
    #[command(flatten)]
    input: input::Input,
    /// How to take the sum [default: fft; direct with --kernel classic]
    #[arg(long, value_enum)]
    method: Option<MethodName>,
    /// Write the potential: the whole grid as .npy, or the bare middle slice as .png
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["npy", "png"]))]
    out: Option<Destination>,
    /// Write the potential along a line through the centre, as .csv or as an .svg plot
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["csv", "svg"]))]
    profile: Option<Destination>,
    /// The direction of that line
    #[arg(long, value_enum, default_value_t = AxisName::X)]
    axis: AxisName,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum MethodName {
    /// As a convolution, with no periodic images
    Fft,
    /// Pair by pair, skipping empty space
    Direct,
}

#[derive(Clone, Copy, ValueEnum)]
enum AxisName {
    /// The last axis of the array
    X,
    /// The middle axis
    Y,
    /// The first axis
    Z,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        let (density, layout) = self.input.read()?;
        let mut run = self.common.start()?;
        let watcher = self.watch.start(&self.common, &run)?;
        let method = if self.method == Some(MethodName::Direct) { Method::Direct } else { Method::Fft };
        let method = method.on(&run.backend);
        if self.method == Some(MethodName::Fft) && method != Method::Fft {
            ignored::note(&["--method"], "the classic kernel has no FFT, so it sums directly");
        }
        if self.profile.is_none() {
            ignored::note(&["--axis"], "there is no --profile");
        }
        let potential = run
            .timed(|backend| density.potential_with_progress(backend, method, &mut Forecast::new(backend)))?;
        let memory = run.backend.gpu().map(|gpu| gpu.peak_memory());

        if method == Method::Fft && run.backend.gpu().is_some() {
            warn_of_faint_centre(&potential);
        }

        let [width, height, depth] = potential.shape().extents();
        let profile = Profile::new(&density, &potential, self.axis as usize);
        let ((), results) = atomic::hold(|| {
            match &self.out {
                Some(path) if path.has_extension("png") => potential.write_middle_slice(path)?,
                Some(path) => npy::write(path, &[depth, height, width], potential.values().iter().copied())?,
                None => {}
            }
            match &self.profile {
                Some(path) if path.has_extension("svg") => profile.write_svg(path),
                Some(path) => profile.write_csv(path),
                None => Ok(()),
            }
        })?;
        watcher.still(results, || Ok(potential.picture()))?;

        let mut report = run.finish()?;
        report.put("method", method.to_string()).put("shape", [depth, height, width]).layout(layout);
        report.number("spacing", density.spacing()).number("centre", potential.at(potential.centre()));
        if let Some(error) = profile.analytic_error() {
            report.number("analytic_error", error);
        }
        if let Some([deposited, lost]) = density.deposited_and_lost() {
            report
                .put("centre_position", density.centre())
                .number("mass", deposited)
                .number("mass_outside", lost);
        }
        if let Some(bytes) = memory {
            report.put("gpu_bytes", bytes);
        }
        if self.common.check {
            let (mut verdict, cells) =
                Progress::during("checking", || density.judge(&potential, run.is_checked()));
            if !run.is_checked() {
                // Its FFT can still be caught out by its direct sum.
                verdict =
                    verdict.and(Verdict::nothing("this run is the CPU path, and was compared with no other"));
            }
            report.put("checked_cells", cells).check(&verdict);
        }
        Ok(report)
    }
}

/// The FFT spreads its rounding evenly, so a cell that is far below the deepest keeps few digits. A heavy mass in
/// the middle cell, which does not act on itself, makes that so for the value in the report.
fn warn_of_faint_centre(potential: &Grid) {
    let (centre, deepest) = (potential.at(potential.centre()), potential.largest_magnitude());
    if centre.abs() < 1e-4 * deepest {
        let cause = format!(
            "the centre's potential, {centre:.1e}, is small beside the deepest, {deepest:.1e}, and a single-precision \
             FFT errs everywhere by about 1e-7 of that"
        );
        tell("warning", format!("{cause}; for such cells use --method direct or --backend cpu"));
    }
}
