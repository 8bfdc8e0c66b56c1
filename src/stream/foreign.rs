//! Help for kernels that were written with no thought of quadpass.

use super::{AnyArray, Gpu, Shape, Source, ValueType};
use crate::error::Result;

/// Gives `to` the bits of `from`, which has its shape and format.
pub(crate) fn copy(from: &AnyArray, to: &mut AnyArray) -> Result<()> {
    let (scalar, channels) = (from.format().scalar(), from.format().channels());
    let source = Source::library("stream/foreign/copy.frag")
        .define("SAMPLER", format!("{}sampler2D", scalar.prefix()))
        .define("TEXEL", ValueType::vector(scalar, channels));
    from.gpu().kernel(source)?.pass().read_any("values", from).write(to)
}

/// How many of the `wanted` iterations of a loop this driver makes. No query tells, so one is run.
pub(crate) fn iterations_granted(gpu: &Gpu, wanted: u32) -> Result<u32> {
    let mut outcome = gpu.zeros::<[u32; 2]>("iterations", Shape::line(1))?;
    let count = gpu.kernel(Source::library("stream/foreign/count_iterations.frag"))?;
    count.pass().set("wanted", wanted).write(&mut outcome)?;
    Ok(outcome.download()?[0][0])
}
