//! The compute stage: a pass of plain quads is dispatched instead of drawn, from the same shader text.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use smallvec::SmallVec;

use super::kernel::Compiled;
use super::{AnyArray, Blend, Geometry, Gpu, Pass, Stage};
use crate::error::Result;
use crate::gl::{DispatchState, MAX_TARGETS, Program, Rectangle, Scalar, Uniform, UniformType};
use crate::glsl::compute::{AREA, as_compute_shader, stated_group};

/// What a kernel's compute shader depends on besides its text: the size of a work group, and the kind of number in
/// each target.
type Form = ([usize; 2], SmallVec<[Scalar; MAX_TARGETS]>);

/// A kernel's compute shaders, each compiled when it is first needed. `None` if the text needs the rasteriser.
#[derive(Default)]
pub(super) struct ComputePrograms(RefCell<Vec<(Form, Option<Rc<ComputeProgram>>)>>);

pub(super) struct ComputeProgram {
    pub(super) program: Program,
    group: [usize; 2],
    area: Uniform,
    output_size: Option<Uniform>,
    /// For each of the kernel's parameters. The driver may keep other uniforms than it did for fragments.
    parameters: Vec<Option<Uniform>>,
    has_run: Cell<bool>,
}

impl ComputeProgram {
    /// The program that takes the place of this pass's draw, if one can.
    pub(super) fn for_pass(pass: &Pass<'_>, targets: &[&AnyArray]) -> Result<Option<Rc<Self>>> {
        let (gpu, compiled) = (&pass.kernel.gpu, &pass.kernel.compiled);
        let is_plain =
            pass.geometry == Geometry::Quad && pass.blend == Blend::Replace && pass.depth.is_none();
        if gpu.stage() != Stage::Compute || !is_plain || compiled.vertex.name() != "quad.vert" {
            return Ok(None);
        }
        let form: Form = (
            group_for(targets[0].texture_size()),
            targets.iter().map(|target| target.format().scalar()).collect(),
        );
        let mut known = compiled.compute.0.borrow_mut();
        if let Some((_, program)) = known.iter().find(|(its, _)| *its == form) {
            return Ok(program.clone());
        }
        let program = gpu.compiling(|| Self::build(gpu, compiled, &form))?.map(Rc::new);
        known.push((form, program.clone()));
        Ok(program)
    }

    fn build(gpu: &Gpu, kernel: &Compiled, (group, scalars): &Form) -> Result<Option<Self>> {
        let outputs =
            Vec::from_iter(kernel.outputs.iter().map(|output| output.name.as_str()).zip(scalars.clone()));
        let group = stated_group(&kernel.fragment.text).unwrap_or(*group);
        let text = as_compute_shader(&kernel.fragment.text, &outputs, group);
        let Ok(program) = Program::build_compute(gpu.context(), &text)? else { return Ok(None) };
        program.label(kernel.name());
        let mut uniforms = program.uniforms()?;
        // A sampler that only this program kept has no effect, but must not share a unit with another type.
        let mut spare_unit = kernel.inputs.len();
        for sampler in uniforms.iter().filter(|uniform| matches!(uniform.kind, UniformType::Sampler(_))) {
            let unit = kernel.inputs.iter().position(|input| input.name == sampler.name);
            program.assign_units(sampler, unit.unwrap_or(spare_unit))?;
            spare_unit += if unit.is_none() { sampler.len() } else { 0 };
        }
        for (point, (name, _)) in kernel.blocks.iter().enumerate() {
            program.assign_block(name, point)?;
        }
        let mut take =
            |name: &str| Some(uniforms.swap_remove(uniforms.iter().position(|it| it.name == name)?));
        let parameters = kernel.parameters.iter().map(|parameter| take(&parameter.uniform.name)).collect();
        let output_size = take("output_size");
        // With no store left there is no area either, and nothing to gain.
        let Some(area) = take(AREA) else { return Ok(None) };
        Ok(Some(Self { program, group, area, output_size, parameters, has_run: Cell::new(false) }))
    }

    pub(super) fn set_state(&self, pass: &Pass<'_>, targets: &[&AnyArray]) -> Result<()> {
        let size = targets[0].texture_size().map(|side| side as i32).into();
        let given = self.parameters.iter().zip(pass.values.iter().flatten().copied());
        let uniforms = given.chain([(&self.output_size, size)]);
        let blocks = pass.blocks.iter().flatten().enumerate();
        pass.kernel.gpu.context().set_dispatch_state(DispatchState {
            program: &self.program,
            images: &mut targets.iter().map(|target| &target.texture),
            textures: &mut pass.inputs().map(|array| &array.texture).enumerate(),
            blocks: &mut blocks.map(|(point, (buffer, bytes))| (point, *buffer, bytes.clone())),
            uniforms: &mut uniforms.filter_map(|(uniform, value)| Some((uniform.as_ref()?, value))),
        })
    }

    pub(super) fn dispatch(&self, gpu: &Gpu, area: Rectangle) -> Result<()> {
        if !self.has_run.replace(true) {
            // Drivers finish compiling at a program's first dispatch, so that one computes nothing.
            gpu.compiling(|| gpu.context().dispatch(&self.area, [0; 4], [1, 1]))?;
        }
        let groups = [area.width.div_ceil(self.group[0]), area.height.div_ceil(self.group[1])];
        // Every other dispatch runs backwards, and so starts with what the one before has left in the cache.
        let [x, y, width, height] = area.to_gl();
        let height = if gpu.compute_passes().is_multiple_of(2) { height } else { -height };
        gpu.context().dispatch(&self.area, [x, y, width, height], groups)
    }
}

/// For a shader that states none: 16x8 invocations, unless the texture would leave most of those idle, or would
/// make too few such groups to occupy a large card.
fn group_for([width, height]: [usize; 2]) -> [usize; 2] {
    match (width, height) {
        (64.., ..4) => [64, 1],
        (..4, 64..) => [1, 64],
        _ if width * height <= 1 << 16 => [8, 4],
        _ => [16, 8],
    }
}
