//! How to open a GPU.

use std::fmt;
use std::path::PathBuf;

use crate::error::Result;
use crate::gl::Api;
use crate::glsl::{Library, ShaderText, Source, UsedFiles};

/// Where in the GPU a kernel runs. The shader's text is the same for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// As the fragments of a quad, as in 2007. It needs only OpenGL 3.3.
    #[default]
    Fragment,
    /// As a compute shader, which needs OpenGL 4.3. A card that is built for computing may give these far more of
    /// its processors. A pass that needs the rasteriser is still drawn: one with points, triangles, a vertex shader,
    /// blending, depth, varyings or derivatives, or with a `discard` outside `main`.
    ///
    /// A line such as `#pragma work_group 4 16` in a shader picks the width and height of its work groups.
    Compute,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        })
    }
}

/// How to open a [`Gpu`](super::Gpu). Start from `default()` and set the fields that matter.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GpuOptions {
    /// A device's index, or part of its renderer's name. By default it is the value of `QUADPASS_DEVICE` in the
    /// environment; without that, hardware comes before software.
    pub device: Option<String>,
    /// The kind of OpenGL to open it with. By default it is desktop OpenGL, or ES on a device that lacks that.
    pub api: Option<Api>,
    /// A folder laid out like `glsl/`, whose files replace the embedded shaders of every
    /// [`ShaderSet`](crate::ShaderSet).
    pub shaders: Option<PathBuf>,
    /// Keep to [`Limits::MINIMUM`](crate::Limits::MINIMUM), or on ES to [`MINIMUM_ES`](crate::Limits::MINIMUM_ES),
    /// to find what would fail on the least driver.
    pub minimum_limits: bool,
    /// The most arithmetic operations in one draw; see [`Pass::cost`](super::Pass::cost).
    pub draw_budget: Option<u64>,
    /// Where kernels run.
    pub stage: Stage,
    /// A browser has no folders. There, these paths and texts replace the embedded shaders.
    #[cfg(target_family = "wasm")]
    pub shader_texts: Vec<(String, String)>,
    pub(super) used_shaders: UsedFiles,
}

impl GpuOptions {
    /// The shader files under [`shaders`](Self::shaders) that have gone into no kernel, on any GPU that was opened
    /// with these options or a clone of them.
    pub fn unused_shader_files(&self) -> Result<Vec<PathBuf>> {
        self.library()?.unused_replacements()
    }

    /// As [`Source::expand`], with the files under [`shaders`](Self::shaders), which then count as used.
    pub fn expand(&self, source: &Source) -> Result<ShaderText> {
        Ok(source.clone().assemble(&self.library()?)?.1)
    }

    pub(super) fn library(&self) -> Result<Library> {
        let library = Library::new(self.shaders.as_deref(), self.used_shaders.clone());
        #[cfg(target_family = "wasm")]
        let library = library.map(|library| library.with_texts(self.shader_texts.clone()));
        library
    }
}
