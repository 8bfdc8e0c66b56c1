//! Arrays: named textures with a shape, and the transfers between them and the host.

use std::fmt;
use std::marker::PhantomData;

use super::region::Rectangles;
use super::{Gpu, Region, Shape, Texel};
use crate::error::{Error, Result};
use crate::gl::{Format, Rectangle, Texture};

/// An array on the GPU. [`Gpu::upload`] and [`Gpu::zeros`] make one, and dropping it frees its texture.
pub struct Array<T> {
    pub(crate) raw: RawArray,
    texel: PhantomData<T>,
}

impl<T: Texel> Array<T> {
    pub(super) fn new(raw: RawArray) -> Self {
        Self { raw, texel: PhantomData }
    }

    /// The name that errors and traces quote.
    pub fn name(&self) -> &str {
        &self.raw.name
    }

    /// Its extents.
    pub fn shape(&self) -> Shape {
        self.raw.shape
    }

    /// The width and height of the texture behind it.
    pub fn texture_size(&self) -> [usize; 2] {
        [self.raw.texture.width, self.raw.texture.height]
    }

    /// The GPU that holds it.
    pub fn gpu(&self) -> &Gpu {
        &self.raw.gpu
    }

    /// Replaces every element.
    pub fn upload(&mut self, elements: &[T]) -> Result<()> {
        self.upload_region(Region::all(), elements)
    }

    /// Replaces the elements of a region, given row by row.
    pub fn upload_region(&mut self, region: Region, elements: &[T]) -> Result<()> {
        self.raw.upload(&region, bytemuck::cast_slice(elements))
    }

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: T) -> Result<()> {
        let bytes = bytemuck::bytes_of(&value);
        let mut words = [0; 4];
        match T::FORMAT {
            Format::Colour => words = std::array::from_fn(|i| (f32::from(bytes[i]) / 255.0).to_bits()),
            _ => bytemuck::cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(bytes),
        }
        Region::all()
            .rectangles(&self.raw)?
            .into_iter()
            .try_for_each(|area| self.raw.texture.clear(area, words))
    }

    /// Waits for the passes queued so far, and reads every element back with `glReadPixels`.
    pub fn download(&self) -> Result<Vec<T>> {
        let mut elements = vec![T::zeroed(); self.shape().len()];
        self.download_region(Region::all(), &mut elements)?;
        Ok(elements)
    }

    /// Reads a region back, row by row, into a slice of its size.
    pub fn download_region(&self, region: Region, elements: &mut [T]) -> Result<()> {
        self.raw.download(&region, bytemuck::cast_slice_mut(elements))
    }
}

impl<T> fmt::Debug for Array<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.raw, f)
    }
}

/// An array whose element type is known only at run time.
#[expect(unnameable_types, missing_debug_implementations, reason = "only the seal of `Targets` shows it")]
pub struct RawArray {
    pub(crate) name: String,
    pub(crate) shape: Shape,
    pub(crate) texture: Texture,
    pub(crate) gpu: Gpu,
}

/// Below this size, reading whole rows once and picking from them beats a `glReadPixels` for each piece.
const SMALL_READ_BYTES: usize = 64 * 1024;

impl RawArray {
    pub(crate) fn zeros(gpu: &Gpu, name: &str, shape: Shape, format: Format) -> Result<Self> {
        let size =
            gpu.texture_size(shape).map_err(|error| Error::Input(format!("array '{name}': {error}")))?;
        let mebibytes = (size[0] * size[1] * format.bytes()).div_ceil(1 << 20);
        let subject = format!("array '{name}' ({shape} {format}, {mebibytes} MiB)");
        let texture = Texture::new(gpu.context(), format, size, &subject)?;
        texture.clear(texture.whole(), [0; 4])?;
        texture.check(&subject)?;
        Ok(Self { name: name.to_owned(), shape, texture, gpu: gpu.clone() })
    }

    pub(crate) fn upload(&mut self, region: &Region, mut bytes: &[u8]) -> Result<()> {
        self.gpu.count_upload(bytes.len());
        for area in self.pieces(region, bytes.len())? {
            let (piece, rest) = bytes.split_at(area.area() * self.texture.format.bytes());
            self.texture.write(area, piece)?;
            bytes = rest;
        }
        Ok(())
    }

    pub(crate) fn download(&self, region: &Region, bytes: &mut [u8]) -> Result<()> {
        let pieces = self.pieces(region, bytes.len())?;
        self.gpu.count_readback(bytes.len());
        if !pieces.is_empty() {
            self.gpu.0.queue.note_idle();
        }
        self.gpu.observed_readback(self, || self.read(&pieces, bytes))
    }

    fn read(&self, pieces: &[Rectangle], mut bytes: &mut [u8]) -> Result<()> {
        let (width, texel_bytes) = (self.texture.width, self.texture.format.bytes());
        if let [first, .., last] = pieces {
            let rows = Rectangle { x: 0, y: first.y, width, height: last.y + last.height - first.y };
            let unbroken = rows.area() - first.x - (width - last.x - last.width) == bytes.len() / texel_bytes;
            if unbroken && rows.area() * texel_bytes <= SMALL_READ_BYTES {
                let mut scratch = [0; SMALL_READ_BYTES];
                self.texture.read(rows, &mut scratch[..rows.area() * texel_bytes], self)?;
                bytes.copy_from_slice(&scratch[first.x * texel_bytes..][..bytes.len()]);
                return Ok(());
            }
        }
        for &area in pieces {
            let (piece, rest) = bytes.split_at_mut(area.area() * texel_bytes);
            self.texture.read(area, piece, self)?;
            bytes = rest;
        }
        Ok(())
    }

    /// The rectangles of a transfer, once the host's slice is known to be of their size.
    fn pieces(&self, region: &Region, host_bytes: usize) -> Result<Rectangles> {
        let pieces = region.rectangles(self)?;
        let wanted: usize = pieces.iter().map(|piece| piece.area()).sum();
        let texel_bytes = self.texture.format.bytes();
        if host_bytes != wanted * texel_bytes {
            let given = host_bytes / texel_bytes;
            return Err(Error::Binding(format!(
                "{self} transfers {wanted} elements, but the slice has {given}"
            )));
        }
        Ok(pieces)
    }
}

impl fmt::Display for RawArray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "array '{}' ({} {})", self.name, self.shape, self.texture.format)
    }
}
