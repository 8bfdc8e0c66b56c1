//! GPGPU as it was done in 2007, on any OpenGL 3.3 driver: what any program in this technique needs.
//!
//! A [`Gpu`] makes [`Array`]s, which are textures, and [`Kernel`]s, which are fragment programs. A [`Pass`]
//! runs a kernel once for each element of the arrays that it writes, and may read any element of others. The
//! model has one law, that a pass never reads what it writes, and the borrow checker enforces it; so a
//! simulation keeps its state in a [`PingPong`].
//!
//! ```
//! use quadpass_core::check::Comparison;
//! use quadpass_core::{Gpu, Shape};
//!
//! const SQUARE: &str = "#version 330 core
//!     uniform sampler2D y;
//!     out float x;
//!     void main() { float here = texelFetch(y, ivec2(gl_FragCoord.xy), 0).r; x = here * here; }";
//!
//! let (gpu, ys) = (Gpu::headless()?, [1.0f32, 2.0, 3.0]);
//! let y = gpu.upload("y", Shape::line(3), &ys)?;
//! let mut x = gpu.zeros::<f32>("x", Shape::line(3))?;
//! gpu.kernel(SQUARE)?.pass().read("y", &y).write(&mut x)?;
//! assert!(Comparison::exact(x.download()?, ys.map(|y| y * y)).ok());
//! # Ok::<(), quadpass_core::Error>(())
//! ```
//!
//! For kernels that are known only at run time, [`reflect`] lists their names and [`AnyArray`] holds their
//! data. [`check`] judges a result by its CPU twin, and [`trace`] shows the passes of a run.

// Whatever a public signature mentions must have a name outside the crate.
#![warn(unnameable_types, missing_debug_implementations)]
// What only a native driver or the command line needs is unused in a browser.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

// Each module uses only those above it.
mod error;

pub mod text;

mod gl;

mod glsl;

mod model;

#[cfg(not(target_family = "wasm"))]
mod adopt;

pub mod check;

pub mod trace;

#[cfg(test)]
mod testing;

pub use error::{Error, Result};
#[cfg(feature = "window")]
pub use gl::screen;
pub use gl::{Api, Blend, Device, Filter, Format, Limits, Scalar, Value, ValueType, Wrap};
pub use glsl::{ShaderSet, ShaderText, Source};
/// Adds a [`ShaderSet`] to the program. Write it once, outside any function.
pub use inventory::submit as register_shaders;
pub use model::{
    AnyArray, Array, Block, DepthBuffer, Gpu, GpuOptions, Kernel, Pass, PingPong, Region, Shape, Stage,
    Tally, Targets, Texel, reflect,
};

/// The most iterations that all the loops of one kernel may take together.
///
/// llvmpipe ends loops silently after 65535, and neighbouring fragments share that budget. Longer work
/// must be spread over several passes.
pub const LOOP_BUDGET: usize = 8192;
