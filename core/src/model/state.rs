//! What an observer needs, besides a pass's kernel and arrays, to repeat it.

use super::compute::ComputeProgram;
use super::{AnyArray, Blend, Geometry, Pass, Region};
use crate::error::Result;
use crate::gl::ValueType;

/// The settings of a [`Pass`].
#[derive(Debug)]
#[non_exhaustive]
pub struct PassState<'a> {
    /// The name, type and bits of each plain uniform that the driver kept, but for those that the draw itself sets.
    pub uniforms: Vec<(&'a str, ValueType, &'a [u32])>,
    /// The elements that it computes.
    pub region: &'a Region,
    /// What it draws.
    pub geometry: Geometry,
    /// How its results meet what the targets hold.
    pub blend: Blend,
    /// Its depth buffer, which a `sampler2D` can read.
    pub depth: Option<&'a AnyArray>,
    /// See [`Pass::cost`].
    pub cost: usize,
    /// See [`Pass::drop_channels`].
    pub drops_channels: bool,
}

impl Pass<'_> {
    /// Its settings so far.
    pub fn state(&self) -> PassState<'_> {
        let given = self.kernel.compiled.parameters.iter().zip(&self.values);
        let uniforms =
            given.filter_map(|(each, value)| Some((&*each.uniform.name, each.kind, value.as_ref()?.words())));
        let Self { ref region, geometry, blend, depth, cost, drops_channels, .. } = *self;
        PassState { uniforms: uniforms.collect(), region, geometry, blend, depth, cost, drops_channels }
    }

    /// Reads back what each uniform block sees, in the order of [`Kernel::blocks`](super::Kernel::blocks).
    pub fn download_blocks(&self) -> Result<Vec<Vec<u8>>> {
        self.blocks.iter().flatten().map(|(buffer, bytes)| buffer.read(bytes.clone())).collect()
    }

    /// The very texts that the driver is given, for this pass into these `targets`: a vertex and a fragment shader, or
    /// one compute shader.
    pub fn shaders_for(&self, targets: &[&AnyArray]) -> Result<Vec<String>> {
        let compute = if targets.is_empty() { None } else { ComputeProgram::for_pass(self, targets)? };
        Ok(compute.as_ref().map_or(&self.kernel.compiled.program, |compute| &compute.program).texts.clone())
    }
}
