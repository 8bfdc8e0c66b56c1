//! A user's arrays on the host, whose type of number and count of channels the shader decides.

use std::fmt;
use std::path::Path;

use crate::cli::flat::notice_rounding;
use crate::cli::report::notice;
use crate::error::{Result, refuse};
use crate::formats::npy::{self, Npy};
use crate::formats::{self, image};
use crate::stream::{AnyArray, Gpu, Region, Shape};
use crate::stream::{Format, Scalar};

#[derive(Clone, Copy)]
pub(super) enum OutputFormat {
    Npy,
    Png,
}

impl OutputFormat {
    pub(super) fn of(path: &Path) -> Result<Self> {
        formats::by_extension(path, &[("npy", Self::Npy), ("png", Self::Png)])
    }
}

/// Reads an array or an image, unless `judge` refuses the shape that its header states. An image's shape is
/// given without its channels.
pub(super) fn read(path: &Path, judge: impl Fn(&[usize]) -> Result<()>) -> Result<Vec<u8>> {
    formats::load(path, npy::MAX_BYTES, |input| {
        judge(&stated_shape(input.start())?)?;
        Ok(input.bytes()?.into_owned())
    })
}

fn stated_shape(start: &[u8]) -> Result<Vec<usize>> {
    if image::is_png(start) {
        return Ok(image::size(start)?.into_iter().rev().collect());
    }
    if !npy::is_npy(start) && !start.starts_with(b"PK") {
        refuse!(
            "this is neither a .npy array nor a PNG image; save it with numpy.save, or convert it to PNG"
        );
    }
    npy::shape(start)
}

/// Parses a .npy array with `parse_npy`, or a PNG as the array of its rows, columns and channels.
pub(super) fn parse<T: From<f32>>(bytes: &[u8], parse_npy: fn(&[u8]) -> Result<Npy<T>>) -> Result<Npy<T>> {
    if image::is_png(bytes) {
        let image::Image { width, height, channels, values } = image::parse(bytes)?;
        let values = values.into_iter().map(T::from).collect();
        return Ok(Npy { shape: vec![height, width, channels], values, rounded: false });
    }
    parse_npy(bytes)
}

/// How an array's axes lie on a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub(super) size: [usize; 2],
    pub(super) channels: usize,
    /// Whether the one row has no axis of its own in a file.
    pub(super) is_line: bool,
}

impl Layout {
    pub(super) fn of(shape: &[usize]) -> Result<Self> {
        let (size, channels) = match *shape {
            _ if shape.contains(&0) => refuse!("its shape is {}, so it is empty", npy::describe_shape(shape)),
            [] => ([1, 1], 1),
            [length] => ([length, 1], 1),
            [rows, columns] => ([columns, rows], 1),
            [rows, columns, channels @ 1..=4] => ([columns, rows], channels),
            _ => refuse!(
                "its shape is {}; reshape it to (rows, columns), or to (rows, columns, channels) with at most 4 \
                 channels",
                npy::describe_shape(shape)
            ),
        };
        Ok(Self { size, channels, is_line: shape.len() < 2 })
    }

    pub(super) fn shape(self) -> Vec<usize> {
        let [columns, rows] = self.size;
        match self.channels {
            1 if self.is_line => vec![columns],
            1 => vec![rows, columns],
            channels => vec![rows, columns, channels],
        }
    }

    pub(super) fn len(self) -> usize {
        self.size[0] * self.size[1] * self.channels
    }

    /// Where the number at `index` is, in words.
    pub(super) fn place(self, index: usize) -> String {
        let texel = index / self.channels;
        let place = format!("row {}, column {}", texel / self.size[0], texel % self.size[0]);
        if self.channels == 1 { place } else { format!("{place}, channel {}", index % self.channels) }
    }

    /// No texture that can be drawn to has three channels.
    fn stored_channels(self) -> usize {
        self.channels.next_power_of_two()
    }

    pub(super) fn zeros(self, gpu: &Gpu, name: &str, scalar: Scalar) -> Result<AnyArray> {
        let format = Format::Words(scalar, self.stored_channels());
        gpu.zeros_any(name, Shape::plane(self.size[0], self.size[1]), format)
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.size[0], self.size[1])?;
        if self.channels > 1 { write!(f, " with {} channels", self.channels) } else { Ok(()) }
    }
}

pub(super) struct Data {
    pub(super) layout: Layout,
    pub(super) scalar: Scalar,
    /// The bits of each number, in C order.
    words: Vec<u32>,
}

impl Data {
    /// Reads the `bytes` of the file at `path` for a sampler of `scalar`s.
    pub(super) fn decode(path: &Path, bytes: &[u8], scalar: Scalar) -> Result<Self> {
        let (shape, words) = if scalar == Scalar::Float {
            let array = parse(bytes, npy::parse_f32)?;
            if array.rounded {
                notice_rounding(path);
            }
            (array.shape, bytemuck::cast_vec(array.values))
        } else {
            let sampler = format!("{}sampler2D", scalar.prefix());
            if image::is_png(bytes) {
                refuse!("a PNG reads as numbers from 0 to 1, so declare its {sampler} as a sampler2D");
            }
            let array = parse(bytes, npy::parse)?;
            let mut words = Vec::with_capacity(array.values.len());
            for (index, &number) in array.values.iter().enumerate() {
                let Some(word) = to_word(number, scalar) else {
                    refuse!(
                        "element {index} is {number}, which no {sampler} can hold; use a sampler2D for it"
                    );
                };
                words.push(word);
            }
            (array.shape, words)
        };
        Ok(Self { layout: Layout::of(&shape)?, scalar, words })
    }

    pub(super) fn upload(&self, gpu: &Gpu, name: &str) -> Result<AnyArray> {
        let mut array = self.layout.zeros(gpu, name, self.scalar)?;
        if self.layout.channels == 3 {
            // A missing alpha reads as 1 in OpenGL.
            let one = to_word(1.0, self.scalar).unwrap_or_default();
            let texels: Vec<_> = self.words.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, one]).collect();
            array.upload_bytes(Region::all(), bytemuck::cast_slice(&texels))?;
        } else {
            array.upload_bytes(Region::all(), bytemuck::cast_slice(&self.words))?;
        }
        Ok(array)
    }

    pub(super) fn download(array: &AnyArray, layout: Layout) -> Result<Self> {
        let mut words = vec![0_u32; array.shape().len() * layout.stored_channels()];
        array.download_bytes(Region::all(), bytemuck::cast_slice_mut(&mut words))?;
        if layout.channels == 3 {
            words = words.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
        }
        Ok(Self { layout, scalar: array.format().scalar(), words })
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = f64> {
        self.words.iter().map(|&word| match self.scalar {
            Scalar::Float => f32::from_bits(word).into(),
            Scalar::Int => word.cast_signed().into(),
            Scalar::Uint | Scalar::Bool => f64::from(word),
        })
    }

    /// One of its numbers, with no more digits than it has.
    pub(super) fn show(&self, number: f64) -> String {
        if self.scalar == Scalar::Float { format!("{:?}", number as f32) } else { number.to_string() }
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        let (shape, words) = (self.layout.shape(), self.words.iter().copied());
        match (OutputFormat::of(path)?, self.scalar) {
            (OutputFormat::Npy, Scalar::Float) => npy::write(path, &shape, words.map(f32::from_bits)),
            (OutputFormat::Npy, Scalar::Int) => npy::write(path, &shape, words.map(u32::cast_signed)),
            (OutputFormat::Npy, _) => npy::write(path, &shape, words),
            (OutputFormat::Png, _) => {
                // A rounding error past white is not worth a word.
                let clamped = self.numbers().filter(|number| !(-0.002..=1.002).contains(number)).count();
                if clamped > 0 {
                    notice(format!(
                        "{}: {clamped} values were outside 0 to 1; .npy would keep them",
                        path.display()
                    ));
                }
                let samples: Vec<u8> = self.numbers().map(|number| image::to_byte(number as f32)).collect();
                let Layout { size: [width, height], channels, .. } = self.layout;
                image::write(path, width, height, channels, &samples)
            }
        }
    }
}

/// The bits of `number` as a `scalar`, if that can hold it. Only a float may be rounded.
pub(super) fn to_word(number: f64, scalar: Scalar) -> Option<u32> {
    match scalar {
        Scalar::Float => (number as f32).is_finite().then(|| (number as f32).to_bits()),
        Scalar::Int => (f64::from(number as i32) == number).then(|| (number as i32).cast_unsigned()),
        Scalar::Uint => (f64::from(number as u32) == number).then_some(number as u32),
        Scalar::Bool => (number == 0.0 || number == 1.0).then_some(number as u32),
    }
}
