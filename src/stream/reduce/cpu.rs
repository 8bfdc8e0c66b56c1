//! The reductions in f64 on the host: the reference for the GPU's.

use rayon::prelude::*;

use super::Operation;

/// Threads take runs of a fixed length, so the order of a sum does not depend on how many there are.
const RUN: usize = 1 << 14;

/// Combines all `values`.
pub fn reduce<T: Copy + Into<f64> + Sync>(operation: Operation, values: &[T]) -> f64 {
    let of_run = |run: &[T]| fold(operation, run.iter().map(|&value| value.into()));
    fold(operation, values.par_chunks(RUN).map(of_run).collect::<Vec<_>>())
}

/// The sum of `a[i] · b[i]`, as far as the shorter reaches.
pub fn dot(a: &[f32], b: &[f32]) -> f64 {
    let of_run =
        |(a, b): (&[f32], &[f32])| a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>();
    fold(Operation::Sum, a.par_chunks(RUN).zip(b.par_chunks(RUN)).map(of_run).collect::<Vec<_>>())
}

pub(super) fn fold(operation: Operation, values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(operation.identity(), |so_far, value| match operation {
        Operation::Sum => so_far + value,
        // `f64::min` and `f64::max` would drop a NaN.
        _ if so_far.is_nan() || value.is_nan() => f64::NAN,
        Operation::Min => std::cmp::min_by(so_far, value, f64::total_cmp),
        Operation::Max => std::cmp::max_by(so_far, value, f64::total_cmp),
    })
}
