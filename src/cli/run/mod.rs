//! `quadpass run`.

mod data;
mod expect;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod loops;
mod plan;
mod shader;
mod source;
mod steps;
mod tokens;
mod uniforms;

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use self::data::{Data, OutputFormat};
use self::plan::Plan;
use self::shader::Shader;
use super::common::{BackendName, Common};
use super::destination::{Destination, Writes};
use super::report::{Report, json_number, notice};
use super::values::{self, Named, named};
use crate::error::{Result, refuse};
use crate::formats::atomic;

const MAX_STEPS: u32 = 1_000_000_000;
/// Past the largest texture of any driver.
const MAX_SIDE: usize = 1 << 20;

/// Run your own fragment shader on .npy arrays or PNG images
///
/// The shader is ordinary `#version 330 core` GLSL, and runs once for each element of its outputs. Samplers,
/// outputs and uniforms are bound by their GLSL names. An array is [row][column], with row 0 at y = 0, and
/// may have a last axis of 2 to 4 channels.
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass run blur.frag --input image=in.png --set radius=3 --output blurred=out.png
  quadpass run add.frag --input y=y.npy --input z=z.npy --expect x=numpy_sum.npy --tolerance 1e-6
  quadpass run examples/kernels/spots.frag --size 256x256 --output state=spots.npy
  quadpass run examples/kernels/gray_scott.frag --input state=spots.npy \\
      --steps 5000 --feed next=state --output next=coral.npy")]
pub(super) struct Arguments {
    /// The fragment shader, or - for standard input [default: a built-in one that draws a bump]
    #[arg(value_name = "KERNEL.frag")]
    file: Option<PathBuf>,
    /// Bind a sampler to a .npy array or a PNG image
    #[arg(long, value_name = "NAME=FILE", value_parser = named(PathBuf::from), num_args = 1..)]
    input: Vec<Named<PathBuf>>,
    /// Save an output as .npy or .png
    #[arg(long, value_name = "NAME=FILE", value_parser = named(|path| array_file().to(path.into())), num_args = 1..)]
    output: Vec<Named<Destination>>,
    /// Save the output of a shader that has only one
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = array_file())]
    out: Option<Destination>,
    /// Give a uniform its value; for a vector, matrix or array, numbers joined by commas
    #[arg(long, value_name = "NAME=VALUE", value_parser = named(String::from), num_args = 1..)]
    set: Vec<Named<String>>,
    /// The size of the outputs [default: that of the first input]
    #[arg(long, value_name = "WxH", value_parser = values::size(1..=MAX_SIDE))]
    size: Option<[usize; 2]>,
    /// Run the shader this many times, with no readback in between
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = values::whole(1..=MAX_STEPS))]
    steps: u32,
    /// After each step, the output OUT becomes the input IN
    #[arg(long, value_name = "OUT=IN", value_parser = named(String::from), num_args = 1..)]
    feed: Vec<Named<String>>,
    /// Set this uniform to the number of each step, from 0
    #[arg(long, value_name = "NAME")]
    counter: Option<String>,
    /// Compare an output with your own result, and exit 1 if they differ
    #[arg(long, value_name = "NAME=FILE", value_parser = named(PathBuf::from), num_args = 1..)]
    expect: Vec<Named<PathBuf>>,
    /// Pass where |output - expected| <= X max(1, |expected|) [default: 1e-5; 0.002 for a PNG; 0 for integers]
    #[arg(long, value_name = "X", value_parser = values::not_negative, requires = "expect")]
    tolerance: Option<f64>,
    #[command(flatten)]
    common: Common,
}

fn array_file() -> Writes {
    Writes::checked_by(|path| OutputFormat::of(path).map(drop)).or_replaces(&["input"])
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        self.check_flags()?;
        let source = source::read(self.file.as_deref())?;
        let mut run = self.common.start()?;
        let Some(gpu) = run.backend.gpu().cloned() else { refuse!("a shader needs --backend gl") };
        let shader = Shader::compile(&gpu, source::with_inputs(source, gpu.options().shaders.as_deref())?)?;
        let plan = Plan::new(&self, &shader)?;
        let expectations = expect::read_all(&self.expect, self.tolerance, &shader, &plan)?;

        let iterations = shader.most_iterations(&plan);
        let cap = shader.warn_of_long_loops(&gpu, iterations)?;
        let results = run.timed(|_| steps::run(&gpu, &shader, &plan, iterations.count))?;

        let mut report = run.finish()?;
        report.put("width", plan.size[0]).put("height", plan.size[1]).put("steps", self.steps);
        if let Some(cap) = cap {
            report.put("iteration_cap", cap);
        }
        let summaries: Vec<_> = shader
            .outputs
            .iter()
            .zip(&results)
            .map(|(output, data)| summarise(&output.name, data, &mut report))
            .collect();
        report.put("outputs", summaries);
        atomic::together(|| plan.saves.iter().try_for_each(|(output, path)| results[*output].save(path)))?;
        expect::judge_all(&expectations, &results, &mut report);
        Ok(report)
    }

    /// What can be refused before the shader is compiled.
    fn check_flags(&self) -> Result<()> {
        if self.common.backend == Some(BackendName::Cpu) {
            refuse!(
                "your shader has no CPU path; to run it without a GPU, choose a software driver from \
                 `quadpass info`, as in --device llvmpipe"
            );
        }
        if self.common.check && self.expect.is_empty() {
            refuse!("your shader has no CPU path for --check; give your own result with --expect NAME=FILE");
        }
        if self.steps > 1 && self.feed.is_empty() && self.counter.is_none() {
            refuse!(
                "every step would compute the same; say which output becomes which input with --feed OUT=IN"
            );
        }
        Ok(())
    }
}

/// Tells the range of an output, and where it first stops being finite.
fn summarise(name: &str, data: &Data, report: &mut Report) -> Value {
    let finite = || data.numbers().filter(|number| number.is_finite());
    let [least, most] = [f64::min, f64::max].map(|pick| finite().reduce(pick).unwrap_or(f64::NAN));
    let not_finite = data.layout.len() - finite().count();
    if let Some(first) = data.numbers().position(|number| !number.is_finite()) {
        let place = data.layout.place(first);
        notice(format!("'{name}' has {not_finite} values that are NaN or infinite, the first at {place}"));
    }
    report.append(format!("'{name}' is {}, from {} to {}\n", data.layout, data.show(least), data.show(most)));
    json!({
        "name": name,
        "channels": data.layout.channels,
        "min": json_number(least),
        "max": json_number(most),
        "not_finite": not_finite,
    })
}
