//! `verify`'s report, set against any baseline.

use serde::Deserialize;
use serde_json::json;

use crate::cli::baseline::Baseline;
use crate::cli::driver;
use crate::cli::report::Report;
use crate::cli::table::table;
use crate::error::Error;
use crate::stream::Device;
use crate::verify::{Outcome, report_json};

/// How a check went in the baseline.
#[derive(Deserialize)]
pub(super) struct Earlier {
    name: String,
    kernel: String,
    ok: bool,
}

/// Also marks the failures that are known.
pub(super) fn report(
    device: &Device,
    outcomes: &mut [Outcome],
    baseline: Option<&Baseline<Earlier>>,
) -> Report {
    let failed_before = |outcome: &Outcome| {
        let mut earlier = baseline.iter().flat_map(|baseline| &baseline.rows);
        earlier.any(|row| !row.ok && row.name == outcome.name && row.kernel == outcome.variant.to_string())
    };
    outcomes.iter_mut().for_each(|outcome| outcome.is_known = outcome.has_failed() && failed_before(outcome));
    let those =
        |wanted: &dyn Fn(&Outcome) -> bool| Vec::from_iter(outcomes.iter().filter(|outcome| wanted(outcome)));
    let (run, not_run) = (those(&|it| it.not_run().is_none()), those(&|it| it.not_run().is_some()));
    let (failed, new) = (those(&Outcome::has_failed), those(&|it| it.has_failed() && !it.is_known));
    let fixed = those(&|it| it.failure().is_none() && failed_before(it));

    let mut text =
        table(&["check", "kernel", "error", "bound", ""], &Vec::from_iter(run.iter().copied().map(row)));
    for (listed, verb) in [(&not_run, " was not run"), (&failed, "")] {
        text.extend(
            listed.iter().map(|it| format!("\n{}{verb}: {}\n", it.label(), it.failure().unwrap_or_default())),
        );
    }
    text.extend(fixed.iter().map(|it| format!("\n{} failed in the baseline, and passes now\n", it.label())));
    let (renderer, passed) = (&device.renderer, run.len() - failed.len());
    text += &format!("\n{renderer}, {}\n{passed} passed, {} failed", driver::version(device), failed.len());
    if baseline.is_some() {
        text += &format!(" ({} known, {} new)", failed.len() - new.len(), new.len());
    }
    if !not_run.is_empty() {
        text += &format!(", {} not run", not_run.len());
    }

    let mut report = Report::default().with_text(text + "\n");
    report.put("renderer", renderer);
    for (key, value) in report_json(outcomes).as_object().into_iter().flatten() {
        report.put(key, value);
    }
    if let Some(baseline) = baseline {
        baseline.mind(renderer);
        let named = |it: &&Outcome| json!({"name": it.name, "kernel": it.variant.to_string()});
        report.put("regressions", Vec::from_iter(new.iter().map(named)));
        report.put("fixed", Vec::from_iter(fixed.iter().map(named)));
    }
    if !new.is_empty() {
        let unlike = if baseline.is_some() { ", and not in the baseline" } else { "" };
        report.fail(Error::Numerics(format!(
            "{} of {} checks failed on {renderer}{unlike}",
            new.len(),
            run.len()
        )));
    }
    report
}

fn row(outcome: &Outcome) -> Vec<serde_json::Value> {
    let verdict = match outcome.status() {
        "pass" => "ok",
        "crash" => "CRASHED",
        "timeout" => "TIMED OUT",
        _ => "FAILED",
    };
    let verdict =
        if outcome.is_known { format!("{}, as known", verdict.to_lowercase()) } else { verdict.to_owned() };
    let entry = outcome.json();
    ["name", "kernel", "error", "bound"]
        .map(|key| entry[key].clone())
        .into_iter()
        .chain([verdict.into()])
        .collect()
}
