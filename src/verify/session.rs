//! Checks one at a time, for a browser's page, which must show its progress in between.

use serde_json::Value;

use super::{Check, Ending, Outcome, report_json};
use crate::error::Result;
use crate::stream::Gpu;
use crate::trace::Trace;

/// Runs `check`, and returns its entry in a report. A `trace` that is attached to `gpu` is told of a failure.
pub fn entry(check: &Check, gpu: &Gpu, trace: Option<&Trace>) -> Result<Value> {
    let outcome = Outcome::of(check, gpu)?;
    match (&outcome.ending, trace) {
        (Ending::Compared(worst), Some(trace)) if !worst.ok() => trace.note_failure(&outcome.label(), worst),
        (Ending::Failed(cause), Some(trace)) => trace.note_error(&outcome.label(), cause),
        _ => {}
    }
    let mut entry = outcome.json();
    if let Some(failure) = outcome.failure() {
        entry["failure"] = failure.into();
    }
    Ok(entry)
}

/// The report of `quadpass verify`, from an [`entry`] for each of the `checks`, or nothing if they do not match.
pub fn report(checks: &[Check], entries: &[Value]) -> Option<Value> {
    let outcomes = checks.iter().enumerate().map(|(at, check)| Outcome::from_json(check, entries.get(at)?));
    Some(report_json(&outcomes.collect::<Option<Vec<_>>>()?))
}
