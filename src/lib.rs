//! GPGPU as it was done in 2007, on any OpenGL 3.3 driver.
//!
//! Arrays are float textures attached to framebuffer objects, a kernel is a GLSL fragment program, a pass
//! is one full-screen quad, and results return through `glReadPixels`. No display is needed.
//!
//! ```
//! use quadpass::{Gpu, Shape};
//!
//! const ADD: &str = "#version 330 core
//!     uniform sampler2D y, z;
//!     out float x;
//!     void main() {
//!         ivec2 here = ivec2(gl_FragCoord.xy);
//!         x = texelFetch(y, here, 0).r + texelFetch(z, here, 0).r;
//!     }";
//!
//! let gpu = Gpu::headless()?;
//! let y = gpu.upload("y", Shape::line(3), &[1.0f32, 2.0, 3.0])?;
//! let z = gpu.upload("z", Shape::line(3), &[10.0f32, 20.0, 30.0])?;
//! let mut x = gpu.zeros::<f32>("x", Shape::line(3))?;
//! gpu.kernel(ADD)?.pass().read("y", &y).read("z", &z).write(&mut x)?;
//! assert_eq!(x.download()?, [11.0, 22.0, 33.0]);
//! # Ok::<(), quadpass::Error>(())
//! ```
//!
//! [`stream`] is the model and its classic operations. [`systems`] are the simulations built on it, each
//! with a classic, a tuned and a CPU path that a [`Backend`] chooses between. N-body runs and the
//! potential take their bodies from a [`snapshot`].
//!
//! A system of your own has all that ours have: a [`ShaderSet`], checks for [`verify`], workloads for
//! [`bench`](mod@bench), a [`trace`] and a picture to [`render`]. `examples/wave/` is one.

// Whatever a public signature mentions must have a name outside the crate.
#![warn(unnameable_types, missing_debug_implementations)]
// What only a native driver or the command line needs is unused in a browser.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

// Each module uses only those above it; tests/it/architecture.rs holds them to that.
mod error;

mod host;

mod shaders;

mod formats;

pub mod stream;

pub mod solve;

pub mod render;

pub mod program;

pub mod replay;

pub mod verify;

pub mod bench;

pub mod systems;

#[cfg(not(target_family = "wasm"))]
pub mod cli;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;

#[cfg(test)]
mod testing;

pub use error::{Error, Result};
pub use formats::snapshot;
pub use quadpass_core::{ShaderSet, register_shaders, trace};
pub use stream::{
    Api, Array, Backend, Blend, Block, Gpu, GpuOptions, Kernel, Pass, PingPong, Region, Shape, Source, Stage,
    Variant,
};
