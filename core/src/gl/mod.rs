//! OpenGL itself: the only `unsafe` code, and the only code that names glow, glutin or winit.
//!
//! There is a module for each GL concept, and each owns its object and deletes it when dropped. Two
//! things can make a GL call unsound, and both are ruled out here:
//!
//! - *The wrong context is current.* Calls go through [`context::Current`], which only
//!   [`Context::current`] hands out. A `SAFETY` comment that says "current" means this.
//! - *A slice is shorter than the driver expects.* glow does not check, so the functions that pass
//!   memory assert its length first.
//!
//! Nothing here knows about names, shapes or kernels; that is [`crate::model`].
#![allow(unsafe_code)]

mod api;
#[cfg(any(feature = "window", not(any(target_vendor = "apple", target_family = "wasm"))))]
mod attributes;
mod buffer;
mod compute;
mod context;
mod device;
mod draw;
#[cfg(not(any(target_vendor = "apple", target_family = "wasm")))]
mod egl;
#[cfg(not(any(target_vendor = "apple", target_family = "wasm")))]
mod egl_display;
mod format;
mod framebuffer;
mod host;
mod label;
mod loader;
mod object;
mod open;
mod program;
mod quirks;
mod recorder;
mod sampling;
#[cfg(feature = "window")]
pub mod screen;
mod texture;
mod uniform;
#[cfg(target_family = "wasm")]
mod webgl;
#[cfg(all(feature = "window", windows))]
mod wgl;
#[cfg(feature = "window")]
mod window;

pub use api::Api;
pub(crate) use api::Wanted;
pub(crate) use buffer::Buffer;
pub(crate) use compute::DispatchState;
pub(crate) use context::Context;
pub use device::{Device, Limits};
pub use draw::Blend;
pub(crate) use draw::{DrawState, Primitive};
pub use format::{Format, Scalar};
pub(crate) use framebuffer::{Attachments, MAX_TARGETS};
pub(crate) use open::{devices, open};
pub(crate) use program::{BuildFailure, Program, ShaderStage};
pub use sampling::{Filter, Wrap};
pub(crate) use texture::{Rectangle, Texture};
pub(crate) use uniform::{Uniform, UniformType};
pub use uniform::{Value, ValueType};
