//! A texture is the GPU's array: a shader may read any texel of it, or be drawn into it, but not both.

use std::fmt::Display;
use std::rc::Rc;

use glow::{HasContext, PixelPackData, PixelUnpackData};

use super::context::{Context, Current};
use super::object::Object;
use super::recorder::call;
use super::{Api, Attachments, Buffer, Filter, Format, Scalar, Wrap};
use crate::error::Result;

/// NVIDIA's driver takes megabytes twice as fast from a buffer as from the host's memory, and kilobytes more
/// slowly. So a GPU gets an upload of at least this much through a buffer, in bands of this size.
const BAND_BYTES: usize = 1 << 20;
/// The most host memory for a readback whose spare channels are then dropped.
const WIDE_BAND_BYTES: usize = 16 << 20;

/// Texels `x..x + width` of rows `y..y + height`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rectangle {
    pub(crate) x: usize,
    pub(crate) y: usize,
    pub(crate) width: usize,
    pub(crate) height: usize,
}

impl Rectangle {
    pub(crate) fn area(self) -> usize {
        self.width * self.height
    }

    /// As OpenGL takes it: x, y, width, height.
    pub(crate) fn to_gl(self) -> [i32; 4] {
        [self.x, self.y, self.width, self.height].map(|number| number as i32)
    }
}

pub(crate) struct Texture {
    pub(crate) context: Rc<Context>,
    pub(super) id: glow::Texture,
    pub(crate) format: Format,
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) sampling: (Filter, Wrap),
}

impl Texture {
    /// Allocates a texture. On some drivers it holds stale data until it is cleared or written.
    pub(crate) fn new(
        context: &Rc<Context>,
        format: Format,
        [width, height]: [usize; 2],
        subject: &dyn Display,
    ) -> Result<Self> {
        let gl = context.current()?;
        // SAFETY: current.
        let id = unsafe { gl.create_texture() }.map_err(|_| gl.made_nothing(subject))?;
        let texture =
            Self { context: Rc::clone(context), id, format, width, height, sampling: Default::default() };
        context.count_memory(texture.bytes() as isize);
        let (internal, transfer, kind) = format.enumerants();
        let (width, height, nothing) = (width as i32, height as i32, PixelUnpackData::Slice(None));
        let internal = internal as i32;
        // The default filter wants mipmaps, and without them every fetch returns (0, 0, 0, 1).
        texture.bind_with_sampling(&gl);
        // SAFETY: current, and no memory is passed.
        unsafe {
            call!(gl, tex_image_2d(glow::TEXTURE_2D, 0, internal, width, height, 0, transfer, kind, nothing));
        }
        gl.check(subject)?;
        Ok(texture)
    }

    pub(crate) fn set_sampling(&mut self, filter: Filter, wrap: Wrap) -> Result<()> {
        self.sampling = (filter, wrap);
        self.bind_with_sampling(&self.context.current()?);
        Ok(())
    }

    fn bind_with_sampling(&self, gl: &Current) {
        let (filter, wrap) = (self.sampling.0.enumerant(), self.sampling.1.enumerant());
        // SAFETY: current.
        unsafe {
            call!(gl, bind_texture(glow::TEXTURE_2D, Some(self.id)));
            for scale in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
                call!(gl, tex_parameter_i32(glow::TEXTURE_2D, scale, filter as i32));
            }
            for axis in [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T] {
                call!(gl, tex_parameter_i32(glow::TEXTURE_2D, axis, wrap as i32));
            }
        }
    }

    /// The number by which recorded calls name this texture.
    pub(crate) fn number(&self) -> u32 {
        self.id.number()
    }

    pub(crate) fn whole(&self) -> Rectangle {
        Rectangle { x: 0, y: 0, width: self.width, height: self.height }
    }

    fn bytes(&self) -> usize {
        self.width * self.height * self.format.bytes()
    }

    /// Sets every texel of `area` to the number whose bits are `words`; a colour's are floats.
    pub(crate) fn clear(&self, area: Rectangle, words: [u32; 4]) -> Result<()> {
        if self.context.quirks.clears_get_lost && matches!(self.format, Format::Words(..)) {
            let texel: &[u8] = bytemuck::cast_slice(&words[..self.format.channels()]);
            return self.write(area, &texel.repeat(area.area()));
        }
        let gl = self.bind_alone()?;
        let [x, y, width, height] = area.to_gl();
        let (floats, ints): (&[f32], &[i32]) = (bytemuck::cast_slice(&words), bytemuck::cast_slice(&words));
        // SAFETY: current, and each slice has the four values that a clear reads at most.
        unsafe {
            call!(gl, scissor(x, y, width, height));
            match (self.format, self.format.scalar()) {
                (Format::Depth, _) => call!(gl, clear_buffer_f32_slice(glow::DEPTH, 0u32, floats)),
                (_, Scalar::Float) => call!(gl, clear_buffer_f32_slice(glow::COLOR, 0u32, floats)),
                (_, Scalar::Int) => call!(gl, clear_buffer_i32_slice(glow::COLOR, 0u32, ints)),
                _ => call!(gl, clear_buffer_u32_slice(glow::COLOR, 0u32, &words[..])),
            }
        }
        Ok(())
    }

    /// Copies `texels` from the host into `area`, row by row.
    pub(crate) fn write(&self, area: Rectangle, texels: &[u8]) -> Result<()> {
        assert_eq!(texels.len(), area.area() * self.format.bytes());
        let gl = self.context.current()?;
        if self.context.quirks.uploads_overtake {
            // SAFETY: current.
            unsafe { call!(gl, finish()) };
        }
        if self.context.device.software || texels.len() < BAND_BYTES {
            // SAFETY: no unpack buffer is bound, and the length is asserted above.
            unsafe { self.copy_in(&gl, area, || PixelUnpackData::Slice(Some(texels))) };
            return Ok(());
        }
        let row_bytes = area.width * self.format.bytes();
        let rows = (BAND_BYTES / row_bytes).max(1);
        for (y, band) in (area.y..).step_by(rows).zip(texels.chunks(rows * row_bytes)) {
            let area = Rectangle { y, height: band.len() / row_bytes, ..area };
            // SAFETY: the texels come from the unpack buffer, whose size the driver checks.
            gl.staged(band, || unsafe { self.copy_in(&gl, area, || PixelUnpackData::BufferOffset(0)) })?;
        }
        Ok(())
    }

    /// # Safety
    /// `texels` must fill `area`, and be an offset just when an unpack buffer is bound.
    unsafe fn copy_in<'a>(&self, gl: &Current, area: Rectangle, texels: impl Fn() -> PixelUnpackData<'a>) {
        let (_, transfer, kind) = self.format.enumerants();
        let [x, y, width, height] = area.to_gl();
        gl.wait_for_dispatches();
        // SAFETY: current, and the caller vouches for the rest.
        unsafe {
            call!(gl, bind_texture(glow::TEXTURE_2D, Some(self.id)));
            call!(gl, tex_sub_image_2d(glow::TEXTURE_2D, 0, x, y, width, height, transfer, kind, texels()));
        }
    }

    /// Copies `area` to the host with `glReadPixels`, after every queued pass.
    pub(crate) fn read(&self, area: Rectangle, texels: &mut [u8], subject: &dyn Display) -> Result<()> {
        let Some(wide) = self.format_to_read() else {
            return self.read_as(self.format, area, texels, subject);
        };
        assert_eq!(texels.len(), area.area() * self.format.bytes());
        let (own, rows) = (self.format.bytes(), (WIDE_BAND_BYTES / (area.width * wide.bytes())).max(1));
        let mut scratch = vec![0; rows.min(area.height) * area.width * wide.bytes()];
        for (y, band) in (area.y..).step_by(rows).zip(texels.chunks_mut(rows * area.width * own)) {
            let area = Rectangle { y, height: band.len() / (area.width * own), ..area };
            let scratch = &mut scratch[..area.area() * wide.bytes()];
            self.read_as(wide, area, scratch, subject)?;
            for (texel, read) in band.chunks_exact_mut(own).zip(scratch.chunks_exact(wide.bytes())) {
                texel.copy_from_slice(&read[..own]);
            }
        }
        Ok(())
    }

    /// What `glReadPixels` must be asked for, if not the texture's own format. ES promises only four channels.
    fn format_to_read(&self) -> Option<Format> {
        match (self.context.device.api, self.format) {
            (Api::Gles, Format::Words(scalar, ..4)) => Some(Format::Words(scalar, 4)),
            _ => None,
        }
    }

    fn read_as(
        &self,
        format: Format,
        area: Rectangle,
        texels: &mut [u8],
        subject: &dyn Display,
    ) -> Result<()> {
        assert_eq!(texels.len(), area.area() * format.bytes());
        let gl = self.bind_alone()?;
        let (_, transfer, kind) = format.enumerants();
        let [x, y, width, height] = area.to_gl();
        let last_word = texels.len() - 4;
        // On a dead context the call does nothing and raises nothing. The data may equal one marker by
        // chance, but it cannot equal both.
        for marker in [*b"\xad\xde\xa1\x7f", *b"\xef\xbe\xa2\xff"] {
            texels[last_word..].copy_from_slice(&marker);
            // SAFETY: current, and the length is asserted above.
            unsafe {
                call!(
                    gl,
                    read_pixels(
                        x,
                        y,
                        width,
                        height,
                        transfer,
                        kind,
                        PixelPackData::Slice(Some(&mut *texels))
                    )
                );
            }
            gl.check(subject)?;
            if texels[last_word..] != marker {
                return Ok(());
            }
        }
        Err(self.context.mark_lost())
    }

    /// Copies `area` into a buffer with `glReadPixels`. The data stays on the GPU, and nothing waits, unless
    /// the host has to drop channels.
    pub(crate) fn read_into_buffer(&self, area: Rectangle, buffer: &Buffer, offset: usize) -> Result<()> {
        if self.format_to_read().is_some() {
            let mut texels = vec![0; area.area() * self.format.bytes()];
            self.read(area, &mut texels, &"a block")?;
            return buffer.write(offset, &texels);
        }
        let gl = self.bind_alone()?;
        let (_, transfer, kind) = self.format.enumerants();
        let [x, y, width, height] = area.to_gl();
        // SAFETY: current; the driver checks the buffer's size.
        unsafe {
            call!(gl, bind_buffer(glow::PIXEL_PACK_BUFFER, Some(buffer.id)));
            call!(
                gl,
                read_pixels(x, y, width, height, transfer, kind, PixelPackData::BufferOffset(offset as u32))
            );
            call!(gl, bind_buffer(glow::PIXEL_PACK_BUFFER, None::<glow::Buffer>));
        }
        Ok(())
    }

    /// Reports a failure to find memory, which many drivers look for only at the first use.
    pub(crate) fn check(&self, subject: &dyn Display) -> Result<()> {
        self.context.current()?.check(subject)
    }

    fn bind_alone(&self) -> Result<Current<'_>> {
        let gl = self.context.current()?;
        let mut attachments = Attachments::default();
        attachments.attach(0, self);
        gl.bind_attachments(attachments)?;
        Ok(gl)
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        self.context.count_memory(-(self.bytes() as isize));
        if let Ok(gl) = self.context.current() {
            gl.forget_framebuffers_with(self.id);
            // SAFETY: current.
            unsafe { gl.delete_texture(self.id) };
        }
    }
}
