//! Shaders that are embedded in the program, by whichever crate.

use std::sync::LazyLock;

use crate::error::{Error, Result};

/// A path and a text.
type Embedded = (&'static str, &'static str);

/// Shader files that a crate embeds. Every [`Gpu`](crate::Gpu) in the program finds them by their paths, for
/// [`Source::library`](super::Source::library) and `#include`, and
/// [`GpuOptions::shaders`](crate::GpuOptions::shaders) can replace them.
///
/// All sets share one namespace, so start each path with a folder of your own. `quad.vert` and `lib/` are this
/// crate's.
///
/// ```
/// use quadpass_core::{Gpu, ShaderSet, Source, register_shaders};
///
/// register_shaders!(ShaderSet::new(|| vec![
///     ("mine/tau.glsl", "const float TAU = 6.2831853;"),
///     ("mine/turn.frag", "#version 330 core\n#include \"mine/tau.glsl\"\nout float x; void main() { x = TAU; }"),
/// ]));
///
/// Gpu::headless()?.kernel(Source::library("mine/turn.frag"))?;
/// # Ok::<(), quadpass_core::Error>(())
/// ```
#[derive(Debug)]
pub struct ShaderSet {
    files: fn() -> Vec<Embedded>,
}

inventory::collect!(ShaderSet);

macro_rules! embed {
    ($($path:literal),*) => {
        vec![$(($path, include_str!(concat!("../../glsl/", $path)))),*]
    };
}

inventory::submit!(ShaderSet::new(|| {
    embed![
        "quad.vert",
        "lib/array.glsl",
        "lib/exact.glsl",
        "lib/fold.glsl",
        "lib/output.glsl",
        "lib/quad.glsl"
    ]
}));

impl ShaderSet {
    /// `files` lists the path and the text of each. [`register_shaders!`](crate::register_shaders) puts the set
    /// to use.
    pub const fn new(files: fn() -> Vec<(&'static str, &'static str)>) -> Self {
        Self { files }
    }

    /// The path and the text of every shader in every set of this program, in the order of their paths.
    pub fn all_files() -> &'static [(&'static str, &'static str)] {
        static FILES: LazyLock<Vec<Embedded>> = LazyLock::new(|| {
            let mut files = Vec::from_iter(inventory::iter::<ShaderSet>().flat_map(|set| (set.files)()));
            files.sort_unstable();
            files.dedup();
            files
        });
        &FILES
    }

    pub(super) fn find(path: &str) -> Result<Option<&'static str>> {
        let mut texts = Self::all_files().iter().filter(|file| file.0 == path).map(|file| file.1);
        match (texts.next(), texts.next()) {
            (text, None) => Ok(text),
            _ => {
                Err(Error::Shader(format!("two shader sets have different files called {path}; rename one")))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    inventory::submit!(ShaderSet::new(|| vec![("test/same.glsl", "a"), ("test/clash.glsl", "a")]));
    inventory::submit!(ShaderSet::new(|| vec![("test/same.glsl", "a"), ("test/clash.glsl", "b")]));

    #[test]
    fn two_texts_under_one_path_are_refused() {
        assert_eq!(ShaderSet::find("test/same.glsl").unwrap(), Some("a"));
        assert!(ShaderSet::find("test/clash.glsl").unwrap_err().to_string().contains("test/clash.glsl"));
    }

    #[test]
    fn every_file_under_lib_is_embedded() {
        for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/glsl/lib")).unwrap() {
            let path = format!("lib/{}", entry.unwrap().file_name().display());
            assert!(ShaderSet::find(&path).unwrap().is_some(), "{path}");
        }
    }
}
