//! A `Gpu`, and the arrays and kernels that it keeps between calls.

use std::ops::Range;

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyString, PyTuple, PyType};
use quadpass::program::{KeptArray, KeptShader};
use quadpass::stream::Scalar;
use quadpass::{Error, GpuOptions, Stage};

use crate::failure::{Outcome, choose};
use crate::home::{CLOSED, Handle, Thread};
use crate::interrupt::Pace;
use crate::memory::{Memory, MemoryMut};
use crate::program::{FILTERS, Text, WRAPS, describe_cut};
use crate::systems::OPERATIONS;

pub const SCALARS: [(&str, Scalar); 3] =
    [("float32", Scalar::Float), ("int32", Scalar::Int), ("uint32", Scalar::Uint)];
const STAGES: [(&str, Stage); 2] = [("fragment", Stage::Fragment), ("compute", Stage::Compute)];

#[pyclass(frozen, module = "quadpass._native")]
pub struct Gpu {
    pub handle: Handle,
    #[pyo3(get)]
    renderer: String,
}

#[pymethods]
impl Gpu {
    #[new]
    fn new(py: Python<'_>, thread: &Thread, device: Option<String>, stage: &str) -> Outcome<Self> {
        let stage = choose("stage", stage, &STAGES)?;
        let (handle, renderer) = thread.open(py, || {
            let mut options = GpuOptions::default();
            (options.device, options.stage) = (device, stage);
            options
        })?;
        Ok(Self { handle, renderer })
    }

    fn close(&self, py: Python<'_>) -> Outcome<()> {
        self.handle.close(py)
    }

    fn finish(&self, py: Python<'_>) -> Outcome<()> {
        self.handle.with(py, |contents| Ok(contents.gpu.finish()?))
    }

    /// Its passes so far, those of them that were dispatches, and the bytes that it holds.
    fn counts(&self, py: Python<'_>) -> Outcome<(u64, u64, usize)> {
        self.handle.with(py, |own| Ok((own.gpu.passes(), own.gpu.compute_passes(), own.gpu.memory())))
    }

    fn zeros(
        &self,
        py: Python<'_>,
        name: &str,
        axes: Vec<usize>,
        dtype: &str,
        sampling: (String, String),
        ping_pong: bool,
    ) -> Outcome<Array> {
        let (scalar, handle) = (choose("dtype", dtype, &SCALARS)?, self.handle.another());
        let sampling = (choose("filter", &sampling.0, &FILTERS)?, choose("wrap", &sampling.1, &WRAPS)?);
        handle.with(py, |contents| {
            let mut array = KeptArray::zeros(&contents.gpu, name, &axes, scalar, sampling)?;
            if ping_pong {
                array.ping_pong()?;
            }
            contents.arrays.insert(handle.number, array);
            Ok(())
        })?;
        Ok(Array(handle))
    }

    /// `wrapper` is Python's class of arrays, and `numbers` makes a list of any other value of a uniform.
    fn kernel(
        &self,
        py: Python<'_>,
        stages: (Text, Option<Text>),
        defines: Vec<(String, String)>,
        wrapper: Py<PyType>,
        numbers: Py<PyAny>,
    ) -> Outcome<Kernel> {
        let handle = self.handle.another();
        let samplers = handle.with(py, |contents| {
            let source = |text: Text| {
                text.source().map(|source| {
                    defines.iter().fold(source, |source, (name, value)| source.define(name, value))
                })
            };
            let shader =
                KeptShader::compile(&contents.gpu, source(stages.0)?, stages.1.map(source).transpose()?)?;
            let samplers = shader.shader().samplers().iter().map(|sampler| sampler.name.clone()).collect();
            contents.kernels.insert(handle.number, (shader, Pace::new()));
            Ok(samplers)
        })?;
        Ok(Kernel { handle, samplers, wrapper, numbers })
    }
}

#[pyclass(frozen, module = "quadpass._native")]
pub struct Array(Handle);

impl Array {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut KeptArray) -> quadpass::Result<T> + Send,
    ) -> Outcome<T> {
        self.0.with(py, |contents| Ok(work(contents.arrays.get_mut(&self.0.number).ok_or(CLOSED)?)?))
    }
}

#[pymethods]
impl Array {
    fn upload(&self, py: Python<'_>, words: Memory<u32>) -> Outcome<()> {
        self.with(py, |array| array.upload(&words))
    }

    fn download_into(&self, py: Python<'_>, mut words: MemoryMut<u32>) -> Outcome<()> {
        self.with(py, |array| array.download_into(&mut words))
    }

    fn reduce(&self, py: Python<'_>, op: &str) -> Outcome<Vec<f64>> {
        let operation = choose("op", op, &OPERATIONS)?;
        self.with(py, |array| array.reduce(operation))
    }
}

#[pyclass(frozen, module = "quadpass._native")]
pub struct Kernel {
    handle: Handle,
    samplers: Vec<String>,
    wrapper: Py<PyType>,
    numbers: Py<PyAny>,
}

/// What is given for a name: the number of an array's handle, or the places of a uniform's numbers in a list.
enum Given {
    Array(u64),
    Numbers(Range<usize>),
}

impl Kernel {
    /// The number of an array's handle. `role` says what it was given as.
    fn array(&self, value: &Bound<'_, PyAny>, role: impl Fn() -> String) -> Outcome<u64> {
        let py = value.py();
        if !value.is_instance(self.wrapper.bind(py))? {
            let (role, given) = (role(), value.get_type().name()?);
            let message =
                format!("{role} takes a quadpass.Array, not {given}; make one with Gpu.array or Gpu.zeros");
            return Err(PyTypeError::new_err(message).into());
        }
        let array = value.getattr(intern!(py, "_native"))?.cast_into::<Array>().map_err(PyErr::from)?;
        match &array.get().0 {
            handle if handle.gpu == self.handle.gpu => Ok(handle.number),
            _ => Err(Error::Binding(format!("{} is given an array of another Gpu", role())).into()),
        }
    }

    fn given(&self, name: &str, value: &Bound<'_, PyAny>, numbers: &mut Vec<f64>) -> Outcome<Given> {
        let (py, start) = (value.py(), numbers.len());
        let is_plain =
            |value: &Bound<'_, PyAny>| value.is_instance_of::<PyFloat>() || value.is_instance_of::<PyInt>();
        if self.samplers.iter().any(|sampler| sampler == name) || value.get_type().is(&self.wrapper) {
            return self.array(value, || format!("the sampler '{name}'")).map(Given::Array);
        } else if is_plain(value) {
            numbers.push(value.extract()?);
        } else if value.cast::<PyTuple>().is_ok_and(|tuple| tuple.iter().all(|each| is_plain(&each))) {
            numbers.extend(value.extract::<Vec<f64>>()?);
        } else {
            numbers.extend(self.numbers.call1(py, (name, value))?.extract::<Vec<f64>>(py)?);
        }
        Ok(Given::Numbers(start..numbers.len()))
    }
}

#[pymethods]
impl Kernel {
    /// Makes a pass. It returns a warning, the first time that the driver is found to cut a loop short.
    fn call(&self, targets: &Bound<'_, PyTuple>, inputs: &Bound<'_, PyDict>) -> Outcome<Option<String>> {
        let target = |value| self.array(&value, || "an output".to_owned());
        let writes: Vec<u64> = targets.iter().map(target).collect::<Outcome<_>>()?;
        let (mut named, mut numbers) = (Vec::with_capacity(inputs.len()), Vec::new());
        for (name, value) in inputs {
            let name = name.cast_into::<PyString>().map_err(PyErr::from)?;
            named.push((self.given(name.to_str()?, &value, &mut numbers)?, name));
        }
        let (mut reads, mut uniforms) = (Vec::new(), Vec::new());
        for (given, name) in &named {
            match given {
                Given::Array(number) => reads.push((name.to_str()?, number)),
                Given::Numbers(places) => uniforms.push((name.to_str()?, &numbers[places.clone()])),
            }
        }
        self.handle.with(targets.py(), |contents| {
            let (shader, pace) = contents.kernels.get_mut(&self.handle.number).ok_or(CLOSED)?;
            let array = |number| contents.arrays.get(number).ok_or(CLOSED);
            let reads: Vec<_> =
                reads.iter().map(|&(name, number)| Ok((name, array(number)?))).collect::<Outcome<_>>()?;
            let writes: Vec<_> = writes.iter().map(array).collect::<Outcome<_>>()?;
            let known = shader.cut_loops().len();
            pace.before_pass(&contents.gpu)?;
            shader.pass(&reads, &uniforms, &writes)?;
            Ok(shader.cut_loops().get(known).map(describe_cut))
        })
    }
}
