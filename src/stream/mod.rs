//! The stream model, safely: arrays are textures, a kernel is a fragment program, a pass is a quad.
//!
//! A [`Gpu`] makes [`Array`]s and [`Kernel`]s. A [`Pass`] runs a kernel once for each element of the arrays
//! that it writes, and may read any element of others. The model has one law, that a pass never reads
//! what it writes, and the borrow checker enforces it; so a simulation keeps its state in a [`PingPong`].
//!
//! The submodules build the classic operations from nothing but passes.

mod array;
mod backend;
mod block;
mod draw;
mod generic;
mod gpu;
mod kernel;
mod observe;
mod pass;
mod ping_pong;
mod queue;
mod region;
mod shape;
mod tally;
mod targets;
#[cfg(test)]
mod tests;
mod texel;

pub mod banded;
pub mod compact;
pub mod fft;
pub(crate) mod foreign;
pub mod gather;
pub(crate) mod glsl;
pub mod reduce;
pub mod scan;
pub mod scatter;
pub mod sort;

pub use array::Array;
pub(crate) use array::RawArray;
pub use backend::{Backend, Variant};
pub use block::Block;
pub(crate) use draw::Geometry;
pub use glsl::Source;
#[cfg(test)]
pub(crate) use glsl::embedded_shaders;
pub use gpu::{Gpu, GpuOptions};
pub use kernel::Kernel;
pub(crate) use observe::{Observer, PassRecord};
pub(crate) use pass::DepthBuffer;
pub use pass::Pass;
pub use ping_pong::PingPong;
pub use region::Region;
pub use shape::Shape;
pub(crate) use tally::Tally;
pub use targets::Targets;
pub use texel::Texel;

pub use crate::gl::{Blend, Device, Limits, Value};

/// The most iterations that all the loops of one kernel may take together.
///
/// llvmpipe ends loops silently after 65535, and neighbouring fragments share that budget. Longer work
/// must be spread over several passes.
pub const LOOP_BUDGET: usize = 8192;

/// The relative error of one rounding to f32: 2⁻²⁴.
pub(crate) const F32_ROUNDING: f64 = f32::EPSILON as f64 / 2.0;
