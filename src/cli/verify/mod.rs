//! `quadpass verify`.

mod isolate;
mod summary;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::baseline::Baseline;
use super::common::{BackendName, Common};
use super::destination::{Destination, Writes};
use super::filter::Filter;
use super::flags::with_flags;
use super::progress::Progress;
use super::report::{Report, notice};
use super::{ignored, trace, values};
use crate::error::{Result, refuse};
use crate::formats::atomic;
use crate::stream::{Device, Gpu};
use crate::systems::{self, System};
use crate::verify::{self, Check, Ending, Outcome};
use isolate::Isolated;
pub use isolate::restart_with;
pub(super) use isolate::set_arguments;

/// Far more than any check takes on softpipe, the slowest driver.
const USUAL_TIMEOUT: f64 = 120.0;

/// Run every kernel on this driver against the CPU path and known answers
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass verify
  quadpass verify life --kernel classic --shaders my-glsl
  quadpass verify --minimum-limits --junit report.xml
  quadpass verify --shard 2/8 --isolate --timeout 60 --baseline last.json --out report.json")]
pub(super) struct Arguments {
    /// Only the checks with this text in their names; commas separate several
    filter: Option<Filter>,
    /// Leave out the checks with this text in their names; commas separate several
    #[arg(long, value_name = "FILTER")]
    skip: Vec<Filter>,
    /// Take FILTER and --skip as whole names
    #[arg(long)]
    exact: bool,
    /// Only the Ith of N equal shares of the chosen checks, counted from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<[usize; 2]>,
    /// List the chosen checks, and run none
    #[arg(long)]
    list: bool,
    /// An earlier report: exit 1 only for a check that did not fail there
    #[arg(long, value_name = "REPORT.json")]
    baseline: Option<PathBuf>,
    /// Run the checks in other processes, so that a crash or a hang costs only its own check
    #[arg(long, conflicts_with_all = ["trace", "record"])]
    isolate: bool,
    /// End a check that takes longer; this implies --isolate [default: 120]
    #[arg(long, value_name = "SECONDS", conflicts_with_all = ["trace", "record"])]
    #[arg(value_parser = values::within(1e-6..=1e6))]
    timeout: Option<f64>,
    /// Also write the outcomes as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = Writes::any_name())]
    junit: Option<Destination>,
    /// Also write the outcomes as .json
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["json"]).or_replaces(&["baseline"]))]
    out: Option<Destination>,
    #[command(flatten)]
    common: Common,
}

fn shard(text: &str) -> Result<[usize; 2], String> {
    let numbers =
        text.split_once('/').and_then(|(i, n)| Some([i.trim().parse().ok()?, n.trim().parse().ok()?]));
    numbers
        .filter(|&[i, n]| (1..=n).contains(&i))
        .ok_or_else(|| "give I/N, such as 2/8, with I from 1 to N".into())
}

impl Arguments {
    pub(super) fn execute(self, systems: &[System]) -> Result<Report> {
        if self.common.backend == Some(BackendName::Cpu) {
            refuse!("verify tests a GL driver against the CPU path; leave out `--backend cpu`");
        }
        let checks = systems::checks(systems);
        if isolate::is_worker() {
            isolate::serve(self.common.open_untried_gpu()?, &checks);
        }
        let chosen = self.selection(&checks)?;
        if self.list {
            ignored::note(&["--baseline", "--isolate", "--timeout", "--junit"], "--list runs no check");
            return list(chosen.iter().map(|&place| &checks[place])).save(self.out.as_deref());
        }
        let baseline =
            self.baseline.as_deref().map(|path| Baseline::read(path, "verify", "checks")).transpose()?;
        let (device, mut outcomes) = self.run(systems, &chosen)?;
        for outcome in &mut outcomes {
            if let Ending::Failed(message) | Ending::NotRun(message) = &mut outcome.ending {
                *message = with_flags(message);
            }
        }
        let report = summary::report(&device, &mut outcomes, baseline.as_ref());
        atomic::together(|| {
            if let Some(path) = &self.junit {
                verify::write_junit(path, &device, &outcomes)?;
            }
            report.save(self.out.as_deref())
        })
    }

    fn run(&self, systems: &[System], chosen: &[usize]) -> Result<(Device, Vec<Outcome>)> {
        let gpu = self.common.open_untried_gpu()?;
        let (device, lanes, options) = (gpu.device().clone(), verify::lanes_for(&gpu), gpu.options());
        let (progress, checks) = (Progress::new("verify"), || systems::checks(systems));
        let finished = |done: usize, outcome: &Outcome| {
            progress.describe(&outcome.name);
            progress.set(done as f64 / chosen.len() as f64);
            trace::with(|trace| match &outcome.ending {
                Ending::Compared(worst) if !worst.ok() => trace.note_failure(&outcome.label(), worst),
                Ending::Failed(cause) => trace.note_error(&outcome.label(), &with_flags(cause)),
                _ => {}
            });
        };
        let outcomes = match self.timeout.or(self.isolate.then_some(USUAL_TIMEOUT)) {
            Some(seconds) => {
                // This process draws nothing, so it cannot say which shader files are used.
                drop(gpu);
                ignored::used_elsewhere();
                let lane = || Isolated::new(Duration::from_secs_f64(seconds));
                verify::run((lane(), lanes, || Ok(lane())), checks, chosen, finished)
            }
            None => {
                // A filter may leave out the canary's check, but not the news of a broken driver.
                verify::canary(&gpu).err().into_iter().for_each(notice);
                verify::run((gpu.clone(), lanes, || Gpu::open(&options)), checks, chosen, finished)
            }
        };
        Ok((device, outcomes?))
    }

    /// The places of the wanted checks in the list of all.
    fn selection(&self, checks: &[Check]) -> Result<Vec<usize>> {
        let is_on_the_path =
            |&place: &usize| self.common.variant().is_none_or(|path| path == checks[place].variant);
        let mut chosen = Vec::from_iter((0..checks.len()).filter(is_on_the_path));
        if let Some(filter) = self.filter.as_ref().filter(|filter| !filter.is_empty()) {
            let (picked, unmatched) =
                filter.pick(&Vec::from_iter(chosen.iter().map(|&at| &*checks[at].name)), self.exact);
            if let Some(piece) = unmatched {
                let systems: BTreeSet<_> = checks.iter().map(Check::system).collect();
                let (path, systems) = (self.common.variant(), Vec::from_iter(systems).join(", "));
                let path = path.map(|variant| format!("{variant} ")).unwrap_or_default();
                refuse!(
                    "no {path}check matches '{piece}'; names start with {systems}, and --list has them all"
                );
            }
            chosen = chosen
                .into_iter()
                .zip(picked)
                .filter_map(|(place, picked)| picked.then_some(place))
                .collect();
        }
        for skip in &self.skip {
            let (skipped, unmatched) =
                skip.pick(&Vec::from_iter(checks.iter().map(|check| &*check.name)), self.exact);
            unmatched.into_iter().for_each(|piece| notice(format!("--skip {piece:?} matches no check")));
            chosen.retain(|&place| !skipped[place]);
        }
        if chosen.is_empty() {
            refuse!("--skip leaves no check to run");
        }
        let [share, shares] = self.shard.unwrap_or([1, 1]);
        if share > chosen.len() {
            notice(format!("this --shard is empty, since only {} checks are chosen", chosen.len()));
        }
        Ok(chosen.into_iter().skip(share - 1).step_by(shares).collect())
    }
}

fn list<'a>(checks: impl Iterator<Item = &'a Check> + Clone) -> Report {
    let width = checks.clone().map(|check| check.name.len()).max().unwrap_or(0);
    let lines = checks.clone().map(|check| format!("{:width$}  {}\n", check.name, check.variant));
    let mut report = Report::default().with_text(String::from_iter(lines));
    let entry = |check: &Check| json!({"name": check.name, "kernel": check.variant.to_string()});
    report.put("checks", Vec::from_iter(checks.map(entry)));
    report
}
