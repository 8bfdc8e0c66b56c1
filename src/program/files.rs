//! Where a program's shaders and arrays come from.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::data::{Data, Parsed};
use crate::error::{Error, Result, refuse};
use crate::formats::{self, npy, text};
use crate::stream::{ShaderSet, Source};

#[derive(Clone, Debug)]
pub(super) enum Files {
    Disk,
    Memory(Arc<BTreeMap<PathBuf, Vec<u8>>>),
}

impl Files {
    pub(super) fn in_memory(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        Self::Memory(Arc::new(
            files.into_iter().map(|(name, bytes)| (tidy(Path::new(&name)), bytes)).collect(),
        ))
    }

    pub(super) fn load<T>(
        &self,
        path: &Path,
        limit: u64,
        parse: impl FnOnce(formats::Input) -> Result<T>,
    ) -> Result<T> {
        let Self::Memory(files) = self else { return formats::load(path, limit, parse) };
        match files.get(&tidy(path)) {
            Some(bytes) => parse(formats::Input::of(bytes)).map_err(|error| error.in_file(path)),
            None => refuse!("{}: there is no such file", path.display()),
        }
    }

    /// The shader at `path`, or if there is none, the embedded one called `name`, as `#include` would find it.
    pub(super) fn shader(&self, path: &Path, name: &str) -> Result<Source> {
        match self {
            Self::Disk if path.exists() && !path.is_dir() => return Ok(Source::file(path)),
            Self::Memory(files) if files.contains_key(&tidy(path)) => {
                let (path, texts) = (
                    tidy(path),
                    files.iter().filter_map(|(path, bytes)| Some((path, text::decode(bytes).ok()?))),
                );
                let own = text::decode(&files[&path]).map_err(|error| error.in_file(&path))?;
                let source = Source::text(&path.to_string_lossy(), &own);
                return Ok(texts
                    .fold(source, |source, (path, text)| source.with_file(&path.to_string_lossy(), &text)));
            }
            _ => {}
        }
        if ShaderSet::all_files().iter().all(|(embedded, _)| *embedded != name) {
            refuse!(
                "there is no file {}; paths start at the program's folder",
                super::document::shown(&path.to_string_lossy())
            );
        }
        Ok(Source::library(name))
    }
}

/// Without `.` and `..`, as far as that goes.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part != Component::CurDir && !(part == Component::ParentDir && tidy.pop()) {
            tidy.push(part);
        }
    }
    tidy
}

/// An array for a program: the path of a .npy or PNG file, or [`Data`]. Each converts to one.
#[derive(Clone, Debug)]
pub struct Input(Origin);

#[derive(Clone, Debug)]
enum Origin {
    File(Files, PathBuf),
    Data(Arc<Data>),
}

impl From<PathBuf> for Input {
    fn from(path: PathBuf) -> Self {
        Self::file(&Files::Disk, path)
    }
}

impl From<Data> for Input {
    fn from(data: Data) -> Self {
        Self(Origin::Data(Arc::new(data)))
    }
}

impl Input {
    pub(super) fn file(files: &Files, path: PathBuf) -> Self {
        Self(Origin::File(files.clone(), path))
    }

    /// What messages call it, when it is given for the array `name`.
    pub(super) fn label(&self, name: &str) -> String {
        match &self.0 {
            Origin::File(_, path) => formats::shown(path).display().to_string(),
            Origin::Data(_) => format!("the data for '{name}'"),
        }
    }

    /// Its numbers, unless `judge` refuses its shape. An image's is given without its channels.
    pub(super) fn read(
        &self,
        name: &str,
        as_f32: bool,
        judge: &dyn Fn(&[usize]) -> Result<()>,
    ) -> Result<Parsed> {
        match &self.0 {
            Origin::File(files, path) => {
                files.load(path, npy::MAX_BYTES, |input| Data::parse(input, as_f32, judge))
            }
            Origin::Data(data) => {
                judge(&data.shape).map_err(|error| self.blame(name, error))?;
                Ok(Parsed { data: Data::clone(data), is_image: false, rounded: false })
            }
        }
    }

    pub(super) fn blame(&self, name: &str, error: Error) -> Error {
        error.in_file(Path::new(&self.label(name)))
    }
}
