//! A program matched against its shaders. Every mistake is found here, before any pass.

mod arrays;
mod draw;
mod passes;
mod settings;
mod single;
pub(super) mod steps;

use std::collections::HashMap;
use std::path::Path;

use self::steps::{Draw, Op};
use super::data::is_png;
use super::definition::{Body, Program};
use super::dialect::Frame;
use super::document::shown;
use super::expect::Expectation;
use super::layout::Layout;
use super::shader::{Shader, it_has};
use crate::error::{Result, refuse};
use crate::stream::reflect::Uniform;
use crate::stream::{Filter, Gpu, Scalar, Source, Variant, Wrap};

/// A [`Program`] whose shaders are compiled, whose files are read, and whose names all fit. A
/// [`Runner`](super::Runner) runs it.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) gpu: Gpu,
    pub(super) variant: Variant,
    /// What messages call the program.
    name: String,
    pub(super) arrays: Vec<ArrayPlan>,
    /// The set-up, and from `step_start` on, a step.
    pub(super) ops: Vec<Op>,
    pub(super) step_start: usize,
    /// The values that uniforms have before their first reduction.
    pub(super) first_values: HashMap<String, Vec<f64>>,
    /// The uniforms that count the steps.
    pub(super) counters: Vec<String>,
    pub(super) expectations: Vec<Expectation>,
    steps: Option<u64>,
    shown: Option<String>,
    /// The text of the program's file.
    text: Option<String>,
    notes: Vec<String>,
}

/// One of a program's arrays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ArrayPlan {
    /// As the program calls it.
    pub name: String,
    /// Its elements.
    pub layout: Layout,
    /// Whether a pass writes it.
    pub is_written: bool,
    pub(super) sampling: (Filter, Wrap),
    /// The bits that it starts with, unless they are zeros.
    pub(super) first: Option<Vec<u32>>,
    /// The output that takes its place after the first step.
    pub(super) fed_by: Option<usize>,
}

impl Plan {
    /// Compiles `program` for `gpu`. A mistake gets its file and line, or the names that do exist.
    pub fn new(gpu: &Gpu, program: &Program) -> Result<Self> {
        let mut plan = Self {
            gpu: gpu.clone(),
            variant: program.variant,
            name: String::new(),
            arrays: Vec::new(),
            ops: Vec::new(),
            step_start: 0,
            first_values: HashMap::new(),
            counters: Vec::from_iter(program.counter.clone()),
            expectations: Vec::new(),
            steps: None,
            shown: None,
            text: None,
            notes: Vec::new(),
        };
        match &program.body {
            Body::Shader(source) => plan.add_shader(program, source)?,
            Body::Document(document, files) => plan.add_document(program, document, files)?,
        }
        for (name, input) in &program.expected.0 {
            let layout = plan.result(name, "`Program::expect`")?.layout;
            plan.expectations.push(Expectation::read(name, layout, input, program.tolerance)?);
        }
        Ok(plan)
    }

    /// The GPU that it was compiled for.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Its arrays. One shader has one for each sampler that is given something, and one for each output.
    pub fn arrays(&self) -> &[ArrayPlan] {
        &self.arrays
    }

    /// The array called `name`, or an error that lists them.
    pub fn array(&self, name: &str) -> Result<&ArrayPlan> {
        self.find(name).map(|index| &self.arrays[index])
    }

    /// The number of steps that its file asks for.
    pub fn steps(&self) -> Option<u64> {
        self.steps
    }

    /// What to show of it, for [`Runner::picture`](super::Runner::picture): as its file says, or else the first array
    /// that its last pass writes.
    pub fn shown(&self) -> &str {
        let last = self.draws().last().map_or(0, |draw| draw.writes[0]);
        self.shown.as_ref().unwrap_or(&self.arrays[last].name)
    }

    /// What the user may want to know, such as that an input was rounded.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The name and the text of the program's file and of each of its shaders' files, as they were read.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let shaders =
            self.draws().flat_map(|draw| draw.shader.translation.stages()).flat_map(|stage| stage.files());
        self.text.iter().map(|text| (self.name.as_str(), text.as_str())).chain(shaders)
    }

    /// The plain uniforms of each of its passes.
    pub fn uniforms(&self) -> impl Iterator<Item = &Uniform> {
        self.draws().flat_map(|draw| draw.shader.uniforms())
    }

    /// Whether a step can differ from the one before. That of one shader needs a feed, a counter or Shadertoy's time.
    pub fn evolves(&self) -> bool {
        let has_time = |draw: &Draw| {
            let is_set = |name: &str| draw.fixed.iter().any(|each| each.0 == name);
            draw.shader
                .uniforms()
                .iter()
                .any(|each| each.used > 0 && Frame::changes(&each.name) && !is_set(&each.name))
        };
        self.text.is_some()
            || !self.counters.is_empty()
            || self.arrays.iter().any(|array| array.fed_by.is_some())
            || self.draws().any(has_time)
    }

    /// Whether the array `name` is nothing but zeros until the first step.
    pub(crate) fn starts_blank(&self, name: &str) -> bool {
        let index = self.find(name).map(|index| self.holder(index, 0));
        index.is_ok_and(|index| self.arrays[index].first.is_none() && !self.sets_up(index))
    }

    /// Whether a set-up pass writes the array at `index`.
    pub(super) fn sets_up(&self, index: usize) -> bool {
        self.ops[..self.step_start]
            .iter()
            .any(|op| matches!(op, Op::Draw(draw) if draw.writes.contains(&index)))
    }

    pub(super) fn channels_reduced_into(&self, uniform: &str) -> Option<usize> {
        self.ops.iter().find_map(|op| match op {
            Op::Reduce { of, into, .. } if into == uniform => Some(self.arrays[*of].layout.channels),
            _ => None,
        })
    }

    /// What each expectation is compared with.
    pub(crate) fn expected_files(&self) -> impl Iterator<Item = &str> {
        self.expectations.iter().map(|expectation| expectation.against.as_str())
    }

    /// The array `name`, for a `setting` that takes a result: of one shader, that is an output.
    pub(crate) fn result(&self, name: &str, setting: &str) -> Result<&ArrayPlan> {
        match self.draws().next().filter(|_| self.text.is_none()) {
            Some(draw) => single::require(&draw.shader, single::Role::Output, name, setting)?,
            None => _ = self.find_for(name, setting)?,
        }
        self.array(name)
    }

    /// Refuses, before the work, a file that could not hold the array `name`.
    pub fn check_savable(&self, name: &str, path: &Path) -> Result<()> {
        let (layout, shown) = (self.array(name)?.layout, path.display());
        if is_png(path)? && layout.scalar != Scalar::Float {
            let kind = crate::stream::ValueType::vector(layout.scalar, layout.channels);
            refuse!(
                "{shown}: a PNG holds numbers from 0 to 1, and '{name}' is declared {kind}; save it as .npy"
            );
        }
        if is_png(path)? && layout.shape.rank() != 2 {
            refuse!("{shown}: a PNG holds a plane, and '{name}' is folded; save it as .npy");
        }
        Ok(())
    }

    pub(super) fn find(&self, name: &str) -> Result<usize> {
        let Some(index) = self.arrays.iter().position(|array| array.name == name) else {
            refuse!(
                "{} has no array '{}'; {}",
                self.name,
                shown(name),
                it_has(self.arrays.iter().map(|array| &array.name))
            );
        };
        Ok(index)
    }

    fn find_for(&self, name: &str, setting: &str) -> Result<usize> {
        self.find(name).map_err(|error| error.in_file(Path::new(setting)))
    }

    /// The array that has the state of the one at `index` after so many `steps`: a fed sampler and its output are one.
    pub(super) fn holder(&self, index: usize, steps: u64) -> usize {
        let other = match steps {
            0 => self.arrays.iter().position(|array| array.fed_by == Some(index)),
            _ => self.arrays[index].fed_by,
        };
        other.unwrap_or(index)
    }

    pub(super) fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.ops.iter().filter_map(|op| if let Op::Draw(draw) = op { Some(&**draw) } else { None })
    }

    /// Shadertoy's pictures have y upwards, and are opaque.
    pub(super) fn is_shadertoy(&self) -> bool {
        self.draws().any(|draw| draw.shader.translation.is_shadertoy)
    }

    /// Compiles a shader with these macros, and with the caller's, which win.
    fn compile(
        &self,
        program: &Program,
        stages: (Source, Option<Source>),
        own: &[(String, String)],
    ) -> Result<Shader> {
        let mut defines = super::definition::Named::default();
        for (name, value) in own.iter().chain(&program.defines.0) {
            let mut letters = name.split('(').next().unwrap_or_default().chars().peekable();
            if letters.peek().is_none_or(char::is_ascii_digit)
                || !letters.all(|c| c.is_ascii_alphanumeric() || c == '_')
            {
                refuse!("{:?} cannot be the name of a macro; use letters, digits and _", shown(name));
            }
            defines.put(name, value);
        }
        let define = |source: Source| {
            defines.0.iter().fold(source, |source, (name, value)| source.define(name, value))
        };
        Shader::compile(&self.gpu, define(stages.0), stages.1.map(define))
    }
}
