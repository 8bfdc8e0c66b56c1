//! A context that belongs to a window (GLX, EGL, WGL or CGL).
//!
//! Where EGL has no device, a window is the way to a context, as it was in 2007: it stays hidden, and nothing
//! is drawn to it. [`super::screen`] is the window that is seen.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::Mutex;

use glutin::config::ConfigTemplateBuilder;
use glutin::context::PossiblyCurrentContext;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use raw_window_handle::HasWindowHandle;
use winit::event_loop::EventLoop;
use winit::window::{Window, WindowAttributes};

use super::Wanted;
use super::attributes::create_context;
use super::context::Platform;

thread_local! {
    /// winit allows a process one event loop, ever, so it is kept for the next window.
    static EVENT_LOOP: RefCell<Option<EventLoop<()>>> = const { RefCell::new(None) };
}

/// The fields drop in this order, and the window must go last.
pub(super) struct Windowed {
    pub(super) context: PossiblyCurrentContext,
    pub(super) surface: Surface<WindowSurface>,
    pub(super) window: Window,
}

impl Platform for Rc<Windowed> {
    fn make_current(&self) -> Result<(), String> {
        self.context.make_current(&self.surface).map_err(|error| error.to_string())
    }

    fn is_current(&self) -> bool {
        self.context.is_current()
    }

    fn release(&self) {
        let _ = self.context.make_not_current_in_place();
    }

    fn function(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }
}

#[cfg(not(windows))]
pub(super) fn hidden_context(api: super::Api, wanted: Wanted) -> Result<super::Context, String> {
    let attributes = Window::default_attributes().with_title("quadpass").with_visible(false);
    let windowed = with_event_loop(|events| open(events, attributes, Wanted { api: Some(api), ..wanted }))?;
    super::Context::new(Box::new(Rc::new(windowed)), super::device::HIDDEN_WINDOW)
}

pub(super) fn open(
    events: &EventLoop<()>,
    attributes: WindowAttributes,
    wanted: Wanted,
) -> Result<Windowed, String> {
    let (window, config) = DisplayBuilder::new()
        .with_window_attributes(Some(attributes))
        .build(events, ConfigTemplateBuilder::new(), |configs| {
            configs.min_by_key(GlConfig::num_samples).expect("the display offers no OpenGL configuration")
        })
        .map_err(|error| format!("the display has no OpenGL ({error})"))?;
    let window = window.ok_or("no window was made")?;
    let handle = window.window_handle().map_err(|error| error.to_string())?.as_raw();
    let surface = window.build_surface_attributes(Default::default()).map_err(|error| error.to_string())?;
    let display = config.display();
    // SAFETY: the window outlives the context and the surface; see `Windowed`.
    let (context, surface) = unsafe {
        let context = wanted.first(|api| {
            create_context(api, wanted, |attributes| {
                display.create_context(&config, &attributes.build(Some(handle)))
            })
        });
        (context, display.create_window_surface(&config, &surface))
    };
    let context = context?;
    let surface = surface.map_err(|error| format!("it cannot be drawn to ({error})"))?;
    Ok(Windowed { context: context.treat_as_possibly_current(), surface, window })
}

pub(super) fn with_event_loop<T>(
    work: impl FnOnce(&mut EventLoop<()>) -> Result<T, String>,
) -> Result<T, String> {
    let is_unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
    if cfg!(all(unix, not(target_vendor = "apple")))
        && ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().all(is_unset)
    {
        return Err("there is no display (DISPLAY is not set, nor WAYLAND_DISPLAY)".to_owned());
    }
    // winit would panic, and then refuse the main thread too.
    if is_off_the_main_thread() {
        return Err("only the main thread can have a window here".to_owned());
    }
    panic_as_error(|| {
        EVENT_LOOP.with_borrow_mut(|kept| match kept {
            Some(events) => work(events),
            None => work(kept.insert(new_event_loop().map_err(|error| error.to_string())?)),
        })
    })
}

fn new_event_loop() -> Result<EventLoop<()>, winit::error::EventLoopError> {
    let mut builder = EventLoop::builder();
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    builder.build()
}

#[cfg(target_vendor = "apple")]
fn is_off_the_main_thread() -> bool {
    unsafe extern "C" {
        safe fn pthread_main_np() -> std::ffi::c_int;
    }
    pthread_main_np() == 0
}

/// Linux's link reads `PROCESS/task/THREAD`, and the main thread has the process's number.
#[cfg(not(target_vendor = "apple"))]
fn is_off_the_main_thread() -> bool {
    cfg!(target_os = "linux")
        && std::fs::read_link("/proc/thread-self").is_ok_and(|link| link.iter().next() != link.file_name())
}

/// winit panics where it could return an error, as without libxkbcommon-x11.
fn panic_as_error<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    // The hook is the process's, and two threads that swapped it at once could leave it silent for good.
    static SWAPPING: Mutex<()> = Mutex::new(());
    let _alone = SWAPPING.lock();
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(usual_hook);
    outcome.unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Err(text.unwrap_or("the window system failed").to_owned())
    })
}
