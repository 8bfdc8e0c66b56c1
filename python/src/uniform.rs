//! A uniform's numbers, as NumPy held them.

use pyo3::prelude::*;
use quadpass::stream::reflect::Uniform;
use quadpass::{Error, Result};

/// What `_convert.uniform` returns.
#[derive(FromPyObject)]
pub struct Flattened(
    /// In C order.
    pub Vec<f64>,
    /// The length of a row, if there were several.
    Option<usize>,
);

impl Flattened {
    /// Refuses rows that would straddle the vectors of a `uniform`, as those of a transposed array do.
    pub fn check(&self, uniform: &Uniform) -> Result<()> {
        let Uniform { name, kind, .. } = uniform;
        match self.1 {
            Some(row) if kind.rows > 1 && row != kind.rows && row != kind.components() => {
                Err(Error::Input(format!(
                    "the uniform '{name}' is made of {kind}, so its last axis takes {} numbers, not {row}; transpose \
                     or reshape it",
                    kind.rows
                )))
            }
            _ => Ok(()),
        }
    }
}
