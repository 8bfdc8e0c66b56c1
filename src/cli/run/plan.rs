//! The flags matched against the shader's names. Every mistake in them is found here, before any work.

use std::path::PathBuf;

use super::data::{self, Data, Layout, OutputFormat};
use super::shader::{Role, Shader, quoted};
use super::{Arguments, Named, uniforms};
use crate::error::{Error, Result, refuse};
use crate::formats;
use crate::stream::Scalar;

const BUILT_IN_SIZE: [usize; 2] = [256, 256];

/// Samplers, uniforms and outputs are named by their places in the [`Shader`]'s lists.
pub(super) struct Plan {
    pub(super) inputs: Vec<Input>,
    pub(super) settings: Vec<Setting>,
    pub(super) counter: Option<usize>,
    pub(super) saves: Vec<(usize, PathBuf)>,
    /// Of every output.
    pub(super) size: [usize; 2],
    pub(super) steps: u32,
    is_line: bool,
}

pub(super) struct Input {
    pub(super) sampler: usize,
    pub(super) data: Data,
    /// The output that takes its place after the first step.
    pub(super) fed_by: Option<usize>,
}

pub(super) struct Setting {
    pub(super) uniform: usize,
    pub(super) numbers: Vec<f64>,
    pub(super) words: Vec<u32>,
}

impl Plan {
    pub(super) fn new(arguments: &Arguments, shader: &Shader) -> Result<Self> {
        let inputs = inputs(&arguments.input, shader)?;
        let settings = settings(&arguments.set, shader)?;
        let counter =
            arguments.counter.as_deref().map(|name| counter(name, &settings, shader)).transpose()?;
        let first = inputs.first().map(|input| input.data.layout).filter(|_| arguments.size.is_none());
        let size = arguments.size.or(first.map(|first| first.size));
        let mut plan = Self {
            inputs,
            settings,
            counter,
            saves: saves(arguments, shader)?,
            size: size.unwrap_or(BUILT_IN_SIZE),
            steps: arguments.steps,
            is_line: first.is_some_and(|first| first.is_line),
        };
        plan.require_complete(shader)?;
        if size.is_none() && arguments.file.is_some() {
            refuse!("{} has no input to take the size of its outputs from; add --size WxH", shader.name());
        }
        let side = shader.longest_side;
        if arguments.size.is_some_and(|[width, height]| width.max(height) > side) {
            refuse!("--size: this device's largest texture is {side}x{side}; give a smaller size");
        }
        arguments.feed.iter().try_for_each(|feed| plan.feed(feed, shader))?;
        Ok(plan)
    }

    pub(super) fn layout(&self, shader: &Shader, output: usize) -> Layout {
        Layout { size: self.size, channels: shader.outputs[output].kind.rows, is_line: self.is_line }
    }

    /// Lists all that is missing at once.
    fn require_complete(&self, shader: &Shader) -> Result<()> {
        let mut missing = Vec::new();
        for (place, sampler) in shader.samplers.iter().enumerate() {
            if sampler.used && self.inputs.iter().all(|input| input.sampler != place) {
                missing.push(shader.lacks(Role::Sampler, &sampler.name));
            }
        }
        for (place, uniform) in shader.uniforms.iter().enumerate() {
            let is_set = self.counter == Some(place) || self.settings.iter().any(|set| set.uniform == place);
            if uniform.used > 0 && !uniform.has_default && !is_set {
                missing.push(shader.lacks(Role::Uniform, &uniform.name));
            }
        }
        if missing.is_empty() { Ok(()) } else { Err(Error::Input(missing.join("\n"))) }
    }

    fn feed(&mut self, Named { name: from, value: to }: &Named<String>, shader: &Shader) -> Result<()> {
        let output = shader.find(Role::Output, from, "--feed")?;
        let sampler = shader.find(Role::Sampler, to, "--feed")?;
        let kind = shader.outputs[output].kind;
        // With no input, the shader never reads this sampler.
        let Some(input) = self.inputs.iter_mut().find(|input| input.sampler == sampler) else {
            return Ok(());
        };
        if input.fed_by.replace(output).is_some() {
            refuse!("--feed: two outputs become '{to}'; keep one");
        }
        if kind.scalar != input.data.scalar {
            let (place, sampler) = (shader.place(to), kind.scalar.prefix());
            refuse!(
                "{place}: '{from}' is declared {kind}, so to be fed from it '{to}' must be a {sampler}sampler2D"
            );
        }
        if input.data.layout.size != self.size {
            let ([width, height], [columns, rows]) = (self.size, input.data.layout.size);
            refuse!(
                "--feed {from}={to}: the outputs are {width}x{height}, but '{to}' starts as {columns}x{rows}; \
                 add --size {columns}x{rows}"
            );
        }
        Ok(())
    }
}

fn require_fit(layout: Layout, longest_side: usize) -> Result<()> {
    let Layout { size: [columns, rows], is_line, .. } = layout;
    if columns.max(rows) <= longest_side {
        Ok(())
    } else if is_line {
        refuse!(
            "a line of {columns} values is one row of a texture, and this device's rows hold {longest_side}; \
             reshape it to (rows, columns)"
        )
    } else {
        refuse!(
            "it is {columns}x{rows}, and this device's largest texture is {longest_side} a side; split it"
        )
    }
}

fn inputs(flags: &[Named<PathBuf>], shader: &Shader) -> Result<Vec<Input>> {
    let mut inputs: Vec<Input> = Vec::new();
    for Named { name, value: path } in flags {
        let sampler = shader.find(Role::Sampler, name, "--input")?;
        if inputs.iter().any(|input| input.sampler == sampler) {
            refuse!("--input: '{name}' is given twice; keep one");
        }
        let bytes = data::read(path, |shape| require_fit(Layout::of(shape)?, shader.longest_side))?;
        let data = Data::decode(path, &bytes, shader.samplers[sampler].scalar)
            .map_err(|error| error.in_file(formats::shown(path)))?;
        inputs.push(Input { sampler, data, fed_by: None });
    }
    Ok(inputs)
}

fn settings(flags: &[Named<String>], shader: &Shader) -> Result<Vec<Setting>> {
    let mut settings: Vec<Setting> = Vec::new();
    for Named { name, value } in flags {
        let uniform = shader.find(Role::Uniform, name, "--set")?;
        if settings.iter().any(|setting| setting.uniform == uniform) {
            refuse!("--set: '{name}' is given twice; keep one");
        }
        let declared = &shader.uniforms[uniform];
        let (numbers, words) =
            uniforms::parse(value, declared.kind, declared.len, declared.used).map_err(|cause| {
                Error::Input(format!("{}: --set {name}={value}: {cause}", shader.place(name)))
            })?;
        settings.push(Setting { uniform, numbers, words });
    }
    Ok(settings)
}

fn counter(name: &str, settings: &[Setting], shader: &Shader) -> Result<usize> {
    let place = shader.find(Role::Uniform, name, "--counter")?;
    let uniform = &shader.uniforms[place];
    if uniform.kind.components() != 1
        || uniform.kind.scalar == Scalar::Bool
        || uniform.len.unwrap_or(uniform.used) != 1
    {
        refuse!("{}: to count the steps, '{name}' must be one int, uint or float", shader.place(name));
    }
    if settings.iter().any(|setting| setting.uniform == place) {
        refuse!("'{name}' is given by both --set and --counter; keep one");
    }
    Ok(place)
}

fn saves(arguments: &Arguments, shader: &Shader) -> Result<Vec<(usize, PathBuf)>> {
    let mut saves = Vec::new();
    for Named { name, value: path } in &arguments.output {
        saves.push((shader.find(Role::Output, name, "--output")?, path.to_path_buf()));
    }
    if let Some(path) = &arguments.out {
        if shader.outputs.len() > 1 {
            let names = quoted(&shader.names(Role::Output));
            refuse!("--out: {} has the outputs {names}; choose with --output NAME=FILE", shader.name());
        }
        saves.push((0, path.to_path_buf()));
    }
    for (output, path) in &saves {
        let output = &shader.outputs[*output];
        if matches!(OutputFormat::of(path)?, OutputFormat::Png) && output.kind.scalar != Scalar::Float {
            let (path, name, kind) = (path.display(), &output.name, output.kind);
            refuse!(
                "{path}: a PNG holds numbers from 0 to 1, and '{name}' is declared {kind}; save it as .npy"
            );
        }
    }
    Ok(saves)
}
