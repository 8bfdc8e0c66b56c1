//! A `Gpu`, and the arrays that it keeps between calls.

use pyo3::prelude::*;
use quadpass::program::KeptArray;
use quadpass::stream::Scalar;
use quadpass::{GpuOptions, Stage};

use crate::failure::{Outcome, choose};
use crate::home::{Handle, Thread, closed};
use crate::kernel::Kernel;
use crate::memory::{Memory, MemoryMut};
use crate::program::{FILTERS, Text, WRAPS};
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

    /// `form` is its name, its axes and its dtype, and `options` its filter, its wrap and whether it can ping-pong.
    fn array(
        &self,
        py: Python<'_>,
        form: (String, Vec<usize>, String),
        options: (String, String, bool),
        words: Option<Memory<u32>>,
    ) -> Outcome<Array> {
        let ((name, axes, dtype), (filter, wrap, ping_pong)) = (form, options);
        let (scalar, handle) = (choose("dtype", &dtype, &SCALARS)?, self.handle.another());
        let sampling = (choose("filter", &filter, &FILTERS)?, choose("wrap", &wrap, &WRAPS)?);
        handle.with(py, |contents| {
            let mut array = KeptArray::new(&contents.gpu, &name, &axes, scalar, sampling, words.as_deref())?;
            if ping_pong {
                array.ping_pong()?;
            }
            contents.arrays.insert(handle.number, array);
            Ok(())
        })?;
        Ok(Array { handle, size: axes.iter().product() })
    }

    fn kernel(
        this: &Bound<'_, Self>,
        fragment: Text,
        vertex: Option<Text>,
        defines: Vec<(String, String)>,
    ) -> Outcome<Kernel> {
        let source = |text: Text| {
            text.source()
                .map(|source| defines.iter().fold(source, |source, (name, value)| source.define(name, value)))
        };
        Kernel::compile(this, source(fragment)?, vertex.map(source).transpose()?)
    }
}

#[pyclass(frozen, module = "quadpass._native")]
pub struct Array {
    pub handle: Handle,
    /// How many numbers it has.
    pub size: usize,
}

impl Array {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut KeptArray) -> quadpass::Result<T> + Send,
    ) -> Outcome<T> {
        self.handle
            .with(py, |contents| Ok(work(contents.arrays.get_mut(&self.handle.number).ok_or_else(closed)?)?))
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
