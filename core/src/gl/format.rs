//! What a texel holds. Only sized formats appear: an unsized `GL_RGBA` would keep 8 bits of each float.

use std::fmt;

/// The kind of number in a texel, a uniform or a shader's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// `f32`.
    Float,
    /// `i32`.
    Int,
    /// `u32`.
    Uint,
    /// Only in uniforms.
    Bool,
}

impl Scalar {
    /// What GLSL puts before `vec4` or `sampler2D`.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Float => "",
            Self::Int => "i",
            Self::Uint => "u",
            Self::Bool => "b",
        }
    }
}

/// The storage of one texel. Three channels are missing because OpenGL 3.3 need not render to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One, two or four channels of 32 bits.
    Words(Scalar, usize),
    /// Four bytes that a shader sees as 0 to 1, for pictures.
    Colour,
    /// That of a [`DepthBuffer`](crate::DepthBuffer).
    Depth,
}

impl Format {
    /// The kind of number that a shader reads and writes.
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Words(scalar, _) => scalar,
            Self::Colour | Self::Depth => Scalar::Float,
        }
    }

    /// The numbers in a texel.
    pub fn channels(self) -> usize {
        match self {
            Self::Words(_, channels) => channels,
            Self::Colour => 4,
            Self::Depth => 1,
        }
    }

    /// The size of a texel.
    pub fn bytes(self) -> usize {
        match self {
            Self::Words(_, channels) => 4 * channels,
            Self::Colour | Self::Depth => 4,
        }
    }

    /// The internal format, then the format and the type of a transfer.
    pub(super) fn enumerants(self) -> (u32, u32, u32) {
        const FLOAT: [u32; 3] = [glow::RED, glow::RG, glow::RGBA];
        const INTEGER: [u32; 3] = [glow::RED_INTEGER, glow::RG_INTEGER, glow::RGBA_INTEGER];
        let (internal, transfer, kind) = match self {
            Self::Colour => return (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE),
            Self::Depth => return (glow::DEPTH_COMPONENT32F, glow::DEPTH_COMPONENT, glow::FLOAT),
            Self::Words(Scalar::Float, _) => ([glow::R32F, glow::RG32F, glow::RGBA32F], FLOAT, glow::FLOAT),
            Self::Words(Scalar::Int, _) => ([glow::R32I, glow::RG32I, glow::RGBA32I], INTEGER, glow::INT),
            Self::Words(..) => ([glow::R32UI, glow::RG32UI, glow::RGBA32UI], INTEGER, glow::UNSIGNED_INT),
        };
        let width = self.channels().ilog2() as usize;
        (internal[width], transfer[width], kind)
    }
}

impl fmt::Display for Format {
    /// The name in the OpenGL specification, such as `RGBA32F`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Colour => f.write_str("RGBA8"),
            Self::Depth => f.write_str("DEPTH_COMPONENT32F"),
            Self::Words(Scalar::Float, channels) => write!(f, "{}32F", &"RGBA"[..channels]),
            Self::Words(Scalar::Int, channels) => write!(f, "{}32I", &"RGBA"[..channels]),
            Self::Words(_, channels) => write!(f, "{}32UI", &"RGBA"[..channels]),
        }
    }
}
