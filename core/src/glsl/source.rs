//! Where a kernel's text comes from.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::file::{ShaderFile, Surroundings};
use super::{Library, ShaderText, UsedFiles};
use crate::error::{Error, Result};

/// A fragment shader to compile. A plain `&str` converts to one.
///
/// The text starts with `#version 330 core`. `#include "path"` pastes in a file, at most once: one beside
/// the including file, or else one of a [`ShaderSet`](super::ShaderSet), such as `lib/array.glsl`.
#[derive(Clone, Debug)]
pub struct Source {
    fragment: Origin,
    vertex: Origin,
    defines: Vec<(String, String)>,
    common: Option<Origin>,
    surroundings: Surroundings,
}

#[derive(Clone, Debug)]
enum Origin {
    Library(String),
    File(PathBuf),
    Text { name: String, text: String },
    Read(ShaderFile),
    Assembled(ShaderText),
}

impl Source {
    /// GLSL text, with the name that errors should call it.
    pub fn text(name: &str, text: &str) -> Self {
        Self::new(Origin::Text { name: name.to_owned(), text: text.to_owned() })
    }

    /// A file on disk, which is read each time that it is compiled.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(Origin::File(path.into()))
    }

    /// A file that is read now and never again, as a pipe must be. `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(Origin::Read(ShaderFile::read(path)?)))
    }

    /// An embedded shader, by its path in a [`ShaderSet`](super::ShaderSet).
    pub fn library(path: &str) -> Self {
        Self::new(Origin::Library(path.to_owned()))
    }

    /// Defines a macro in both stages, which specialises the kernel when it is compiled.
    #[must_use]
    pub fn define(mut self, name: &str, value: impl Display) -> Self {
        self.defines.push((name.to_owned(), value.to_string()));
        self
    }

    /// Replaces the vertex shader that draws the quad. `lib/quad.glsl` helps to write one.
    #[must_use]
    pub fn vertex(mut self, vertex: impl Into<Self>) -> Self {
        let vertex = vertex.into();
        self.vertex = vertex.fragment;
        self.defines.extend(vertex.defines);
        self.surroundings.files.extend(vertex.surroundings.files);
        self
    }

    /// Pastes `common` in before the fragment shader's code, as if that began by including it.
    #[must_use]
    pub fn after(self, common: impl Into<Self>) -> Self {
        Self { common: Some(common.into().fragment), ..self }
    }

    /// Gives `#include` a file that is in memory. Its `path` starts where the name of [`Source::text`] does.
    #[must_use]
    pub fn with_file(mut self, path: &str, text: &str) -> Self {
        self.surroundings.files.push((path.to_owned(), text.to_owned()));
        self
    }

    /// Takes a text that has no `#version` line to have this one, such as `110`, rather than refusing it.
    #[must_use]
    pub fn or_version(mut self, version: &str) -> Self {
        self.surroundings.version = Some(version.to_owned());
        self
    }

    fn new(fragment: Origin) -> Self {
        Self {
            fragment,
            vertex: Origin::Library("quad.vert".to_owned()),
            defines: Vec::new(),
            common: None,
            surroundings: Surroundings::default(),
        }
    }

    /// The fragment shader as a driver would see it, which needs no driver. `replacements` is as
    /// [`GpuOptions::shaders`](crate::GpuOptions::shaders).
    pub fn expand(&self, replacements: Option<&Path>) -> Result<ShaderText> {
        Ok(self.clone().assemble(&Library::new(replacements, UsedFiles::default())?)?.1)
    }

    /// The whole text of the vertex stage and of the fragment stage.
    pub(crate) fn assemble(self, library: &Library) -> Result<(ShaderText, ShaderText)> {
        let stage = |origin, common: Option<Origin>| match origin {
            Origin::Assembled(text) => Ok(text),
            origin => {
                let common = common.map(|common| common.read(library)).transpose()?;
                let surroundings = Surroundings { common, ..self.surroundings.clone() };
                ShaderText::new(origin.read(library)?, &self.defines, surroundings, library)
            }
        };
        Ok((stage(self.vertex, None)?, stage(self.fragment, self.common)?))
    }
}

impl Origin {
    fn read(self, library: &Library) -> Result<ShaderFile> {
        match self {
            Self::File(path) => ShaderFile::read(&path),
            Self::Text { name, text } => ShaderFile::new(&name, text.as_bytes()),
            Self::Read(file) => Ok(file),
            Self::Assembled(text) => ShaderFile::new(text.name(), text.as_str().as_bytes()),
            Self::Library(path) => {
                library.find(&path)?.ok_or_else(|| Error::Shader(format!("there is no shader {path}")))
            }
        }
    }
}

/// A stage that has been [expanded](Source::expand), and perhaps [rewritten](ShaderText::rewrite). It gains no
/// further macros, and errors still lead to its files.
impl From<ShaderText> for Source {
    fn from(text: ShaderText) -> Self {
        Self::new(Origin::Assembled(text))
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        Self::text("kernel", text)
    }
}
