//! A framebuffer object (FBO) points drawing at textures instead of the screen, whose 8 clamped bits a
//! channel are useless for computing.
//!
//! A driver validates an FBO whenever an attachment changes, so one is kept for each set of targets.

use std::collections::HashMap;

use glow::HasContext;

use super::context::Current;
use super::recorder::{DrawBuffers, call};
use super::{Format, Texture};
use crate::error::{Error, Result};

/// The render targets that OpenGL 3.3 promises.
pub(crate) const MAX_TARGETS: usize = 8;

/// The textures that one draw writes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Attachments {
    colours: [Option<glow::Texture>; MAX_TARGETS],
    pub(super) depth: Option<glow::Texture>,
}

/// Every pass looks its set up, and the first texture nearly always tells the sets apart.
impl std::hash::Hash for Attachments {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.colours[0].inspect(|texture| texture.hash(state));
    }
}

impl Attachments {
    /// Sends the shader's output at `location` to `texture`. A depth texture has a place of its own.
    pub(crate) fn attach(&mut self, location: usize, texture: &Texture) {
        match texture.format {
            Format::Depth => self.depth = Some(texture.id),
            _ => self.colours[location] = Some(texture.id),
        }
    }
}

pub(super) type FramebufferCache = HashMap<Attachments, glow::Framebuffer>;

impl Current<'_> {
    /// Makes `attachments` the target of draws, and their first texture the source of `glReadPixels`.
    pub(super) fn bind_attachments(&self, attachments: Attachments) -> Result<()> {
        self.wait_for_dispatches();
        let known = self.context.framebuffers.borrow().get(&attachments).copied();
        match known {
            // SAFETY: current.
            Some(framebuffer) => unsafe {
                call!(self, bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer)))
            },
            None => {
                let framebuffer = self.build_framebuffer(attachments)?;
                self.context.framebuffers.borrow_mut().insert(attachments, framebuffer);
            }
        }
        Ok(())
    }

    fn build_framebuffer(&self, attachments: Attachments) -> Result<glow::Framebuffer> {
        // SAFETY: current.
        unsafe {
            let framebuffer = self.create_framebuffer().map_err(|_| self.made_nothing(&"a framebuffer"))?;
            call!(self, bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer)));
            let mut buffers = [glow::NONE; MAX_TARGETS];
            for (location, &texture) in attachments.colours.iter().enumerate().filter(|(_, t)| t.is_some()) {
                let point = glow::COLOR_ATTACHMENT0 + location as u32;
                call!(self, framebuffer_texture_2d(glow::FRAMEBUFFER, point, glow::TEXTURE_2D, texture, 0));
                buffers[location] = point;
            }
            if let depth @ Some(_) = attachments.depth {
                let point = glow::DEPTH_ATTACHMENT;
                call!(self, framebuffer_texture_2d(glow::FRAMEBUFFER, point, glow::TEXTURE_2D, depth, 0));
            }
            // Without this list only attachment 0 is written, however many outputs the shader has.
            let used = buffers.iter().rposition(|&buffer| buffer != glow::NONE).map_or(1, |last| last + 1);
            call!(self, draw_buffers(&DrawBuffers(&buffers[..used])));
            call!(self, read_buffer(buffers[0]));
            match self.check_framebuffer_status(glow::FRAMEBUFFER) {
                glow::FRAMEBUFFER_COMPLETE => Ok(framebuffer),
                status => {
                    self.delete_framebuffer(framebuffer);
                    self.check(&"a framebuffer")?;
                    Err(Error::Driver(format!(
                        "{} cannot draw to these arrays (framebuffer status {status:#06x}); it may be out \
                         of memory, so try a smaller size",
                        self.context.device.renderer
                    )))
                }
            }
        }
    }

    /// An FBO keeps its textures' memory alive, so it must go when one of them does.
    pub(super) fn forget_framebuffers_with(&self, texture: glow::Texture) {
        self.context.framebuffers.borrow_mut().retain(|attachments, framebuffer| {
            let stale = attachments.colours.contains(&Some(texture)) || attachments.depth == Some(texture);
            if stale {
                // SAFETY: current.
                unsafe { self.delete_framebuffer(*framebuffer) };
            }
            !stale
        });
    }
}
