//! `quadpass verify`.

use std::collections::BTreeSet;

use clap::Args;
use serde_json::{Value, json};

use super::common::{BackendName, Common};
use super::destination::{Destination, Writes};
use super::driver;
use super::filter::Filter;
use super::flags::with_flags;
use super::progress::Progress;
use super::report::{Report, comparison_json, json_number, notice};
use super::table::table;
use crate::error::{Error, Result, refuse};
use crate::formats::atomic;
use crate::stream::Device;
use crate::systems::{self, System};
use crate::verify::{self, Check, Outcome};

/// Run every kernel on this driver against the CPU path and known answers
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass verify
  quadpass verify life --kernel classic --shaders my-glsl
  quadpass verify --minimum-limits --junit report.xml")]
pub(super) struct Arguments {
    /// Only the checks with this text in their names; commas separate several
    filter: Option<Filter>,
    /// Also write the outcomes as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = Writes::any_name())]
    junit: Option<Destination>,
    /// Also write the outcomes as .json
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["json"]))]
    out: Option<Destination>,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub(super) fn execute(self, systems: &[System]) -> Result<Report> {
        if self.common.backend == Some(BackendName::Cpu) {
            refuse!("verify tests a GL driver against the CPU path; leave out `--backend cpu`");
        }
        let chosen = self.selection(&systems::checks(systems))?;
        let gpu = self.common.open_untried_gpu()?;
        // A filter may leave out the canary's check, but not the news of a broken driver.
        if let Err(fault) = verify::canary(&gpu) {
            notice(fault);
        }
        let progress = Progress::new("verify");
        let mut outcomes = verify::run(
            &gpu,
            || systems::checks(systems),
            &chosen,
            |done, name| {
                progress.describe(name);
                progress.set(done as f64 / chosen.len() as f64);
            },
        )?;
        for outcome in &mut outcomes {
            if let Err(
                Error::Input(message)
                | Error::Numerics(message)
                | Error::Driver(message)
                | Error::Unsupported(message),
            ) = &mut outcome.result
            {
                *message = with_flags(message);
            }
        }
        atomic::together(|| {
            if let Some(path) = &self.junit {
                verify::write_junit(path, gpu.device(), &outcomes)?;
            }
            report(gpu.device(), &outcomes).save(self.out.as_deref())
        })
    }

    /// The places of the wanted checks in the list of all.
    fn selection(&self, checks: &[Check]) -> Result<Vec<usize>> {
        let filter = self.filter.clone().unwrap_or_default();
        let wanted = |check: &Check| {
            filter.admits(&check.name) && self.common.variant().is_none_or(|variant| variant == check.variant)
        };
        let chosen: Vec<usize> = (0..checks.len()).filter(|&place| wanted(&checks[place])).collect();
        if let Some(piece) = filter.unmatched(chosen.iter().map(|&place| checks[place].name.as_str())) {
            let systems: BTreeSet<_> = checks.iter().map(Check::system).collect();
            let (path, systems) = (self.common.variant(), Vec::from_iter(systems).join(", "));
            let path = path.map(|variant| format!("{variant} ")).unwrap_or_default();
            refuse!("no {path}check matches '{piece}'; names start with {systems}");
        }
        Ok(chosen)
    }
}

fn report(device: &Device, outcomes: &[Outcome]) -> Report {
    let (not_run, outcomes): (Vec<_>, Vec<_>) =
        outcomes.iter().partition(|outcome| outcome.not_run().is_some());
    let excuse = |outcome: &&Outcome| {
        format!(
            "\n{} ({}) was not run: {}\n",
            outcome.name,
            outcome.variant,
            outcome.not_run().unwrap_or_default()
        )
    };
    let failures: Vec<String> = outcomes
        .iter()
        .filter_map(|outcome| {
            Some(format!("\n{} ({}): {}\n", outcome.name, outcome.variant, outcome.failure()?))
        })
        .collect();
    let (passed, failed) = (outcomes.len() - failures.len(), failures.len());
    let entries: Vec<Value> = outcomes.iter().copied().map(entry).collect();
    let row = |entry: &Value| {
        let verdict = if entry["ok"] == true { "ok" } else { "FAILED" };
        ["name", "kernel", "error", "bound"]
            .map(|key| entry[key].clone())
            .into_iter()
            .chain([verdict.into()])
            .collect()
    };
    let text = format!(
        "{}{}{}\n{}, {}\n{passed} passed, {failed} failed{}\n",
        table(&["check", "kernel", "error", "bound", ""], &entries.iter().map(row).collect::<Vec<_>>()),
        not_run.iter().map(excuse).collect::<String>(),
        failures.concat(),
        device.renderer,
        driver::version(device),
        if not_run.is_empty() { String::new() } else { format!(", {} not run", not_run.len()) },
    );
    let mut report = Report::default().with_text(text);
    report.put("renderer", &device.renderer);
    report.put("passed", passed).put("failed", failed).put("checks", entries);
    let listed = |outcome: &&Outcome| json!({"name": outcome.name, "kernel": outcome.variant.to_string(), "reason": outcome.not_run()});
    report.put("not_run", Vec::from_iter(not_run.iter().map(listed)));
    if failed > 0 {
        report.fail(Error::Numerics(format!(
            "{failed} of {} checks failed on {}",
            outcomes.len(),
            device.renderer
        )));
    }
    report
}

fn entry(outcome: &Outcome) -> Value {
    let mut entry = match &outcome.result {
        Ok(comparison) => comparison_json(comparison),
        Err(error) => json!({"error": null, "bound": null, "ok": false, "message": error.to_string()}),
    };
    entry["name"] = outcome.name.as_str().into();
    entry["kernel"] = outcome.variant.to_string().into();
    entry["seconds"] = json_number(outcome.seconds);
    entry
}
