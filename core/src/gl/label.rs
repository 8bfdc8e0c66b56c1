//! Names for GL objects, which debuggers such as apitrace and RenderDoc show. They need `KHR_debug`.

use glow::HasContext;

use super::context::Context;
use super::object::Object;
use super::{Buffer, Program, Texture};

/// Every driver takes 255 bytes.
const MAX_CHARACTERS: usize = 255;

impl Context {
    fn label(&self, kind: u32, object: u32, name: &str) {
        if let Ok(gl) = self.current()
            && gl.supports_debug()
        {
            let plain = |c: char| if c.is_ascii_graphic() || c == ' ' { c } else { '?' };
            let label = String::from_iter(name.chars().take(MAX_CHARACTERS).map(plain));
            // SAFETY: current, the driver has the function, and glow passes the text's own length.
            unsafe { gl.object_label(kind, object, Some(label).filter(|label| !label.is_empty())) };
        }
    }
}

impl Texture {
    pub(crate) fn label(&self, name: &str) {
        self.context.label(glow::TEXTURE, self.id.number(), name);
    }
}

impl Buffer {
    pub(crate) fn label(&self, name: &str) {
        self.context.label(glow::BUFFER, self.id.number(), name);
    }
}

impl Program {
    pub(crate) fn label(&self, name: &str) {
        self.context.label(glow::PROGRAM, self.id.number(), name);
    }
}
