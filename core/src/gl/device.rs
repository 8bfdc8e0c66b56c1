//! What a driver says about itself.

use glow::HasContext;
use serde::Serialize;

use super::api::has_extension;
use super::quirks::{Quirks, Turns};
use super::{Api, MAX_TARGETS};

pub(super) const EGL_DEVICE: &str = "EGL device";
pub(super) const EGL_DISPLAY: &str = "EGL display";
pub(super) const HIDDEN_WINDOW: &str = "hidden window";

/// One OpenGL driver on this machine.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Device {
    /// Its place in the list of devices.
    pub index: usize,
    /// `GL_RENDERER`.
    pub renderer: String,
    /// `GL_VENDOR`.
    pub vendor: String,
    /// `GL_VERSION`.
    pub version: String,
    /// The kind of OpenGL that it was opened with.
    pub api: Api,
    /// Whether it runs on the CPU, as llvmpipe does.
    pub software: bool,
    /// How the context was made: `EGL device`, `EGL display`, `hidden window`, `WebGL`, or `host` if it was adopted.
    pub context: &'static str,
    /// What it can hold.
    pub limits: Limits,
}

/// What a pass must keep within.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Limits {
    /// Texels along one side of a texture.
    pub texture_size: usize,
    /// Arrays that one pass reads.
    pub texture_units: usize,
    /// Arrays that one pass writes.
    pub render_targets: usize,
    /// Numbers in the plain uniforms of one kernel.
    pub uniform_components: usize,
    /// Bytes in one uniform block.
    pub block_bytes: usize,
    /// Whether a pass may [blend](crate::Blend) into an array of floats. Only OpenGL ES may lack this.
    pub float_blending: bool,
    /// Whether an array of floats may be [filtered](crate::Filter::Linear). Only OpenGL ES may lack this.
    pub float_filtering: bool,
}

impl Limits {
    /// All that OpenGL 3.3 promises.
    pub const MINIMUM: Self = Self {
        texture_size: 1024,
        texture_units: 16,
        render_targets: 8,
        uniform_components: 1024,
        block_bytes: 16 * 1024,
        float_blending: true,
        float_filtering: true,
    };

    /// All that OpenGL ES 3.0 promises.
    pub const MINIMUM_ES: Self = Self {
        texture_size: 2048,
        render_targets: 4,
        uniform_components: 896,
        float_blending: false,
        float_filtering: false,
        ..Self::MINIMUM
    };
}

impl Device {
    /// Whether other threads can open it too. A window belongs to the main thread, except on Windows.
    pub fn opens_on_any_thread(&self) -> bool {
        matches!(self.context, EGL_DEVICE | EGL_DISPLAY) || (cfg!(windows) && self.context == HIDDEN_WINDOW)
    }

    /// Whether contexts on several threads can share out work. On virgl's test host they lose each other's draws, and
    /// on zink over lavapipe 26 they crash.
    pub fn suits_several_threads(&self) -> bool {
        self.opens_on_any_thread() && Quirks::of(self).turns != Turns::Always
    }

    /// # Safety
    /// The context of `gl` is current.
    pub(super) unsafe fn query(gl: &glow::Context, api: Api, context: &'static str) -> Self {
        // SAFETY: the caller's promise; each query returns one value.
        let (text, number) = unsafe {
            (|name| gl.get_parameter_string(name), |name| gl.get_parameter_i32(name).max(0) as usize)
        };
        let mut viewport = [0; 2];
        // SAFETY: the caller's promise; this query returns two values.
        unsafe { gl.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, &mut viewport) };
        let limits = Limits {
            texture_size: number(glow::MAX_TEXTURE_SIZE).min(viewport[0].min(viewport[1]) as usize),
            texture_units: number(glow::MAX_TEXTURE_IMAGE_UNITS),
            render_targets: number(glow::MAX_DRAW_BUFFERS)
                .min(number(glow::MAX_COLOR_ATTACHMENTS))
                .min(MAX_TARGETS),
            uniform_components: number(glow::MAX_FRAGMENT_UNIFORM_COMPONENTS),
            block_bytes: number(glow::MAX_UNIFORM_BLOCK_SIZE),
            float_blending: api == Api::Gl || has_extension(gl, "EXT_float_blend"),
            float_filtering: api == Api::Gl || has_extension(gl, "OES_texture_float_linear"),
        };
        let renderer = text(glow::RENDERER);
        Self {
            index: 0,
            software: is_software(&renderer),
            renderer,
            vendor: text(glow::VENDOR),
            version: text(glow::VERSION),
            api,
            context,
            limits,
        }
    }
}

/// OpenGL has no query for this, so the known software renderers are listed.
pub(super) fn is_software(renderer: &str) -> bool {
    let renderer = renderer.to_lowercase();
    ["llvmpipe", "softpipe", "swiftshader", "swrast", "software", "basic render"]
        .iter()
        .any(|name| renderer.contains(name))
}
