//! Where the density comes from: a model, a grid in a file, or a snapshot.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::cli::report::{noted, notice};
use crate::cli::{ignored, values};
use crate::error::{Result, refuse};
use crate::formats::snapshot::{Columns, Snapshot};
use crate::formats::{self, Reading, npy};
use crate::stream::{Shape, fft};
use crate::systems::potential::{Density, Grid, LENGTHS, MAX_CELLS, MAX_SIDE, Model};

const DEFAULT_SIZE: usize = 63;
const DEFAULT_RADIUS: f64 = 10.0;
/// The most cells in f64, and a header.
const MAX_BYTES: u64 = 8 * MAX_CELLS as u64 + (1 << 20);

#[derive(Args)]
pub(super) struct Input {
    /// A 3-D .npy of densities indexed [z, y, x], a snapshot that nbody reads, or - for standard input
    #[arg(conflicts_with_all = ["density", "radius"])]
    file: Option<PathBuf>,
    /// A density of the paper, about the middle cell [default: uniform]
    #[arg(long, value_enum)]
    density: Option<DensityName>,
    /// Cells along each side, for a built-in density or a snapshot [default: 63]
    #[arg(long, value_name = "N", value_parser = values::whole(1..=MAX_SIDE))]
    size: Option<usize>,
    /// The sphere's radius, as a length [default: 10]
    #[arg(long, value_name = "R", value_parser = values::within(LENGTHS))]
    radius: Option<f64>,
    /// The side of a cell [default: 1; for a snapshot, the least that holds every body]
    #[arg(long, value_name = "H", value_parser = values::within(LENGTHS))]
    spacing: Option<f64>,
    /// Where a snapshot's middle cell lies [default: the centre of mass]
    #[arg(long, value_name = "X,Y,Z", requires = "file", value_parser = position)]
    centre: Option<[f64; 3]>,
    /// The columns of a snapshot, such as x,y,z,vx,vy,vz,m
    #[arg(long, value_name = "LIST", requires = "file")]
    columns: Option<Columns>,
}

#[derive(Clone, Copy, ValueEnum)]
enum DensityName {
    /// 1 in a sphere
    Uniform,
    /// r^2 in a sphere
    Quadratic,
    /// exp(-r^2)
    Gaussian,
}

fn position(text: &str) -> Result<[f64; 3], String> {
    let coordinate = values::within(-*LENGTHS.end()..=*LENGTHS.end());
    let numbers: Vec<f64> = text.split(',').map(coordinate).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|_| "give three numbers, such as 0,0,1.5".into())
}

enum Contents {
    Grid(Grid),
    Bodies(Reading<Snapshot>),
}

impl Input {
    /// The density, and the layout of a snapshot.
    pub(super) fn read(&self) -> Result<(Density, Option<String>)> {
        let Some(path) = &self.file else { return Ok((self.model()?, None)) };
        let contents = match &self.columns {
            Some(columns) => Contents::Bodies(Snapshot::reading(path, Some(columns))?),
            None => formats::load(path, MAX_BYTES, grid_or_bodies)?,
        };
        match contents {
            Contents::Grid(_) if self.size.is_some() || self.centre.is_some() => {
                refuse!("{}: a grid has its own cells; leave out --size and --centre", path.display())
            }
            Contents::Grid(grid) => Ok((Density::grid(grid, self.spacing.unwrap_or(1.0))?, None)),
            Contents::Bodies(reading) => {
                let (snapshot, layout) = noted(path, reading);
                Ok((self.deposit(path, &snapshot)?, Some(layout)))
            }
        }
    }

    fn size(&self) -> usize {
        self.size.unwrap_or(DEFAULT_SIZE)
    }

    fn model(&self) -> Result<Density> {
        let radius = self.radius.unwrap_or(DEFAULT_RADIUS);
        let model = match self.density.unwrap_or(DensityName::Uniform) {
            DensityName::Uniform => Model::Uniform { radius },
            DensityName::Quadratic => Model::Quadratic { radius },
            DensityName::Gaussian => Model::Gaussian,
        };
        if model == Model::Gaussian {
            ignored::note(
                &["--radius"],
                "the Gaussian has no radius; --spacing sets how many cells it covers",
            );
        }
        let density = Density::model(model, self.size(), self.spacing.unwrap_or(1.0))?;
        if density.is_clipped() {
            notice(
                "the grid cuts off part of the density, so the analytic potential does not apply; raise --size",
            );
        }
        Ok(density)
    }

    fn deposit(&self, path: &Path, snapshot: &Snapshot) -> Result<Density> {
        let density = Density::bodies(&snapshot.bodies, self.size(), self.spacing, self.centre)?;
        if let Some([deposited, lost]) = density.deposited_and_lost().filter(|&[_, lost]| lost > 0.0) {
            let (path, total) = (path.display(), deposited + lost);
            notice(format!(
                "{path}: a mass of {lost:.3e} in {total:.3e} lies outside the grid and is left out"
            ));
        }
        Ok(density)
    }
}

fn grid_or_bodies(input: formats::Input) -> Result<Contents> {
    match grid_shape(input.start())? {
        Some(shape) => Grid::new(shape, npy::parse(&input.bytes()?)?.values).map(Contents::Grid),
        None => Snapshot::from_input(input, None).map(Contents::Bodies),
    }
}

/// The shape that the start of a file states, unless it is that of a snapshot.
fn grid_shape(start: &[u8]) -> Result<Option<Shape>> {
    if !npy::is_npy(start) {
        return Ok(None);
    }
    let shape = npy::shape(start)?;
    match shape[..] {
        [depth, height, width] if depth * height * width > MAX_CELLS => {
            refuse!(
                "a grid of {width}x{height}x{depth} is past the limit of {MAX_CELLS} cells; make it coarser"
            )
        }
        [depth, height, width] if depth.max(height).max(width) > fft::MAX_LENGTH => {
            refuse!(
                "a grid of {width}x{height}x{depth} is past the limit of {} cells a side",
                fft::MAX_LENGTH
            )
        }
        [depth, height, width] => Ok(Some(Shape::volume(width, height, depth))),
        [_, 7] => Ok(None),
        _ => refuse!(
            "the shape {} has rank {}, but a density is 3-D and a snapshot is (N, 7); reshape the array, or \
             name a snapshot's columns with --columns",
            npy::describe_shape(&shape),
            shape.len()
        ),
    }
}
