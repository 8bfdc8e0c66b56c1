//! The CPU path, in f64: the reference for the others. Distances are in cells.

use std::borrow::Cow;

use glam::DVec3;
use num_complex::Complex64;
use rayon::prelude::*;
use rustfft::FftDirection::{Forward, Inverse};

use super::cloud::Cloud;
use super::density::Content;
use super::grid::{cell_of, index_of};
use super::{Density, Grid, Method, Model, ProgressCallback};
use crate::stream::Shape;
use crate::stream::fft::cpu::{along_rows, transposed};
use crate::stream::fft::fast_length;

/// Progress is reported after about this many pairs.
const PAIRS_PER_REPORT: usize = 1 << 28;

/// ρ in every cell.
pub(super) fn density(density: &Density) -> Cow<'_, Grid> {
    let (shape, spacing) = (density.shape(), density.spacing());
    match &density.content {
        Content::Grid(grid) => Cow::Borrowed(grid),
        Content::Model(model) => Cow::Owned(Grid::of(shape, evaluate(*model, shape, spacing))),
        Content::Bodies(cloud) => Cow::Owned(Grid::of(shape, deposit(cloud, shape, spacing))),
    }
}

fn evaluate(model: Model, shape: Shape, spacing: f64) -> Vec<f64> {
    let (centre, reach2) = (position(shape.extents().map(|side| side / 2)), f64::from(model.reach2(spacing)));
    let at = |index| {
        let cells2 = position(cell_of(index, shape)).distance_squared(centre);
        match model {
            _ if cells2 > reach2 => 0.0,
            Model::Uniform { .. } => 1.0,
            Model::Quadratic { .. } => cells2 * spacing * spacing,
            Model::Gaussian => (-cells2 * spacing * spacing).exp(),
        }
    };
    (0..shape.len()).into_par_iter().map(at).collect()
}

/// A cell's share of a body falls linearly with their distance along each axis, to nothing at one cell.
fn deposit(cloud: &Cloud, shape: Shape, spacing: f64) -> Vec<f64> {
    let mut density = vec![0.0; shape.len()];
    for point in &cloud.points {
        let near = |axis: usize| {
            let first = point.place[axis] as usize;
            first..(first + 2).min(shape.extents()[axis])
        };
        for cell in near(2).flat_map(|z| near(1).flat_map(move |y| near(0).map(move |x| [x, y, z]))) {
            let share = (1.0 - (position(cell) - point.place).abs()).max(DVec3::ZERO).element_product();
            density[index_of(cell, shape)] += point.mass * share / spacing.powi(3);
        }
    }
    density
}

fn position(cell: [usize; 3]) -> DVec3 {
    cell.map(|place| place as f64).into()
}

/// −Σ ρ / r for every cell.
pub(super) fn potential(density: &Grid, method: Method, progress: &mut dyn ProgressCallback) -> Vec<f64> {
    match method {
        Method::Direct => direct(density, progress),
        Method::Fft => convolve(density, progress),
    }
}

/// The cells that have mass.
pub(super) struct Sources(Vec<([f64; 3], f64)>);

impl Sources {
    pub(super) fn new(density: &Grid) -> Self {
        let occupied = density.values().iter().enumerate().filter(|&(_, &value)| value != 0.0);
        Self(
            occupied
                .map(|(index, &value)| (position(cell_of(index, density.shape())).into(), value))
                .collect(),
        )
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// −Σ ρ / r at a cell, and the sum of the terms' magnitudes.
    pub(super) fn sum_at(&self, cell: [usize; 3]) -> (f64, f64) {
        let [x, y, z] = position(cell).to_array();
        let (mut sum, mut magnitudes) = (0.0, 0.0);
        for &([source_x, source_y, source_z], density) in &self.0 {
            let (dx, dy, dz) = (x - source_x, y - source_y, z - source_z);
            let term = density * green(dx * dx + dy * dy + dz * dz);
            sum += term;
            magnitudes += term.abs();
        }
        (sum, magnitudes)
    }
}

/// The potential of a unit mass at the squared distance `r2`. A cell does not act on itself.
fn green(r2: f64) -> f64 {
    if r2 > 0.0 { -1.0 / r2.sqrt() } else { 0.0 }
}

fn direct(density: &Grid, progress: &mut dyn ProgressCallback) -> Vec<f64> {
    let (shape, sources) = (density.shape(), Sources::new(density));
    progress.planned(sources.len() as u64 * shape.len() as u64);
    let cells_per_report = (PAIRS_PER_REPORT / sources.len().max(1)).max(rayon::current_num_threads());
    let mut potential = Vec::with_capacity(shape.len());
    while potential.len() < shape.len() {
        let cells = potential.len()..shape.len().min(potential.len() + cells_per_report);
        potential.par_extend(cells.into_par_iter().map(|index| sources.sum_at(cell_of(index, shape)).0));
        progress.advanced(potential.len() as f64 / shape.len() as f64);
    }
    potential
}

/// The textbook's zero-padded convolution. After the transform along x each frequency is a problem of its
/// own in y and z, so only one padded plane exists at a time.
fn convolve(density: &Grid, progress: &mut dyn ProgressCallback) -> Vec<f64> {
    let [width, height, depth] = density.shape().extents();
    let (padded_width, rows) = (padded(width), height * depth);
    // The spectrum of a real row is symmetric, so half of it says everything.
    let frequencies = padded_width / 2 + 1;
    let planes_of = |value_at: &(dyn Fn(usize, usize) -> f64 + Sync)| {
        let mut spectra = Vec::with_capacity(rows * frequencies);
        for first in (0..rows).step_by(height) {
            let cell = |index: usize| value_at(index % padded_width, first + index / padded_width).into();
            let mut slice: Vec<Complex64> = (0..height * padded_width).into_par_iter().map(cell).collect();
            along_rows(&mut slice, padded_width, Forward);
            slice.chunks(padded_width).for_each(|row| spectra.extend_from_slice(&row[..frequencies]));
        }
        transposed(&spectra, frequencies)
    };
    let greens = planes_of(&|x, row| {
        green(position([x.min(padded_width - x), row % height, row / height]).length_squared())
    });
    let mut planes = planes_of(&|x, row| if x < width { density.values()[row * width + x] } else { 0.0 });
    for (frequency, (plane, green)) in planes.chunks_mut(rows).zip(greens.chunks(rows)).enumerate() {
        convolve_plane(plane, green, [height, depth]);
        progress.advanced(frequency as f64 / frequencies as f64);
    }
    drop(greens);

    let mut potential = Vec::with_capacity(density.values().len());
    for first in (0..rows).step_by(height) {
        let coefficient = |index: usize| match (index % padded_width, first + index / padded_width) {
            (k, row) if k < frequencies => planes[k * rows + row],
            (k, row) => planes[(padded_width - k) * rows + row].conj(),
        };
        let mut slice: Vec<Complex64> = (0..height * padded_width).into_par_iter().map(coefficient).collect();
        along_rows(&mut slice, padded_width, Inverse);
        slice
            .chunks(padded_width)
            .for_each(|row| potential.extend(row[..width].iter().map(|value| value.re)));
    }
    potential
}

/// Convolves `plane` in place with the even function of which `green` is one quadrant.
fn convolve_plane(plane: &mut [Complex64], green: &[Complex64], [width, height]: [usize; 2]) {
    // Pads each row, with zeros or with its mirror image, and returns the transforms as columns.
    let sweep = |values: &[Complex64], length: usize, even: bool| {
        let padded = padded(length);
        let mut rows = vec![Complex64::ZERO; values.len() / length * padded];
        for (long, short) in rows.chunks_mut(padded).zip(values.chunks(length)) {
            long[..length].copy_from_slice(short);
            if even {
                (1..length).for_each(|offset| long[padded - offset] = short[offset]);
            }
        }
        along_rows(&mut rows, padded, Forward);
        transposed(&rows, padded)
    };
    // Undoes a sweep, and drops the padding.
    let sweep_back = |columns: &[Complex64], length: usize| {
        let padded = padded(length);
        let mut rows = transposed(columns, columns.len() / padded);
        along_rows(&mut rows, padded, Inverse);
        rows.chunks(padded).flat_map(|row| &row[..length]).copied().collect::<Vec<_>>()
    };
    let spectrum_of = |values, even| sweep(&sweep(values, width, even), height, even);
    let mut product = spectrum_of(plane, false);
    product.iter_mut().zip(spectrum_of(green, true)).for_each(|(value, green)| *value *= green);
    plane.copy_from_slice(&sweep_back(&sweep_back(&product, height), width));
}

/// Room for the offsets from 1 − `side` to `side` − 1. The two ends may share a place, as −1/r is even.
fn padded(side: usize) -> usize {
    let least = 2 * (side - 1);
    fast_length(least).unwrap_or(least)
}
