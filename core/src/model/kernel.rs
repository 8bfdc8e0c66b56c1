//! Kernels: compiled programs, and the names through which a pass reaches them.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use super::compute::ComputePrograms;
use super::es::EsKernel;
use super::reflect::Output;
use super::{Api, Gpu, Pass};
use crate::error::{Error, Result};
use crate::gl::{BuildFailure, MAX_TARGETS, Program, Scalar, ShaderStage, Uniform, UniformType, ValueType};
use crate::glsl::{Declaration, Declarations, ShaderText};

/// A fragment program, ready to run. [`Gpu::kernel`] makes one; clones share it.
#[derive(Clone)]
pub struct Kernel {
    pub(super) gpu: Gpu,
    pub(crate) compiled: Rc<Compiled>,
}

impl Kernel {
    /// Starts to describe one run of the kernel.
    #[inline]
    pub fn pass(&self) -> Pass<'_> {
        Pass::new(self)
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kernel({})", self.compiled.name())
    }
}

/// A sampler that the driver kept, or one element of an array of them. Its place in the list is its unit.
pub(crate) struct Input {
    /// The GLSL name, with no index.
    pub(crate) name: String,
    pub(crate) element: usize,
    pub(crate) scalar: Scalar,
}

/// A plain uniform that the driver kept.
pub(crate) struct Parameter {
    pub(crate) uniform: Uniform,
    pub(crate) kind: ValueType,
    /// The bits of its initialiser in the source, if it has one.
    pub(crate) default: Option<Vec<u32>>,
}

/// A linked program and its interface.
pub(crate) struct Compiled {
    pub(crate) vertex: ShaderText,
    pub(crate) fragment: ShaderText,
    /// Every uniform and block in the source, also those that the driver optimised away.
    pub(crate) declared: Vec<Declaration>,
    pub(crate) inputs: Vec<Input>,
    pub(crate) parameters: Vec<Parameter>,
    /// The uniforms of lib/output.glsl and lib/quad.glsl, which the draw itself sets.
    pub(super) output_size: Option<Uniform>,
    pub(super) output_rectangles: Option<Uniform>,
    /// Each uniform block's name and size in bytes.
    pub(crate) blocks: Vec<(String, usize)>,
    /// In the order of their locations.
    pub(crate) outputs: Vec<Output>,
    pub(super) program: Program,
    pub(super) compute: ComputePrograms,
    pub(super) drawn_before: Cell<bool>,
}

impl Compiled {
    pub(super) fn build(gpu: &Gpu, vertex: ShaderText, fragment: ShaderText) -> Result<Self> {
        let Declarations { uniforms: mut declared, outputs } = Declarations::scan(&fragment.text);
        declared.extend(Declarations::scan(&vertex.text).uniforms);
        for each @ Declaration { name, kind, .. } in &declared {
            if let Some(ours) = each.built_in_kind().filter(|ours| ours != kind) {
                return Err(Error::Shader(format!(
                    "{}: quadpass has a uniform {ours} of its own called '{name}'; rename this {kind}",
                    fragment.name()
                )));
            }
        }
        let program = match gpu.device().api {
            Api::Gles => EsKernel::new(&vertex, &fragment).link(gpu, &outputs)?,
            Api::Gl => Self::link(gpu, &vertex, &fragment, &place_outputs(&outputs))?,
        };
        program.label(fragment.name());
        let mut compiled = Self {
            outputs: locate_outputs(&program, &outputs)?,
            blocks: program.blocks()?,
            inputs: Vec::new(),
            parameters: Vec::new(),
            output_size: None,
            output_rectangles: None,
            compute: ComputePrograms::default(),
            drawn_before: Cell::new(false),
            vertex,
            fragment,
            declared,
            program,
        };
        for uniform in compiled.program.uniforms()? {
            compiled.add_uniform(uniform)?;
        }
        compiled.check_limits(gpu)?;
        if gpu.device().api == Api::Gles {
            let es = EsKernel::new(&compiled.vertex, &compiled.fragment);
            es.check_outputs(&compiled)?;
            es.initialise(gpu, &mut compiled.parameters)?;
        }
        Ok(compiled)
    }

    pub(super) fn link(
        gpu: &Gpu,
        vertex: &ShaderText,
        fragment: &ShaderText,
        placed: &[(&str, usize)],
    ) -> Result<Program> {
        Program::build(gpu.context(), &vertex.text, &fragment.text, placed)?.map_err(
            |BuildFailure { stage, log }| match stage {
                Some(ShaderStage::Vertex) => vertex.explain(&log),
                Some(ShaderStage::Fragment) => fragment.explain(&log),
                _ => Error::Shader(format!("{} does not link:\n{}", fragment.name(), log.trim_end())),
            },
        )
    }

    pub(crate) fn name(&self) -> &str {
        self.fragment.name()
    }

    /// The declaration behind a name such as `weights[2]` or `light.colour`.
    pub(crate) fn declaration(&self, name: &str) -> Option<&Declaration> {
        let root = name.split(['[', '.']).next()?;
        self.declared.iter().find(|declared| declared.name == root)
    }

    /// The most elements that the uniform `name` can have, if the source says so in plain numbers.
    pub(super) fn declared_len(&self, name: &str) -> Option<usize> {
        let declared = self.declared.iter().filter(|declared| declared.name == name);
        declared.map(Declaration::elements).reduce(|a, b| Some(a?.max(b?)))?
    }

    fn add_uniform(&mut self, uniform: Uniform) -> Result<()> {
        match uniform.kind {
            UniformType::Sampler(scalar) => {
                self.program.assign_units(&uniform, self.inputs.len())?;
                let elements = 0..uniform.len();
                self.inputs.extend(elements.map(|element| Input {
                    name: uniform.name.clone(),
                    element,
                    scalar,
                }));
            }
            UniformType::Value(ValueType { scalar: Scalar::Int, rows: 2, .. })
                if uniform.name == "output_size" =>
            {
                self.output_size = Some(uniform);
            }
            UniformType::Value(_) if uniform.name == "output_rectangles" => {
                self.output_rectangles = Some(uniform)
            }
            UniformType::Value(kind) => {
                let initialised =
                    self.declaration(&uniform.name).is_some_and(|declared| declared.initialised);
                let default = initialised.then(|| self.program.value_of(&uniform, kind)).transpose()?;
                self.parameters.push(Parameter { uniform, kind, default });
            }
            UniformType::Unsupported => {
                return Err(Error::Shader(format!(
                    "{}: uniform '{}' has a type that no pass can set; every array is read through a \
                     sampler2D, isampler2D or usampler2D, numbers have 32 bits, and matrices must be square",
                    self.name(),
                    uniform.name
                )));
            }
        }
        Ok(())
    }

    /// Most drivers grant more than the limits in force, so linking alone would hide an overrun.
    fn check_limits(&self, gpu: &Gpu) -> Result<()> {
        let limits = gpu.limits();
        let components = self.parameters.iter().map(|each| each.kind.components() * each.uniform.len()).sum();
        let largest_block = self.blocks.iter().map(|&(_, bytes)| bytes).max().unwrap_or(0);
        let targets = self.outputs.last().map_or(0, |last| last.location + 1);
        if (limits.render_targets + 1..=MAX_TARGETS).contains(&targets) {
            return Err(gpu.too_few_targets(self.name()));
        }
        for (used, granted, what) in [
            (self.inputs.len(), limits.texture_units, "samplers"),
            (targets, limits.render_targets, "outputs"),
            (components, limits.uniform_components, "uniform components"),
            (largest_block, limits.block_bytes, "bytes in a uniform block"),
        ] {
            if used > granted {
                return Err(Error::Shader(format!(
                    "{} uses {used} {what}, and this device grants {granted}; split it into several passes",
                    self.name()
                )));
            }
        }
        Ok(())
    }
}

/// Left alone, a driver may put outputs in any order. This gives them the order of the source, as far as
/// the outputs with a `layout` leave room.
fn place_outputs(outputs: &[Declaration]) -> Vec<(&str, usize)> {
    let span = |first: usize, output: &Declaration| first..first.saturating_add(output.len.unwrap_or(1));
    let mut taken: Vec<_> =
        outputs.iter().filter_map(|output| Some(span(output.location?, output))).collect();
    let mut placed: Vec<(&str, usize)> = Vec::new();
    let mut next = 0;
    for output in outputs {
        if let Some(first) = output.location {
            next = span(first, output).end;
        } else if placed.iter().all(|&(name, _)| name != output.name) {
            let spans = (next..MAX_TARGETS).chain(0..MAX_TARGETS).map(|first| span(first, output));
            let mut within = spans.filter(|span| span.end <= MAX_TARGETS);
            let free =
                within.find(|span| taken.iter().all(|it| it.end <= span.start || span.end <= it.start));
            // With no room, the linker says so.
            if let Some(free) = free {
                placed.push((&output.name, free.start));
                next = free.end;
                taken.push(free);
            }
        }
    }
    placed
}

/// Asks the driver where each output went, which also drops those that an `#if` removed.
///
/// OpenGL 3.3 finds an array only by its bare name, and Apple's driver keeps to that. So the driver is asked
/// for elements only where the source leaves the length in doubt.
fn locate_outputs(program: &Program, declared: &[Declaration]) -> Result<Vec<Output>> {
    let mut outputs: Vec<Output> = Vec::new();
    for Declaration { name, kind, is_array, len, .. } in declared {
        let Some(first) = program.output_location(name)? else { continue };
        let kind = ValueType::parse(kind);
        let len = len.filter(|_| declared.iter().all(|other| other.name != *name || other.len == *len));
        for element in 0..if *is_array { len.unwrap_or(MAX_TARGETS) } else { 1 } {
            let name = if *is_array { format!("{name}[{element}]") } else { name.clone() };
            if element > 0 && len.is_none() && program.output_location(&name)?.is_none() {
                break;
            }
            match outputs.iter_mut().find(|output| output.location == first + element) {
                // Declared in two branches of an `#if`: either type may be the real one.
                Some(twin) => twin.kind = twin.kind.filter(|_| twin.kind == kind),
                None => outputs.push(Output { name, kind, location: first + element }),
            }
        }
    }
    outputs.sort_by_key(|output| output.location);
    Ok(outputs)
}
