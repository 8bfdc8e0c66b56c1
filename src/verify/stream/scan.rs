//! Checks of the prefix sums.

use std::num::Wrapping;

use crate::error::Result;
use crate::stream::scan::{self, Scan};
use crate::stream::{Backend, Gpu, Shape, Variant};
use crate::verify::{Check, Comparison, sample};

pub(super) fn checks() -> Vec<Check> {
    let shapes = [Shape::line(1025), Shape::plane(37, 11)];
    let integers =
        move |gpu: &Gpu, variant| Comparison::worst_of(shapes.map(|shape| wrapping(gpu, variant, shape, 8)));
    [Check::both("stream/scan/integers", integers), Check::both("stream/scan/floats", floats)]
        .into_iter()
        .flatten()
        .collect()
}

pub(super) fn wrapping(gpu: &Gpu, variant: Variant, shape: Shape, seed: u64) -> Result<Comparison> {
    let values = sample::integers(seed, shape.len(), 0..u32::MAX);
    let mut sums = gpu.zeros("sums", shape)?;
    Scan::new(gpu, shape, variant)?.run(&gpu.upload("values", shape, &values)?, &mut sums)?;
    let expected = scan::cpu(values.into_iter().map(Wrapping));
    Ok(Comparison::exact(sums.download()?, expected.into_iter().map(|sum| sum.0)).of(shape))
}

/// An infinity and a NaN near the end must spoil the sums after them, and none before.
fn floats(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    let mut values = sample::floats(9, 4099, -1.0..3.0);
    (values[4001], values[4070]) = (f32::INFINITY, f32::NAN);
    let (exact, bounds) = scan::reference(&values);
    Ok(Comparison::within(scan::slice(&Backend::Gl(gpu.clone(), variant), &values)?, exact, |i| bounds[i]))
}
