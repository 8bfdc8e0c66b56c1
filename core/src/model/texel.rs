//! The Rust types that an array can hold.

use bytemuck::Pod;

use crate::gl::{Format, Scalar};

/// An element of an [`Array`](super::Array): `f32`, `i32` or `u32`, alone or in an array of two or four,
/// or `[u8; 4]` for a colour that a shader sees as a `vec4` from 0 to 1.
pub trait Texel: Pod + sealed::Sealed {
    /// How a texture stores it.
    const FORMAT: Format;
}

mod sealed {
    #[expect(unnameable_types, reason = "it seals `Texel`")]
    pub trait Sealed {}
}

macro_rules! texels {
    ($($rust:ty => $format:expr,)*) => {$(
        impl sealed::Sealed for $rust {}
        impl Texel for $rust {
            const FORMAT: Format = $format;
        }
    )*};
}

texels! {
    f32 => Format::Words(Scalar::Float, 1),
    [f32; 2] => Format::Words(Scalar::Float, 2),
    [f32; 4] => Format::Words(Scalar::Float, 4),
    i32 => Format::Words(Scalar::Int, 1),
    [i32; 2] => Format::Words(Scalar::Int, 2),
    [i32; 4] => Format::Words(Scalar::Int, 4),
    u32 => Format::Words(Scalar::Uint, 1),
    [u32; 2] => Format::Words(Scalar::Uint, 2),
    [u32; 4] => Format::Words(Scalar::Uint, 4),
    [u8; 4] => Format::Colour,
}
