//! What `texture()` gives between the texels of a texture, and beyond its edges. `texelFetch` heeds neither.

use serde::{Deserialize, Serialize};

/// What `texture()` gives between the centres of texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Filter {
    /// The texel that the coordinate lies in.
    #[default]
    Nearest,
    /// A bilinear blend of four texels, for floats only. GPUs keep as few as 8 bits of each weight, so it may be
    /// off by 1/256 of the difference between neighbours in each direction.
    Linear,
}

/// What `texture()` gives for a coordinate outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wrap {
    /// The texel on the edge.
    #[default]
    Clamp,
    /// The texture again, which makes it a torus.
    Repeat,
    /// Its mirror image.
    Mirror,
}

impl Filter {
    pub(super) fn enumerant(self) -> u32 {
        match self {
            Self::Nearest => glow::NEAREST,
            Self::Linear => glow::LINEAR,
        }
    }
}

impl Wrap {
    pub(super) fn enumerant(self) -> u32 {
        match self {
            Self::Clamp => glow::CLAMP_TO_EDGE,
            Self::Repeat => glow::REPEAT,
            Self::Mirror => glow::MIRRORED_REPEAT,
        }
    }
}
