//! A user's arrays on the host, and their files.

use std::io;
use std::path::Path;

use crate::error::{Result, refuse};
use crate::formats::npy::{self, Npy};
use crate::formats::{self, Input, atomic, image};
use crate::stream::Scalar;

/// An array on the host, as NumPy has it: `[row][column]`, with perhaps a last axis of channels.
#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    pub(super) shape: Vec<usize>,
    pub(super) numbers: Numbers,
}

/// The numbers of an array, with its last axis running fastest. A `Vec` converts to them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Numbers {
    /// What a `sampler2D` reads.
    F32(Vec<f32>),
    /// What an `isampler2D` reads.
    I32(Vec<i32>),
    /// What a `usampler2D` reads.
    U32(Vec<u32>),
    /// An expected result, or an input that is to be converted.
    F64(Vec<f64>),
}

macro_rules! numbers {
    ($($variant:ident $number:ty),*) => {
        $(impl From<Vec<$number>> for Numbers {
            fn from(numbers: Vec<$number>) -> Self {
                Self::$variant(numbers)
            }
        })*

        impl Numbers {
            fn len(&self) -> usize {
                match self { $(Self::$variant(numbers) => numbers.len()),* }
            }

            fn get(&self, index: usize) -> f64 {
                match self { $(Self::$variant(numbers) => numbers[index].into()),* }
            }

            fn flip(&mut self, row: usize) {
                match self { $(Self::$variant(numbers) => *numbers = numbers.rchunks(row).flatten().copied().collect()),* }
            }
        }
    };
}

numbers!(F32 f32, I32 i32, U32 u32, F64 f64);

impl Data {
    /// The `numbers` must fill the `shape`.
    pub fn new(shape: &[usize], numbers: impl Into<Numbers>) -> Result<Self> {
        let numbers = numbers.into();
        if shape.iter().try_fold(1_usize, |len, &axis| len.checked_mul(axis)) != Some(numbers.len()) {
            refuse!("{} numbers do not fill the shape {}", numbers.len(), npy::describe_shape(shape));
        }
        Ok(Self { shape: shape.to_vec(), numbers })
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Its numbers, in their own type.
    pub fn into_numbers(self) -> Numbers {
        self.numbers
    }

    /// Its numbers, each exactly.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        (0..self.numbers.len()).map(|index| self.numbers.get(index))
    }

    /// Writes it as `.npy`, or clamped to 0 to 1 as an 8-bit `.png`. It returns how many values were clamped.
    pub fn save(&self, path: &Path) -> Result<usize> {
        if is_png(path)? {
            return self.save_png(path);
        }
        atomic::write(path, |out| self.encode(out)).map(|()| 0)
    }

    /// The bytes of its `.npy` file, for a browser to save.
    #[cfg(target_family = "wasm")]
    pub fn to_npy(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.encode(&mut bytes).map(|()| bytes)
    }

    fn encode(&self, out: &mut dyn io::Write) -> io::Result<()> {
        match &self.numbers {
            Numbers::F32(numbers) => npy::encode(out, &self.shape, numbers.iter().copied()),
            Numbers::I32(numbers) => npy::encode(out, &self.shape, numbers.iter().copied()),
            Numbers::U32(numbers) => npy::encode(out, &self.shape, numbers.iter().copied()),
            Numbers::F64(numbers) => npy::encode(out, &self.shape, numbers.iter().copied()),
        }
    }

    fn save_png(&self, path: &Path) -> Result<usize> {
        let [height, width, channels] = match self.shape[..] {
            [width] => [1, width, 1],
            [height, width] => [height, width, 1],
            [height, width, channels @ 1..=4] => [height, width, channels],
            _ => refuse!(
                "{}: no image has the shape {}; save it as .npy",
                path.display(),
                npy::describe_shape(&self.shape)
            ),
        };
        let samples: Vec<u8> = self.values().map(|number| image::to_byte(number as f32)).collect();
        image::write(path, width, height, channels, &samples)?;
        // A rounding error past white is not worth a word.
        Ok(self.values().filter(|number| !(-0.002..=1.002).contains(number)).count())
    }

    /// Reads a .npy array or a PNG image, unless `judge` refuses the shape that its header states.
    pub(super) fn parse(
        input: Input<'_>,
        as_f32: bool,
        judge: &dyn Fn(&[usize]) -> Result<()>,
    ) -> Result<Parsed> {
        let start = input.start();
        if image::is_png(start) {
            // A small image may unpack to gigabytes.
            let [width, height] = image::size(start)?;
            judge(&[height, width])?;
            let image::Image { channels, values, .. } = image::parse(&input.bytes()?)?;
            let shape = if channels == 1 { vec![height, width] } else { vec![height, width, channels] };
            return Ok(Parsed {
                data: Self { shape, numbers: values.into() },
                is_image: true,
                rounded: false,
            });
        }
        if !npy::is_npy(start) && !start.starts_with(b"PK") {
            refuse!(
                "this is neither a .npy array nor a PNG image; save it with numpy.save, or convert it to PNG"
            );
        }
        judge(&npy::shape(start)?)?;
        let bytes = input.bytes()?;
        if as_f32 { npy::parse_f32(&bytes).map(Parsed::from) } else { npy::parse(&bytes).map(Parsed::from) }
    }

    /// Turns an image upside down.
    pub(super) fn flip(&mut self) {
        if self.shape.len() > 1 {
            self.numbers.flip(self.shape[1..].iter().product());
        }
    }

    /// The bits of its numbers as `scalar`s, and whether any was rounded.
    pub(super) fn into_words(self, scalar: Scalar) -> Result<(Vec<u32>, bool)> {
        let data = match (self.numbers, scalar) {
            (Numbers::F32(numbers), Scalar::Float) => return Ok((bytemuck::cast_vec(numbers), false)),
            (numbers, _) => Self { numbers, ..self },
        };
        let (mut words, mut rounded) = (Vec::with_capacity(data.numbers.len()), false);
        for (index, number) in data.values().enumerate() {
            let Some(word) = to_word(number, scalar) else {
                let remedy = if scalar == Scalar::Float {
                    "scale it down"
                } else {
                    "use floats and a sampler2D for it"
                };
                refuse!(
                    "element {index} is {number:?}, which no {}sampler2D can hold; {remedy}",
                    scalar.prefix()
                );
            };
            rounded |=
                scalar == Scalar::Float && !number.is_nan() && f64::from(f32::from_bits(word)) != number;
            words.push(word);
        }
        Ok((words, rounded))
    }
}

/// What a file held.
pub(super) struct Parsed {
    pub(super) data: Data,
    pub(super) is_image: bool,
    /// Whether reading changed a value.
    pub(super) rounded: bool,
}

impl<T> From<Npy<T>> for Parsed
where
    Vec<T>: Into<Numbers>,
{
    fn from(Npy { shape, values, rounded }: Npy<T>) -> Self {
        Self { data: Data { shape, numbers: values.into() }, is_image: false, rounded }
    }
}

/// Whether an array is saved at `path` as an image. Any extension but the two is refused.
pub(crate) fn is_png(path: &Path) -> Result<bool> {
    formats::by_extension(path, &[("npy", false), ("png", true)])
}

/// The bits of `number` as a `scalar`, if that can hold it. Only a float may be rounded.
pub(super) fn to_word(number: f64, scalar: Scalar) -> Option<u32> {
    match scalar {
        Scalar::Float => {
            ((number as f32).is_finite() == number.is_finite()).then(|| (number as f32).to_bits())
        }
        Scalar::Int => (f64::from(number as i32) == number).then(|| (number as i32).cast_unsigned()),
        Scalar::Uint => (f64::from(number as u32) == number).then_some(number as u32),
        Scalar::Bool => (number == 0.0 || number == 1.0).then_some(number as u32),
    }
}
