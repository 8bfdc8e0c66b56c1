//! `quadpass bench --paper`.

use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};

use super::Arguments;
use crate::bench::{Findings, Setup, Waker};
use crate::cli::flags::with_flags;
use crate::cli::ignored;
use crate::cli::report::Report;
use crate::cli::table::table;
use crate::error::{Result, refuse};
use crate::systems::experiments;

const LONGEST_BUDGET: f64 = 1e6;

pub(super) fn repeat(arguments: &Arguments, name: &str) -> Result<Report> {
    let Some(experiment) = experiments().find(|experiment| experiment.name == name) else {
        let names: Vec<_> = experiments().map(|experiment| experiment.name).collect();
        refuse!("there is no experiment '{name}'; choose from {}", names.join(", "));
    };
    ignored::note(&["--backend", "--kernel"], "an experiment chooses its own paths");
    if name != "rk2" {
        ignored::note(&["--cores", "--clock"], "only --paper rk2 works out an efficiency");
    }
    let budget = arguments.budget.unwrap_or(if arguments.quick { 10.0 } else { 60.0 }).min(LONGEST_BUDGET);
    let gpu = arguments.common.open_gpu()?;
    let renderer = gpu.device().renderer.clone();
    let scale = arguments.scale(gpu.device().software);
    let setup = Setup {
        waker: Rc::new(Waker::new(&gpu, scale)),
        scale,
        gpu,
        deadline: Instant::now() + Duration::from_secs_f64(budget),
        cores_and_clock: arguments.cores.zip(arguments.clock),
    };
    let Findings { columns, rows, mut notes, cut_short, mut plot } = (experiment.run)(&setup)?;
    notes = notes.iter().map(|note| with_flags(note)).collect();
    if cut_short {
        notes.push(format!("The budget of {budget} s cut a series short; --budget allows more."));
    }
    if let Some(path) = &arguments.plot {
        plot.subtitle.clone_from(&renderer);
        plot.write_svg(path)?;
    }
    let text = format!("{}\n{renderer}\n\n{}\n{}\n", plot.title, table(&columns, &rows), notes.join("\n"));
    let named = |row: Vec<Value>| columns.iter().map(ToString::to_string).zip(row).collect::<Map<_, _>>();
    let mut report = Report::default().with_text(text);
    report.put("renderer", renderer).put("paper", name).put("cut_short", cut_short).put("notes", notes);
    report.put("rows", rows.into_iter().map(named).collect::<Vec<_>>());
    Ok(report)
}
