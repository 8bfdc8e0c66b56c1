//! Checks of the reductions.

use crate::error::Result;
use crate::stream::reduce::{self, Operation, Reducer, cpu};
use crate::stream::{Backend, Gpu, Shape, Variant};
use crate::verify::{Check, Comparison, sample};

/// Odd sides at every level, a lone row, a lone column, and a last row that is not full.
const SHAPES: [Shape; 5] =
    [Shape::line(1), Shape::line(1027), Shape::plane(1, 77), Shape::plane(1021, 1), Shape::plane(131, 67)];

pub(super) fn checks() -> Vec<Check> {
    let checks = [
        Check::both("stream/reduce/sum", sum),
        Check::both("stream/reduce/count", count),
        Check::both("stream/reduce/dot", dot),
        Check::both("stream/reduce/min", |gpu, variant| extreme(gpu, variant, Operation::Min, 1.0)),
        Check::both("stream/reduce/max", |gpu, variant| extreme(gpu, variant, Operation::Max, -1.0)),
        Check::both("stream/reduce/not-finite", not_finite),
    ];
    checks.into_iter().flatten().chain([Check::new("stream/reduce/parts", Variant::Tuned, parts)]).collect()
}

fn sum(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    Comparison::worst_of([1, 2, 7, 1001, 40_003].map(|len| {
        let values = sample::floats(len as u64, len, -1.0..3.0);
        let sum = reduce::slice(&Backend::Gl(gpu.clone(), variant), Operation::Sum, &values)?;
        let (exact, bound) =
            (cpu::reduce(Operation::Sum, &values), reduce::slice_sum_bound(variant, &values));
        Ok(Comparison::scalar(format!("the sum of {len}"), sum, exact, bound))
    }))
}

/// Integers combine exactly, on the host's way and on the way down to one texel. None is 0, as the padding is.
fn count(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    let extremes = [Operation::Min, Operation::Max].map(|operation| (SHAPES[1], operation));
    let cases = SHAPES.map(|shape| (shape, Operation::Sum)).into_iter().chain(extremes);
    Comparison::worst_of(cases.map(|(shape, operation)| {
        let values = sample::integers(6, shape.len(), 1..100_000);
        let array = gpu.upload("counts", shape, &values)?;
        let mut reducer = Reducer::new(gpu, variant, operation, shape)?;
        let found = [reducer.total(&array)?, reducer.texel(&array)?.download()?[0].into()];
        let expected = [cpu::reduce(operation, &values); 2];
        Ok(Comparison::exact(found, expected).of(format!("{operation:?} of {shape}")))
    }))
}

/// A slice that goes to the GPU in two parts, of numbers that f32 adds exactly.
fn parts(gpu: &Gpu) -> Result<Comparison> {
    let values = Vec::from_iter((0..reduce::PART + 7).map(|index| (1 + index % 13) as f32));
    let sum = reduce::slice(&Backend::Gl(gpu.clone(), Variant::Tuned), Operation::Sum, &values)?;
    Ok(Comparison::scalar("the sum", sum, cpu::reduce(Operation::Sum, &values), 0.0))
}

fn dot(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    Comparison::worst_of(SHAPES.map(|shape| {
        let [a, b] = [7, 8].map(|seed| sample::floats(seed, shape.len(), 0.5..2.0));
        let (on_gpu_a, on_gpu_b) = (gpu.upload("a", shape, &a)?, gpu.upload("b", shape, &b)?);
        let product = Reducer::new(gpu, variant, Operation::Sum, shape)?.dot(&on_gpu_a, &on_gpu_b)?;
        let (exact, [width, height]) = (cpu::dot(&a, &b), on_gpu_a.texture_size());
        let bound = reduce::sum_bound(variant, width.max(height), shape.len(), exact);
        Ok(Comparison::scalar("the dot product", product, exact, bound).of(shape))
    }))
}

/// All values have the `sign` at which a zero read from the padding would win; the last is a denormal.
fn extreme(gpu: &Gpu, variant: Variant, operation: Operation, sign: f32) -> Result<Comparison> {
    Comparison::worst_of([(1, 5.0), (1023, 5.0), (1023, 1e-42), (4107, -0.5)].map(|(len, last)| {
        let mut values = sample::floats(9, len - 1, 1.0..9.0);
        values.push(last);
        values.iter_mut().for_each(|value| *value *= sign);
        let found = reduce::slice(&Backend::Gl(gpu.clone(), variant), operation, &values)?;
        Ok(Comparison::scalar(format!("{operation:?} of {len}"), found, cpu::reduce(operation, &values), 0.0))
    }))
}

fn not_finite(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    let cases = [
        (Operation::Sum, f32::NAN, 0),
        (Operation::Sum, f32::INFINITY, 998),
        (Operation::Min, f32::NAN, 500),
        (Operation::Min, f32::NEG_INFINITY, 3),
        (Operation::Max, -f32::NAN, 998),
        (Operation::Max, f32::NAN, 0),
    ];
    Comparison::worst_of(cases.map(|(operation, special, place)| {
        let mut values = sample::floats(10, 999, -1.0..1.0);
        values[place] = special;
        let found = reduce::slice(&Backend::Gl(gpu.clone(), variant), operation, &values)?;
        Ok(Comparison::scalar(format!("{operation:?} with {special} at {place}"), found, special.into(), 0.0))
    }))
}
