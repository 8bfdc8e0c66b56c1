//! What a driver says about itself.

use glow::HasContext;
use serde::Serialize;

use super::MAX_TARGETS;

pub(super) const EGL_DEVICE: &str = "EGL device";

/// One OpenGL 3.3 driver on this machine.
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
    /// Whether it runs on the CPU, as llvmpipe does.
    pub software: bool,
    /// How the context was made: `EGL device`, `hidden window`, or `host` for one that was adopted.
    pub context: &'static str,
    /// What it can hold.
    pub limits: Limits,
}

/// The sizes that a pass must keep within.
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
}

impl Limits {
    /// All that OpenGL 3.3 promises.
    pub const MINIMUM: Self = Self {
        texture_size: 1024,
        texture_units: 16,
        render_targets: 8,
        uniform_components: 1024,
        block_bytes: 16 * 1024,
    };
}

impl Device {
    /// softpipe numbers the vertices of a draw wrongly from about the 4096th on, and raises no error.
    pub(crate) fn vertices_in_a_draw(&self) -> usize {
        if self.renderer.contains("softpipe") { 4080 } else { usize::MAX }
    }

    /// llvmpipe 22.3 reads one context's list of textures while another thread writes it, and crashes. Mesa 26.2
    /// does not; those between were not tried.
    pub(super) fn races_across_threads(&self) -> bool {
        let release =
            self.version.split_once("Mesa ").and_then(|(_, rest)| rest.split('.').next()?.parse().ok());
        self.renderer.contains("llvmpipe") && release.is_none_or(|release: u32| release < 26)
    }

    /// Whether other threads can open it too. A window belongs to the main thread.
    pub fn opens_on_any_thread(&self) -> bool {
        self.context == EGL_DEVICE
    }

    /// # Safety
    /// The context of `gl` is current.
    pub(super) unsafe fn query(gl: &glow::Context, context: &'static str) -> Self {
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
            render_targets: number(glow::MAX_DRAW_BUFFERS).min(MAX_TARGETS),
            uniform_components: number(glow::MAX_FRAGMENT_UNIFORM_COMPONENTS),
            block_bytes: number(glow::MAX_UNIFORM_BLOCK_SIZE),
        };
        let renderer = text(glow::RENDERER);
        Self {
            index: 0,
            software: is_software(&renderer),
            renderer,
            vendor: text(glow::VENDOR),
            version: text(glow::VERSION),
            context,
            limits,
        }
    }
}

/// OpenGL has no query for this, so the known software renderers are listed.
fn is_software(renderer: &str) -> bool {
    let renderer = renderer.to_lowercase();
    ["llvmpipe", "softpipe", "swiftshader", "swrast", "software", "basic render"]
        .iter()
        .any(|name| renderer.contains(name))
}
