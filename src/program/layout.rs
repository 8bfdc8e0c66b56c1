//! How the axes of an array on the host lie on a texture.

use std::fmt;

use super::data::{Data, Numbers, to_word};
use crate::error::{Result, refuse};
use crate::formats::npy::describe_shape;
use crate::stream::{AnyArray, Format, Gpu, Region, Scalar, Shape};

/// The elements of one of a program's arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// A plane, or a line or a volume that is folded.
    pub shape: Shape,
    /// From 1 to 4.
    pub channels: usize,
    /// The kind of its numbers.
    pub scalar: Scalar,
    /// Whether it is a plane of one row, which with one channel has no axis of its own on the host.
    pub(super) is_row: bool,
}

impl Layout {
    /// That of an array on the host, whose lines are rows. `channels` settles what a short last axis is.
    pub(super) fn of(axes: &[usize], channels: Option<usize>, scalar: Scalar) -> Result<Self> {
        if axes.contains(&0) {
            refuse!("its shape is {}, so it is empty", describe_shape(axes));
        }
        let (extents, channels) = match (axes, channels) {
            ([extents @ .., last], Some(channels @ 2..)) if *last == channels => (extents, channels),
            (_, Some(channels @ 2..)) => {
                refuse!(
                    "its shape is {}, but its last axis must be its {channels} channels",
                    describe_shape(axes)
                )
            }
            ([extents @ .., last @ 1..=4], _) if extents.len() > 1 && (channels.is_none() || *last == 1) => {
                (extents, *last)
            }
            _ => (axes, 1),
        };
        let shape = match *extents {
            [] => Shape::plane(1, 1),
            [length] => Shape::plane(length, 1),
            [rows, columns] => Shape::plane(columns, rows),
            [slices, rows, columns] => Shape::volume(columns, rows, slices),
            _ => return Self::refuse(axes),
        };
        Ok(Self { shape, channels, scalar, is_row: extents.len() < 2 })
    }

    pub(super) fn refuse<T>(axes: &[usize]) -> Result<T> {
        refuse!(
            "its shape is {}; reshape it to (rows, columns), or to (rows, columns, channels) with at most 4 channels",
            describe_shape(axes)
        )
    }

    /// The same, with a row folded.
    pub(super) fn folded(self) -> Self {
        if self.is_row { Self { shape: Shape::line(self.shape.len()), is_row: false, ..self } } else { self }
    }

    pub(super) fn require_fit(self, gpu: &Gpu) -> Result<()> {
        let side = gpu.limits().texture_size;
        match gpu.texture_size(self.shape) {
            Ok(_) => Ok(()),
            Err(_) if self.is_row => refuse!(
                "a line of {} values is one row of a texture, and this device's rows hold {side}; reshape it to \
                 (rows, columns), or include \"lib/array.glsl\" to have it folded",
                self.shape.len()
            ),
            Err(_) => {
                refuse!("it is {}, and this device's largest texture is {side} a side; split it", self.shape)
            }
        }
    }

    /// Its shape on the host.
    pub fn axes(self) -> Vec<usize> {
        let rank = if self.is_row && self.channels == 1 { 1 } else { self.shape.rank() };
        self.shape.extents()[..rank]
            .iter()
            .rev()
            .copied()
            .chain((self.channels > 1).then_some(self.channels))
            .collect()
    }

    /// Whether an array of these `axes` has its numbers in the same places. An axis of 1 moves none.
    pub(super) fn matches(self, axes: &[usize]) -> bool {
        self.axes().iter().filter(|&&axis| axis != 1).eq(axes.iter().filter(|&&axis| axis != 1))
    }

    pub(super) fn len(self) -> usize {
        self.shape.len().saturating_mul(self.channels)
    }

    /// The row, the column and the channel of the number at `index`. A volume's rows run on through its slices.
    pub(super) fn element(self, index: usize) -> [usize; 3] {
        let (texel, width) = (index / self.channels, self.shape.extents()[0]);
        [texel / width, texel % width, index % self.channels]
    }

    /// Where the number at `index` is, in words.
    pub fn place(self, index: usize) -> String {
        let ([row, column, channel], height) = (self.element(index), self.shape.extents()[1]);
        let place = match self.shape.rank() {
            1 => format!("element {column}"),
            2 => format!("row {row}, column {column}"),
            _ => format!("slice {}, row {}, column {column}", row / height, row % height),
        };
        if self.channels == 1 { place } else { format!("{place}, channel {channel}") }
    }

    /// No texture that can be drawn to has three channels.
    pub(super) fn format(self) -> Format {
        Format::Words(self.scalar, self.channels.next_power_of_two())
    }

    /// Hands `upload` the bytes of the texels that hold the array `name`'s `words`.
    pub(super) fn with_texels<T>(
        self,
        name: &str,
        words: &[u32],
        upload: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        self.require_len(name, words)?;
        if self.channels != 3 {
            return upload(bytemuck::cast_slice(words));
        }
        // A missing alpha reads as 1 in OpenGL.
        let one = to_word(1.0, self.scalar).unwrap_or_default();
        let texels: Vec<_> = words.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, one]).collect();
        upload(bytemuck::cast_slice(&texels))
    }

    pub(super) fn download(self, array: &AnyArray) -> Result<Data> {
        let mut words = vec![0_u32; self.len()];
        self.download_into(array, &mut words)?;
        let numbers = match self.scalar {
            Scalar::Float => Numbers::F32(bytemuck::cast_vec(words)),
            Scalar::Int => Numbers::I32(bytemuck::cast_vec(words)),
            _ => Numbers::U32(words),
        };
        Ok(Data { shape: self.axes(), numbers })
    }

    pub(super) fn download_into(self, array: &AnyArray, words: &mut [u32]) -> Result<()> {
        self.require_len(array.name(), words)?;
        if self.channels != 3 {
            return array.download_bytes(Region::all(), bytemuck::cast_slice_mut(words));
        }
        let mut texels = vec![[0_u32; 4]; self.shape.len()];
        array.download_bytes(Region::all(), bytemuck::cast_slice_mut(&mut texels))?;
        words.as_chunks_mut().0.iter_mut().zip(texels).for_each(|(own, [r, g, b, _])| *own = [r, g, b]);
        Ok(())
    }

    fn require_len(self, name: &str, words: &[u32]) -> Result<()> {
        if words.len() != self.len() {
            refuse!("'{name}' has {} numbers, but the slice has {}", self.len(), words.len());
        }
        Ok(())
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.shape)?;
        if self.channels > 1 { write!(f, " with {} channels", self.channels) } else { Ok(()) }
    }
}
