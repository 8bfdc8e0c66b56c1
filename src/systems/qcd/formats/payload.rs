//! The links themselves. From slowest to fastest: t, z, y, x, direction, row, column, real and imaginary part.

use std::fmt;

use num_complex::Complex64 as Complex;
use rayon::prelude::*;

use crate::error::Result;
use crate::systems::qcd::gauge::Gauge;
use crate::systems::qcd::lattice::Lattice;
use crate::systems::qcd::su3::{Colour, Matrix};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Encoding {
    /// 4 or 8.
    pub(super) real_bytes: usize,
    /// 2 or 3.
    pub(super) rows: usize,
    pub(super) big_endian: bool,
}

impl Encoding {
    pub(super) fn link_bytes(self) -> usize {
        self.rows * 6 * self.real_bytes
    }

    pub(super) fn size(self, lattice: Lattice) -> u64 {
        4 * lattice.volume() as u64 * self.link_bytes() as u64
    }

    /// The bytes as 32-bit words in this byte order.
    pub(super) fn words(self, bytes: &[u8]) -> impl Iterator<Item = u32> {
        let word = if self.big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
        bytes.as_chunks().0.iter().map(move |four| word(*four))
    }

    /// The link at the start of `bytes`, widened to f64 and not reunitarised.
    pub(super) fn link(self, bytes: &[u8]) -> Matrix {
        let real = |place: usize| match (self.real_bytes, self.big_endian) {
            (4, true) => f32::from_be_bytes(bytes.as_chunks().0[place]).into(),
            (4, false) => f32::from_le_bytes(bytes.as_chunks().0[place]).into(),
            (_, true) => f64::from_be_bytes(bytes.as_chunks().0[place]),
            (_, false) => f64::from_le_bytes(bytes.as_chunks().0[place]),
        };
        let row = |r: usize| -> Colour {
            [0, 2, 4].map(|place| Complex::new(real(6 * r + place), real(6 * r + place + 1)))
        };
        if self.rows == 2 { Matrix::from_two_rows(row(0), row(1)) } else { Matrix([row(0), row(1), row(2)]) }
    }

    /// The configuration in `bytes`, which are [`size`](Self::size) long, if all its links are in SU(3).
    pub(super) fn decode(self, lattice: Lattice, bytes: &[u8]) -> Result<Gauge> {
        let mut gauge = Gauge::unit(lattice)?;
        let stored = bytes.par_chunks_exact(self.link_bytes());
        gauge.links.par_iter_mut().zip(stored).for_each(|(link, bytes)| *link = self.link(bytes));
        gauge.validated()
    }

    pub(super) fn encode(self, links: &[Matrix]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(links.len() * self.link_bytes());
        let entries = links.iter().flat_map(|link| link.0[..self.rows].as_flattened());
        for real in entries.flat_map(|entry| [entry.re, entry.im]) {
            match (self.real_bytes, self.big_endian) {
                (4, true) => bytes.extend((real as f32).to_be_bytes()),
                (4, false) => bytes.extend((real as f32).to_le_bytes()),
                (_, true) => bytes.extend(real.to_be_bytes()),
                (_, false) => bytes.extend(real.to_le_bytes()),
            }
        }
        bytes
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-bit {}-row", 8 * self.real_bytes, self.rows)
    }
}
