//! `quadpass run`: flags in, a program run, a report out.

mod job;
mod reload;
mod summary;

use std::path::{Path, PathBuf};

use clap::Args;

use self::job::Session;
use super::common::{BackendName, Common};
use super::destination::{Destination, Writes};
use super::ignored;
use super::memory;
use super::report::Report;
use super::values::{self, Named, named};
use super::watch::Watch;
use crate::error::{Result, refuse};
use crate::formats::atomic;
use crate::program::{self, Plan, Program, Tolerance};
use crate::stream::{Filter, Gpu, Source, Wrap};

const MAX_STEPS: u32 = 1_000_000_000;
/// Past the largest texture of any driver.
const MAX_SIDE: usize = 1 << 20;
const BUILT_IN: &str = include_str!("../../../examples/kernels/drop.frag");
const BUILT_IN_SIZE: [usize; 2] = [256, 256];

/// Run your own shader, or a program of several passes, on .npy arrays or PNG images
///
/// A shader is GLSL of any version, WebGL's or Shadertoy's, and runs once for each element of its outputs. Samplers,
/// outputs and uniforms are bound by their GLSL names. A program is a TOML file that names arrays and passes. An array
/// is [row][column], with row 0 at y = 0, and may have a last axis of 2 to 4 channels.
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass run blur.frag --input image=in.png --set radius=3 --output blurred=out.png
  quadpass run add.frag --input y=y.npy --input z=z.npy --expect x=numpy_sum.npy --rtol 1e-6
  quadpass run examples/kernels/gray_scott.frag --input state=spots.npy \\
      --steps 5000 --feed next=state --output next=coral.npy
  quadpass run examples/gallery/fluid/program.toml --movie fluid.gif
  quadpass run toy.frag --size 640x360 --view --watch")]
pub(super) struct Arguments {
    /// The fragment shader or the program, or - for standard input [default: a built-in shader that draws a bump]
    #[arg(value_name = "KERNEL.frag|PROGRAM.toml")]
    file: Option<PathBuf>,
    /// Fill a sampler, or a program's array, from a .npy array or a PNG image
    #[arg(long, value_name = "NAME=FILE", value_parser = named(PathBuf::from), num_args = 1..)]
    input: Vec<Named<PathBuf>>,
    /// Save an output, or a program's array, as .npy or .png
    #[arg(long, value_name = "NAME=FILE", value_parser = named(|path| array_file().to(path.into())), num_args = 1..)]
    output: Vec<Named<Destination>>,
    /// Save the output of a shader that has only one
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = array_file())]
    out: Option<Destination>,
    /// Give a uniform its value; for a vector, matrix or array, numbers joined by commas
    #[arg(long, value_name = "NAME=VALUE", value_parser = named(String::from), num_args = 1..)]
    set: Vec<Named<String>>,
    /// Define a macro in every shader
    #[arg(long, value_name = "NAME=VALUE", value_parser = named(String::from), num_args = 1..)]
    define: Vec<Named<String>>,
    /// What texture() gives between an array's texels [default: nearest]
    #[arg(long, value_name = "NAME=nearest|linear", value_parser = named(String::from), num_args = 1..)]
    filter: Vec<Named<String>>,
    /// What texture() gives beyond an array's edges [default: clamp]
    #[arg(long, value_name = "NAME=clamp|repeat|mirror", value_parser = named(String::from), num_args = 1..)]
    wrap: Vec<Named<String>>,
    /// The vertex shader; its position attribute gets the corners of the quad
    #[arg(long, value_name = "FILE")]
    vertex: Option<PathBuf>,
    /// The size of the outputs [default: the program's, or that of the first input]
    #[arg(long, value_name = "WxH", value_parser = values::size(1..=MAX_SIDE))]
    size: Option<[usize; 2]>,
    /// Run this many steps, with no readback in between [default: the program's, or 1; in a window, no end]
    #[arg(long, value_name = "N", value_parser = values::whole(1..=MAX_STEPS))]
    steps: Option<u32>,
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
    #[arg(long, value_name = "X", value_parser = values::not_negative, conflicts_with_all = ["rtol", "atol"])]
    tolerance: Option<f64>,
    /// Pass where |output - expected| <= atol + rtol |expected|, as in NumPy [default with --atol: 0]
    #[arg(long, value_name = "X", value_parser = values::not_negative)]
    rtol: Option<f64>,
    /// The absolute part of that [default with --rtol: 0]
    #[arg(long, value_name = "X", value_parser = values::not_negative)]
    atol: Option<f64>,
    /// Stop at the first pass that writes a NaN, say where, and exit 1
    #[arg(long)]
    stop_on_nan: bool,
    /// The array, or its channel such as velocity.x, for pictures and snapshots [default: the last one written]
    #[arg(long, value_name = "NAME")]
    show: Option<String>,
    /// Save the shown array at every multiple of N steps
    #[arg(long, value_name = "N", requires = "snapshots", value_parser = values::whole(1..=MAX_STEPS))]
    every: Option<u32>,
    /// The folder for the snapshots, which are numbered by their step
    #[arg(long, value_name = "DIR", requires = "every")]
    snapshots: Option<PathBuf>,
    /// The snapshots' format
    #[arg(long, value_name = "FORMAT", requires = "snapshots", default_value = "npy", value_parser = ["npy", "png"])]
    snapshot_format: String,
    /// Reload the program and its shaders whenever one is saved, and keep the state; Ctrl-C ends it
    #[arg(long, requires = "file", conflicts_with = "movie")]
    watch: bool,
    #[command(flatten)]
    pictures: Watch,
    #[command(flatten)]
    common: Common,
}

fn array_file() -> Writes {
    Writes::checked_by(|path| program::is_png(path).map(drop)).or_replaces(&["input"])
}

/// Each array that is to be saved, with its file.
type Saves = Vec<(String, PathBuf)>;

/// A plan, and what the flags ask of its arrays.
struct Order {
    plan: Plan,
    saves: Saves,
    shown: String,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        self.check_flags()?;
        // Under --watch, a mistake in the file can be mended.
        let program = (!self.watch).then(|| self.program()).transpose()?;
        let mut run = self.common.start()?;
        let Some(gpu) = run.backend.gpu().cloned() else { refuse!("a shader needs --backend gl") };
        match program {
            Some(program) => Session::start(&self, self.order(&gpu, &program)?, &mut run)?.run(run),
            None => reload::watch(&self, &gpu, run),
        }
    }

    /// What can be refused before any file is read.
    fn check_flags(&self) -> Result<()> {
        if self.common.backend == Some(BackendName::Cpu) {
            refuse!(
                "your shader has no CPU path; to run it without a GPU, choose a software driver from \
                 `quadpass info`, as in --device llvmpipe"
            );
        }
        if self.watch && self.file.as_deref().is_some_and(|file| !file.is_file()) {
            refuse!(
                "--watch: {} is no file that could be saved again",
                self.file.as_deref().unwrap_or(Path::new("")).display()
            );
        }
        for (flag, values) in [
            ("--set", &self.set),
            ("--define", &self.define),
            ("--filter", &self.filter),
            ("--wrap", &self.wrap),
        ] {
            refuse_twins(flag, values)?;
        }
        refuse_twins("--input", &self.input)?;
        self.samplings().map(drop)
    }

    fn samplings(&self) -> Result<(Vec<Filter>, Vec<Wrap>)> {
        let filters = [("nearest", Filter::Nearest), ("linear", Filter::Linear)];
        let wraps = [("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror)];
        Ok((choose("--filter", &self.filter, &filters)?, choose("--wrap", &self.wrap, &wraps)?))
    }

    fn program(&self) -> Result<Program> {
        let mut program = match &self.file {
            Some(path) => Program::read(path)?,
            None => Program::shader(Source::text("drop.frag", BUILT_IN)),
        };
        let (filters, wraps) = self.samplings()?;
        self.input.iter().for_each(|flag| _ = program.input(&flag.name, flag.value.clone()));
        self.expect.iter().for_each(|flag| _ = program.expect(&flag.name, flag.value.clone()));
        self.set.iter().for_each(|flag| _ = program.set_text(&flag.name, &flag.value));
        self.define.iter().for_each(|flag| _ = program.define(&flag.name, &flag.value));
        self.feed.iter().for_each(|flag| _ = program.feed(&flag.name, &flag.value));
        self.filter.iter().zip(filters).for_each(|(flag, filter)| _ = program.filter(&flag.name, filter));
        self.wrap.iter().zip(wraps).for_each(|(flag, wrap)| _ = program.wrap(&flag.name, wrap));
        if let Some(path) = &self.vertex {
            program.vertex(Source::read(path)?);
        }
        if let Some(name) = &self.counter {
            program.counter(name);
        }
        if let Some(size) = self.size.or(self.file.is_none().then_some(BUILT_IN_SIZE)) {
            program.size(size);
        }
        if let Some(tolerance) = self.tolerance() {
            program.tolerance(tolerance);
        }
        if program.is_shader() {
            ignored::note(&["--kernel"], "your shader has only one path");
        }
        program.variant(self.common.variant().unwrap_or_default());
        Ok(program)
    }

    fn tolerance(&self) -> Option<Tolerance> {
        let close = Tolerance::Close { rtol: self.rtol.unwrap_or(0.0), atol: self.atol.unwrap_or(0.0) };
        self.tolerance.map(Tolerance::Scaled).or(self.rtol.or(self.atol).map(|_| close))
    }

    /// Finds every mistake that is left, before any work.
    fn order(&self, gpu: &Gpu, program: &Program) -> Result<Order> {
        let plan = Plan::new(gpu, program)?;
        let numbers =
            plan.arrays().iter().map(|array| array.layout.shape.len() * array.layout.channels).sum();
        if let Some(largest) =
            plan.arrays().iter().map(|array| array.layout.shape).max_by_key(|shape| shape.len())
        {
            memory::PROGRAM.require_arrays(gpu, numbers, format_args!("a run on arrays of {largest}"))?;
        }
        if plan.expected_files().next().is_none() {
            if self.common.check {
                refuse!(
                    "your shader has no CPU path for --check; give your own result with --expect NAME=FILE"
                );
            }
            if self.tolerance().is_some() {
                refuse!(
                    "--tolerance, --rtol and --atol need a result to compare with; add --expect NAME=FILE"
                );
            }
        }
        if self.steps > Some(1) && !plan.evolves() && !self.watch {
            refuse!(
                "every step would compute the same; say which output becomes which input with --feed OUT=IN"
            );
        }
        let shown = self.show.as_deref().unwrap_or(plan.shown()).to_owned();
        let array = plan.array_shown_by(&shown).map_err(|error| error.in_file(Path::new("--show")))?;
        if self.snapshots.is_some() {
            plan.check_savable(array, Path::new(&format!("a snapshot as .{}", self.snapshot_format)))?;
        } else if !self.pictures.wanted() {
            ignored::note(&["--show"], "it chooses what --image, --movie, --view and --snapshots show");
        }
        Ok(Order { saves: self.saves(&plan)?, plan, shown })
    }

    fn saves(&self, plan: &Plan) -> Result<Saves> {
        let mut saves = Vec::new();
        for Named { name, value: path } in &self.output {
            saves.push((plan.result(name, "--output")?.name.clone(), path.to_path_buf()));
        }
        if let Some(path) = &self.out {
            let written = Vec::from_iter(
                plan.arrays().iter().filter(|array| array.is_written).map(|array| &array.name),
            );
            let [sole] = written[..] else {
                let names = Vec::from_iter(written.iter().map(|name| format!("'{name}'"))).join(", ");
                refuse!("--out: there are the outputs {names}; choose with --output NAME=FILE");
            };
            saves.push((sole.clone(), path.to_path_buf()));
        }
        for (name, path) in &saves {
            plan.check_savable(name, path)?;
        }
        for path in saves.iter().map(|save| save.1.as_path()).chain(self.pictures.image.as_deref()) {
            if plan
                .expected_files()
                .any(|expected| atomic::resolve(Path::new(expected)) == atomic::resolve(path))
            {
                refuse!(
                    "{}: this file is named twice, and the result would destroy what is expected; name another",
                    path.display()
                );
            }
        }
        Ok(saves)
    }
}

fn refuse_twins<T>(flag: &str, values: &[Named<T>]) -> Result<()> {
    match values
        .iter()
        .enumerate()
        .find(|(place, one)| values[..*place].iter().any(|other| other.name == one.name))
    {
        Some((_, twin)) => refuse!("{flag}: '{}' is given twice; keep one", twin.name),
        None => Ok(()),
    }
}

fn choose<T: Copy>(flag: &str, values: &[Named<String>], choices: &[(&str, T)]) -> Result<Vec<T>> {
    let choose = |Named { name, value }: &Named<String>| match choices.iter().find(|choice| choice.0 == value)
    {
        Some(choice) => Ok(choice.1),
        None => refuse!(
            "{flag} {name}={value}: give {}",
            Vec::from_iter(choices.iter().map(|choice| choice.0)).join(" or ")
        ),
    };
    values.iter().map(choose).collect()
}
