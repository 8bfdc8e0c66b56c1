//! A uniform is a kernel's argument: one value that every fragment of a pass sees.

use std::fmt;

use super::Scalar;
use super::context::Current;
use super::recorder::call;

/// A GLSL scalar, vector or square matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueType {
    /// The kind of its numbers.
    pub scalar: Scalar,
    /// 1 for a scalar.
    pub rows: usize,
    /// 1 for all but a matrix.
    pub columns: usize,
}

impl ValueType {
    /// A scalar, or a vector of two to four `rows`.
    pub const fn vector(scalar: Scalar, rows: usize) -> Self {
        Self { scalar, rows, columns: 1 }
    }

    const fn matrix(side: usize) -> Self {
        Self { scalar: Scalar::Float, rows: side, columns: side }
    }

    /// The type that GLSL calls `name`.
    pub fn parse(name: &str) -> Option<Self> {
        Self::all().map(|(_, kind)| kind).find(|kind| kind.to_string() == name)
    }

    /// The numbers in one value.
    pub fn components(self) -> usize {
        self.rows * self.columns
    }

    /// Every type, with the enumerant by which the driver names it.
    fn all() -> impl Iterator<Item = (u32, Self)> {
        use glow::*;
        let vectors = [
            (Scalar::Float, [FLOAT, FLOAT_VEC2, FLOAT_VEC3, FLOAT_VEC4]),
            (Scalar::Int, [INT, INT_VEC2, INT_VEC3, INT_VEC4]),
            (Scalar::Uint, [UNSIGNED_INT, UNSIGNED_INT_VEC2, UNSIGNED_INT_VEC3, UNSIGNED_INT_VEC4]),
            (Scalar::Bool, [BOOL, BOOL_VEC2, BOOL_VEC3, BOOL_VEC4]),
        ];
        let matrices = [FLOAT_MAT2, FLOAT_MAT3, FLOAT_MAT4].into_iter().zip((2..).map(Self::matrix));
        let sizes = |scalar| (1..).map(move |rows| Self::vector(scalar, rows));
        vectors
            .into_iter()
            .flat_map(move |(scalar, names)| names.into_iter().zip(sizes(scalar)))
            .chain(matrices)
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.scalar, self.rows, self.columns) {
            (Scalar::Float, 1, _) => f.write_str("float"),
            (Scalar::Int, 1, _) => f.write_str("int"),
            (Scalar::Uint, 1, _) => f.write_str("uint"),
            (Scalar::Bool, 1, _) => f.write_str("bool"),
            (scalar, rows, 1) => write!(f, "{}vec{rows}", scalar.prefix()),
            (_, side, _) => write!(f, "mat{side}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UniformType {
    Value(ValueType),
    /// A `sampler2D`, `isampler2D` or `usampler2D`.
    Sampler(Scalar),
    /// Any other sampler, or a matrix that is not square.
    Unsupported,
}

impl UniformType {
    pub(super) fn from_enumerant(enumerant: u32) -> Self {
        match enumerant {
            glow::SAMPLER_2D => Self::Sampler(Scalar::Float),
            glow::INT_SAMPLER_2D => Self::Sampler(Scalar::Int),
            glow::UNSIGNED_INT_SAMPLER_2D => Self::Sampler(Scalar::Uint),
            _ => ValueType::all()
                .find(|&(name, _)| name == enumerant)
                .map_or(Self::Unsupported, |(_, kind)| Self::Value(kind)),
        }
    }
}

/// A uniform that the driver kept.
pub(crate) struct Uniform {
    /// An array's name has no `[0]`.
    pub(crate) name: String,
    pub(crate) is_array: bool,
    pub(crate) kind: UniformType,
    /// The location of each element that is in use.
    pub(super) locations: Vec<glow::UniformLocation>,
}

impl Uniform {
    pub(crate) fn len(&self) -> usize {
        self.locations.len()
    }
}

/// What [`Pass::set`](crate::Pass::set) takes: `f32`, `i32`, `u32` or `bool`; an array of two to four
/// numbers for a vector; an array of columns for a matrix; or a slice of numbers or vectors for a GLSL array.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    pub(crate) kind: ValueType,
    words: Words<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Words<'a> {
    Inline([u32; 16]),
    Borrowed(&'a [u32]),
}

impl<'a> Value<'a> {
    /// Any number of values of a type that is known only at run time, given as their bits.
    pub fn from_words(kind: ValueType, words: &'a [u32]) -> Self {
        Self { kind, words: Words::Borrowed(words) }
    }

    fn inline(kind: ValueType, given: &[u32]) -> Self {
        let mut words = [0; 16];
        words[..given.len()].copy_from_slice(given);
        Self { kind, words: Words::Inline(words) }
    }

    pub(crate) fn words(&self) -> &[u32] {
        match &self.words {
            Words::Inline(words) => &words[..self.kind.components()],
            Words::Borrowed(words) => words,
        }
    }
}

macro_rules! values {
    ($($rust:ty => $kind:expr,)*) => {$(
        impl From<$rust> for Value<'_> {
            fn from(value: $rust) -> Self {
                Self::inline($kind, bytemuck::cast_slice(&[value]))
            }
        }

        impl<'a> From<&'a [$rust]> for Value<'a> {
            fn from(values: &'a [$rust]) -> Self {
                Self::from_words($kind, bytemuck::cast_slice(values))
            }
        }
    )*};
    ($rust:ty as $scalar:expr) => {
        values! {
            $rust => ValueType::vector($scalar, 1),
            [$rust; 2] => ValueType::vector($scalar, 2),
            [$rust; 3] => ValueType::vector($scalar, 3),
            [$rust; 4] => ValueType::vector($scalar, 4),
        }
    };
}

values!(f32 as Scalar::Float);
values!(i32 as Scalar::Int);
values!(u32 as Scalar::Uint);
values! {
    [[f32; 2]; 2] => ValueType::matrix(2),
    [[f32; 3]; 3] => ValueType::matrix(3),
    [[f32; 4]; 4] => ValueType::matrix(4),
}

impl From<bool> for Value<'_> {
    fn from(value: bool) -> Self {
        Self::inline(ValueType::vector(Scalar::Bool, 1), &[value.into()])
    }
}

impl Current<'_> {
    /// Gives a uniform of the program in use its value.
    pub(super) fn set_uniform(&self, uniform: &Uniform, value: &Value<'_>) {
        let at = uniform.locations.first();
        let words = value.words();
        // A driver drops the end of an array that the shader never reads.
        let words = &words[..words.len().min(uniform.len() * value.kind.components())];
        let (floats, ints): (&[f32], &[i32]) = (bytemuck::cast_slice(words), bytemuck::cast_slice(words));
        // SAFETY: current; glow derives each count from the slice's own length.
        unsafe {
            match (value.kind.scalar, value.kind.rows, value.kind.columns) {
                (_, _, 2) => call!(self, uniform_matrix_2_f32_slice(at, false, floats)),
                (_, _, 3) => call!(self, uniform_matrix_3_f32_slice(at, false, floats)),
                (_, _, 4) => call!(self, uniform_matrix_4_f32_slice(at, false, floats)),
                (Scalar::Float, 1, _) => call!(self, uniform_1_f32_slice(at, floats)),
                (Scalar::Float, 2, _) => call!(self, uniform_2_f32_slice(at, floats)),
                (Scalar::Float, 3, _) => call!(self, uniform_3_f32_slice(at, floats)),
                (Scalar::Float, ..) => call!(self, uniform_4_f32_slice(at, floats)),
                (Scalar::Uint, 1, _) => call!(self, uniform_1_u32_slice(at, words)),
                (Scalar::Uint, 2, _) => call!(self, uniform_2_u32_slice(at, words)),
                (Scalar::Uint, 3, _) => call!(self, uniform_3_u32_slice(at, words)),
                (Scalar::Uint, ..) => call!(self, uniform_4_u32_slice(at, words)),
                (_, 1, _) => call!(self, uniform_1_i32_slice(at, ints)),
                (_, 2, _) => call!(self, uniform_2_i32_slice(at, ints)),
                (_, 3, _) => call!(self, uniform_3_i32_slice(at, ints)),
                _ => call!(self, uniform_4_i32_slice(at, ints)),
            }
        }
    }
}
