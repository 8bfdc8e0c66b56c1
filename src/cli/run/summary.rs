//! The end of a run: its files, and its report.

use serde_json::{Map, Value, json};

use super::job::Session;
use crate::cli::common::Run;
use crate::cli::report::{Report, comparison_json, json_number, notice, tell};
use crate::error::{Error, Result};
use crate::program::{ArrayPlan, CutLoop, Data, Judgement};
use crate::stream::Scalar;

pub(super) fn finish(session: &mut Session<'_>, run: &mut Run) -> Result<Report> {
    session.warn();
    let Session { runner, saves, .. } = &*session;
    let is_wanted = |array: &&ArrayPlan| array.is_written || saves.iter().any(|save| save.0 == array.name);
    let arrays = Vec::from_iter(runner.plan().arrays().iter().filter(is_wanted));
    let results: Vec<Data> =
        run.timed(|_| arrays.iter().map(|array| runner.download(&array.name)).collect())?;

    let mut report = run.finish()?;
    let [width, height, _] =
        arrays.first().copied().unwrap_or(&runner.plan().arrays()[0]).layout.shape.extents();
    report.put("width", width).put("height", height).put("steps", runner.steps());
    if let Some(cut) = runner.cut_loops().first() {
        report.put("iteration_cap", cut.cap);
    }
    let mut summaries = Vec::new();
    for (array, data) in arrays.iter().zip(&results) {
        summaries.push(summarise(array, data, &mut report));
        for (_, path) in saves.iter().filter(|save| save.0 == array.name) {
            if let clamped @ 1.. = runner.save(data, path)? {
                notice(format!(
                    "{}: {clamped} values were outside 0 to 1; .npy would keep them",
                    path.display()
                ));
            }
        }
    }
    report.put("outputs", summaries);
    let mut reductions = Map::new();
    for (name, numbers) in runner.reductions() {
        report.append(format!("'{name}' was last reduced to {numbers:?}\n"));
        reductions.insert(name.to_owned(), numbers.iter().map(|&number| json_number(number)).collect());
    }
    if !reductions.is_empty() {
        report.put("reductions", reductions);
    }
    if session.flags.stop_on_nan {
        let first = runner.first_nan();
        report.put("first_nan", first.map(|nan| json!({"step": nan.step, "shader": nan.shader, "array": nan.array, "element": nan.element})));
    }
    let verdicts = Vec::from_iter(runner.judge()?.iter().map(|judgement| judge(judgement, &mut report)));
    if !verdicts.is_empty() {
        crate::cli::trace::with(|trace| runner.note_misses(trace)).transpose()?;
        report.put("expect", verdicts);
    }
    Ok(report)
}

pub(super) fn warn_of(CutLoop { place, cap, .. }: &CutLoop) {
    let cause = format!(
        "the loops may make only {cap} iterations in one fragment, since this driver silently ends them there"
    );
    tell(
        "warning",
        format!(
            "{place}: {cause}, so the result is wrong; spread the work over --steps, or use another --device"
        ),
    );
}

/// Tells the range of an array, and where it first stops being finite.
fn summarise(ArrayPlan { name, layout, .. }: &ArrayPlan, data: &Data, report: &mut Report) -> Value {
    let finite = || data.values().filter(|number| number.is_finite());
    let [least, most] = [f64::min, f64::max].map(|pick| finite().reduce(pick).unwrap_or(f64::NAN));
    let not_finite = data.values().filter(|number| !number.is_finite()).count();
    if let Some(first) = data.values().position(|number| !number.is_finite()) {
        notice(format!(
            "'{name}' has {not_finite} values that are NaN or infinite, the first at {}",
            layout.place(first)
        ));
    }
    // With no more digits than it has.
    let show = |number: f64| {
        if layout.scalar == Scalar::Float { format!("{:?}", number as f32) } else { number.to_string() }
    };
    let range = if least.is_nan() {
        "with no finite value".to_owned()
    } else {
        format!("from {} to {}", show(least), show(most))
    };
    report.append(format!("'{name}' is {layout}, {range}\n"));
    json!({
        "name": name,
        "channels": layout.channels,
        "min": json_number(least),
        "max": json_number(most),
        "not_finite": not_finite,
    })
}

/// Reports the worst element, and fails the command if any is past its tolerance.
fn judge(Judgement { array, against, worst, misses, values, .. }: &Judgement, report: &mut Report) -> Value {
    report.append(format!(
        "'{array}' {} {against}; at worst, {worst}\n",
        if *misses == 0 { "matches" } else { "DIFFERS from" }
    ));
    if *misses > 0 {
        report.fail(Error::Numerics(format!(
            "{misses} of the {values} values of '{array}' differ from {against} by more than the tolerance; at worst, {worst}"
        )));
    }
    let mut verdict = comparison_json(worst);
    (verdict["name"], verdict["misses"]) = (array.as_str().into(), (*misses).into());
    verdict
}
