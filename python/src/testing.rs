//! `assert_close`: the comparison of `quadpass run --expect`, and its page.

use pyo3::prelude::*;
use quadpass::Shape;
use quadpass::program::Tolerance;
use quadpass::trace::Trace;

use crate::memory::Memory;

/// `(rtol, atol)`, or one number that is scaled by max(1, |expected|).
#[derive(FromPyObject)]
pub enum Allowed {
    Close(f64, f64),
    Scaled(f64),
}

impl From<Allowed> for Tolerance {
    fn from(bound: Allowed) -> Self {
        match bound {
            Allowed::Close(rtol, atol) => Self::Close { rtol, atol },
            Allowed::Scaled(share) => Self::Scaled(share),
        }
    }
}

fn pairs<'a>(actual: &'a [f64], expected: &'a [f64]) -> impl Iterator<Item = (f64, f64)> + Send + 'a {
    actual.iter().copied().zip(expected.iter().copied())
}

/// How many values are past their bounds, and of the worst its index, its error and its bound.
#[pyfunction]
pub fn judge(
    py: Python<'_>,
    actual: Memory<f64>,
    expected: Memory<f64>,
    bound: Allowed,
) -> (usize, usize, f64, f64) {
    let (worst, index, misses) = py.detach(|| Tolerance::from(bound).judge(pairs(&actual, &expected)));
    (misses, index, worst.error(), worst.bound)
}

/// A trace that opens on the worst value, which `place` names. Without the `size` of a plane, the arrays are lines.
#[pyfunction]
pub fn mismatch_page(
    actual: Memory<f64>,
    expected: Memory<f64>,
    bound: Allowed,
    place: String,
    size: Option<[usize; 2]>,
) -> PyResult<Vec<u8>> {
    let (mut worst, index, _) = Tolerance::from(bound).judge(pairs(&actual, &expected));
    worst.element = place;
    let shape = size.map_or(Shape::line(actual.len()), |[width, height]| Shape::plane(width, height));
    let (trace, mut page) = (Trace::default(), Vec::new());
    trace.note_mismatch("assert_close", &worst, index, shape, [&actual, &expected]);
    trace.write(&mut page, "quadpass.testing.assert_close")?;
    Ok(page)
}
