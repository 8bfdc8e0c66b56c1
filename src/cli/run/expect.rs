//! `--expect`: an output against the user's own result.

use std::path::{Path, PathBuf};

use super::Named;
use super::data::{self, Data};
use super::plan::Plan;
use super::shader::{Role, Shader};
use crate::cli::report::{Report, comparison_json};
use crate::error::{Error, Result};
use crate::formats::{image, npy};
use crate::stream::Scalar;
use crate::verify::Comparison;

const FLOAT_TOLERANCE: f64 = 1e-5;
/// Just over half a step of an 8-bit sample.
const PNG_TOLERANCE: f64 = 0.002;

pub(super) struct Expectation<'a> {
    name: &'a str,
    output: usize,
    path: &'a Path,
    values: Vec<f64>,
    tolerance: f64,
}

pub(super) fn read_all<'a>(
    flags: &'a [Named<PathBuf>],
    tolerance: Option<f64>,
    shader: &Shader,
    plan: &Plan,
) -> Result<Vec<Expectation<'a>>> {
    let read = |Named { name, value: path }: &'a Named<PathBuf>| {
        let output = shader.find(Role::Output, name, "--expect")?;
        let layout = plan.layout(shader, output);
        let wanted = layout.shape();
        let differs = |given: &[usize]| {
            let [given, wanted] = [given, &wanted].map(npy::describe_shape);
            Error::Input(format!("its shape is {given}, but the output '{name}' has the shape {wanted}"))
        };
        // A small image may unpack to gigabytes.
        let bytes = data::read(path, |given| {
            if given.iter().product::<usize>() > layout.len() { Err(differs(given)) } else { Ok(()) }
        })?;
        let array = data::parse(&bytes, npy::parse).map_err(|error| error.in_file(path))?;
        // An axis of 1 changes no element's place.
        if !wanted.iter().filter(|&&axis| axis != 1).eq(array.shape.iter().filter(|&&axis| axis != 1)) {
            return Err(differs(&array.shape).in_file(path));
        }
        let tolerance = tolerance.unwrap_or(match shader.outputs[output].kind.scalar {
            Scalar::Float if image::is_png(&bytes) => PNG_TOLERANCE,
            Scalar::Float => FLOAT_TOLERANCE,
            _ => 0.0,
        });
        Ok(Expectation { name, output, path, values: array.values, tolerance })
    };
    flags.iter().map(read).collect()
}

/// Reports the worst element of each, and fails the command if any is past its tolerance.
pub(super) fn judge_all(expectations: &[Expectation], results: &[Data], report: &mut Report) {
    let mut verdicts = Vec::new();
    for expectation in expectations {
        let Expectation { name, path, values, .. } = expectation;
        let (worst, misses) = expectation.judge(&results[expectation.output]);
        let verdict =
            format!("'{name}' {} {}", if misses == 0 { "matches" } else { "DIFFERS from" }, path.display());
        report.append(format!("{verdict}; at worst, {worst}\n"));
        if misses > 0 {
            report.fail(Error::Numerics(format!(
                "{misses} of the {} values of '{name}' differ from {} by more than the tolerance; at worst, {worst}",
                values.len(),
                path.display()
            )));
        }
        let mut verdict = comparison_json(&worst);
        (verdict["name"], verdict["misses"]) = ((*name).into(), misses.into());
        verdicts.push(verdict);
    }
    if !verdicts.is_empty() {
        report.put("expect", verdicts);
    }
}

impl Expectation<'_> {
    /// The worst element, and how many are past the tolerance.
    fn judge(&self, result: &Data) -> (Comparison, usize) {
        let compare = |actual: f64, expected: f64| {
            let scale = if expected.is_finite() { expected.abs().max(1.0) } else { 1.0 };
            let comparison = Comparison::scalar("", actual, expected, (self.tolerance * scale).min(f64::MAX));
            (comparison.error() / scale, comparison)
        };
        let (mut misses, mut worst_index, mut worst) = (0, 0, compare(0.0, 0.0));
        for (index, (actual, &expected)) in result.numbers().zip(&self.values).enumerate() {
            let this = compare(actual, expected);
            misses += usize::from(!this.1.ok());
            if index == 0 || this.0 > worst.0 {
                (worst_index, worst) = (index, this);
            }
        }
        (Comparison { element: result.layout.place(worst_index), ..worst.1 }, misses)
    }
}
