//! A program's file: its keys, and complaints that point into it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Spanned, Value};

use super::uniforms::Setting;
use crate::error::{Error, Result};
use crate::formats::text::{COMPLAINT, LINE, excerpt, non_ascii_hint};

const VERSION: i64 = 1;

/// A table whose keys know their lines.
pub(super) type Names<T> = BTreeMap<Spanned<String>, T>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Tables {
    version: i64,
    pub(super) size: Option<Spanned<Vec<usize>>>,
    pub(super) steps: Option<Spanned<u64>>,
    pub(super) counter: Option<Spanned<String>>,
    pub(super) show: Option<Spanned<String>>,
    pub(super) common: Option<Spanned<String>>,
    pub(super) define: Names<Value>,
    pub(super) uniforms: Names<Value>,
    pub(super) arrays: Names<ArrayTable>,
    pub(super) expect: Names<Value>,
    pub(super) setup: Vec<Spanned<PassTable>>,
    pub(super) pass: Vec<Spanned<PassTable>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table such as { channels = 1 }")]
pub(super) struct ArrayTable {
    pub(super) channels: Option<Spanned<usize>>,
    pub(super) size: Option<Spanned<Vec<usize>>>,
    #[serde(rename = "type")]
    pub(super) scalar: Option<Spanned<String>>,
    pub(super) file: Option<Spanned<String>>,
    pub(super) filter: Option<Spanned<String>>,
    pub(super) wrap: Option<Spanned<String>>,
}

/// A draw, a reduction, or a group of passes.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a pass, under a line [[pass]]")]
pub(super) struct PassTable {
    pub(super) shader: Option<Spanned<String>>,
    pub(super) vertex: Option<Spanned<String>>,
    pub(super) define: Names<Value>,
    pub(super) read: Names<String>,
    pub(super) write: Names<String>,
    pub(super) set: Names<Value>,
    pub(super) region: Option<Spanned<RegionTable>>,
    pub(super) points: Option<Spanned<Value>>,
    pub(super) triangles: Option<Spanned<Value>>,
    pub(super) blend: Option<Spanned<String>>,
    pub(super) clear: bool,
    pub(super) reduce: Option<Spanned<String>>,
    pub(super) of: Option<Spanned<String>>,
    pub(super) into: Option<Spanned<String>>,
    pub(super) pass: Vec<Spanned<PassTable>>,
    pub(super) repeat: Option<Spanned<u64>>,
    pub(super) until: Option<Spanned<Until>>,
    pub(super) counter: Option<Spanned<String>>,
    pub(super) count_from: i32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum RegionTable {
    Interior(usize),
    Border(usize),
    UnevenBorder([usize; 2]),
    Rectangle([usize; 4]),
    Elements([usize; 2]),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { uniform = \"change\", below = 1e-4 }")]
pub(super) struct Until {
    pub(super) uniform: String,
    pub(super) below: f64,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a file, or a table such as { file = \"u.npy\", rtol = 1e-5 }")]
pub(super) struct ExpectTable {
    pub(super) file: String,
    pub(super) rtol: Option<f64>,
    pub(super) atol: Option<f64>,
    pub(super) tolerance: Option<f64>,
}

#[derive(Clone, Debug)]
pub(super) struct Document {
    pub(super) path: PathBuf,
    pub(super) text: String,
    pub(super) tables: Tables,
}

impl Document {
    /// Whether a text is TOML. Past its comments or directives, no GLSL starts with `[` or with `word =`. Of a
    /// text that is neither, the name decides whose mistakes it is told.
    pub(super) fn recognises(path: &Path, text: &str) -> bool {
        if path.extension().is_some_and(|end| end == "toml") && !text.contains("void") {
            return true;
        }
        let joined = text.replace("\\\r\n", "").replace("\\\n", "");
        let first = joined
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && !line.starts_with('#'))
            .unwrap_or_default();
        let is_key = |key: &str| key.trim().chars().all(|c| c.is_alphanumeric() || "_-.\"'".contains(c));
        first.starts_with('[') || first.split_once('=').is_some_and(|(key, _)| is_key(key))
    }

    pub(super) fn parse(path: &Path, text: &str) -> Result<Self> {
        let document = Self { path: path.to_owned(), text: text.to_owned(), tables: Tables::default() };
        let located = |error: toml::de::Error| {
            let cause = error
                .message()
                .replace("field `", "key `")
                .replace("variant `", "key `")
                .replace("f64", "a number");
            let cause =
                cause.replace("usize", "a whole number, 0 or more").replace("u64", "a whole number above 0");
            let place = error.span().unwrap_or(0..0);
            let code = document.line_at(place.start).1.split('#').next().unwrap_or_default();
            document.fault(place, excerpt(&cause, COMPLAINT) + &non_ascii_hint(code))
        };
        // The version comes first: a later format's keys would all look like mistakes.
        let top: Names<Value> = toml::from_str(text).map_err(located)?;
        match top.get_key_value("version").map(|(key, version)| (key.span(), version.as_integer())) {
            Some((_, Some(VERSION))) => {}
            Some((place, Some(later @ VERSION..))) => {
                let cause = format!(
                    "the program has version {later}, but this quadpass reads {VERSION}; upgrade quadpass"
                );
                return Err(document.fault(place, cause));
            }
            other => {
                let place = other.map_or(0..0, |(place, _)| place);
                return Err(document.fault(place, format!("begin the program with `version = {VERSION}`")));
            }
        }
        let tables = toml::from_str(text).map_err(located)?;
        Ok(Self { tables, ..document })
    }

    fn line_at(&self, offset: usize) -> (usize, &str) {
        let index = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        (index + 1, self.text.lines().nth(index).unwrap_or_default().trim())
    }

    pub(super) fn place(&self, span: Range<usize>) -> String {
        format!("{}:{}", self.path.display(), self.line_at(span.start).0)
    }

    /// A refusal that quotes the line of `span`.
    pub(super) fn fault(&self, span: Range<usize>, cause: impl Display) -> Error {
        let (number, line) = self.line_at(span.start);
        Error::Input(format!("{}: {cause}\n{number:>5} | {}", self.place(span), excerpt(line, LINE)))
    }

    /// Blames the line of `span` for a mistake in a file that it names.
    pub(super) fn blame(&self, span: Range<usize>) -> impl Fn(Error) -> Error {
        move |error| match error {
            Error::Input(_) | Error::Io { .. } => self.fault(span.clone(), error),
            other => other,
        }
    }

    /// Where a file that it names is.
    pub(super) fn beside(&self, file: &str) -> PathBuf {
        let folder = self.path.parent().filter(|folder| file != "-" || !folder.as_os_str().is_empty());
        folder.unwrap_or(Path::new(".")).join(file)
    }

    /// The choice that a word names, or the first if there is no word.
    pub(super) fn choice<T: Copy>(&self, word: &Option<Spanned<String>>, choices: &[(&str, T)]) -> Result<T> {
        let Some(word) = word else { return Ok(choices[0].1) };
        let chosen = choices.iter().find(|(name, _)| name == word.get_ref()).map(|choice| choice.1);
        chosen.ok_or_else(|| {
            let names = Vec::from_iter(choices.iter().map(|(name, _)| format!("{name:?}"))).join(", ");
            self.fault(
                word.span(),
                format!("{:?} is not a choice; give one of {names}", shown(word.get_ref())),
            )
        })
    }

    /// The uniforms of a table. One that holds a table is a struct, whose members are named `light.power`.
    pub(super) fn settings(&self, table: &Names<Value>) -> Result<Names<Setting>> {
        let (mut waiting, mut settings) =
            (Vec::from_iter(table.iter().map(|(name, value)| (name.clone(), value))), Names::new());
        while let Some((name, value)) = waiting.pop() {
            let member =
                |(member, value)| (Spanned::new(name.span(), format!("{}.{member}", name.get_ref())), value);
            match value {
                Value::Table(members) => waiting.extend(members.iter().map(member)),
                Value::String(text) => _ = settings.insert(name, Setting::Text(text.clone())),
                _ => {
                    let numbers = numbers(value).ok_or_else(|| {
                        self.fault(name.span(), "give a number, true or false, or a list of them")
                    })?;
                    settings.insert(name, Setting::Numbers(numbers));
                }
            }
        }
        Ok(settings)
    }

    /// The name and the text of each macro in a table.
    pub(super) fn defines(&self, table: &Names<Value>) -> Result<Vec<(String, String)>> {
        let define = |(name, value): (&Spanned<String>, &Value)| {
            let text = match value {
                Value::String(text) => text.clone(),
                Value::Integer(number) => number.to_string(),
                Value::Float(number) => format!("{number:?}"),
                Value::Boolean(truth) => u8::from(*truth).to_string(),
                _ => {
                    return Err(
                        self.fault(name.span(), "a macro is a number, true or false, or GLSL in quotes")
                    );
                }
            };
            Ok((name.get_ref().clone(), text))
        };
        table.iter().map(define).collect()
    }
}

fn numbers(value: &Value) -> Option<Vec<f64>> {
    match value {
        Value::Integer(number) => Some(vec![*number as f64]),
        Value::Float(number) => Some(vec![*number]),
        Value::Boolean(truth) => Some(vec![f64::from(*truth)]),
        Value::Array(values) => Some(values.iter().map(numbers).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}

/// A name from the file, fit for a message.
pub(super) fn shown(name: &str) -> String {
    excerpt(name, LINE)
}
