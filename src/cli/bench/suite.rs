//! `quadpass bench` without `--paper`: the ceilings, then the workloads.

use std::time::Instant;

use serde_json::{Map, Value, json};

use super::Arguments;
use super::slowdown::{self, Earlier};
use crate::bench::{self, Bar, CEILINGS, Limit, Measurement, Path, Scale, Waker, Workload};
use crate::cli::baseline::Baseline;
use crate::cli::common::{BackendName, advise_on_stage};
use crate::cli::flags::with_flags;
use crate::cli::ignored;
use crate::cli::progress::Progress;
use crate::cli::report::{Report, comparison_json, notice};
use crate::cli::table::{cell, table};
use crate::error::{Error, Result, refuse};
use crate::stream::{Gpu, Variant};
use crate::systems::{self, System};

/// The order of measuring, so that a run that is cut short has what matters most.
const PRIORITY: [Path; 3] = [Path::Tuned, Path::Classic, Path::Cpu];

/// One path of one workload.
struct Row<'a> {
    workload: &'a Workload,
    path: Path,
    /// Its JSON, once it has had its turn.
    entry: Option<Value>,
}

/// What has been measured so far. One failure does not stop the rest.
struct Suite<'a> {
    gpu: Gpu,
    waker: Waker,
    limits: Vec<Limit>,
    rows: Vec<Row<'a>>,
    /// Each with the name of what failed.
    failures: Vec<(String, Error)>,
}

pub(super) fn measure(arguments: &Arguments, systems: &[System]) -> Result<Report> {
    let workloads = systems::workloads(systems);
    let rows = selection(arguments, &workloads)?;
    let baseline =
        arguments.baseline.as_deref().map(|path| Baseline::read(path, "bench", "results")).transpose()?;
    let gpu = arguments.common.open_gpu()?;
    let scale = arguments.scale(gpu.device().software);
    let mut suite =
        Suite { rows, waker: Waker::new(&gpu, scale), gpu, limits: Vec::new(), failures: Vec::new() };
    let progress = Progress::new("bench");
    if !arguments.no_ceilings {
        suite.measure_ceilings(scale);
    }
    let mut order = Vec::from_iter(0..suite.rows.len());
    order.sort_by_key(|&row| PRIORITY.iter().position(|&path| path == suite.rows[row].path));
    for (done, &row) in order.iter().enumerate() {
        progress.set(done as f64 / order.len() as f64);
        progress.describe(suite.rows[row].label());
        suite.measure_row(row, scale.times(arguments.scale));
        if let Some(baseline) = &baseline {
            suite.compare_row(row, scale.times(arguments.scale), baseline);
        }
        suite.report().save(arguments.out.as_deref())?;
    }
    if !scale.is_smoke() {
        advise_on_stage(&suite.gpu);
    }
    if let Some(baseline) = &baseline {
        baseline.mind(&suite.gpu.device().renderer);
        if suite.rows.iter().flat_map(|row| &row.entry).all(|entry| entry["baseline"].is_null()) {
            let cause = "it has a rate for none of these workloads at these sizes, so nothing was compared";
            suite.failures.push(("--baseline".to_owned(), Error::Input(cause.to_owned())));
        }
    }
    if let Some(path) = &arguments.plot {
        let bars: Vec<_> = suite.rows.iter().filter_map(Row::bar).collect();
        bench::write_chart(path, &suite.gpu.device().renderer, &bars)?;
    }
    let mut report = suite.report();
    if let Some(failure) = summary(suite.failures) {
        report.fail(failure);
    }
    Ok(report)
}

fn selection<'a>(arguments: &Arguments, workloads: &'a [Workload]) -> Result<Vec<Row<'a>>> {
    let paths: &[Path] = match (arguments.common.backend, arguments.common.variant()) {
        (Some(BackendName::Cpu), _) => {
            ignored::note(&["--kernel"], "only the CPU path is measured");
            &[Path::Cpu]
        }
        (_, Some(Variant::Classic)) => &[Path::Classic],
        (_, Some(Variant::Tuned)) => &[Path::Tuned],
        (Some(BackendName::Gl), None) => &[Path::Classic, Path::Tuned],
        (None, None) => &Path::ALL,
    };
    let rows = workloads
        .iter()
        .flat_map(|workload| workload.paths.iter().map(move |&path| Row { workload, path, entry: None }));
    let rows: Vec<_> = rows.filter(|row| paths.contains(&row.path)).collect();
    let Some(filter) = arguments.filter.as_ref().filter(|filter| !filter.is_empty()) else { return Ok(rows) };
    let (picked, unmatched) =
        filter.pick(&Vec::from_iter(rows.iter().map(|row| &*row.workload.name)), arguments.exact);
    if let Some(piece) = unmatched {
        let names: Vec<_> = workloads.iter().map(|workload| workload.name.as_str()).collect();
        refuse!("no workload on that path matches '{piece}'; the workloads are {}", names.join(", "));
    }
    Ok(rows.into_iter().zip(picked).filter_map(|(row, picked)| picked.then_some(row)).collect())
}

/// One error that names every failure, and has the exit code of the first.
fn summary(failures: Vec<(String, Error)>) -> Option<Error> {
    let lines: Vec<_> = failures.iter().map(|(name, error)| format!("{name}: {error}")).collect();
    let kind = match failures.first()?.1 {
        Error::Numerics(_) => Error::Numerics,
        Error::Input(_) | Error::Shader(_) | Error::Binding(_) => Error::Input,
        _ => Error::Driver,
    };
    Some(kind(lines.join("\n")))
}

impl<'a> Row<'a> {
    fn label(&self) -> String {
        format!("{} ({})", self.workload.name, self.path)
    }

    fn bar(&self) -> Option<Bar<'a>> {
        Some(Bar { workload: self.workload, path: self.path, rate: self.entry.as_ref()?["rate"].as_f64()? })
    }
}

impl Suite<'_> {
    fn measure_ceilings(&mut self, scale: Scale) {
        for ceiling in &CEILINGS {
            match ceiling.measure(&self.gpu, &self.waker, scale) {
                Ok(limit) => self.limits.push(limit),
                Err(error) => self.fail(format!("the ceiling of {}", ceiling.name), error),
            }
        }
    }

    fn measure_row(&mut self, row: usize, scale: Scale) {
        let (row, start) = (&mut self.rows[row], Instant::now());
        let backend = row.path.on(&self.gpu);
        let trial = (row.workload.prepare)(&backend, scale);
        let (figures, failure) =
            match trial.and_then(|trial| bench::measure(&backend, &self.waker, scale, trial)) {
                Ok(run) if run.check.ok() => {
                    // The ceilings are the fragment pipeline's, so they say nothing of the CPU path.
                    (figures(&run, if row.path == Path::Cpu { &[] } else { &self.limits }), None)
                }
                Ok(run) => {
                    (figures(&run, &[]), Some(Error::Numerics(format!("computed wrongly: {}", run.check))))
                }
                Err(error) => (json!({ "rate": null, "share_of_ceiling": null }), Some(error)),
            };
        let mut entry =
            json!({ "name": row.workload.name, "kernel": row.path.to_string(), "unit": row.workload.unit });
        for (key, figure) in figures.as_object().into_iter().flatten() {
            entry[key] = figure.clone();
        }
        entry["total_seconds"] = start.elapsed().as_secs_f64().into();
        if let Some(error) = &failure {
            entry["error"] = with_flags(&error.to_string()).into();
        }
        row.entry = Some(entry);
        let label = row.label();
        failure.into_iter().for_each(|error| self.fail(label.clone(), error));
    }

    /// What needs more than the driver offers is left out, and is no failure.
    fn fail(&mut self, name: String, error: Error) {
        match error {
            Error::Unsupported(reason) => notice(format!("{name} was not run: {reason}")),
            error => self.failures.push((name, error)),
        }
    }

    /// What seems slower is measured once more, since something else may have had the device.
    fn compare_row(&mut self, row: usize, scale: Scale, baseline: &Baseline<Earlier>) {
        let compare = |row: &mut Row<'_>| {
            let entry = row.entry.as_mut()?;
            entry["baseline"] = json!(slowdown::against(baseline, entry));
            slowdown::complaint(entry)
        };
        let complaint = compare(&mut self.rows[row]).and_then(|_| {
            self.measure_row(row, scale);
            compare(&mut self.rows[row])
        });
        let row = &self.rows[row];
        if row.entry.as_ref().is_some_and(|entry| entry["baseline"].is_null() && entry["rate"].is_number()) {
            crate::cli::report::notice(format!("the baseline has no rate for {} at this size", row.label()));
        }
        self.failures.extend(complaint.map(|complaint| (row.label(), Error::Numerics(complaint))));
    }

    fn report(&self) -> Report {
        let renderer = &self.gpu.device().renderer;
        let results: Vec<_> = self.rows.iter().filter_map(|row| row.entry.as_ref()).collect();
        let text = format!("{renderer}\n\n{}{}", ceilings_table(&self.limits), results_table(&results));
        let ceilings: Map<_, _> =
            self.limits.iter().map(|limit| (limit.ceiling.key.to_owned(), limit.value().into())).collect();
        let mut report = Report::default().with_text(text);
        report.put("renderer", renderer).put("ceilings", (!ceilings.is_empty()).then_some(ceilings));
        report.put("cut_short", results.len() < self.rows.len()).put("results", results);
        report
    }
}

fn figures(run: &Measurement, limits: &[Limit]) -> Value {
    let shares = || limits.iter().map(|limit| (limit.ceiling.name, limit.share(run)));
    let binding = shares().max_by(|a, b| a.1.total_cmp(&b.1));
    let used =
        shares().filter(|&(_, share)| share > 0.0).map(|(name, share)| (name.to_owned(), share.into()));
    json!({
        "size": run.size,
        "rate": run.rate(),
        "seconds": run.seconds,
        "spread": run.spread,
        "passes": run.passes,
        "compute_passes": run.compute_passes,
        "counted": run.tally,
        "gpu_bytes": run.tally.memory,
        "ceiling": binding.map(|(name, _)| name),
        "share_of_ceiling": binding.map(|(_, share)| share),
        "shares": used.collect::<Map<_, _>>(),
        "check": comparison_json(&run.check),
    })
}

fn ceilings_table(limits: &[Limit]) -> String {
    let row =
        |limit: &Limit| vec![limit.ceiling.name.into(), limit.value().into(), limit.ceiling.unit.into()];
    let rows: Vec<_> = limits.iter().map(row).collect();
    if rows.is_empty() { String::new() } else { table(&["ceiling", "", ""], &rows) + "\n" }
}

fn results_table(results: &[&Value]) -> String {
    let row = |result: &&Value| {
        let percent = |key: &str| result[key].as_f64().map(|share| (100.0 * share).round() as u64).into();
        let megabytes = result["gpu_bytes"].as_f64().filter(|&bytes| bytes > 0.0).map(|bytes| bytes / 1e6);
        let mut row =
            Vec::from(["name", "kernel", "size", "rate", "unit", "seconds"].map(|key| result[key].clone()));
        row.extend([percent("spread"), megabytes.into(), percent("share_of_ceiling")]);
        row.push(cell(&result["ceiling"]).into());
        row
    };
    let headings =
        ["workload", "kernel", "size", "rate", "", "seconds", "spread %", "GPU MB", "share %", "of ceiling"];
    table(&headings, &results.iter().map(row).collect::<Vec<_>>())
}
