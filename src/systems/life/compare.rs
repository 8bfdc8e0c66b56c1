//! Judging a pattern by another: for `--check`, `verify` and `bench` alike.

use super::Pattern;
use crate::verify::Comparison;

const REACH: i64 = 16;

/// The first cell that differs, if any does.
pub(crate) fn compare(actual: &Pattern, expected: &Pattern) -> Comparison {
    let Some((count, cell)) = actual.cells.difference(&expected.cells) else {
        return Comparison::scalar("the number of cells that differ", 0.0, 0.0, 0.0);
    };
    // The cells around it are compared, for a trace to show. None before it differs, so it is the worst of them.
    let around = |pattern: &Pattern| {
        let row = |y| (cell.x - REACH..cell.x + REACH).map(move |x| pattern.cells.row(y).is_alive(x));
        Vec::from_iter((cell.y - REACH..cell.y + REACH).flat_map(row))
    };
    let element =
        format!("cell ({}, {}) of {}, the first of {count} that differ,", cell.x, cell.y, actual.rule());
    Comparison { element, ..Comparison::exact(around(actual), around(expected)) }
}
