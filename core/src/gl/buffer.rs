//! A buffer is plain GPU memory. Here it backs a uniform block, which a GPU reads fastest when every
//! fragment wants the same element at the same time; or it carries texels on their way to a texture.

use std::fmt::Display;
use std::ops::Range;
use std::rc::Rc;

use glow::HasContext;

use super::context::{Context, Current};
use super::recorder::call;
use crate::error::Result;

pub(crate) struct Buffer {
    pub(crate) context: Rc<Context>,
    pub(super) id: glow::Buffer,
    pub(crate) bytes: usize,
}

impl Buffer {
    pub(crate) fn new(context: &Rc<Context>, contents: &[u8], subject: &dyn Display) -> Result<Self> {
        let gl = context.current()?;
        // SAFETY: current.
        let id = unsafe { gl.create_buffer() }.map_err(|_| gl.made_nothing(subject))?;
        let buffer = Self { context: Rc::clone(context), id, bytes: contents.len() };
        context.count_memory(buffer.bytes as isize);
        // SAFETY: current; glow passes the slice's own length.
        unsafe {
            gl.bind_buffer(glow::UNIFORM_BUFFER, Some(id));
            gl.buffer_data_u8_slice(glow::UNIFORM_BUFFER, contents, glow::DYNAMIC_DRAW);
        }
        gl.check(subject)?;
        Ok(buffer)
    }

    /// Copies some of its bytes to the host. OpenGL ES has no other way than to map them.
    pub(crate) fn read(&self, bytes: Range<usize>) -> Result<Vec<u8>> {
        let gl = self.context.current()?;
        // SAFETY: current. The driver checks the range, and all of it is mapped unless the pointer is null.
        unsafe {
            gl.bind_buffer(glow::UNIFORM_BUFFER, Some(self.id));
            let (start, length) = (bytes.start as i32, bytes.len() as i32);
            let mapped = gl.map_buffer_range(glow::UNIFORM_BUFFER, start, length, glow::MAP_READ_BIT);
            if mapped.is_null() {
                return Err(gl.made_nothing(&"the copy of a block"));
            }
            let contents = std::slice::from_raw_parts(mapped, bytes.len()).to_vec();
            gl.unmap_buffer(glow::UNIFORM_BUFFER);
            Ok(contents)
        }
    }

    pub(crate) fn write(&self, offset: usize, contents: &[u8]) -> Result<()> {
        let gl = self.context.current()?;
        // SAFETY: current; glow passes the slice's own length, and the driver checks the range.
        unsafe {
            call!(gl, bind_buffer(glow::UNIFORM_BUFFER, Some(self.id)));
            call!(gl, buffer_sub_data_u8_slice(glow::UNIFORM_BUFFER, offset as i32, contents));
        }
        Ok(())
    }
}

impl Current<'_> {
    /// Runs `upload` with `texels` in the pixel unpack buffer.
    pub(super) fn staged(&self, texels: &[u8], upload: impl FnOnce()) -> Result<()> {
        // SAFETY: current.
        let create = || unsafe { self.create_buffer() }.map_err(|_| self.made_nothing(&"an upload"));
        let id = self.context.staging.get().map_or_else(create, Ok)?;
        self.context.staging.set(Some(id));
        // SAFETY: current; glow passes the slice's own length.
        unsafe {
            call!(self, bind_buffer(glow::PIXEL_UNPACK_BUFFER, Some(id)));
            // With new storage each time, the driver need not wait for the last upload.
            call!(self, buffer_data_u8_slice(glow::PIXEL_UNPACK_BUFFER, texels, glow::STREAM_DRAW));
            upload();
            call!(self, bind_buffer(glow::PIXEL_UNPACK_BUFFER, None::<glow::Buffer>));
        }
        Ok(())
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.context.count_memory(-(self.bytes as isize));
        if let Ok(gl) = self.context.current() {
            // SAFETY: current.
            unsafe { gl.delete_buffer(self.id) };
        }
    }
}
