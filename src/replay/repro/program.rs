//! A pass as a program for `quadpass run`.

use std::path::Path;

use serde_json::{Value as Json, json};
use toml::{Table, Value};

use super::{Case, Files};
use crate::error::{Error, Result};
use crate::formats::npy;
use crate::program::{OURS, Plan, Program, Runner};
use crate::replay::records::{ArrayRecord, Bytes, UniformRecord};
use crate::stream::{Blend, Format, Gpu, Kernel, Region, Scalar, ShaderText, Source};
use crate::trace::Geometry;

pub(super) const NAME: &str = "program.toml";

pub(super) fn files(case: &Case<'_>, kernel: &Kernel) -> Files {
    let step = case.step;
    let mut arrays = step.inputs.iter().chain(step.outputs().map(|target| &target.before));
    if let Some((block, _)) = kernel.blocks().next() {
        return Err(format!("a program cannot fill the uniform block '{block}'"));
    }
    if let Some(array) = arrays.find(|array| !matches!(array.format, Format::Words(..))) {
        let kind = if array.format == Format::Depth { "depth buffer" } else { "array of 8-bit colours" };
        return Err(format!("a program has no {kind}, which '{}' is", array.name));
    }
    let mut writer = Writer { case, files: Vec::new(), arrays: String::new() };
    let text = writer.program(kernel).map_err(|error| error.to_string())?;
    writer.files.push((NAME.to_owned(), text.into_bytes()));
    // Trying it is the one sure way to know all that a program cannot say.
    match fails(case.replay.gpu, &writer.files) {
        Ok(true) => Ok(writer.files),
        Ok(false) => Err("as a program, this pass gives the recorded result".to_owned()),
        Err(error) => Err(format!("a program cannot express this pass: {error}")),
    }
}

fn fails(gpu: &Gpu, files: &[(String, Vec<u8>)]) -> Result<bool> {
    let mut runner = Runner::new(Plan::new(gpu, &Program::from_files(NAME, files.to_vec())?)?)?;
    runner.step()?;
    Ok(runner.judge()?.iter().any(|judgement| judgement.misses > 0))
}

struct Writer<'a> {
    case: &'a Case<'a>,
    files: Vec<(String, Vec<u8>)>,
    /// The lines under `[arrays]`.
    arrays: String,
}

impl Writer<'_> {
    fn program(&mut self, kernel: &Kernel) -> Result<String> {
        let (step, mut expect) = (self.case.step, String::new());
        let mut pass = json!({"shader": self.shader(kernel.fragment_text(), "frag")});
        if !is_the_usual_quad(kernel.vertex_text())? {
            pass["vertex"] = self.shader(kernel.vertex_text(), "vert").into();
        }
        let samplers = kernel.samplers();
        let inputs =
            step.inputs.iter().filter(|input| samplers.iter().any(|each| each.name == input.variable));
        for (place, input) in inputs.enumerate() {
            let name = identifier(&format!("in{place}_{}", input.name));
            self.array(&name, input, input.format.channels())?;
            pass["read"][input.variable.replace(OURS, "")] = name.into();
        }
        for (place, (target, output)) in step.targets.iter().zip(kernel.outputs()).enumerate() {
            let name = identifier(&format!("out{place}_{}", target.before.name));
            self.array(&name, &target.before, target.channels)?;
            let file =
                self.npy(&format!("{name}-expected"), &target.before, target.after, target.channels)?;
            expect += &line(&name, &json!({"file": file, "atol": self.case.difference.bounds[place]}))?;
            pass["write"][output.name.replace(OURS, "")] = name.into();
        }
        if step.region != Region::all() {
            pass["region"] = json!(step.region);
        }
        match step.geometry {
            Geometry::Points(count) => pass["points"] = count.into(),
            Geometry::Triangles(count) => pass["triangles"] = count.into(),
            _ => {}
        }
        if step.blend != Blend::Replace {
            pass["blend"] = json!(step.blend);
        }
        let pass: String = pass
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| line(key, value))
            .collect::<Result<_>>()?;
        let (story, arrays, uniforms) =
            (self.case.story("#"), &self.arrays, uniforms(&step.uniforms, kernel));
        Ok(format!(
            "{story}version = 1\n\n[arrays]\n{arrays}\n[expect]\n{expect}\n[uniforms]\n{uniforms}\n[[pass]]\n{pass}"
        ))
    }

    /// Adds a stage's file, and returns its name.
    fn shader(&mut self, stage: &ShaderText, extension: &str) -> String {
        let stem = Path::new(stage.name()).file_stem().unwrap_or_default().to_string_lossy();
        let name = format!("pass_{}.{extension}", identifier(&stem));
        self.files.push((name.clone(), stage.as_str().into()));
        name
    }

    fn array(&mut self, name: &str, array: &ArrayRecord, channels: usize) -> Result<()> {
        let kind = match array.format.scalar() {
            Scalar::Float => "f32",
            Scalar::Int => "i32",
            _ => "u32",
        };
        let (size, file) =
            (&array.shape.extents()[..array.shape.rank()], self.npy(name, array, array.data, channels)?);
        let mut table = json!({"size": size, "channels": channels, "type": kind, "file": file});
        if array.sampling != Default::default() {
            (table["filter"], table["wrap"]) = (json!(array.sampling.0), json!(array.sampling.1));
        }
        self.arrays += &line(name, &table)?;
        Ok(())
    }

    /// Adds a file with the first `channels` of some `data` that fits `array`, and returns its name.
    fn npy(&mut self, stem: &str, array: &ArrayRecord, data: Bytes, channels: usize) -> Result<String> {
        let extents = array.shape.extents().into_iter().take(array.shape.rank());
        let axes = Vec::from_iter(extents.rev().chain((channels > 1).then_some(channels)));
        let texels = self.case.replay.recording.bytes(data).chunks_exact(array.format.bytes());
        let words = texels.flat_map(|texel| texel.as_chunks().0[..channels].iter().copied());
        let (name, mut file) = (format!("{stem}.npy"), Vec::new());
        let written = match array.format.scalar() {
            Scalar::Float => npy::encode(&mut file, &axes, words.map(f32::from_le_bytes)),
            Scalar::Int => npy::encode(&mut file, &axes, words.map(i32::from_le_bytes)),
            _ => npy::encode(&mut file, &axes, words.map(u32::from_le_bytes)),
        };
        written.map_err(Error::io(Path::new(&name)))?;
        self.files.push((name.clone(), file));
        Ok(name)
    }
}

fn line(key: &str, value: &Json) -> Result<String> {
    let value = Value::try_from(value).map_err(|error| Error::Input(error.to_string()))?;
    Ok(format!("{key} = {value}\n"))
}

/// Each with as many elements as it is declared to have, since another driver may keep them all.
fn uniforms(recorded: &[UniformRecord], kernel: &Kernel) -> Table {
    let given = kernel.uniforms().into_iter().filter_map(|uniform| {
        let (kind, mut words) = (
            uniform.kind,
            recorded.iter().find(|each| each.name == uniform.name && !each.is_initial)?.words.clone(),
        );
        words.resize(uniform.len.map_or(words.len(), |len| len * kind.components()), 0);
        let mut numbers = Vec::from_iter(words.into_iter().map(|word| match kind.scalar {
            Scalar::Float => Value::Float(f32::from_bits(word).into()),
            Scalar::Int => Value::Integer(word.cast_signed().into()),
            Scalar::Uint => Value::Integer(word.into()),
            Scalar::Bool => Value::Boolean(word != 0),
        }));
        Some((
            uniform.name.replace(OURS, ""),
            if numbers.len() == 1 { numbers.remove(0) } else { numbers.into() },
        ))
    });
    given.collect()
}

/// Whether it is the embedded `quad.vert`, but for its macros.
fn is_the_usual_quad(vertex: &ShaderText) -> Result<bool> {
    let usual = Source::library("quad.vert").expand(None)?;
    let [given, usual] =
        [vertex, &usual].map(|text| text.as_str().lines().filter(|line| !line.starts_with("#define")));
    Ok(given.eq(usual))
}

/// A name that suits TOML and any file system.
fn identifier(name: &str) -> String {
    name.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}
