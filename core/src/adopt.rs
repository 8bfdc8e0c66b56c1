//! A [`Gpu`] in a host program's context: the one public function that is `unsafe`.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};

use crate::error::{Error, Result};
use crate::gl::Context;
use crate::model::{Gpu, GpuOptions};

impl Gpu {
    /// Computes in the context that is current on this thread, which belongs to a host such as glutin, SDL or
    /// egui. `loader` gives the address of each OpenGL function. It may be desktop OpenGL or ES;
    /// `options.device` and `options.api` play no part.
    ///
    /// Every call leaves the host's GL state as it found it, which costs a few hundred GL calls. OpenGL's error
    /// flags cannot be put back: any that the host has left unread are cleared. The host can draw an array by its
    /// [`texture_id`](crate::AnyArray::texture_id).
    ///
    /// # Safety
    /// `loader` must be that context's own. Whenever the `Gpu` or anything that it made is used or dropped, the
    /// context must be current, and no transform feedback or conditional rendering may be active. No other `Gpu`
    /// may be used on this thread, unless it was adopted too.
    pub unsafe fn adopt(
        mut loader: impl FnMut(&CStr) -> *const c_void,
        options: &GpuOptions,
    ) -> Result<Self> {
        // SAFETY: the caller's promise.
        let context = unsafe { Context::adopt(&mut loader) };
        let refused = |cause| Error::NoDriver(format!("the host's context cannot be used: {cause}"));
        Self::new(options, || context.map_err(refused))
    }
}
