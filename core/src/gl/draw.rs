//! Drawing is computing: the rasteriser starts the kernel once for each texel under the geometry.
//!
//! Each pass states all of its state, so nothing that an earlier pass left behind can matter.

use std::ops::Range;

use glow::HasContext;
use serde::{Deserialize, Serialize};

use super::context::{Context, Current};
use super::quirks::Turns;
use super::recorder::call;
use super::{Attachments, Buffer, Program, Rectangle, Texture, Uniform, Value};
use crate::error::Result;

/// How a kernel's result meets the value already in the target. Only float arrays blend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Blend {
    /// The result replaces it. Of several points on one texel, the last one drawn wins.
    #[default]
    Replace,
    /// Their sum, in the order of drawing.
    Add,
    /// The smaller of the two. A NaN may be dropped.
    Min,
    /// The larger of the two. A NaN may be dropped.
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Primitive {
    Triangles,
    Points,
}

/// Everything that a draw depends on.
pub(crate) struct DrawState<'a> {
    pub(crate) program: &'a Program,
    pub(crate) attachments: Attachments,
    pub(crate) viewport: Rectangle,
    pub(crate) blend: Blend,
    /// Texture unit and texture.
    pub(crate) textures: &'a mut dyn Iterator<Item = (usize, &'a Texture)>,
    /// Binding point, buffer, and a range of its bytes.
    pub(crate) blocks: &'a mut dyn Iterator<Item = (usize, &'a Buffer, Range<usize>)>,
    pub(crate) uniforms: &'a mut dyn Iterator<Item = (&'a Uniform, Value<'a>)>,
}

impl Context {
    pub(crate) fn set_state(&self, state: DrawState<'_>) -> Result<()> {
        let gl = self.current()?;
        gl.bind_attachments(state.attachments)?;
        let [x, y, width, height] = state.viewport.to_gl();
        // SAFETY: current.
        unsafe {
            call!(gl, viewport(x, y, width, height));
            match state.attachments.depth {
                Some(_) => call!(gl, enable(glow::DEPTH_TEST)),
                None => call!(gl, disable(glow::DEPTH_TEST)),
            }
            let equation = match state.blend {
                Blend::Replace => None,
                Blend::Add => Some(glow::FUNC_ADD),
                Blend::Min => Some(glow::MIN),
                Blend::Max => Some(glow::MAX),
            };
            if let Some(equation) = equation {
                call!(gl, enable(glow::BLEND));
                call!(gl, blend_equation(equation));
                call!(gl, blend_func(glow::ONE, glow::ONE));
            } else {
                call!(gl, disable(glow::BLEND));
            }
        }
        gl.bind_arguments(state.program, state.textures, state.blocks, state.uniforms);
        Ok(())
    }

    /// Drivers finish compiling at a program's first draw. This makes one that covers nothing.
    pub(crate) fn finish_compiling(&self, primitive: Primitive) -> Result<()> {
        if self.quirks.turns == Turns::ExceptToCompile {
            // llvmpipe takes up the state for a draw of no vertices. For one vertex, which is no triangle, it then
            // does nothing but compile, and other threads need not wait for that.
            let gl = self.current()?;
            // SAFETY: current, and no vertex attribute is enabled.
            unsafe {
                gl.flush();
                gl.draw_arrays(glow::TRIANGLES, 0, 0);
                gl.out_of_turn().draw_arrays(glow::TRIANGLES, 0, 1);
            }
        }
        self.remark(
            "A draw through an empty scissor computes nothing. It makes the driver finish compiling.",
        );
        self.draw(primitive, 0..3, Rectangle::default())?;
        self.remark("The pass itself:");
        Ok(())
    }

    /// Draws `vertices`, computing only the texels inside `scissor`. The vertex shader makes each vertex
    /// from its number, so there is no vertex buffer.
    pub(crate) fn draw(
        &self,
        primitive: Primitive,
        vertices: Range<usize>,
        scissor: Rectangle,
    ) -> Result<()> {
        let gl = self.current()?;
        let [x, y, width, height] = scissor.to_gl();
        let (first, count) = (vertices.start as i32, vertices.len() as i32);
        // SAFETY: current, and no vertex attribute is enabled, so no memory is read.
        unsafe {
            call!(gl, scissor(x, y, width, height));
            match primitive {
                Primitive::Triangles => call!(gl, draw_arrays(glow::TRIANGLES, first, count)),
                Primitive::Points => call!(gl, draw_arrays(glow::POINTS, first, count)),
            }
        }
        Ok(())
    }
}

impl Current<'_> {
    /// Puts `program` in use, with all that it reads.
    pub(super) fn bind_arguments<'a>(
        &self,
        program: &Program,
        textures: &mut dyn Iterator<Item = (usize, &'a Texture)>,
        blocks: &mut dyn Iterator<Item = (usize, &'a Buffer, Range<usize>)>,
        uniforms: &mut dyn Iterator<Item = (&'a Uniform, Value<'a>)>,
    ) {
        let (gl, host) = (self, self.context.host());
        // NVIDIA's driver takes half a microsecond even over the same program. A trace shows every call.
        let is_in_use = gl.context.program_in_use.replace(Some(program.id)) == Some(program.id);
        // SAFETY: current; the driver checks each buffer range.
        unsafe {
            if !is_in_use || host.is_some() || gl.context.recorded.borrow().is_some() {
                call!(gl, use_program(Some(program.id)));
            }
            for (unit, texture) in textures {
                host.inspect(|host| host.set_aside_unit(gl, unit as u32));
                call!(gl, active_texture(glow::TEXTURE0 + unit as u32));
                call!(gl, bind_texture(glow::TEXTURE_2D, Some(texture.id)));
            }
            for (point, buffer, bytes) in blocks {
                host.inspect(|host| host.set_aside_block(gl, point as u32));
                let (start, size) = (bytes.start as i32, bytes.len() as i32);
                call!(
                    gl,
                    bind_buffer_range(glow::UNIFORM_BUFFER, point as u32, Some(buffer.id), start, size)
                );
            }
        }
        for (uniform, value) in uniforms {
            gl.set_uniform(uniform, &value);
        }
    }
}
