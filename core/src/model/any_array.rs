//! Arrays whose element type is known only at run time, and the transfers between any array and the host.

use std::fmt;

use super::region::Rectangles;
use super::{Array, Gpu, Region, Shape, Texel};
use crate::error::{Error, Result, refuse};
use crate::gl::{Filter, Format, Rectangle, Scalar, Texture, Wrap};

/// An array whose element type is known only at run time. [`Gpu::zeros_any`] makes one,
/// [`Pass::read_any`](super::Pass::read_any) binds it, and a pass writes it like any [`Array`].
pub struct AnyArray {
    pub(crate) name: String,
    pub(crate) shape: Shape,
    pub(crate) texture: Texture,
    pub(crate) gpu: Gpu,
}

/// Below this size, reading whole rows once and picking from them beats a `glReadPixels` for each piece.
const SMALL_READ_BYTES: usize = 64 * 1024;

impl AnyArray {
    pub(crate) fn zeros(gpu: &Gpu, name: &str, shape: Shape, format: Format) -> Result<Self> {
        Self::new(gpu, name, shape, format, false)
    }

    /// Zeros, unless the caller `will_fill` it.
    pub(super) fn new(gpu: &Gpu, name: &str, shape: Shape, format: Format, will_fill: bool) -> Result<Self> {
        let size =
            gpu.texture_size(shape).map_err(|error| Error::Input(format!("array '{name}': {error}")))?;
        let mebibytes = (size[0] * size[1] * format.bytes()).div_ceil(1 << 20);
        let subject = format!("array '{name}' ({shape} {format}, {mebibytes} MiB)");
        let texture =
            gpu.observed_preparation(format_args!("Make array '{name}' ({shape} {format})"), || {
                let texture = Texture::new(gpu.context(), format, size, &subject)?;
                texture.label(name);
                // NVIDIA's driver transfers three times as fast once a texture has been drawn to.
                if !(will_fill && gpu.device().software && shape.len() == size[0] * size[1]) {
                    texture.clear(texture.whole(), [0; 4])?;
                }
                Ok(texture)
            })?;
        texture.check(&subject)?;
        Ok(Self { name: name.to_owned(), shape, texture, gpu: gpu.clone() })
    }

    /// The name that errors and traces quote.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its extents.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// What each element holds.
    pub fn format(&self) -> Format {
        self.texture.format
    }

    /// The GPU that holds it.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The width and height of the texture behind it.
    pub fn texture_size(&self) -> [usize; 2] {
        [self.texture.width, self.texture.height]
    }

    /// OpenGL's name for that texture, a `GL_TEXTURE_2D`. The host of an [adopted](Gpu::adopt) context can draw it.
    pub fn texture_id(&self) -> u32 {
        self.texture.number()
    }

    /// The same array with its type, which must be the one that it holds.
    pub fn into_typed<T: Texel>(self) -> Result<Array<T>> {
        match self.format() == T::FORMAT {
            true => Ok(Array::new(self)),
            false => Err(Error::Binding(format!("{self} does not hold {}", T::FORMAT))),
        }
    }

    /// How `texture()` reads it: at first, the nearest texel, clamped to the edge.
    pub fn sampling(&self) -> (Filter, Wrap) {
        self.texture.sampling
    }

    /// Chooses how `texture()` reads it. Both act on the texture, so they suit a plane, and not what is folded.
    pub fn set_sampling(&mut self, filter: Filter, wrap: Wrap) -> Result<()> {
        if filter == Filter::Linear && self.format().scalar() != Scalar::Float {
            refuse!("{self} holds integers, which OpenGL does not interpolate; keep the nearest filter");
        }
        if filter == Filter::Linear && self.format() != Format::Colour && !self.gpu.limits().float_filtering {
            let need = format_args!("{self} is to be filtered linearly");
            return Err(self.gpu.unsupported(need, "lacks OES_texture_float_linear"));
        }
        self.texture.set_sampling(filter, wrap)
    }

    /// Sets every element to zero.
    pub fn clear(&mut self) -> Result<()> {
        self.texture.clear(self.texture.whole(), [0; 4])
    }

    /// Replaces the elements of a region, given row by row in the host's byte order.
    pub fn upload_bytes(&mut self, region: Region, mut bytes: &[u8]) -> Result<()> {
        self.gpu.count_upload(bytes.len());
        let (length, pieces) = (bytes.len(), self.pieces(&region, bytes.len())?);
        self.gpu.observed_preparation(format_args!("Upload {length} bytes to {self}"), || {
            for area in pieces {
                let (piece, rest) = bytes.split_at(area.area() * self.texture.format.bytes());
                self.texture.write(area, piece)?;
                bytes = rest;
            }
            Ok(())
        })
    }

    /// Waits for the passes queued so far, and reads a region back, row by row, into a slice of its size.
    pub fn download_bytes(&self, region: Region, bytes: &mut [u8]) -> Result<()> {
        let pieces = self.pieces(&region, bytes.len())?;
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
                // Words, since WebGL reads only into memory that is aligned for them.
                let mut words = [0u32; SMALL_READ_BYTES / 4];
                let scratch: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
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

impl fmt::Display for AnyArray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "array '{}' ({} {})", self.name, self.shape, self.texture.format)
    }
}

impl fmt::Debug for AnyArray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The nearest depth drawn so far at each texel of a picture, for [`Pass::depth`](super::Pass::depth).
#[derive(Debug)]
pub struct DepthBuffer(pub(super) AnyArray);

impl DepthBuffer {
    /// It must be cleared before the first draw.
    pub fn new(gpu: &Gpu, shape: Shape) -> Result<Self> {
        AnyArray::zeros(gpu, "depth", shape, Format::Depth).map(Self)
    }

    /// Its depths, for a pass to read through a `sampler2D`.
    pub fn as_any(&self) -> &AnyArray {
        &self.0
    }

    /// Makes every texel as far away as can be.
    pub fn clear(&mut self) -> Result<()> {
        self.0.texture.clear(self.0.texture.whole(), [1f32.to_bits(); 4])
    }
}
