//! Workloads of the stream library.

mod banded;
mod reduce;
mod scan;
mod scatter;
mod sort;

use std::fmt::Display;

use crate::bench::{Trial, Work, Workload};
use crate::error::Result;
use crate::stream::Array;
use crate::stream::Texel;
use crate::verify::Comparison;

pub(crate) fn workloads() -> Vec<Workload> {
    let parts = [
        reduce::workloads(),
        sort::workloads(),
        scan::workloads(),
        scatter::workloads(),
        banded::workloads(),
    ];
    parts.into_iter().flatten().collect()
}

/// A size in words: `2^20 floats`, or `1000 floats`.
fn number_of(count: usize, things: &str) -> String {
    if count.is_power_of_two() {
        format!("2^{} {things}", count.ilog2())
    } else {
        format!("{count} {things}")
    }
}

/// A trial of a CPU path, which returns its result.
fn on_host<T: 'static>(
    size: impl Display,
    work: Work,
    compute: impl Fn() -> Vec<T> + 'static,
    judge: impl Fn(&[T]) -> Comparison + 'static,
) -> Trial {
    let run = move |result: &mut Vec<T>| {
        *result = compute();
        Ok(work)
    };
    Trial::new(size, Vec::new(), run, move |result| Ok(judge(result)))
}

/// A trial of a GL path, which leaves its result in `target`.
fn on_device<T: Texel, F: FnMut(&mut Array<T>) -> Result<()> + 'static>(
    size: impl Display,
    work: Work,
    target: Array<T>,
    compute: F,
    judge: impl Fn(&[T]) -> Comparison + 'static,
) -> Trial {
    let run = move |(target, compute): &mut (Array<T>, F)| compute(target).map(|()| work);
    Trial::new(size, (target, compute), run, move |(target, _)| Ok(judge(&target.download()?)))
}
