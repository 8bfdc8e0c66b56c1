//! The kernel that repeats a pass: from the recorded text, or built anew where one of its files is replaced.

use std::path::{Component, Path, PathBuf};

use super::file::Recording;
use super::records::{KernelRecord, StageRecord};
use crate::error::Result;
use crate::formats::{self, text};
use crate::program::Shader;
use crate::stream::{Gpu, Kernel, ShaderSet, Source};

const MAX_SHADER_BYTES: u64 = 1 << 20;

/// A folder whose files take the place of recorded ones. The `Gpu` must have it too, for those that are embedded.
#[derive(Clone, Copy)]
pub(crate) struct Replacements<'a>(pub(crate) Option<&'a Path>);

impl Replacements<'_> {
    /// Whether it holds shaders of the user's own that the recording has, and none that is embedded.
    pub(crate) fn are_all_the_users(self, recording: &Recording) -> bool {
        ShaderSet::all_files().iter().all(|(path, _)| self.find(path).is_none())
            && recording.kernels.iter().any(|kernel| self.touch(kernel))
    }

    /// The file for one that was recorded as `name`: an embedded one by its path, any other by the longest end of that.
    fn find(self, name: &str) -> Option<PathBuf> {
        let folder = self.0?;
        let candidates = if is_embedded(name) { vec![name.into()] } else { ends(name) };
        candidates.into_iter().map(|path| folder.join(path)).find(|file| file.is_file())
    }

    pub(super) fn touch(self, KernelRecord { vertex, fragment }: &KernelRecord) -> bool {
        vertex.files.iter().chain(&fragment.files).any(|(name, _)| self.find(name).is_some())
    }

    pub(super) fn kernel(self, gpu: &Gpu, recording: &Recording, record: &KernelRecord) -> Result<Kernel> {
        let KernelRecord { vertex, fragment } = record;
        if !self.touch(record) {
            let whole = |stage: &StageRecord| Source::text(stage.name(), &recording.text(stage.text));
            return gpu.kernel(whole(fragment).vertex(whole(vertex)));
        }
        let defined = |source: Source, stage: &StageRecord| {
            stage.defines.iter().fold(source, |source, (name, value)| source.define(name, value))
        };
        let (own_vertex, source) =
            (self.source(recording, vertex)?, defined(self.source(recording, fragment)?, fragment));
        // Here both stages have the same macros.
        let plain = || gpu.kernel(source.clone().vertex(own_vertex.clone()));
        if is_embedded(fragment.name()) {
            return plain();
        }
        // A program's shader may be in any dialect, and is then given a vertex shader to suit.
        let users_vertex = (!is_embedded(vertex.name())).then(|| defined(own_vertex.clone(), vertex));
        match Shader::compile(gpu, source.clone(), users_vertex) {
            Ok(shader) => Ok(shader.kernel().clone()),
            // A library's user has what no program has, such as uniform blocks.
            Err(refusal) => plain().map_err(|_| refusal),
        }
    }

    /// A stage from the newest of each of its files, without its macros.
    fn source(self, recording: &Recording, stage: &StageRecord) -> Result<Source> {
        let newest =
            |(name, recorded): &(String, usize)| match self.find(name) {
                Some(file) => formats::load(&file, MAX_SHADER_BYTES, |input| {
                    Ok(text::decode(&input.bytes()?)?.into_owned())
                }),
                None => Ok(recording.text(*recorded).into_owned()),
            };
        let file = |file: &(String, usize)| match self.find(&file.0) {
            _ if is_embedded(&file.0) => Source::library(&file.0),
            Some(replacement) => Source::file(replacement),
            None => Source::text(&file.0, &recording.text(file.1)),
        };
        let mut source = file(&stage.files[0]);
        if stage.follows_another {
            source = source.after(file(&stage.files[1]));
        }
        for included in stage.files[1..].iter().filter(|(name, _)| !is_embedded(name)) {
            source = source.with_file(&included.0, &newest(included)?);
        }
        Ok(source)
    }
}

impl StageRecord {
    pub(super) fn name(&self) -> &str {
        &self.files[0].0
    }
}

pub(super) fn is_embedded(name: &str) -> bool {
    ShaderSet::all_files().iter().any(|(path, _)| *path == name)
}

/// `a/b/c`, `b/c` and `c`. None leads out of a folder that it is joined to.
fn ends(name: &str) -> Vec<PathBuf> {
    const MOST_PARTS: usize = 8;
    let name = name.replace('\\', "/");
    let parts = Path::new(&name).components().rev().take_while(|part| matches!(part, Component::Normal(_)));
    let parts = Vec::from_iter(parts.take(MOST_PARTS));
    (1..=parts.len()).rev().map(|count| parts[..count].iter().rev().collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recorded_name_never_leads_out_of_the_folder() {
        assert_eq!(ends("/etc/a/../b/k.frag"), ["b/k.frag", "k.frag"].map(PathBuf::from));
        assert_eq!(ends("/k.frag"), [PathBuf::from("k.frag")]);
        assert!(ends("a/..").is_empty());
        assert_eq!(ends(r"mine\k.frag"), ["mine/k.frag", "k.frag"].map(PathBuf::from));
    }
}
