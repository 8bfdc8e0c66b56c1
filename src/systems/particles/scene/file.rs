//! A scene as text: read, checked key by key, and printed.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::tables::{Document, VERSION};
use super::{MAX_COUNT, Scene, resolve};
use crate::error::{Error, Result, refuse};
use crate::formats;
use crate::formats::text::{COMPLAINT, LINE, decode, excerpt, non_ascii_hint};

const MAX_BYTES: u64 = 256 << 10;
/// The limit is the TOML parser's.
const TOO_DEEP: &str = "tables and arrays may be nested at most 80 deep";

const BUILT_IN: [(&str, &str); 5] = [
    ("fountain", include_str!("built_in/fountain.toml")),
    ("statue", include_str!("built_in/statue.toml")),
    ("cloth", include_str!("built_in/cloth.toml")),
    ("balls", include_str!("built_in/balls.toml")),
    ("dam-break", include_str!("built_in/dam-break.toml")),
];

/// A scene's TOML text, before the number of particles fixes their size and the time step.
#[derive(Debug, Clone)]
pub struct SceneFile {
    text: String,
    pub(super) document: Document,
    /// What errors call the scene. The files that it names lie relative to it.
    path: Option<PathBuf>,
    /// In a builder's scene, which has no text, a span starts at an index into these names.
    places: Option<Vec<String>>,
}

impl SceneFile {
    /// The names that [`built_in`](Self::built_in) knows.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.into_iter().map(|(name, _)| name)
    }

    /// One of the scenes that come with quadpass.
    pub fn built_in(name: &str) -> Result<Self> {
        let Some((_, text)) = BUILT_IN.iter().find(|(known, _)| *known == name) else {
            let names: Vec<_> = Self::built_in_names().collect();
            refuse!("no scene is called `{name}`; the built-in ones are {}", names.join(", "));
        };
        Ok(Self { path: Some(format!("the scene {name}").into()), ..Self::parse(text.as_bytes())? })
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self {
            path: Some(path.to_owned()),
            ..formats::load(path, MAX_BYTES, |input| Self::parse(&input.bytes()?))?
        })
    }

    /// Parses a scene. Any files that it names will be sought from the current folder.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        if bytes.len() as u64 > MAX_BYTES {
            refuse!("a scene may have at most {} KiB", MAX_BYTES >> 10);
        }
        if formats::npy::is_npy(bytes) {
            refuse!("this is a NumPy array, not a scene; give a saved state with `SceneFile::scene_from`");
        }
        let text = decode(bytes)?.into_owned();
        let located = |error: toml::de::Error| {
            let cause = error.message().replace("field `", "key `").replace("f64", "a number");
            let cause = if cause.contains("recursion") { TOO_DEEP } else { &cause };
            let place = error.span().unwrap_or(0..0);
            let code = line_at(&text, place.start).1.split('#').next().unwrap_or_default();
            complaint(&text, place, excerpt(cause, COMPLAINT) + &non_ascii_hint(code))
        };
        // The version comes first: a later format's keys would all look like mistakes.
        let table: toml::Table = toml::from_str(&text).map_err(located)?;
        match table.get("version").map(toml::Value::as_integer) {
            None => refuse!("line 1: the version is missing; begin the scene with `version = {VERSION}`"),
            Some(Some(later)) if later > VERSION as i64 => {
                refuse!("the scene has version {later}, but this quadpass reads {VERSION}; upgrade quadpass")
            }
            Some(_) => {}
        }
        let document = toml::from_str(&text).map_err(located)?;
        Ok(Self { text, document, path: None, places: None })
    }

    pub(super) fn without_text(document: Document, places: Vec<String>) -> Self {
        Self { text: String::new(), document, path: None, places: Some(places) }
    }

    /// The text, with its comments.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The same scene with another number of particles. The text changes to match.
    pub fn with_count(self, count: usize) -> Result<Self> {
        if !(1..=MAX_COUNT).contains(&count) {
            refuse!("the count is {count}; give from 1 to {MAX_COUNT} particles");
        }
        let mut text = self.text;
        match &self.document.count {
            Some(old) => text.replace_range(old.span(), &count.to_string()),
            None => refuse!("the scene has no `count` to change; add a line such as `count = {count}`"),
        }
        Ok(Self { path: self.path, ..Self::parse(text.as_bytes())? })
    }

    /// The scene, starting from its own emitters, blocks or cloth.
    pub fn scene(&self) -> Result<Scene> {
        resolve::scene(self, None).map_err(|error| self.named(error))
    }

    /// The scene, starting from rows of `x y z vx vy vz`. If an earlier run of it saved them, give the
    /// `step` that it had reached, and emitters and moving forces go on where they stopped; else give 0.
    pub fn scene_from(&self, state: Vec<[f64; 6]>, step: usize) -> Result<Scene> {
        resolve::scene(self, Some((state, step))).map_err(|error| self.named(error))
    }

    /// Where a file that the scene names is.
    pub(super) fn beside(&self, file: &Path) -> PathBuf {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).join(file)
    }

    /// A refusal that quotes the line of `place`, or names it.
    pub(super) fn fault<T, U>(&self, place: &toml::Spanned<T>, cause: impl Display) -> Result<U> {
        Err(match &self.places {
            Some(names) => Error::Input(format!("{}: {cause}", names[place.span().start])),
            None => complaint(&self.text, place.span(), cause),
        })
    }

    fn named(&self, error: Error) -> Error {
        match &self.path {
            Some(path) => error.in_file(formats::shown(path)),
            None => error,
        }
    }
}

fn complaint(text: &str, place: Range<usize>, cause: impl Display) -> Error {
    let (number, line) = line_at(text, place.start);
    Error::Input(format!("line {number}: {cause}\n    {}", excerpt(line.trim(), LINE)))
}

fn line_at(text: &str, offset: usize) -> (usize, &str) {
    let index = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    (index + 1, text.lines().nth(index).unwrap_or(""))
}
