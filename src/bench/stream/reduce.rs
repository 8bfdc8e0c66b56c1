//! The sum of an array that is already on the device, readback included.

use super::number_of;
use crate::bench::{Scale, Trial, Work, Workload};
use crate::error::Result;
use crate::stream::reduce::{Operation, Reducer, cpu};
use crate::stream::{Backend, Shape, Variant};
use crate::verify::{Comparison, sample};

pub(super) fn workloads() -> Vec<Workload> {
    vec![Workload::new("reduce/sum", "GB/s", sum)]
}

fn sum(backend: &Backend, scale: Scale) -> Result<Trial> {
    /// Drawing every value would take far longer than the sums. A prime period lines up with no tile.
    const PERIOD: usize = 65_521;
    let count = scale.count(1 << 12, 1 << 22, 1 << 26).next_multiple_of(4);
    let mut values = sample::floats(1, PERIOD.min(count), 0.0..1.0).repeat(count.div_ceil(PERIOD));
    values.truncate(count);
    let exact: f64 = values.iter().map(|&value| f64::from(value)).sum();
    let bytes = 4.0 * count as f64;
    // The classic pyramid's upper levels add a third.
    let levels = if matches!(backend, Backend::Gl(_, Variant::Classic)) { 4.0 / 3.0 } else { 1.0 };
    let (work, size) = (Work::fetching(bytes / 1e9, levels * bytes / 16.0, 16.0), number_of(count, "floats"));
    let judge = move |sum: f64| Ok(Comparison::scalar("the sum", sum, exact, 1e-6 * exact));
    let Backend::Gl(gpu, variant) = backend else {
        let run = move |sum: &mut f64| {
            *sum = cpu::reduce(Operation::Sum, &values);
            Ok(work)
        };
        return Ok(Trial::new(size, 0.0, run, move |sum| judge(*sum)));
    };
    let array = gpu.upload::<[f32; 4]>("values", Shape::line(count / 4), bytemuck::cast_slice(&values))?;
    let reducer = Reducer::new(gpu, *variant, Operation::Sum, array.shape())?;
    let run = move |(reducer, sum): &mut (Reducer<[f32; 4]>, f64)| {
        *sum = reducer.total(&array)?;
        Ok(work)
    };
    Ok(Trial::new(size, (reducer, 0.0), run, move |(_, sum)| judge(*sum)))
}
