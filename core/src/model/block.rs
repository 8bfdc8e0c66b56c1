//! Uniform blocks: data that every fragment walks through in step, such as the sources of a force sum.

use std::fmt;
use std::marker::PhantomData;

use super::{Array, Gpu, Region, Texel};
use crate::error::{Error, Result, refuse};
use crate::gl::Buffer;

/// Elements on the GPU that a kernel reads as a `layout(std140) uniform` block, through
/// [`Pass::block`](super::Pass::block).
///
/// std140 gives each element of a GLSL array 16 bytes, so `T` is usually `[f32; 4]`. A `Block` may be far
/// longer than the kernel's block: each pass sees a window of it.
pub struct Block<T> {
    pub(super) name: String,
    pub(super) buffer: Buffer,
    texel: PhantomData<T>,
}

impl<T: Texel> Block<T> {
    pub(super) fn new(gpu: &Gpu, name: &str, elements: &[T]) -> Result<Self> {
        if size_of_val(elements) > i32::MAX as usize {
            refuse!(
                "block '{name}' has {} elements, which is past 2 GiB; use a smaller size",
                elements.len()
            );
        }
        let buffer = Buffer::new(gpu.context(), bytemuck::cast_slice(elements), &format!("block '{name}'"))?;
        buffer.label(name);
        Ok(Self { name: name.to_owned(), buffer, texel: PhantomData })
    }

    /// Replaces the elements from `start` on.
    pub fn upload(&mut self, start: usize, elements: &[T]) -> Result<()> {
        self.buffer.write(self.offset_of(start, elements.len())?, bytemuck::cast_slice(elements))
    }

    /// Replaces the elements from `start` on by those of an array. `glReadPixels` moves them inside the
    /// GPU, so nothing waits and nothing crosses to the host.
    pub fn copy_from(&mut self, start: usize, array: &Array<T>) -> Result<()> {
        if !std::rc::Rc::ptr_eq(&self.buffer.context, array.gpu().context()) {
            return Err(Error::Binding(format!("{array:?} and {self:?} belong to different Gpus")));
        }
        let mut offset = self.offset_of(start, array.shape().len())?;
        for area in Region::all().rectangles(&array.raw)? {
            array.raw.texture.read_into_buffer(area, &self.buffer, offset)?;
            offset += area.area() * size_of::<T>();
        }
        Ok(())
    }

    fn offset_of(&self, start: usize, count: usize) -> Result<usize> {
        if start.saturating_add(count) > self.buffer.bytes / size_of::<T>() {
            return Err(Error::Binding(format!("{self:?} has no room for {count} elements from {start} on")));
        }
        Ok(start * size_of::<T>())
    }
}

impl<T> fmt::Debug for Block<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "block '{}' ({} bytes)", self.name, self.buffer.bytes)
    }
}
