//! A program is a vertex shader, which places the geometry, linked to a fragment shader, which the GPU
//! runs once for each texel that the geometry covers. The fragment shader is the kernel.

use std::rc::Rc;

use glow::HasContext;

use super::context::{Context, Current};
use super::recorder::call;
use super::{Scalar, Uniform, UniformType, ValueType};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShaderStage {
    Vertex,
    Fragment,
    Compute,
}

/// The driver's complaint about one stage, or with no stage about linking the two.
pub(crate) struct BuildFailure {
    pub(crate) stage: Option<ShaderStage>,
    pub(crate) log: String,
}

pub(crate) struct Program {
    pub(super) context: Rc<Context>,
    pub(super) id: glow::Program,
    /// Of its stages, in order.
    pub(crate) texts: Vec<String>,
}

impl Program {
    /// Compiles and links. `placed` gives a location to each output that has no `layout` of its own.
    pub(crate) fn build(
        context: &Rc<Context>,
        vertex: &str,
        fragment: &str,
        placed: &[(&str, usize)],
    ) -> Result<Result<Self, BuildFailure>> {
        Self::link(context, &[(ShaderStage::Vertex, vertex), (ShaderStage::Fragment, fragment)], placed)
    }

    /// Only for a device that has compute shaders.
    pub(crate) fn build_compute(context: &Rc<Context>, text: &str) -> Result<Result<Self, BuildFailure>> {
        Self::link(context, &[(ShaderStage::Compute, text)], &[])
    }

    fn link(
        context: &Rc<Context>,
        stages: &[(ShaderStage, &str)],
        placed: &[(&str, usize)],
    ) -> Result<Result<Self, BuildFailure>> {
        let gl = context.current()?.out_of_turn();
        // SAFETY: current.
        unsafe {
            let id = gl.create_program().map_err(|_| gl.made_nothing(&"a program"))?;
            let texts = stages.iter().map(|&(_, text)| text.to_owned()).collect();
            let program = Self { context: Rc::clone(context), id, texts };
            for &(stage, text) in stages {
                let kind = match stage {
                    ShaderStage::Vertex => glow::VERTEX_SHADER,
                    ShaderStage::Fragment => glow::FRAGMENT_SHADER,
                    ShaderStage::Compute => glow::COMPUTE_SHADER,
                };
                let shader = gl.create_shader(kind).map_err(|_| gl.made_nothing(&"a program"))?;
                call!(gl, shader_source(shader, text));
                call!(gl, compile_shader(shader));
                let log = (!gl.get_shader_compile_status(shader)).then(|| gl.get_shader_info_log(shader));
                call!(gl, attach_shader(id, shader));
                // This only marks it: an attached shader lives as long as its program.
                gl.delete_shader(shader);
                if let Some(log) = log {
                    return Ok(Err(BuildFailure { stage: Some(stage), log }));
                }
            }
            for &(name, location) in placed {
                gl.bind_frag_data_location(id, location as u32, name);
            }
            call!(gl, link_program(id));
            gl.check(&"a program")?;
            if !gl.get_program_link_status(id) {
                return Ok(Err(BuildFailure { stage: None, log: gl.get_program_info_log(id) }));
            }
            Ok(Ok(program))
        }
    }

    /// The uniforms that the driver kept, other than the members of blocks.
    pub(crate) fn uniforms(&self) -> Result<Vec<Uniform>> {
        let gl = self.context.current()?;
        // SAFETY: current.
        let active =
            unsafe { (0..gl.get_active_uniforms(self.id)).map(|i| gl.get_active_uniform(self.id, i)) };
        // SAFETY: current.
        let locate = |name: &str| unsafe { gl.get_uniform_location(self.id, name) };
        let uniforms = active.flatten().map(|uniform| {
            let name = uniform.name.strip_suffix("[0]").unwrap_or(&uniform.name);
            let rest = (1..uniform.size).map(|element| locate(&format!("{name}[{element}]")));
            Uniform {
                name: name.to_owned(),
                is_array: name != uniform.name,
                kind: UniformType::from_enumerant(uniform.utype),
                locations: [locate(name)].into_iter().chain(rest).map_while(|found| found).collect(),
            }
        });
        Ok(uniforms.filter(|uniform| uniform.len() > 0).collect())
    }

    /// The bits of a uniform's present value.
    pub(crate) fn value_of(&self, uniform: &Uniform, kind: ValueType) -> Result<Vec<u32>> {
        let gl = self.context.current()?;
        let mut all = Vec::new();
        for location in &uniform.locations {
            // WebGL wants a slice of just the value's length.
            let words = &mut [0u32; 16][..kind.components()];
            // SAFETY: current, and `kind` is the uniform's type.
            unsafe {
                match kind.scalar {
                    Scalar::Float => gl.get_uniform_f32(self.id, location, bytemuck::cast_slice_mut(words)),
                    Scalar::Uint => gl.get_uniform_u32(self.id, location, words),
                    _ => gl.get_uniform_i32(self.id, location, bytemuck::cast_slice_mut(words)),
                }
            }
            all.extend_from_slice(words);
        }
        Ok(all)
    }

    /// Points the elements of a sampler at consecutive texture units, for good.
    pub(crate) fn assign_units(&self, sampler: &Uniform, first_unit: usize) -> Result<()> {
        let gl = self.in_use()?;
        for (unit, location) in (first_unit as i32..).zip(&sampler.locations) {
            // SAFETY: current.
            unsafe { gl.uniform_1_i32(Some(location), unit) };
        }
        Ok(())
    }

    /// The name and size in bytes of each uniform block. Its place in the list is its binding point.
    pub(crate) fn blocks(&self) -> Result<Vec<(String, usize)>> {
        let gl = self.context.current()?;
        // SAFETY: current.
        unsafe {
            let count = gl.get_program_parameter_i32(self.id, glow::ACTIVE_UNIFORM_BLOCKS) as u32;
            let describe = |index| {
                gl.uniform_block_binding(self.id, index, index);
                let bytes =
                    gl.get_active_uniform_block_parameter_i32(self.id, index, glow::UNIFORM_BLOCK_DATA_SIZE);
                (gl.get_active_uniform_block_name(self.id, index), bytes as usize)
            };
            Ok((0..count).map(describe).collect())
        }
    }

    /// Gives the uniform block `name`, if the driver kept it, a binding point.
    pub(crate) fn assign_block(&self, name: &str, point: usize) -> Result<()> {
        let gl = self.context.current()?;
        // SAFETY: current.
        unsafe {
            if let Some(index) = gl.get_uniform_block_index(self.id, name) {
                gl.uniform_block_binding(self.id, index, point as u32);
            }
        }
        Ok(())
    }

    /// The colour attachment that a fragment output goes to.
    pub(crate) fn output_location(&self, name: &str) -> Result<Option<usize>> {
        let gl = self.context.current()?;
        // SAFETY: current.
        Ok(usize::try_from(unsafe { gl.get_frag_data_location(self.id, name) }).ok())
    }

    fn in_use(&self) -> Result<Current<'_>> {
        let gl = self.context.current()?;
        self.context.program_in_use.take();
        // SAFETY: current.
        unsafe { gl.use_program(Some(self.id)) };
        Ok(gl)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if let Ok(gl) = self.context.current() {
            // SAFETY: current.
            unsafe { gl.delete_program(self.id) };
        }
    }
}
