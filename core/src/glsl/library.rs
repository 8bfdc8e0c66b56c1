//! Shaders by their paths: the embedded ones, unless a folder of the user's replaces them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::ShaderSet;
use super::file::ShaderFile;
use crate::error::{Error, Result, refuse};

/// The replacements that have been read, on any thread.
pub(crate) type UsedFiles = Arc<Mutex<HashSet<PathBuf>>>;

#[derive(Default)]
pub(crate) struct Library {
    replacements: Option<PathBuf>,
    used: UsedFiles,
    /// Replacements in memory, by their paths.
    texts: Vec<(String, String)>,
}

impl Library {
    pub(crate) fn new(replacements: Option<&Path>, used: UsedFiles) -> Result<Self> {
        if let Some(folder) = replacements {
            fs::read_dir(folder).map_err(Error::io(folder))?;
            // Otherwise a file in the wrong place would be ignored, and the user would test ours instead.
            let paths = || ShaderSet::all_files().iter().map(|(path, _)| Path::new(path));
            if !paths().any(|path| folder.join(path).is_file()) {
                let is_at_the_top =
                    |path: &&Path| path.file_name().is_some_and(|name| folder.join(name).is_file());
                let example = paths().find(is_at_the_top).unwrap_or(Path::new("lib/fold.glsl"));
                refuse!(
                    "{}: no file there replaces a shader; lay the folder out like glsl/, as in {}",
                    folder.display(),
                    folder.join(example).display()
                );
            }
        }
        Ok(Self { replacements: replacements.map(Path::to_owned), used, texts: Vec::new() })
    }

    #[cfg(target_family = "wasm")]
    pub(crate) fn with_texts(self, texts: Vec<(String, String)>) -> Self {
        Self { texts, ..self }
    }

    pub(super) fn find(&self, path: &str) -> Result<Option<ShaderFile>> {
        if let Some((_, text)) = self.texts.iter().find(|(name, _)| name == path) {
            return ShaderFile::new(path, text.as_bytes()).map(Some);
        }
        if let Some(replacement) = self.replacements.as_ref().map(|folder| folder.join(path))
            && replacement.is_file()
        {
            let file = ShaderFile { folder: None, ..ShaderFile::read(&replacement)? };
            self.used.lock().unwrap_or_else(PoisonError::into_inner).insert(replacement);
            return Ok(Some(file));
        }
        ShaderSet::find(path)?.map(|text| ShaderFile::new(path, text.as_bytes())).transpose()
    }

    pub(crate) fn unused_replacements(&self) -> Result<Vec<PathBuf>> {
        /// Deeper than any set's paths, and an end to links that go in a circle.
        const MAX_DEPTH: usize = 6;
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        let mut folders = Vec::from_iter(self.replacements.clone().map(|top| (top, 0)));
        let mut unused = Vec::new();
        while let Some((folder, depth)) = folders.pop() {
            for entry in fs::read_dir(&folder).map_err(Error::io(&folder))? {
                let path = entry.map_err(Error::io(&folder))?.path();
                let is_shader =
                    ["frag", "vert", "glsl"].iter().any(|end| path.extension() == Some(end.as_ref()));
                if path.is_dir() && depth < MAX_DEPTH {
                    folders.push((path, depth + 1));
                } else if is_shader && !used.contains(&path) {
                    unused.push(path);
                }
            }
        }
        unused.sort();
        Ok(unused)
    }
}
