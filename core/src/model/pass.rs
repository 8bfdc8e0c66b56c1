//! A pass: one kernel, its arguments, and the arrays that it fills. This file checks that they fit.

use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::draw::{self, Geometry};
use super::targets::TargetList;
use super::{AnyArray, Array, Blend, Block, DepthBuffer, Kernel, Region, Targets, Texel, Value};
use crate::error::{Error, Result};
use crate::gl::{Buffer, Format, Scalar};

/// Roughly a kernel with a dozen fetches and no loop.
const USUAL_COST: usize = 64;

/// A buffer and a range of its bytes.
type Window<'a> = (&'a Buffer, Range<usize>);

/// One run of a [`Kernel`]: bind each of its inputs by its GLSL name, then [`write`](Self::write).
///
/// A mistake in any call is reported by `write`. Binding a uniform that the driver optimised away is no
/// mistake; a misspelt name, a wrong type and an input left unbound are.
///
/// A pass cannot read the array that it writes:
///
/// ```compile_fail,E0502
/// # fn f(blur: quadpass_core::Kernel, mut image: quadpass_core::Array<f32>) {
/// blur.pass().read("image", &image).write(&mut image);
/// # }
/// ```
///
/// Nor can it write one array twice:
///
/// ```compile_fail,E0499
/// # fn f(split: quadpass_core::Kernel, mut half: quadpass_core::Array<f32>) {
/// split.pass().write((&mut half, &mut half));
/// # }
/// ```
#[must_use = "a pass does nothing until `write`"]
pub struct Pass<'a> {
    pub(crate) kernel: &'a Kernel,
    /// For each of the kernel's inputs, in the order of their texture units.
    pub(crate) inputs: SmallVec<[Option<&'a AnyArray>; 16]>,
    /// For each of the kernel's parameters.
    pub(crate) values: SmallVec<[Option<Value<'a>>; 8]>,
    /// For each of the kernel's uniform blocks.
    pub(super) blocks: SmallVec<[Option<Window<'a>>; 4]>,
    pub(crate) region: Region,
    pub(crate) geometry: Geometry,
    pub(crate) blend: Blend,
    pub(super) depth: Option<&'a AnyArray>,
    pub(super) cost: usize,
    pub(crate) drops_channels: bool,
    mistake: Option<String>,
}

impl<'a> Pass<'a> {
    #[inline]
    pub(super) fn new(kernel: &'a Kernel) -> Self {
        let compiled = &kernel.compiled;
        let defaults = compiled.parameters.iter().map(|parameter| {
            parameter.default.as_deref().map(|words| Value::from_words(parameter.kind, words))
        });
        let mut pass = Self {
            kernel,
            inputs: SmallVec::new(),
            values: SmallVec::new(),
            blocks: SmallVec::new(),
            region: Region::all(),
            geometry: Geometry::Quad,
            blend: Blend::Replace,
            depth: None,
            cost: USUAL_COST,
            drops_channels: false,
            mistake: None,
        };
        // The lists are large, so they are filled where they lie.
        pass.inputs.resize(compiled.inputs.len(), None);
        pass.values.extend(defaults);
        pass.blocks.resize(compiled.blocks.len(), None);
        pass
    }

    /// The kernel that it runs.
    pub fn kernel(&self) -> &'a Kernel {
        self.kernel
    }

    /// The arrays that it reads, in the order of [`Kernel::samplers`].
    pub fn inputs(&self) -> impl Iterator<Item = &'a AnyArray> {
        self.inputs.iter().flatten().copied()
    }

    /// Binds an array to the sampler `name`.
    pub fn read<T: Texel>(&mut self, name: &str, array: &'a Array<T>) -> &mut Self {
        self.read_raw(name, 0, &array.raw)
    }

    /// Binds arrays to the elements of an array of samplers, such as `uniform sampler2D rows[8]`.
    pub fn read_all<T: Texel>(
        &mut self,
        name: &str,
        arrays: impl IntoIterator<Item = &'a Array<T>>,
    ) -> &mut Self {
        for (element, array) in arrays.into_iter().enumerate() {
            self.read_raw(name, element, &array.raw);
        }
        self
    }

    /// Binds an array of any type to the sampler `name`, which may be an element such as `rows[3]`.
    pub fn read_any(&mut self, name: &str, array: &'a AnyArray) -> &mut Self {
        let indexed = name.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
        let (root, element) =
            indexed.and_then(|(root, index)| Some((root, index.parse().ok()?))).unwrap_or((name, 0));
        self.read_raw(root, element, array)
    }

    fn read_raw(&mut self, name: &str, element: usize, array: &'a AnyArray) -> &mut Self {
        let inputs = &self.kernel.compiled.inputs;
        let Some(unit) = inputs.iter().position(|input| input.name == name && input.element == element)
        else {
            return self.allow_unused(name, "sampler");
        };
        let (wanted, given) = (inputs[unit].scalar, array.texture.format.scalar());
        if wanted != given {
            let (wanted, given) = (wanted.prefix(), given.prefix());
            return self
                .fail(format!("'{name}' is declared {wanted}sampler2D, but {array} needs {given}sampler2D"));
        }
        self.inputs[unit] = Some(array);
        self
    }

    /// Gives the uniform `name` a value of its exact GLSL type, and an array all its elements. One with an
    /// initialiser need not be set.
    pub fn set(&mut self, name: &str, value: impl Into<Value<'a>>) -> &mut Self {
        self.set_value(name, value.into())
    }

    fn set_value(&mut self, name: &str, value: Value<'a>) -> &mut Self {
        let parameters = &self.kernel.compiled.parameters;
        let Some(place) = parameters.iter().position(|parameter| parameter.uniform.name == name) else {
            return self.allow_unused(name, "uniform");
        };
        let wanted = parameters[place].kind;
        if wanted != value.kind {
            return self.fail(format!("'{name}' is declared {wanted}, but was given a {}", value.kind));
        }
        if !value.words().len().is_multiple_of(wanted.components()) {
            return self
                .fail(format!("'{name}' was given {} numbers, which fill no {wanted}", value.words().len()));
        }
        // Elements that are left out would keep what an earlier pass gave them.
        let (given, read) = (value.words().len() / wanted.components(), parameters[place].uniform.len());
        if given < read {
            return self.fail(format!("'{name}' takes {read} elements, but was given {given}"));
        }
        // A driver drops the end of an array that is never read, so only the source knows what is too many.
        if given > read
            && let Some(most) = self.kernel.compiled.declared_len(name).filter(|&most| given > most)
        {
            return self.fail(format!("'{name}' was given {given} elements, but has room for {most}"));
        }
        self.values[place] = Some(value);
        self
    }

    /// Fills the uniform block `name` with the elements of `block` from `start` on. They must reach to the
    /// end of the kernel's block, and a `start` that is a multiple of 256 bytes suits every driver.
    pub fn block<T: Texel>(&mut self, name: &str, block: &'a Block<T>, start: usize) -> &mut Self {
        let blocks = &self.kernel.compiled.blocks;
        let Some(point) = blocks.iter().position(|(known, _)| known == name) else {
            return self.allow_unused(name, "uniform block");
        };
        let first = start.saturating_mul(size_of::<T>());
        let bytes = first..first.saturating_add(blocks[point].1);
        let alignment = self.kernel.gpu.context().block_alignment.max(256);
        if bytes.end > block.buffer.bytes {
            return self.fail(format!("'{name}' needs bytes {bytes:?}, which {block:?} does not have"));
        }
        if !first.is_multiple_of(alignment) {
            return self
                .fail(format!("'{name}' starts at byte {first} of {block:?}, no multiple of {alignment}"));
        }
        self.blocks[point] = Some((&block.buffer, bytes));
        self
    }

    /// Computes only these elements of the targets.
    pub fn region(&mut self, region: Region) -> &mut Self {
        self.region = region;
        self
    }

    /// Draws `count` points instead of the quad. The kernel's own [vertex shader](super::Source::vertex)
    /// sends point `gl_VertexID` to any texel, which is scatter.
    pub fn points(&mut self, count: usize) -> &mut Self {
        self.geometry = Geometry::Points(count);
        self
    }

    /// Draws `count` triangles instead of the quad, placed by the kernel's own vertex shader.
    pub fn triangles(&mut self, count: usize) -> &mut Self {
        self.geometry = Geometry::Triangles(count);
        self
    }

    /// Combines each result with what the target already holds.
    pub fn blend(&mut self, blend: Blend) -> &mut Self {
        self.blend = blend;
        self
    }

    /// Keeps only fragments that are nearer than all before them.
    pub fn depth(&mut self, buffer: &'a mut DepthBuffer) -> &mut Self {
        self.depth = Some(&buffer.0);
        self
    }

    /// Says about how many operations one fragment takes, or one point or triangle. A pass that would take
    /// long is split into short draws, lest a watchdog reset the GPU. That never changes a bit of the result.
    pub fn cost(&mut self, operations: usize) -> &mut Self {
        self.cost = operations.max(1);
        self
    }

    /// States the [`cost`](Self::cost) as the most fragments, points or triangles that one draw should have, for a
    /// caller that has timed some.
    pub fn at_most(&mut self, items: usize) -> &mut Self {
        let cost = self.kernel.gpu.0.queue.budget / items.max(1) as u64;
        self.cost(usize::try_from(cost).unwrap_or(usize::MAX).max(USUAL_COST))
    }

    /// Lets a target have fewer channels than its output, whose last ones are then dropped.
    pub fn drop_channels(&mut self) -> &mut Self {
        self.drops_channels = true;
        self
    }

    /// Runs the kernel for each element of `targets`. The work is queued, and a readback waits for it.
    pub fn write(&mut self, targets: impl Targets) -> Result<()> {
        let mut list = TargetList::new();
        targets.list(&mut list);
        self.write_list(&list)
    }

    fn write_list(&self, targets: &[&AnyArray]) -> Result<()> {
        let name = self.kernel.compiled.name();
        let complain = |mistake: String| Error::Binding(format!("{name}: {mistake}"));
        self.check_inputs().and_then(|()| self.check_targets(targets)).map_err(complain)?;
        let (gpu, holds_floats) = (&self.kernel.gpu, |target: &&AnyArray| target.format() != Format::Colour);
        if self.blend != Blend::Replace && !gpu.limits().float_blending && targets.iter().any(holds_floats) {
            return Err(gpu.unsupported(format_args!("{name} blends floats"), "lacks EXT_float_blend"));
        }
        let rectangles = self.region.rectangles(targets[0])?;
        gpu.observed_pass(self, targets, || draw::draw(self, targets, &rectangles))
    }

    fn check_inputs(&self) -> Result<(), String> {
        let compiled = &self.kernel.compiled;
        if let Some(mistake) = &self.mistake {
            return Err(mistake.clone());
        }
        if let Some(unit) = self.inputs.iter().position(Option::is_none) {
            let input = &compiled.inputs[unit];
            let index = if input.element > 0 { format!("[{}]", input.element) } else { String::new() };
            return Err(format!("no array is bound to the sampler '{}{index}'", input.name));
        }
        if let Some(place) = self.values.iter().position(Option::is_none) {
            return Err(format!("the uniform '{}' has no value", compiled.parameters[place].uniform.name));
        }
        if let Some(point) = self.blocks.iter().position(Option::is_none) {
            return Err(format!("nothing is bound to the uniform block '{}'", compiled.blocks[point].0));
        }
        let buffers = self.blocks.iter().flatten().map(|(buffer, _)| &buffer.context);
        let mut owners = self.inputs.iter().flatten().map(|array| array.gpu.context()).chain(buffers);
        match owners.all(|owner| Rc::ptr_eq(owner, self.kernel.gpu.context())) {
            true => Ok(()),
            false => Err("an input belongs to another Gpu".to_owned()),
        }
    }

    fn check_targets(&self, targets: &[&AnyArray]) -> Result<(), String> {
        let outputs = &self.kernel.compiled.outputs;
        if targets.len() != outputs.len() || targets.is_empty() {
            let names = quoted(outputs.iter().map(|output| output.name.as_str()));
            return Err(format!("its outputs are {names}, but the pass writes {} arrays", targets.len()));
        }
        for (target, output) in targets.iter().zip(outputs) {
            let format = target.texture.format;
            if !Rc::ptr_eq(target.gpu.context(), self.kernel.gpu.context()) {
                return Err(format!("{target} belongs to another Gpu"));
            }
            if target.shape != targets[0].shape {
                return Err(format!("{target} and {} are written together but differ in shape", targets[0]));
            }
            // A vec3 fills four channels, since no texture has three.
            let misfit = output.kind.filter(|kind| {
                let channels = kind.rows.next_power_of_two();
                let written = if self.drops_channels { channels.min(format.channels()) } else { channels };
                kind.scalar != format.scalar() || written != format.channels()
            });
            if let Some(kind) = misfit {
                return Err(format!(
                    "the output '{}' is declared {kind}, which does not fit {target}",
                    output.name
                ));
            }
            if self.blend != Blend::Replace && format.scalar() != Scalar::Float {
                return Err(format!("{target} holds integers, which OpenGL does not blend"));
            }
        }
        Ok(())
    }

    /// For a name that the program lacks: fine if the source declares it as that kind of thing.
    fn allow_unused(&mut self, name: &str, role: &str) -> &mut Self {
        let compiled = &self.kernel.compiled;
        if compiled.declaration(name).is_some_and(|declared| declared.role() == role) {
            return self;
        }
        let names =
            compiled.declared.iter().filter(|declared| declared.role() == role && !declared.is_built_in());
        let names = quoted(names.map(|declared| declared.name.as_str()));
        self.fail(format!("there is no {role} '{name}'; its {role}s are {names}"))
    }

    fn fail(&mut self, mistake: String) -> &mut Self {
        self.mistake.get_or_insert(mistake);
        self
    }
}

impl std::fmt::Debug for Pass<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Pass({})", self.kernel.compiled.name())
    }
}

fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.map(|name| format!("'{name}'")).collect();
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}
