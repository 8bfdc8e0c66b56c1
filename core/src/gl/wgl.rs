//! The hidden window on Windows. It is made without winit, whose one event loop would tie every context of the
//! process to a single thread.

use std::ffi::{CStr, c_void};
use std::io;
use std::num::{NonZeroIsize, NonZeroU32};
use std::ptr::null;

use glutin::api::wgl::context::PossiblyCurrentContext;
use glutin::api::wgl::display::Display;
use glutin::api::wgl::surface::Surface;
use glutin::config::ConfigTemplateBuilder;
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, WindowSurface};
use raw_window_handle::{RawWindowHandle, Win32WindowHandle, WindowsDisplayHandle};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExW, DefWindowProcW, DestroyWindow, RegisterClassW, WNDCLASSW, WS_CLIPCHILDREN,
    WS_CLIPSIBLINGS, WS_POPUP,
};
use windows_sys::w;

use super::attributes::create_context;
use super::context::{Context, Platform, forget_current};
use super::device::HIDDEN_WINDOW;
use super::{Api, Wanted};

/// Like a context, it stays on the thread that made it.
struct Window(Win32WindowHandle);

impl Window {
    fn new() -> Result<Self, String> {
        // SAFETY: a class of zeros is valid, and the strings are static and end with a zero.
        unsafe {
            let (instance, name) = (GetModuleHandleW(null()), w!("quadpass"));
            // This fails, harmlessly, for every window but the first.
            RegisterClassW(&WNDCLASSW {
                style: CS_OWNDC,
                lpfnWndProc: Some(DefWindowProcW),
                hInstance: instance,
                lpszClassName: name,
                ..std::mem::zeroed()
            });
            let style = WS_POPUP | WS_CLIPSIBLINGS | WS_CLIPCHILDREN;
            let window =
                NonZeroIsize::new(CreateWindowExW(0, name, name, style, 0, 0, 1, 1, 0, 0, instance, null()));
            let mut handle =
                Win32WindowHandle::new(window.ok_or_else(|| io::Error::last_os_error().to_string())?);
            handle.hinstance = NonZeroIsize::new(instance);
            Ok(Self(handle))
        }
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        // SAFETY: the window is this thread's own.
        unsafe { DestroyWindow(self.0.hwnd.get()) };
    }
}

/// The fields drop in this order, and the window must go last.
struct Hidden {
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    display: Display,
    _window: Window,
}

impl Platform for Hidden {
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
        self.display.get_proc_address(name)
    }
}

pub(super) fn hidden_context(api: Api, wanted: Wanted) -> Result<Context, String> {
    let window = Window::new()?;
    let handle = RawWindowHandle::Win32(window.0);
    // glutin makes a context of its own current, to learn WGL's extensions.
    forget_current();
    // SAFETY: the window outlives all that is made for it; see `Hidden`.
    let hidden = unsafe {
        let display = Display::new(WindowsDisplayHandle::new().into(), Some(handle))
            .map_err(|error| format!("the display has no OpenGL ({error})"))?;
        let template = ConfigTemplateBuilder::new().compatible_with_native_window(handle).build();
        let config = (display.find_configs(template).ok())
            .and_then(|configs| configs.min_by_key(GlConfig::num_samples))
            .ok_or("the display offers no OpenGL configuration")?;
        let context = create_context(api, wanted, |attributes| {
            display.create_context(&config, &attributes.build(Some(handle)))
        })?;
        let attributes =
            SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, NonZeroU32::MIN, NonZeroU32::MIN);
        let surface = (display.create_window_surface(&config, &attributes))
            .map_err(|error| format!("it cannot be drawn to ({error})"))?;
        Hidden { context: context.treat_as_possibly_current(), surface, display, _window: window }
    };
    Context::new(Box::new(hidden), HIDDEN_WINDOW)
}
