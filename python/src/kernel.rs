//! `quadpass.Kernel`. Unlike the other public classes it has no wrapper in Python, which a small pass would feel.

use std::ops::Range;

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyString, PyTuple};
use quadpass::program::KeptShader;
use quadpass::stream::reflect::Uniform;
use quadpass::{Error, Source};
use smallvec::SmallVec;

use crate::failure::Outcome;
use crate::gpu::{Array, Gpu};
use crate::home::{Handle, closed};
use crate::interrupt::Pace;
use crate::program::describe_cut;
use crate::uniform::Flattened;

type Few<T> = SmallVec<[T; 8]>;

/// A compiled shader, from `Gpu.kernel`.
///
/// `kernel(*outputs, **inputs)` runs it once for each element of `outputs`, which are arrays in the order of
/// its own. `inputs` are its samplers and uniforms by their GLSL names. The pass is queued, and reading an
/// array waits for it. It raises `InputError` if it reads an array that it writes, unless that can ping-pong.
#[pyclass(frozen, module = "quadpass")]
pub struct Kernel {
    handle: Handle,
    samplers: Vec<String>,
    uniforms: Vec<Uniform>,
    /// `quadpass.Array`.
    array_class: Py<PyAny>,
    /// The module `_convert`.
    convert: Py<PyModule>,
    _keeps_open: Py<Gpu>,
}

/// What is given for a name: the number of an array's handle, or the places of a uniform's numbers in a list.
enum Given {
    Array(u64),
    Numbers(Range<usize>),
}

impl Kernel {
    pub fn compile(gpu: &Bound<'_, Gpu>, fragment: Source, vertex: Option<Source>) -> Outcome<Self> {
        let (py, handle) = (gpu.py(), gpu.get().handle.another());
        let (samplers, uniforms) = handle.with(py, |contents| {
            let shader = KeptShader::compile(&contents.gpu, fragment, vertex)?;
            let samplers = shader.shader().samplers().iter().map(|sampler| sampler.name.clone()).collect();
            let uniforms = shader.shader().uniforms().to_vec();
            contents.kernels.insert(handle.number, (shader, Pace::new()));
            Ok((samplers, uniforms))
        })?;
        Ok(Self {
            handle,
            samplers,
            uniforms,
            array_class: py.import("quadpass._gpu")?.getattr("Array")?.unbind(),
            convert: py.import("quadpass._convert")?.unbind(),
            _keeps_open: gpu.clone().unbind(),
        })
    }

    /// The number of an array's handle, and its size. `role` says what it was given as.
    fn array(&self, value: &Bound<'_, PyAny>, role: impl Fn() -> String) -> Outcome<(u64, usize)> {
        let py = value.py();
        if !value.is_instance(self.array_class.bind(py))? {
            let (role, given) = (role(), value.get_type().name()?);
            let message =
                format!("{role} takes a quadpass.Array, not {given}; make one with Gpu.array or Gpu.zeros");
            return Err(PyTypeError::new_err(message).into());
        }
        let array = value.getattr(intern!(py, "_native"))?.cast_into::<Array>().map_err(PyErr::from)?;
        match array.get() {
            Array { handle, size } if handle.gpu == self.handle.gpu => Ok((handle.number, *size)),
            _ => Err(Error::Binding(format!("{} is given an array of another Gpu", role())).into()),
        }
    }

    fn given(&self, name: &str, value: &Bound<'_, PyAny>, numbers: &mut Few<f64>) -> Outcome<Given> {
        let (py, start) = (value.py(), numbers.len());
        let is_plain =
            |value: &Bound<'_, PyAny>| value.is_instance_of::<PyFloat>() || value.is_instance_of::<PyInt>();
        if value.get_type().is(&self.array_class) || self.samplers.iter().any(|sampler| sampler == name) {
            return self.array(value, || format!("the sampler '{name}'")).map(|array| Given::Array(array.0));
        } else if is_plain(value) {
            numbers.push(value.extract()?);
        } else if value.cast::<PyTuple>().is_ok_and(|tuple| tuple.iter().all(|each| is_plain(&each))) {
            numbers.extend(value.extract::<Vec<f64>>()?);
        } else {
            let converted = self.convert.call_method1(py, intern!(py, "uniform"), (name, value))?;
            let flattened = converted.extract::<Flattened>(py)?;
            flattened.check(name, &self.uniforms)?;
            numbers.extend(flattened.0);
        }
        Ok(Given::Numbers(start..numbers.len()))
    }
}

#[pymethods]
impl Kernel {
    #[pyo3(signature = (*outputs, **inputs))]
    fn __call__(&self, outputs: &Bound<'_, PyTuple>, inputs: Option<&Bound<'_, PyDict>>) -> Outcome<()> {
        let (mut writes, mut names, mut values, mut numbers) =
            (Few::new(), Few::new(), Few::new(), Few::new());
        for output in outputs {
            writes.push(self.array(&output, || "an output".to_owned())?);
        }
        if writes.is_empty() {
            let message = "give the arrays that the pass writes first, and without names: kernel(x, y=y)";
            return Err(PyTypeError::new_err(message).into());
        }
        for (name, value) in inputs.into_iter().flatten() {
            let name = name.cast_into::<PyString>().map_err(PyErr::from)?;
            values.push(self.given(name.to_str()?, &value, &mut numbers)?);
            names.push(name);
        }
        let (mut reads, mut uniforms) = (Few::new(), Few::new());
        for (name, given) in names.iter().zip(&values) {
            match given {
                Given::Array(number) => reads.push((name.to_str()?, number)),
                Given::Numbers(places) => uniforms.push((name.to_str()?, &numbers[places.clone()])),
            }
        }
        let size = writes[0].1;
        let warning = self.handle.with_size(outputs.py(), size, |contents| {
            let (shader, pace) = contents.kernels.get_mut(&self.handle.number).ok_or_else(closed)?;
            let (mut read, mut written) = (Few::new(), Few::new());
            for &(name, number) in &reads {
                read.push((name, contents.arrays.get(number).ok_or_else(closed)?));
            }
            for (number, _) in &writes {
                written.push(contents.arrays.get(number).ok_or_else(closed)?);
            }
            let known = shader.cut_loops().len();
            pace.before_pass(&contents.gpu)?;
            shader.pass(&read, &uniforms, &written)?;
            Ok(shader.cut_loops().get(known).map(describe_cut))
        })?;
        if let Some(warning) = warning {
            self.convert.call_method1(outputs.py(), "warn_of_loop", (warning, 0))?;
        }
        Ok(())
    }
}
