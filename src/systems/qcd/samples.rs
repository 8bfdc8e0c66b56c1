//! Seeded fields with no structure, in which a wrong index or sign cannot hide.

use num_complex::Complex64 as Complex;
use rand::Rng;

use super::dirac::Fermion;
use super::gauge::Gauge;
use super::lattice::Lattice;
use super::su3::{Colour, Matrix};
use crate::error::Result;
use crate::verify::sample;

/// Real and imaginary parts are uniform between −1 and 1, and exact in f32.
fn colours(seed: u64) -> impl Iterator<Item = Colour> {
    let mut random = sample::generator(seed);
    let mut part = move || f64::from(2.0 * random.random::<f32>() - 1.0);
    std::iter::repeat_with(move || std::array::from_fn(|_| Complex::new(part(), part())))
}

/// Matrices from all over SU(3).
pub(super) fn rotations(seed: u64) -> impl Iterator<Item = Matrix> {
    let mut rows = colours(seed);
    std::iter::from_fn(move || Some(Matrix::from_two_rows(rows.next()?, rows.next()?).reunitarised()))
}

pub(super) fn gauge(lattice: Lattice, seed: u64) -> Result<Gauge> {
    let mut gauge = Gauge::unit(lattice)?;
    gauge.links.iter_mut().zip(rotations(seed)).for_each(|(link, rotation)| *link = rotation);
    Ok(gauge)
}

pub(super) fn quarks(lattice: Lattice, fermion: Fermion, seed: u64) -> Vec<Colour> {
    colours(seed).take(lattice.volume() * fermion.spins()).collect()
}
