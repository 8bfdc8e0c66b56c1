//! `bench --baseline`: a rate against an earlier one.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::cli::baseline::Baseline;

/// A run may be timed only twice, and two times may be close by chance.
const LEAST_NOISE: f64 = 0.05;

/// A result in the baseline.
#[derive(Deserialize)]
pub(super) struct Earlier {
    name: String,
    kernel: String,
    size: Option<String>,
    rate: Option<f64>,
    spread: Option<f64>,
}

/// For a result's `entry` that the baseline has a rate for, at the same size: that rate, how much longer the same work
/// takes now, and how much of that may be noise.
pub(super) fn against(baseline: &Baseline<Earlier>, entry: &Value) -> Option<Value> {
    let is_the_same = |row: &&Earlier| {
        entry["name"] == row.name.as_str()
            && entry["kernel"] == row.kernel
            && row.size.as_ref().is_none_or(|size| entry["size"] == *size)
    };
    let earlier = baseline.rows.iter().find(is_the_same)?;
    let (before, now) = (earlier.rate.filter(|&rate| rate > 0.0)?, entry["rate"].as_f64()?);
    let noise = (earlier.spread.unwrap_or(0.0) + entry["spread"].as_f64()?).max(LEAST_NOISE);
    let slowdown = before / now - 1.0;
    Some(json!({"rate": before, "slowdown": slowdown, "noise": noise, "ok": slowdown <= noise}))
}

/// What is wrong with an `entry` that is too slow.
pub(super) fn complaint(entry: &Value) -> Option<String> {
    let percent = |key: &str| Some(100.0 * entry["baseline"][key].as_f64()?);
    let (slowdown, noise) = (percent("slowdown")?, percent("noise")?);
    (entry["baseline"]["ok"] == false).then(|| {
        format!("it takes {slowdown:.0}% longer than in the baseline, and the spread explains {noise:.0}%")
    })
}
