//! Judging a result by the CPU path, for `--check`, `verify` and `bench` alike.

use super::denoise::Denoise;
use super::field::Field;
use super::heat::{Heat, HeatSettings};
use super::medium::Medium;
use super::poisson::{Poisson, Solution};
use super::solver::Accuracy;
use crate::error::Result;
use crate::stream::Backend;
use crate::verify::Comparison;

/// Each of the two solutions is as near to the exact one as its tolerance promises.
pub(crate) fn poisson(solution: &Solution, medium: &Medium, f: &Field) -> Result<Comparison> {
    let reference = Poisson::new(&Backend::Cpu, medium, f.columns, f.rows, Accuracy::default())?.solve(f)?;
    Ok(fields(&solution.field, &reference.field, solution.error_bound + reference.error_bound))
}

/// `result` came from `initial` in `steps` steps, and may be off by `error_bound`.
pub(crate) fn heat(
    result: &Field,
    error_bound: f64,
    initial: &Field,
    settings: &HeatSettings,
    steps: u64,
) -> Result<Comparison> {
    let settings = HeatSettings { accuracy: Accuracy::default(), ..settings.clone() };
    let mut reference = Heat::new(&Backend::Cpu, initial, &settings)?;
    reference.advance(steps)?;
    Ok(fields(result, &reference.field()?, error_bound + reference.error_bound()))
}

/// Takes one step, and has the CPU path take it from the same rounded values.
pub(crate) fn denoise_step(denoise: &mut Denoise) -> Result<Comparison> {
    let mut reference = Denoise::new(&Backend::Cpu, &denoise.channels()?, denoise.settings())?;
    denoise.advance(1)?;
    reference.advance(1)?;
    let bound = denoise.step_error_bound() + reference.step_error_bound();
    let pairs = denoise.channels()?.into_iter().zip(reference.channels()?).enumerate();
    Comparison::worst_of(
        pairs.map(|(n, (actual, expected))| Ok(fields(&actual, &expected, bound).of(format!("channel {n}")))),
    )
}

/// Names the worst node by its row and column.
pub(super) fn fields(actual: &Field, expected: &Field, bound: f64) -> Comparison {
    let node = |at: usize| Comparison::scalar(String::new(), actual.values[at], expected.values[at], bound);
    let worst =
        (0..expected.values.len()).max_by(|&a, &b| node(a).error().total_cmp(&node(b).error())).unwrap_or(0);
    let element = format!("row {}, column {}", worst / expected.columns, worst % expected.columns);
    Comparison { element, ..node(worst) }
}
