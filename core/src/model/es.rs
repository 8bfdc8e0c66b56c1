//! Building a kernel on OpenGL ES.

use super::kernel::{Compiled, Parameter};
use super::{Gpu, Shape, Source};
use crate::error::{Error, Result};
use crate::gl::{MAX_TARGETS, Program, ValueType};
use crate::glsl::{Declaration, EsStage, ShaderText};

/// The two stages of a kernel.
pub(super) struct EsKernel<'a> {
    vertex: EsStage<'a>,
    fragment: EsStage<'a>,
}

impl<'a> EsKernel<'a> {
    pub(super) fn new(vertex: &'a ShaderText, fragment: &'a ShaderText) -> Self {
        Self { vertex: EsStage::new(vertex), fragment: EsStage::new(fragment) }
    }

    /// `outputs` are those of every branch of an `#if`.
    pub(super) fn link(&self, gpu: &Gpu, outputs: &[Declaration]) -> Result<Program> {
        let (vertex, fragment) = (self.vertex.whole(), self.fragment.whole());
        let complaint = match Compiled::link(gpu, &vertex, &fragment, &[]) {
            Err(Error::Shader(complaint)) => complaint,
            other => return other,
        };
        // Only the compiler knows which branches are real. If it takes all but the outputs, they are the cause.
        let granted = gpu.device().limits.render_targets;
        let end =
            |output: &Declaration| output.location.unwrap_or(0) + output.elements().unwrap_or(MAX_TARGETS);
        if granted < MAX_TARGETS
            && outputs.iter().any(|output| end(output) > granted)
            && Compiled::link(gpu, &vertex, &self.fragment.without_outputs(), &[]).is_ok()
        {
            return Err(gpu.too_few_targets(fragment.name()));
        }
        Err(Error::Shader(format!(
            "{complaint}\nThis device runs OpenGL ES, where a shader must be valid GLSL ES 3.00 but for its version, \
             its precisions and its uniforms' initialisers. ES converts no type unasked: write 1.0, 1u and float(i)."
        )))
    }

    /// ES demands a location on each of several outputs. Mesa lets that pass, and puts them in any order.
    pub(super) fn check_outputs(&self, kernel: &Compiled) -> Result<()> {
        let names = Vec::from_iter(kernel.outputs.iter().map(|output| root(&output.name)));
        match names.iter().find(|name| !self.fragment.places(name)) {
            Some(name) if names.iter().any(|other| other != name) => Err(Error::Shader(format!(
                "{}: OpenGL ES needs a `layout(location = N)` on each of several outputs, and '{name}' has none",
                kernel.name()
            ))),
            _ => Ok(()),
        }
    }

    /// ES has no initialisers on uniforms. So that any constant expression will do, a small pass works them out.
    pub(super) fn initialise(&self, gpu: &Gpu, parameters: &mut [Parameter]) -> Result<()> {
        // The one of lib/exact.glsl is in many kernels, and is zero as it stands.
        let mut pending = Vec::from_iter(
            parameters.iter_mut().filter(|each| each.default.is_some() && each.uniform.name != "opaque_zero"),
        );
        for stage in [&self.fragment, &self.vertex] {
            let own: Vec<_>;
            (own, pending) =
                pending.into_iter().partition(|each| stage.initialises(root(&each.uniform.name)));
            if own.is_empty() {
                continue;
            }
            let numbers = Vec::from_iter(own.iter().flat_map(|parameter| numbers(parameter)));
            let mut words = evaluate(gpu, &stage.constants(), &numbers)?.into_iter();
            for default in own.into_iter().flat_map(|parameter| &mut parameter.default) {
                *default = words.by_ref().take(default.len()).collect();
            }
        }
        Ok(())
    }
}

/// The variable behind a name such as `weights[2]` or `light.colour`.
fn root(name: &str) -> &str {
    name.split(['[', '.']).next().unwrap_or(name)
}

/// An expression for each number in a uniform.
fn numbers(Parameter { uniform, kind: ValueType { rows, columns, .. }, .. }: &Parameter) -> Vec<String> {
    let lengths = [(uniform.is_array, uniform.len()), (*columns > 1, *columns), (*rows > 1, *rows)];
    let indexed = lengths.into_iter().filter_map(|(is_indexed, length)| is_indexed.then_some(length));
    indexed.fold(vec![uniform.name.clone()], |wholes, length| {
        wholes.iter().flat_map(|whole| (0..length).map(move |index| format!("{whole}[{index}]"))).collect()
    })
}

fn evaluate(gpu: &Gpu, constants: &ShaderText, numbers: &[String]) -> Result<Vec<u32>> {
    /// Each takes a few of the operators and brackets that one expression may have.
    const AT_ONCE: usize = 256;
    let name = format!("the initialisers of {}", constants.name());
    let evaluate = |numbers: &[String]| {
        let list = Vec::from_iter(numbers.iter().map(|number| format!("quadpass_bits({number})"))).join(", ");
        let text = constants.as_str().to_owned()
            + &include_str!("initialisers.glsl").replace("QUADPASS_WORDS", &list);
        let mut words = gpu.zeros::<u32>("initialisers", Shape::plane(numbers.len(), 1))?;
        gpu.kernel(Source::text(&name, &text).vertex(Gpu::cover()))?.pass().triangles(1).write(&mut words)?;
        words.download()
    };
    gpu.aside(|| numbers.chunks(AT_ONCE).map(evaluate).collect::<Result<Vec<_>>>())
        .map(|parts| parts.concat())
}
