//! One file of a shader.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result, refuse};
use crate::text;

/// Of a shader with all that it includes.
pub(super) const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) struct ShaderFile {
    /// What messages call it: its path on disk, or in its set if it is embedded.
    pub(crate) name: String,
    pub(crate) text: String,
    /// Where its includes are looked for first.
    pub(super) folder: Option<PathBuf>,
}

/// What a shader is given besides its own text and its macros.
#[derive(Clone, Debug, Default)]
pub(super) struct Surroundings {
    /// For a text that states none.
    pub(super) version: Option<String>,
    /// Goes before its code.
    pub(super) common: Option<ShaderFile>,
    /// The path and the text of each file in memory.
    pub(super) files: Vec<(String, String)>,
}

impl Surroundings {
    /// The file in memory that `path` leads to, from the one called `from`.
    pub(super) fn find(&self, from: &str, path: &str) -> Option<ShaderFile> {
        let mut whole = PathBuf::new();
        for part in Path::new(from).with_file_name(path).components() {
            if part != Component::CurDir && !(part == Component::ParentDir && whole.pop()) {
                whole.push(part);
            }
        }
        let (name, text) = self.files.iter().find(|(name, _)| Path::new(name) == whole)?.clone();
        Some(ShaderFile { name, text, folder: None })
    }
}

impl ShaderFile {
    pub(super) fn new(name: &str, bytes: &[u8]) -> Result<Self> {
        let text = text::decode(bytes).map_err(|error| error.in_file(Path::new(name)))?;
        Ok(Self { name: name.to_owned(), text: text.into_owned(), folder: None })
    }

    /// Reads a file, or standard input if `path` is `-`.
    pub(super) fn read(path: &Path) -> Result<Self> {
        let (name, reader): (&Path, Box<dyn Read>) = if path == Path::new("-") {
            (Path::new("standard input"), Box::new(io::stdin()))
        } else if path.is_dir() {
            refuse!("{}: this is a folder; name a file", path.display())
        } else {
            (path, Box::new(File::open(path).map_err(Error::io(path))?))
        };
        let mut bytes = Vec::new();
        reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Error::io(name))?;
        if bytes.len() as u64 > MAX_BYTES {
            refuse!(
                "{}: this is larger than the limit of {} MiB for such a file",
                name.display(),
                MAX_BYTES >> 20
            );
        }
        let folder = path.parent().filter(|_| path.is_file()).map(Path::to_owned);
        Ok(Self { folder, ..Self::new(&name.to_string_lossy(), &bytes)? })
    }
}
