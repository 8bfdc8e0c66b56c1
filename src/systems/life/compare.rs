//! Judging a pattern by another: for `--check`, `verify` and `bench` alike.

use super::Pattern;
use crate::verify::Comparison;

/// The first cell that differs, if any does.
pub(crate) fn compare(actual: &Pattern, expected: &Pattern) -> Comparison {
    let Some((count, cell)) = actual.cells.difference(&expected.cells) else {
        return Comparison::scalar("the number of cells that differ", 0.0, 0.0, 0.0);
    };
    let state = |pattern: &Pattern| f64::from(pattern.cells.row(cell.y).is_alive(cell.x));
    let element =
        format!("cell ({}, {}) of {}, the first of {count} that differ,", cell.x, cell.y, actual.rule());
    Comparison::scalar(element, state(actual), state(expected), 0.0)
}
