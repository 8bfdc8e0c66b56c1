//! Recordings: the passes of a run with all that went in and came out, for `quadpass replay` to repeat.
//!
//! ```
//! use quadpass::replay::Recorder;
//! use quadpass::{Gpu, Shape};
//!
//! let (gpu, recorder) = (Gpu::headless()?, Recorder::default());
//! recorder.attach(&gpu);
//! let ramp = gpu.kernel("#version 330 core\nout float x; void main() { x = gl_FragCoord.x; }")?;
//! ramp.pass().write(&mut gpu.zeros::<f32>("x", Shape::plane(8, 8))?)?;
//! let mut file = Vec::new();
//! recorder.write(&mut file)?;
//! assert_eq!(recorder.passes(), (1, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compare;
mod depth;
mod file;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod recorder;
mod records;
mod repeat;
pub(crate) mod repro;
mod sources;

pub(crate) use compare::{Difference, USUAL_RTOL};
pub(crate) use file::Recording;
pub use recorder::Recorder;
pub(crate) use repeat::Replay;
pub(crate) use sources::Replacements;
