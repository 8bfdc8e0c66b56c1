//! Arrays: named textures with a shape, and the transfers between them and the host.

use std::fmt;
use std::marker::PhantomData;

use super::{AnyArray, Gpu, Region, Shape, Texel};
use crate::error::Result;
use crate::gl::{Filter, Format, Wrap};

/// An array on the GPU. [`Gpu::upload`] and [`Gpu::zeros`] make one, and dropping it frees its texture.
pub struct Array<T> {
    pub(crate) raw: AnyArray,
    texel: PhantomData<T>,
}

impl<T: Texel> Array<T> {
    pub(super) fn new(raw: AnyArray) -> Self {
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
        self.raw.texture_size()
    }

    /// The GPU that holds it.
    pub fn gpu(&self) -> &Gpu {
        &self.raw.gpu
    }

    /// The same array, for code that learns its type at run time.
    pub fn as_any(&self) -> &AnyArray {
        &self.raw
    }

    /// Forgets its type; [`AnyArray::into_typed`] brings it back.
    pub fn into_any(self) -> AnyArray {
        self.raw
    }

    /// Chooses how `texture()` reads it, as [`AnyArray::set_sampling`] does.
    pub fn set_sampling(&mut self, filter: Filter, wrap: Wrap) -> Result<()> {
        self.raw.set_sampling(filter, wrap)
    }

    /// Replaces every element.
    pub fn upload(&mut self, elements: &[T]) -> Result<()> {
        self.upload_region(Region::all(), elements)
    }

    /// Replaces the elements of a region, given row by row.
    pub fn upload_region(&mut self, region: Region, elements: &[T]) -> Result<()> {
        self.raw.upload_bytes(region, bytemuck::cast_slice(elements))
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
        self.raw.download_bytes(region, bytemuck::cast_slice_mut(elements))
    }
}

impl<T> fmt::Debug for Array<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.raw, f)
    }
}
