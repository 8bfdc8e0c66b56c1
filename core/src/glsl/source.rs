//! Where a kernel's text comes from.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::file::ShaderFile;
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
}

#[derive(Clone, Debug)]
enum Origin {
    Library(String),
    File(PathBuf),
    Text { name: String, text: String },
    Read(ShaderFile),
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
        self
    }

    fn new(fragment: Origin) -> Self {
        Self { fragment, vertex: Origin::Library("quad.vert".to_owned()), defines: Vec::new() }
    }

    /// The fragment shader as a driver would see it, which needs no driver. `replacements` is as
    /// [`GpuOptions::shaders`](crate::GpuOptions::shaders).
    pub fn expand(&self, replacements: Option<&Path>) -> Result<ShaderText> {
        Ok(self.clone().assemble(&Library::new(replacements, UsedFiles::default())?)?.1)
    }

    /// The whole text of the vertex stage and of the fragment stage.
    pub(crate) fn assemble(self, library: &Library) -> Result<(ShaderText, ShaderText)> {
        let stage = |origin| {
            let file = match origin {
                Origin::File(path) => ShaderFile::read(&path)?,
                Origin::Text { name, text } => ShaderFile::new(&name, text.as_bytes())?,
                Origin::Read(file) => file,
                Origin::Library(path) => {
                    library.find(&path)?.ok_or_else(|| Error::Shader(format!("there is no shader {path}")))?
                }
            };
            ShaderText::new(file, &self.defines, library)
        };
        Ok((stage(self.vertex)?, stage(self.fragment)?))
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        Self::text("kernel", text)
    }
}
