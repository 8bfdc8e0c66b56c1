//! How one check went. Nothing here needs a thread, a process or a clock.

use serde_json::{Value, json};

use super::{Check, Comparison};
use crate::error::{Error, Result};
use crate::stream::{Gpu, Variant};

pub(crate) struct Outcome {
    pub(crate) name: String,
    pub(crate) variant: Variant,
    /// For whoever has a clock to fill in.
    pub(crate) seconds: f64,
    pub(crate) ending: Ending,
    /// Whether it fails, and did so in an earlier report too.
    pub(crate) is_known: bool,
}

/// All but the first say why there is no comparison.
pub(crate) enum Ending {
    Compared(Comparison),
    Failed(String),
    /// The driver lacks something that it need not have.
    NotRun(String),
    Crashed(String),
    TimedOut(String),
}

impl Outcome {
    pub(crate) fn new(check: &Check, ending: Ending) -> Self {
        Self { name: check.name.clone(), variant: check.variant, seconds: 0.0, ending, is_known: false }
    }

    /// Runs a check. Only the loss of the context is an error, since no later check could run.
    pub(crate) fn of(check: &Check, gpu: &Gpu) -> Result<Self> {
        let ending = match (check.run)(gpu).and_then(|comparison| gpu.finish().map(|()| comparison)) {
            Ok(comparison) => Ending::Compared(comparison),
            Err(Error::ContextLost) => return Err(Error::ContextLost),
            Err(Error::Unsupported(reason)) => Ending::NotRun(reason),
            Err(error) => Ending::Failed(error.to_string()),
        };
        Ok(Self::new(check, ending))
    }

    /// Its name and its path.
    pub(crate) fn label(&self) -> String {
        format!("{} ({})", self.name, self.variant)
    }

    /// What the driver lacks, if that kept the check from running.
    pub(crate) fn not_run(&self) -> Option<&str> {
        if let Ending::NotRun(reason) = &self.ending { Some(reason) } else { None }
    }

    /// Why it has not passed, if it has not.
    pub(crate) fn failure(&self) -> Option<String> {
        match &self.ending {
            Ending::Compared(comparison) => (!comparison.ok()).then(|| comparison.to_string()),
            Ending::Failed(cause)
            | Ending::NotRun(cause)
            | Ending::Crashed(cause)
            | Ending::TimedOut(cause) => Some(cause.clone()),
        }
    }

    /// Whether it was run, and has not passed.
    pub(crate) fn has_failed(&self) -> bool {
        self.not_run().is_none() && self.failure().is_some()
    }

    pub(crate) fn status(&self) -> &'static str {
        match &self.ending {
            Ending::Compared(comparison) if comparison.ok() => "pass",
            Ending::Compared(_) | Ending::Failed(_) => "fail",
            Ending::NotRun(_) => "not_run",
            Ending::Crashed(_) => "crash",
            Ending::TimedOut(_) => "timeout",
        }
    }

    /// Its entry in a report.
    pub(crate) fn json(&self) -> Value {
        let mut entry = match &self.ending {
            Ending::Compared(comparison) => comparison_json(comparison),
            _ => json!({"error": null, "bound": null, "ok": false, "message": self.failure()}),
        };
        entry["name"] = self.name.as_str().into();
        entry["kernel"] = self.variant.to_string().into();
        entry["status"] = self.status().into();
        entry["seconds"] = json_number(self.seconds);
        if self.is_known {
            entry["known"] = true.into();
        }
        entry
    }

    /// Undoes [`json`](Self::json), for an `entry` that is of this `check`.
    pub(crate) fn from_json(check: &Check, entry: &Value) -> Option<Self> {
        let number = |key: &str| entry[key].as_f64().or_else(|| entry[key].as_str()?.parse().ok());
        let ending = match (entry["message"].as_str().map(str::to_owned), entry["status"].as_str()?) {
            (Some(reason), "not_run") => Ending::NotRun(reason),
            (Some(cause), "crash") => Ending::Crashed(cause),
            (Some(cause), "timeout") => Ending::TimedOut(cause),
            (Some(cause), _) => Ending::Failed(cause),
            (None, _) => {
                let element = entry["element"].as_str()?;
                Ending::Compared(Comparison::scalar(
                    element,
                    number("actual")?,
                    number("expected")?,
                    number("bound")?,
                ))
            }
        };
        let outcome = Self { seconds: number("seconds")?, ..Self::new(check, ending) };
        (entry["name"] == check.name && entry["kernel"] == check.variant.to_string()).then_some(outcome)
    }
}

/// The keys of `verify`'s report that come from its outcomes.
pub(crate) fn report_json(outcomes: &[Outcome]) -> Value {
    let (not_run, run): (Vec<_>, Vec<_>) = outcomes.iter().partition(|outcome| outcome.not_run().is_some());
    let failed = run.iter().filter(|outcome| outcome.has_failed()).count();
    let excused =
        |it: &Outcome| json!({"name": it.name, "kernel": it.variant.to_string(), "reason": it.not_run()});
    json!({
        "passed": run.len() - failed,
        "failed": failed,
        "checks": Vec::from_iter(run.into_iter().map(Outcome::json)),
        "not_run": Vec::from_iter(not_run.into_iter().map(excused)),
    })
}

/// JSON has no NaN and no infinity, so those become the strings that `float()` and `Number()` read.
pub(crate) fn json_number(value: f64) -> Value {
    match value {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ if value.is_nan() => "NaN".into(),
        _ => value.into(),
    }
}

pub(crate) fn comparison_json(comparison: &Comparison) -> Value {
    json!({
        "element": comparison.element,
        "actual": json_number(comparison.actual),
        "expected": json_number(comparison.expected),
        "error": json_number(comparison.error()),
        "bound": json_number(comparison.bound),
        "ok": comparison.ok(),
    })
}
