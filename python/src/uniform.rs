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
    /// Refuses rows that would straddle the vectors of any of the `uniforms` called `name`, as a transposed array's do.
    pub fn check<'a>(&self, name: &str, uniforms: impl IntoIterator<Item = &'a Uniform>) -> Result<()> {
        let Some(row) = self.1 else { return Ok(()) };
        let mut kinds = uniforms.into_iter().filter(|each| each.name == name).map(|each| each.kind);
        match kinds.find(|kind| kind.rows > 1 && row != kind.rows && row != kind.components()) {
            Some(kind) => Err(Error::Input(format!(
                "the uniform '{name}' is made of {kind}, so its last axis takes {} numbers, not {row}; transpose \
                 or reshape it",
                kind.rows
            ))),
            None => Ok(()),
        }
    }
}
