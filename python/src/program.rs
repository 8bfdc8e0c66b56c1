//! `quadpass.run`: a shader or a program, from its first upload to its last readback.

use std::path::PathBuf;

use pyo3::prelude::*;
use quadpass::program::{CutLoop, Data, Numbers, Plan, Program, Runner};
use quadpass::stream::{Filter, Wrap};
use quadpass::{Error, Result, Source};

use crate::failure::{Outcome, choose};
use crate::gpu::{Gpu, SCALARS};
use crate::interrupt::{self, GoOn};
use crate::memory::{Memory, MemoryMut};
use crate::uniform::Flattened;

pub const FILTERS: [(&str, Filter); 2] = [("nearest", Filter::Nearest), ("linear", Filter::Linear)];
pub const WRAPS: [(&str, Wrap); 3] =
    [("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror)];
/// What messages call a text that is in no file.
const UNNAMED: &str = "<text>";

/// A `str` is the text itself, and any other object the path of its file.
#[derive(FromPyObject)]
pub enum Text {
    Itself(String),
    File(PathBuf),
}

impl Text {
    pub fn source(self) -> Result<Source> {
        match self {
            Self::Itself(text) => Ok(Source::text(UNNAMED, &text)),
            Self::File(path) => Source::read(&path),
        }
    }
}

/// A copy of a dense array of one of the four dtypes that the library takes.
struct Copied(Numbers);

impl FromPyObject<'_, '_> for Copied {
    type Error = PyErr;

    fn extract(array: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let dtype = array.getattr("dtype")?;
        Ok(Self(match (dtype.getattr("kind")?.extract()?, dtype.getattr("itemsize")?.extract()?) {
            ('f', 8) => array.extract::<Memory<f64>>()?.to_vec().into(),
            ('f', _) => array.extract::<Memory<f32>>()?.to_vec().into(),
            ('i', _) => array.extract::<Memory<i32>>()?.to_vec().into(),
            _ => array.extract::<Memory<u32>>()?.to_vec().into(),
        }))
    }
}

/// The arguments of `quadpass.run`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Order {
    source: Text,
    vertex: Option<Text>,
    inputs: Vec<(String, Vec<usize>, Copied)>,
    uniforms: Vec<(String, Flattened)>,
    defines: Vec<(String, String)>,
    feed: Vec<(String, String)>,
    filter: Vec<(String, String)>,
    wrap: Vec<(String, String)>,
    counter: Option<String>,
    size: Option<[usize; 2]>,
    steps: Option<u64>,
}

impl Order {
    /// Its plan, and whether that is of a lone shader.
    fn plan(self, gpu: &quadpass::Gpu) -> Outcome<(Plan, bool)> {
        let mut program = match &self.source {
            Text::Itself(text) => Program::parse(UNNAMED, text)?,
            Text::File(path) => Program::read(path)?,
        };
        for (name, axes, Copied(numbers)) in self.inputs {
            program.input(&name, Data::new(&axes, numbers)?);
        }
        for (name, word) in &self.filter {
            program.filter(name, choose("filter", word, &FILTERS)?);
        }
        for (name, word) in &self.wrap {
            program.wrap(name, choose("wrap", word, &WRAPS)?);
        }
        self.uniforms.iter().for_each(|(name, numbers)| _ = program.set(name, &numbers.0));
        self.defines.iter().for_each(|(name, value)| _ = program.define(name, value));
        self.feed.iter().for_each(|(output, sampler)| _ = program.feed(output, sampler));
        self.counter.inspect(|name| _ = program.counter(name));
        self.size.inspect(|&size| _ = program.size(size));
        if let Some(vertex) = self.vertex {
            program.vertex(vertex.source()?);
        }
        let plan = Plan::new(gpu, &program)?;
        for (name, numbers) in &self.uniforms {
            numbers.check(name, plan.uniforms())?;
        }
        Ok((plan, program.is_shader()))
    }
}

/// The name of an array, and NumPy's copy of it.
type Output = (String, Py<PyAny>);

/// Returns the arrays, with warnings of rounding and of loops that were cut short.
#[pyfunction]
pub fn run(py: Python<'_>, gpu: &Gpu, order: Order) -> Outcome<(Vec<Output>, Vec<String>, Vec<String>)> {
    gpu.handle.with(py, |contents| {
        let (gpu, steps) = (&contents.gpu, order.steps);
        let (plan, is_shader) = order.plan(gpu)?;
        let mut runner = Runner::new(plan)?;
        interrupt::on_gpu(gpu, |go_on| take_steps(&mut runner, steps, go_on))?;
        check_expectations(&runner)?;
        let mut outputs = Vec::new();
        for array in runner.plan().arrays().iter().filter(|array| array.is_written || !is_shader) {
            let dtype = SCALARS.iter().find(|each| each.1 == array.layout.scalar).map(|each| each.0);
            let (copy, mut words) = Python::attach(|py| -> PyResult<(_, MemoryMut<u32>)> {
                let copy = py.import("numpy")?.call_method1("empty", (array.layout.axes(), dtype))?;
                Ok((copy.clone().unbind(), copy.extract()?))
            })?;
            runner.download_into(&array.name, &mut words)?;
            outputs.push((array.name.clone(), copy));
        }
        Ok((outputs, runner.plan().notes().to_vec(), runner.cut_loops().iter().map(describe_cut).collect()))
    })
}

fn take_steps(runner: &mut Runner, steps: Option<u64>, go_on: GoOn<'_>) -> Result<()> {
    if steps > Some(1) && !runner.plan().evolves() {
        let cause =
            "every step would compute the same; say which output becomes which input with `Program::feed`";
        return Err(Error::Input(format!("{cause} OUTPUT=SAMPLER")));
    }
    for left in (0..steps.or(runner.plan().steps()).unwrap_or(1)).rev() {
        if left == 0 {
            runner.try_loops_again();
        }
        go_on().and_then(|()| runner.step())?;
    }
    runner.set_up()
}

/// A program's own `[expect]` must not go unheeded.
fn check_expectations(runner: &Runner) -> Result<()> {
    let Some(miss) = runner.judge()?.into_iter().find(|each| each.misses > 0) else { return Ok(()) };
    Err(Error::Numerics(format!(
        "{} of the {} values of '{}' differ from {}, which the program expects; at worst, {}",
        miss.misses, miss.values, miss.array, miss.against, miss.worst
    )))
}

pub fn describe_cut(CutLoop { place, cap, .. }: &CutLoop) -> String {
    format!(
        "{place}: this driver silently ends the loops of a fragment after {cap} iterations, so the result is wrong; \
         spread the work over several passes, or use another device"
    )
}
