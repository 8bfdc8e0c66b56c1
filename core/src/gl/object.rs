//! The numbers by which OpenGL names its objects. WebGL has none, so there they are glow's own.

// glow's portable names for these are projections, which the compiler cannot tell apart in an `impl`.
#[cfg(not(target_family = "wasm"))]
pub(super) use glow::{
    NativeBuffer as Buffer, NativeFramebuffer as Framebuffer, NativeProgram as Program,
    NativeShader as Shader, NativeTexture as Texture,
};
#[cfg(target_family = "wasm")]
pub(super) use glow::{
    WebBufferKey as Buffer, WebFramebufferKey as Framebuffer, WebProgramKey as Program,
    WebShaderKey as Shader, WebTextureKey as Texture,
};

pub(super) trait Object: Copy {
    /// Never 0, which names no object.
    fn number(self) -> u32;
    fn numbered(number: u32) -> Option<Self>;
}

#[cfg(not(target_family = "wasm"))]
macro_rules! objects {
    ($($kind:ident),*) => {$(
        impl Object for $kind {
            fn number(self) -> u32 {
                self.0.get()
            }

            fn numbered(number: u32) -> Option<Self> {
                number.try_into().ok().map(Self)
            }
        }
    )*};
}

#[cfg(not(target_family = "wasm"))]
objects!(Buffer, Framebuffer, Program, Shader, Texture);

#[cfg(target_family = "wasm")]
impl<K: slotmap::Key> Object for K {
    fn number(self) -> u32 {
        // The low half is the slot.
        self.data().as_ffi() as u32
    }

    /// Only a host's state is kept by number, and no browser is a host.
    fn numbered(_: u32) -> Option<Self> {
        None
    }
}
