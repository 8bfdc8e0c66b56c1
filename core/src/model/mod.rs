//! The stream model, safely: arrays are textures, a kernel is a fragment program, a pass is a quad.

mod any_array;
mod array;
mod block;
mod compute;
mod draw;
mod es;
mod gpu;
mod kernel;
mod observe;
mod options;
mod pass;
mod ping_pong;
mod programs;
mod queue;
pub mod reflect;
mod region;
mod shape;
mod state;
mod tally;
mod targets;
#[cfg(test)]
mod tests;
mod texel;

pub use any_array::{AnyArray, DepthBuffer};
pub use array::Array;
pub use block::Block;
pub use draw::Geometry;
pub use gpu::Gpu;
pub use kernel::Kernel;
pub use observe::{Observer, PassRecord};
pub use options::{GpuOptions, Stage};
pub use pass::Pass;
pub use ping_pong::PingPong;
pub use region::Region;
pub use shape::Shape;
pub use state::PassState;
pub use tally::Tally;
pub use targets::Targets;
pub use texel::Texel;

pub(crate) use crate::gl::{Api, Blend, Device, Limits, Value};
pub(crate) use crate::glsl::Source;
