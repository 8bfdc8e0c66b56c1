//! The stream model, safely: arrays are textures, a kernel is a fragment program, a pass is a quad.
//!
//! A [`Gpu`] makes [`Array`]s and [`Kernel`]s. A [`Pass`] runs a kernel once for each element of the arrays
//! that it writes, and may read any element of others. The model has one law, that a pass never reads
//! what it writes, and the borrow checker enforces it; so a simulation keeps its state in a [`PingPong`].
//!
//! The model is `quadpass-core`'s. The submodules build the classic operations from nothing but passes.

mod backend;
mod generic;

pub mod banded;
pub mod compact;
pub mod fft;
pub(crate) mod foreign;
pub mod gather;
pub mod reduce;
pub mod scan;
pub mod scatter;
pub mod sort;

pub use backend::{Backend, Variant};
pub(crate) use quadpass_core::check::F32_ROUNDING;
pub use quadpass_core::{
    AnyArray, Api, Array, Blend, Block, DepthBuffer, Device, Filter, Format, Gpu, GpuOptions, Kernel,
    LOOP_BUDGET, Limits, Pass, PingPong, Region, Scalar, ShaderSet, ShaderText, Shape, Source, Stage, Tally,
    Targets, Texel, Value, ValueType, Wrap, reflect,
};
