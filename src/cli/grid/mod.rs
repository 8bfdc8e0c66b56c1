//! `quadpass grid`.

mod files;
mod medium;
mod problems;

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::common::Common;
use super::destination::{Destination, Writes};
use super::report::Report;
use super::watch::Watch;
use super::{ignored, values};
use crate::error::{Result, refuse};
use crate::systems::grid::{Accuracy, Field, LAMBDA_RANGE, MAX_SIDE, STEP_RANGE, Scheme, Side, Stencil};

const MAX_STEPS: u64 = 100_000_000;
const MAX_ITERATIONS: usize = 100_000_000;

/// Heat flow, the Poisson equation and edge-preserving denoising on a grid
#[derive(Args)]
#[command(after_help = "\
Nodes are h = 1/(columns - 1) apart both ways; denoise measures in pixels.

Examples:
  quadpass grid poisson --size 513 --out u.npy --image u.png
  quadpass grid poisson f.npy --coefficient k.npy --stencil 9 --check
  quadpass grid poisson f.npy --values wall.npy --boundary fixed,fixed,insulated,insulated
  quadpass grid heat u0.npy --scheme implicit --dt 1e-3 --steps 10 --out u.npy
  quadpass grid heat --movie cooling.gif
  quadpass grid denoise noisy.png --out clean.png")]
pub(super) struct Arguments {
    /// What to compute
    #[arg(value_enum)]
    problem: Problem,
    /// A 2-D .npy array or a PNG, or - for standard input [default: a built-in example]
    file: Option<PathBuf>,
    /// Nodes of the built-in example [default: 257, or the shape of the other arrays]
    #[arg(long, value_name = "N|WxH", value_parser = grid_size, conflicts_with = "file")]
    size: Option<[usize; 2]>,
    /// A positive k for each node [default: 1]
    #[arg(long, value_name = "FILE")]
    coefficient: Option<PathBuf>,
    /// How to discretise div(k grad u)
    #[arg(long, value_enum, default_value_t = StencilName::Five)]
    stencil: StencilName,
    /// How five points take k between two nodes; harmonic suits a k that jumps [default: arithmetic]
    #[arg(long, value_enum)]
    face_mean: Option<medium::MeanName>,
    /// fixed or insulated: one for all sides, or FIRST_COLUMN,LAST_COLUMN,FIRST_ROW,LAST_ROW [default: fixed]
    #[arg(long, value_name = "KIND[,KIND,KIND,KIND]", value_parser = medium::sides)]
    boundary: Option<[Side; 4]>,
    /// An array whose outer nodes are poisson's u on the fixed sides [default: 0]
    #[arg(long, value_name = "FILE")]
    values: Option<PathBuf>,
    /// How heat takes a step [default: explicit]
    #[arg(long, value_enum)]
    scheme: Option<SchemeName>,
    /// The time step [default: 0.8 of the largest stable one; 50 times that if implicit]
    #[arg(long, value_name = "X", value_parser = values::within(STEP_RANGE))]
    dt: Option<f64>,
    /// Time steps [default: 1000 explicit, 20 implicit, 50 for denoise]
    #[arg(long, value_name = "N", value_parser = values::whole(0..=MAX_STEPS))]
    steps: Option<u64>,
    /// The true relative residual of a solve [default: 1e-10, or 3 times the f64 rounding floor]
    #[arg(long, value_name = "X", value_parser = values::residual)]
    tolerance: Option<f64>,
    /// Give a solve up after this many iterations [default: 3000; classic 1000 * (columns + rows)]
    #[arg(long, value_name = "N", value_parser = values::whole(1..=MAX_ITERATIONS))]
    max_iterations: Option<usize>,
    /// The gradient, per pixel, above which denoise sees an edge [default: from the noise]
    #[arg(long, value_name = "X", value_parser = values::within(LAMBDA_RANGE))]
    lambda: Option<f64>,
    /// Write the result as .npy (f64) or .png (0 to 1, in 8 bits)
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["npy", "png"]).or_replaces(&["file"]))]
    out: Option<Destination>,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Problem {
    /// Step u' = div(k grad u) from FILE, whose fixed sides stay as they are
    Heat,
    /// Solve -div(k grad u) = FILE, with u = 0 or --values on the fixed sides
    Poisson,
    /// Smooth the image FILE, but not across its edges
    Denoise,
}

#[derive(Clone, Copy, ValueEnum)]
enum StencilName {
    /// Finite differences
    #[value(name = "5")]
    Five,
    /// Bilinear finite elements
    #[value(name = "9")]
    Nine,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum SchemeName {
    /// Forward Euler: one pass a step, for small steps only
    Explicit,
    /// Backward Euler: one solve a step, for any step
    Implicit,
}

fn grid_size(text: &str) -> Result<[usize; 2], String> {
    let [columns, rows] = values::size(1..=MAX_SIDE)(text)?;
    Field::check_shape(columns, rows).map_err(|error| error.to_string())?;
    Ok([columns, rows])
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        self.check_flags_apply()?;
        match self.problem {
            Problem::Heat => self.heat(),
            Problem::Poisson => self.poisson(),
            Problem::Denoise => self.denoise(),
        }
    }

    /// Refuses a flag that asks for another equation, and mentions one that merely has nothing to act on.
    fn check_flags_apply(&self) -> Result<()> {
        let (steps, denoises) = (self.problem != Problem::Poisson, self.problem == Problem::Denoise);
        let implicit = self.scheme() == Scheme::Implicit;
        if denoises && self.coefficient.is_some() {
            refuse!("denoise makes its coefficient from the image; set --lambda instead of --coefficient");
        }
        if denoises && self.face_mean == Some(medium::MeanName::Harmonic) {
            refuse!("denoise has only the arithmetic face mean; leave --face-mean out");
        }
        if denoises && implicit {
            refuse!("denoise steps explicitly only; for more smoothing, take more --steps");
        }
        if denoises && self.boundary.is_some_and(|sides| sides.contains(&Side::Fixed)) {
            refuse!("denoise keeps each colour's mean, so all its sides are insulated; leave --boundary out");
        }
        if denoises {
            ignored::note(&["--boundary", "--values"], "the sides of an image are always insulated");
            ignored::note(&["--face-mean"], "denoise always takes the arithmetic mean");
        } else if steps {
            ignored::note(&["--values"], "heat takes its fixed values from the outer nodes of its input");
        }
        if !steps {
            ignored::note(&["--scheme", "--dt", "--steps"], "poisson takes no time steps");
        } else if !implicit {
            ignored::note(&["--tolerance", "--max-iterations"], "explicit steps solve nothing");
        }
        if !denoises {
            ignored::note(&["--lambda"], "only denoise looks for edges");
        }
        Ok(())
    }

    fn stencil(&self) -> Stencil {
        match self.stencil {
            StencilName::Five => Stencil::FivePoint,
            StencilName::Nine => Stencil::NinePoint,
        }
    }

    fn scheme(&self) -> Scheme {
        if self.scheme == Some(SchemeName::Implicit) { Scheme::Implicit } else { Scheme::Explicit }
    }

    fn accuracy(&self) -> Accuracy {
        Accuracy { tolerance: self.tolerance, max_iterations: self.max_iterations }
    }
}
