//! The window that is seen: pixels go out, keys and the pointer come in.
//!
//! It has a context of its own that only copies finished pictures to the screen. So a computation runs on
//! the same device, and gives the same bits, whether or not anybody watches it.

use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::Duration;

use glow::HasContext;
use glutin::prelude::*;
use glutin::surface::SwapInterval;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{Key as WinitKey, NamedKey};
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::{Window, WindowId};

use super::window::{Windowed, open, with_event_loop};
use super::{Attachments, Context, Format, Texture, Wanted};
use crate::Gpu;
use crate::error::{Error, Result, refuse};

/// Something that the user did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// A key went down.
    Key(Key),
    /// Whether Shift is now held.
    Shift(bool),
    /// A button went down.
    Press(Button),
    /// A button came up.
    Release,
    /// The pointer is now here, in pixels from the top left corner.
    Pointer([f64; 2]),
    /// Notches of the wheel, away from the user.
    Scroll(f64),
    /// The window was resized or uncovered.
    Redraw,
    /// The window is to close.
    Close,
}

/// A key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Key {
    /// In lower case.
    Character(char),
    /// The left arrow.
    Left,
    /// The right arrow.
    Right,
    /// Escape.
    Escape,
}

/// A button of the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Button {
    /// The main one.
    Left,
    /// Any other.
    Other,
}

/// A window that shows pictures from the host's memory. It belongs to the main thread.
pub struct Screen {
    context: Rc<Context>,
    windowed: Rc<Windowed>,
    /// The context that computes. A thread cannot go from EGL's to GLX's without letting go of it first.
    neighbour: Rc<Context>,
}

impl Screen {
    /// Proves that there is a display.
    pub fn check() -> Result<()> {
        with_event_loop(|_| Ok(())).map_err(Error::NoDriver)
    }

    /// Opens a window beside the `gpu` that computes. `size` is in points, of which a dense screen has fewer than
    /// pixels.
    pub fn open(size: [usize; 2], gpu: &Gpu) -> Result<Self> {
        if gpu.context().is_adopted() {
            refuse!("a Gpu in a host's context has no window of its own; draw its arrays in the host's");
        }
        Self::beside(size, gpu.context()).map_err(Error::NoDriver)
    }

    fn beside(size: [usize; 2], neighbour: &Rc<Context>) -> Result<Self, String> {
        let size = LogicalSize::new(size[0] as f64, size[1] as f64);
        let attributes = Window::default_attributes().with_title("quadpass").with_inner_size(size);
        neighbour.release();
        let windowed = Rc::new(with_event_loop(|events| open(events, attributes, Wanted::default()))?);
        let context = Rc::new(Context::new(Box::new(Rc::clone(&windowed)), "window")?);
        // Wayland gives a covered window no frames, and waiting for one would stop the computation.
        if windowed
            .window
            .window_handle()
            .is_ok_and(|handle| matches!(handle.as_raw(), RawWindowHandle::Wayland(_)))
        {
            let _ = windowed.surface.set_swap_interval(&windowed.context, SwapInterval::DontWait);
        }
        context.release();
        Ok(Self { context, windowed, neighbour: Rc::clone(neighbour) })
    }

    /// In pixels.
    pub fn size(&self) -> [usize; 2] {
        let size = self.windowed.window.inner_size();
        [size.width, size.height].map(|side| side.max(1) as usize)
    }

    /// Pixels to a point.
    pub fn density(&self) -> f64 {
        self.windowed.window.scale_factor()
    }

    /// Sets the text in the title bar.
    pub fn set_title(&self, title: &str) {
        self.windowed.window.set_title(title);
    }

    /// What has happened since the last call. If nothing has, it waits for up to `patience`.
    pub fn inputs(&self, patience: Duration) -> Result<Vec<Input>> {
        let mut inbox = Inbox { window: self.windowed.window.id(), inputs: Vec::new() };
        with_event_loop(|events| Ok(events.pump_app_events(Some(patience), &mut inbox)))
            .map_err(|cause| Error::Driver(format!("the window failed: {cause}")))?;
        Ok(inbox.inputs)
    }

    /// Stretches `pixels`, given from the top row down, over the window.
    pub fn present(&self, size: [usize; 2], pixels: &[[u8; 4]]) -> Result<()> {
        if size.contains(&0) || size[0].checked_mul(size[1]) != Some(pixels.len()) {
            refuse!("{} pixels make no picture of {}x{}", pixels.len(), size[0], size[1]);
        }
        self.neighbour.release();
        let outcome = self.copy_to_window(size, pixels);
        self.context.release();
        outcome
    }

    fn copy_to_window(&self, size: [usize; 2], pixels: &[[u8; 4]]) -> Result<()> {
        let texture = Texture::new(&self.context, Format::Colour, size, &"the window")?;
        texture.write(texture.whole(), pixels.as_flattened())?;
        let gl = self.context.current()?;
        let Windowed { context, surface, .. } = &*self.windowed;
        let sides = self.size().map(|side| NonZeroU32::new(side as u32).unwrap_or(NonZeroU32::MIN));
        surface.resize(context, sides[0], sides[1]);
        let mut source = Attachments::default();
        source.attach(0, &texture);
        gl.bind_attachments(source)?;
        let ([width, height], [right, top]) =
            (size.map(|side| side as i32), sides.map(|side| side.get() as i32));
        // SAFETY: current, and no memory is passed.
        unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, None);
            gl.scissor(0, 0, right, top);
            // A window's row 0 is at its bottom, so the copy is upside down.
            gl.blit_framebuffer(0, 0, width, height, 0, top, right, 0, glow::COLOR_BUFFER_BIT, glow::NEAREST);
        }
        gl.check(&"the window")?;
        surface.swap_buffers(context).map_err(|error| Error::Driver(format!("the window failed: {error}")))
    }
}

impl std::fmt::Debug for Screen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Screen({:?})", self.size())
    }
}

struct Inbox {
    window: WindowId,
    inputs: Vec<Input>,
}

impl ApplicationHandler for Inbox {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        self.inputs.extend(translate(event).filter(|_| window == self.window));
    }
}

fn translate(event: WindowEvent) -> Option<Input> {
    /// A touchpad scrolls by pixels.
    const PIXELS_A_NOTCH: f64 = 40.0;
    Some(match event {
        WindowEvent::CloseRequested | WindowEvent::Destroyed => Input::Close,
        WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } | WindowEvent::RedrawRequested => {
            Input::Redraw
        }
        WindowEvent::ModifiersChanged(modifiers) => Input::Shift(modifiers.state().shift_key()),
        WindowEvent::CursorMoved { position, .. } => Input::Pointer([position.x, position.y]),
        WindowEvent::MouseInput { state, .. } if !state.is_pressed() => Input::Release,
        WindowEvent::MouseInput { button: MouseButton::Left, .. } => Input::Press(Button::Left),
        WindowEvent::MouseInput { .. } => Input::Press(Button::Other),
        WindowEvent::MouseWheel { delta, .. } => Input::Scroll(match delta {
            MouseScrollDelta::LineDelta(_, notches) => notches.into(),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_A_NOTCH,
        }),
        // A synthetic press is a key that was already down when the window got the focus.
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
            Input::Key(match event.logical_key {
                WinitKey::Character(text) => Key::Character(text.chars().next()?.to_ascii_lowercase()),
                WinitKey::Named(NamedKey::Space) => Key::Character(' '),
                WinitKey::Named(NamedKey::ArrowLeft) => Key::Left,
                WinitKey::Named(NamedKey::ArrowRight) => Key::Right,
                WinitKey::Named(NamedKey::Escape) => Key::Escape,
                _ => return None,
            })
        }
        _ => return None,
    })
}
