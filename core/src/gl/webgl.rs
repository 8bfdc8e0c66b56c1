//! A browser's WebGL 2, which is OpenGL ES 3.0 with no current context and no addresses of functions.

use std::ffi::{CStr, c_void};

use glow::HasContext;
use web_sys::WebGl2RenderingContext;

use super::api::has_extension;
use super::context::{Context, Platform};
use super::loader::Loaded;
use super::{Api, Device};

/// What WebGL raises in place of `GL_CONTEXT_LOST`.
pub(super) const CONTEXT_LOST: u32 = WebGl2RenderingContext::CONTEXT_LOST_WEBGL;

struct Browser;

impl Platform for Browser {
    fn make_current(&self) -> Result<(), String> {
        Ok(())
    }

    fn release(&self) {}

    fn function(&self, _: &CStr) -> *const c_void {
        std::ptr::null()
    }
}

impl Context {
    /// The error is the cause.
    pub(crate) fn of_webgl(context: WebGl2RenderingContext) -> Result<Self, String> {
        if context.is_context_lost() {
            return Err("its context is lost".to_owned());
        }
        // glow switches on every extension that there is.
        let functions = glow::Context::from_webgl2_context(context);
        let loaded = Loaded { api: Api::of(&functions)?, functions, reset_status: None };
        // SAFETY: a WebGL context is always current.
        unsafe { Self::set_up(Box::new(Browser), loaded, "WebGL") }
    }
}

/// A browser gives its own name for the driver's, unless it is asked through an extension.
pub(super) fn unmask(gl: &glow::Context, device: Device) -> Device {
    const UNMASKED: [u32; 2] = [0x9245, 0x9246];
    if !has_extension(gl, "WEBGL_debug_renderer_info") {
        return device;
    }
    // SAFETY: the extension defines these queries.
    let [vendor, renderer] = UNMASKED.map(|name| unsafe { gl.get_parameter_string(name) });
    Device { software: super::device::is_software(&renderer), vendor, renderer, ..device }
}
