//! An earlier report, which `verify` and `bench` set their own against.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::report::notice;
use crate::error::{Error, Result, refuse};
use crate::formats::{self, text};

const MAX_BYTES: u64 = 16 << 20;

pub(super) struct Baseline<Row> {
    pub(super) rows: Vec<Row>,
    renderer: Option<String>,
}

impl<Row: DeserializeOwned> Baseline<Row> {
    /// Takes the list under `key`, from the JSON of this `command`.
    pub(super) fn read(path: &Path, command: &str, key: &str) -> Result<Self> {
        let unfit = |cause: &dyn std::fmt::Display| {
            let cause = text::excerpt(&cause.to_string(), text::COMPLAINT);
            Error::Input(format!(
                "this is no report of {command}: {cause}; `quadpass {command} --out FILE.json` writes one"
            ))
        };
        formats::load(path, MAX_BYTES, |input| {
            let report: Value =
                serde_json::from_str(&text::decode(&input.bytes()?)?).map_err(|error| unfit(&error))?;
            let Some(rows) = report.get(key) else { refuse!("{}", unfit(&format!("it has no \"{key}\""))) };
            let rows = serde_json::from_value(rows.clone())
                .map_err(|error| unfit(&format!("in \"{key}\", {error}")))?;
            Ok(Self { rows, renderer: report["renderer"].as_str().map(str::to_owned) })
        })
    }

    /// Says so if it is not of this `renderer`.
    pub(super) fn mind(&self, renderer: &str) {
        if let Some(other) = self.renderer.as_ref().filter(|other| *other != renderer) {
            notice(format!("the baseline is from another device, {:?}", text::excerpt(other, text::LINE)));
        }
    }
}
