//! What a command has to say: aligned lines for a person, or one JSON object for a script.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::flags::with_flags;
use super::table::cell;
use super::{driver, progress, trace};
use crate::error::{Error, Result};
use crate::formats::{self, Reading, atomic};
use crate::verify::Verdict;
pub(super) use crate::verify::{comparison_json, json_number};

#[derive(Default)]
pub(super) struct Report {
    fields: Map<String, Value>,
    /// Shown to a person instead of the fields.
    text: Option<String>,
    /// Shown to a person below the fields.
    appendix: String,
    /// What makes the exit code other than 0, after the report has been printed.
    failure: Option<Error>,
}

impl Report {
    pub(super) fn of_error(error: Error) -> Self {
        Self { failure: Some(error), ..Self::default() }
    }

    /// Adds a JSON key. A float that may be NaN or infinite goes through [`number`](Self::number).
    pub(super) fn put(&mut self, key: &str, value: impl Serialize) -> &mut Self {
        self.fields.insert(key.to_owned(), json!(value));
        self
    }

    pub(super) fn number(&mut self, key: &str, value: f64) -> &mut Self {
        self.put(key, json_number(value))
    }

    /// Says how the input file was understood, if there was one.
    pub(super) fn layout(&mut self, layout: Option<String>) -> &mut Self {
        self.fields.extend(layout.map(|layout| ("layout".to_owned(), layout.into())));
        self
    }

    pub(super) fn with_text(self, text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..self }
    }

    /// Adds a table or the like for a person. Lists of objects show only through this.
    pub(super) fn append(&mut self, text: impl Display) -> &mut Self {
        self.appendix += &format!("\n{text}");
        self
    }

    /// Records the outcome of `--check`, and fails the command if it is past its bound.
    pub(super) fn check(&mut self, verdict: &Verdict) -> &mut Self {
        let (worst, compared) = (verdict.worst(), verdict.compared());
        let mut entry = comparison_json(&worst);
        entry["compared"] = json!(compared);
        if let Some(doubt) = verdict.doubt() {
            entry["note"] = with_flags(doubt).into();
            notice(format!("--check has shown nothing: {doubt}"));
        }
        if let Some(compared) = compared {
            let outcome = if worst.ok() { "passed" } else { "FAILED" };
            self.append(format!("check {outcome}: {worst}\ncompared: {compared}\n"));
        }
        if !worst.ok() {
            trace::with(|trace| trace.note_failure("the comparison with the CPU path", &worst));
            self.fail(Error::Numerics(format!("the result differs from the CPU path's: {worst}")));
        }
        self.put("check", entry)
    }

    /// Keeps the report, and ends the command with this error. The first one counts.
    pub(super) fn fail(&mut self, error: Error) -> &mut Self {
        self.failure.get_or_insert(error);
        self
    }

    /// Names what ended a run early, which comes before any failure that followed from it.
    pub(super) fn stopped_by(self, cause: Option<Error>) -> Self {
        Self { failure: cause.or(self.failure), ..self }
    }

    /// For a command whose only result is its report.
    pub(super) fn save(self, path: Option<&Path>) -> Result<Self> {
        path.map_or(Ok(()), |path| atomic::write(path, |out| writeln!(out, "{:#}", self.json())))?;
        Ok(self)
    }

    /// Prints the report, and then its failure.
    pub(super) fn deliver(mut self, as_json: bool) -> Result<()> {
        let printed = self.print(as_json);
        self.failure.map_or(printed, Err).inspect_err(|error| tell("error", error))
    }

    /// The part that goes to standard output.
    pub(super) fn print(&mut self, as_json: bool) -> Result<()> {
        if let Some(failure) = &self.failure {
            self.fields.insert("error".to_owned(), with_flags(&failure.to_string()).into());
        }
        let text = match self.text.take() {
            _ if as_json => format!("{}\n", self.json()),
            Some(text) => text,
            None => self.lines() + &self.appendix,
        };
        match io::stdout().write_all(printable(&text).as_bytes()).and_then(|()| io::stdout().flush()) {
            // The reader has seen all that it wanted, as `head` does.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            other => other.map_err(Error::io(Path::new("standard output"))),
        }
    }

    fn json(&self) -> Value {
        let mut fields = self.fields.clone();
        // A bare error is no report of a run, and scripts may match it whole.
        if fields.keys().any(|key| key != "error") {
            driver::sign(&mut fields);
        }
        fields.into()
    }

    fn lines(&self) -> String {
        let plain = |value: &Value| !value.is_object() && !value.get(0).is_some_and(Value::is_object);
        let shown = self.fields.iter().filter(|(key, value)| plain(value) && *key != "error");
        let width = shown.clone().map(|(key, _)| key.len()).max().unwrap_or(0);
        let line = |(key, value): (&String, &Value)| match value.as_f64() {
            Some(seconds) if key == "seconds" => format!("{key:width$}  {}\n", cell(&seconds.into())),
            _ => {
                format!("{key:width$}  {}\n", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
            }
        };
        shown.map(line).collect()
    }
}

/// Tells the user something on standard error, where it cannot spoil a result.
pub(super) fn notice(message: impl Display) {
    let _erased = progress::erase();
    tell("note", message);
}

/// Gives the notes on how the file at `path` was read, and returns what it holds and its layout.
pub(super) fn noted<T>(path: &Path, reading: Reading<T>) -> (T, String) {
    for note in reading.notes {
        notice(format!("{}: {note}", formats::shown(path).display()));
    }
    (reading.value, reading.layout)
}

/// Prints a line on standard error.
pub(super) fn tell(kind: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(&with_flags(&message.to_string())));
}

/// Spells out whatever a terminal would obey, since a path or a file may hold it. JSON stays the same JSON.
pub(super) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let is_layout = matches!(c, '\n' | '\t') || text[at..].starts_with("\r\n");
        let reverses_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() && !is_layout || reverses_text {
            shown += &format!("\\u{:04x}", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}
