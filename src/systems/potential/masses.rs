//! A density on the GPU: uploaded, computed there, or scattered from bodies.

use super::cloud::Cloud;
use super::density::Content;
use super::grid::extents;
use super::{Density, Grid, Model};
use crate::error::Result;
use crate::stream::{Array, Blend, Gpu, Region, Shape, Source};

/// Bodies are deposited this many at a time. Blending rounds at every point, and a crowded cell would
/// otherwise grow until a body's share no longer moved it.
pub(super) const BODIES_PER_BATCH: usize = 1 << 14;

/// The cells' masses, in a unit that suits f32.
pub(super) struct Masses {
    pub(super) array: Array<f32>,
    /// What turns −Σ mass / r, with r in cells, into the potential.
    pub(super) scale: f64,
}

impl Masses {
    pub(super) fn new(gpu: &Gpu, density: &Density) -> Result<Self> {
        let mut array = gpu.zeros("masses", density.shape())?;
        let spacing = density.spacing();
        let scale = match &density.content {
            Content::Grid(grid) => upload(grid, &mut array)? * spacing.powi(2),
            Content::Model(model) => evaluate(*model, spacing, &mut array)? * spacing.powi(2),
            Content::Bodies(cloud) => deposit(cloud, &mut array)? / spacing,
        };
        Ok(Self { array, scale })
    }
}

/// The power of two at or below `largest`, since dividing by one rounds nothing.
fn unit_for(largest: f64) -> f64 {
    const EXPONENT: u64 = 0x7ff << 52;
    f64::from_bits(largest.to_bits() & EXPONENT).max(f64::MIN_POSITIVE)
}

/// Returns the unit of density.
fn upload(grid: &Grid, masses: &mut Array<f32>) -> Result<f64> {
    let unit = unit_for(grid.largest_magnitude());
    masses.upload(&grid.values().iter().map(|value| (value / unit) as f32).collect::<Vec<_>>())?;
    Ok(unit)
}

/// Returns the unit of density.
fn evaluate(model: Model, spacing: f64, masses: &mut Array<f32>) -> Result<f64> {
    let (number, unit) = match model {
        Model::Uniform { .. } => (0, 1.0),
        Model::Quadratic { .. } => (1, spacing * spacing),
        Model::Gaussian => (2, 1.0),
    };
    let kernel = masses.gpu().kernel(Source::library("potential/density.frag"))?;
    kernel
        .pass()
        .set("model", number)
        .set("extents", extents(masses.shape()))
        .set("reach2", model.reach2(spacing))
        // Past this only the centre has mass anyway, and a driver's exp may overflow on the way to it.
        .set("spacing2", (spacing * spacing).min(1e6) as f32)
        .write(masses)?;
    Ok(unit)
}

/// Returns the unit of mass.
fn deposit(cloud: &Cloud, masses: &mut Array<f32>) -> Result<f64> {
    let gpu = masses.gpu().clone();
    let vertex = Source::library("potential/deposit.vert");
    let scatter = gpu.kernel(Source::library("potential/deposit.frag").vertex(vertex))?;
    let add = gpu.kernel(Source::library("potential/add.frag"))?;
    let unit = unit_for(cloud.points.iter().map(|point| point.mass).fold(0.0, f64::max));
    let shape = Shape::line(cloud.points.len().min(BODIES_PER_BATCH));
    let (mut corners, mut bodies) = (gpu.zeros("corners", shape)?, gpu.zeros("bodies", shape)?);
    let mut batch_masses = gpu.zeros::<f32>("masses of a batch", masses.shape())?;
    for batch in cloud.points.chunks(BODIES_PER_BATCH) {
        // A body's cell and its place within it are uploaded separately, or f32 would lose digits far along
        // the grid.
        let (cells, fractions): (Vec<[i32; 4]>, Vec<[f32; 4]>) = batch
            .iter()
            .map(|point| {
                let cell = point.place.floor();
                let fraction_and_mass = (point.place - cell).extend(point.mass / unit);
                (cell.as_ivec3().extend(0).to_array(), fraction_and_mass.as_vec4().to_array())
            })
            .unzip();
        corners.upload_region(Region::first(batch.len()), &cells)?;
        bodies.upload_region(Region::first(batch.len()), &fractions)?;
        batch_masses.fill(0.0)?;
        scatter
            .pass()
            .read("corners", &corners)
            .read("bodies", &bodies)
            .set("extents", extents(masses.shape()))
            .points(8 * batch.len())
            .blend(Blend::Add)
            .write(&mut batch_masses)?;
        add.pass().read("batch", &batch_masses).blend(Blend::Add).write(&mut *masses)?;
    }
    Ok(unit)
}
