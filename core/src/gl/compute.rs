//! Compute shaders, of OpenGL 4.3: a dispatch starts a program once for each cell of a grid, with no rasteriser,
//! and the program stores its results in textures that are bound as images.

use std::ops::Range;

use glow::HasContext;

use super::context::{Context, Current};
use super::recorder::call;
use super::{Buffer, Program, Texture, Uniform, Value};
use crate::error::Result;

/// Image stores are not ordered with anything else. These are all the ways in which a texture is used afterwards.
const EVERY_USE: u32 = glow::TEXTURE_FETCH_BARRIER_BIT
    | glow::SHADER_IMAGE_ACCESS_BARRIER_BIT
    | glow::FRAMEBUFFER_BARRIER_BIT
    | glow::TEXTURE_UPDATE_BARRIER_BIT
    | glow::PIXEL_BUFFER_BARRIER_BIT;

/// Everything that a dispatch depends on. The iterators are as in [`DrawState`](super::DrawState).
pub(crate) struct DispatchState<'a> {
    pub(crate) program: &'a Program,
    /// In the order of their image units.
    pub(crate) images: &'a mut dyn Iterator<Item = &'a Texture>,
    pub(crate) textures: &'a mut dyn Iterator<Item = (usize, &'a Texture)>,
    pub(crate) blocks: &'a mut dyn Iterator<Item = (usize, &'a Buffer, Range<usize>)>,
    pub(crate) uniforms: &'a mut dyn Iterator<Item = (&'a Uniform, Value<'a>)>,
}

impl Context {
    /// How many times the work of one draw a dispatch may hold, if there are compute shaders. A draw suits the
    /// slowest GPU, which is about four of NVIDIA's multiprocessors; other vendors do not say how many they have.
    pub(crate) fn dispatch_width(&self) -> Result<Option<u64>> {
        const SM_COUNT_NV: u32 = 0x933B;
        let gl = self.current()?;
        if gl.version().is_embedded || (gl.version().major, gl.version().minor) < (4, 3) {
            return Ok(None);
        }
        let tells = gl.supported_extensions().contains("GL_NV_shader_thread_group");
        // SAFETY: current, and the extension defines this query.
        let multiprocessors = if tells { unsafe { gl.get_parameter_i32(SM_COUNT_NV) } } else { 0 };
        Ok(Some((multiprocessors / 4).max(1) as u64))
    }

    pub(crate) fn set_dispatch_state(&self, state: DispatchState<'_>) -> Result<()> {
        let gl = self.current()?;
        // Its fetches must wait for earlier stores, and its stores for any earlier use of their textures.
        gl.barrier();
        self.has_unseen_stores.set(true);
        gl.bind_arguments(state.program, state.textures, state.blocks, state.uniforms);
        // SAFETY: current, and a program with a compute shader exists only where these functions do.
        unsafe {
            for (unit, texture) in (0u32..).zip(state.images) {
                self.host().inspect(|host| host.set_aside_image(&gl, unit));
                let (id, format) = (Some(texture.id), texture.format.enumerants().0);
                call!(gl, bind_image_texture(unit, id, 0, false, 0, glow::WRITE_ONLY, format));
            }
        }
        Ok(())
    }

    /// Starts so many work groups across and up, with `area` giving that `uniform` its value.
    pub(crate) fn dispatch(&self, uniform: &Uniform, area: [i32; 4], [across, up]: [usize; 2]) -> Result<()> {
        let gl = self.current()?;
        gl.set_uniform(uniform, &area.into());
        // SAFETY: as above.
        unsafe { call!(gl, dispatch_compute(across as u32, up as u32, 1u32)) };
        Ok(())
    }
}

impl Current<'_> {
    /// Comes before any other use of a texture: a draw, a clear, a transfer, or a host's own work.
    pub(super) fn wait_for_dispatches(&self) {
        if self.context.has_unseen_stores.take() {
            self.barrier();
        }
    }

    fn barrier(&self) {
        // SAFETY: current, and only a context with compute shaders dispatches.
        unsafe { call!(self, memory_barrier(EVERY_USE)) };
    }
}
