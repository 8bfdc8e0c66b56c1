//! The two kinds of OpenGL, and what a context of each must offer.

use std::fmt;

use glow::HasContext;
use serde::Serialize;

/// A kind of OpenGL. The same shaders serve both, if they keep to what the two languages share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Api {
    /// Desktop OpenGL, from 3.3 core on.
    Gl,
    /// OpenGL ES, from 3.0 on, with float targets. It may grant as few as four targets, and need not blend or
    /// filter floats: see [`Limits`](super::Limits).
    Gles,
}

impl fmt::Display for Api {
    /// The oldest version that will do.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gl => "OpenGL 3.3",
            Self::Gles => "OpenGL ES 3.0",
        })
    }
}

impl Api {
    /// That of a context, if quadpass can compute in it. The error says what it lacks.
    pub(super) fn of(gl: &glow::Context) -> Result<Self, String> {
        let glow::Version { major, minor, is_embedded, .. } = *gl.version();
        let draws_floats = (major, minor) >= (3, 2) || has_extension(gl, "EXT_color_buffer_float");
        match is_embedded {
            false if (major, minor) < (3, 3) => Err(format!("the driver offers only OpenGL {major}.{minor}")),
            false => Ok(Self::Gl),
            true if major < 3 => Err(format!("the driver offers only OpenGL ES {major}.{minor}")),
            true if !draws_floats => {
                Err("its OpenGL ES cannot draw to floats (EXT_color_buffer_float)".to_owned())
            }
            true => Ok(Self::Gles),
        }
    }
}

/// `name` has no `GL_` in front, as in WebGL.
pub(super) fn has_extension(gl: &glow::Context, name: &str) -> bool {
    gl.supported_extensions().iter().any(|each| each.strip_prefix("GL_").unwrap_or(each) == name)
}

/// What a context is asked for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted {
    /// With none, either will do.
    pub(crate) api: Option<Api>,
    /// OpenGL 4.3, if the driver has it. NVIDIA's gives no more than it is asked for.
    pub(crate) compute_shaders: bool,
}

impl Wanted {
    /// The best first.
    pub(super) fn apis(self) -> impl Iterator<Item = Api> {
        [Api::Gl, Api::Gles].into_iter().filter(move |&api| self.api.is_none_or(|wanted| wanted == api))
    }

    /// What `open` makes of the best API with which it succeeds. The error has each cause.
    pub(super) fn first<T>(self, mut open: impl FnMut(Api) -> Result<T, String>) -> Result<T, String> {
        let mut causes = Vec::new();
        for api in self.apis() {
            match open(api) {
                Ok(opened) => return Ok(opened),
                Err(cause) => causes.push(cause),
            }
        }
        causes.dedup();
        Err(causes.join("; "))
    }
}
