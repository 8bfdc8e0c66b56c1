//! Contexts with no window and no display server: EGL lists the devices and opens each directly.

use std::ffi::{CStr, c_void};

use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{self, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{AsRawContext, RawContext};
use glutin::prelude::*;

use super::attributes::create_context;
use super::context::{Context, Platform};
use super::device::EGL_DEVICE;
use super::{Api, Wanted};

struct Surfaceless {
    context: PossiblyCurrentContext,
    // The device's other contexts share it. glutin terminates it only where EGL counts its users.
    display: Display,
}

impl Platform for Surfaceless {
    fn make_current(&self) -> Result<(), String> {
        self.context.make_current_surfaceless().map_err(|error| error.to_string())
    }

    fn is_current(&self) -> bool {
        // glutin's own test takes two calls to EGL, and libglvnd makes a system call in each.
        // SAFETY: it takes nothing.
        RawContext::Egl(unsafe { self.display.egl().GetCurrentContext() }) == self.context.raw_context()
    }

    fn release(&self) {
        let _ = self.context.make_not_current_in_place();
    }

    fn function(&self, name: &CStr) -> *const c_void {
        self.display.get_proc_address(name)
    }
}

/// Opens each EGL device in turn, only when asked for the next. An error says what was tried.
pub(super) fn contexts(wanted: Wanted) -> Box<dyn Iterator<Item = Result<Context, String>>> {
    let devices = match Device::query_devices() {
        Ok(devices) => devices.collect::<Vec<_>>(),
        Err(error) => return Box::new([Err(format!("EGL: {error}"))].into_iter()),
    };
    if devices.is_empty() {
        return Box::new([Err("EGL: it lists no device".to_owned())].into_iter());
    }
    let numbered = devices.into_iter().enumerate();
    Box::new(
        numbered.map(move |(n, device)| {
            open(&device, wanted).map_err(|cause| format!("EGL device {n}: {cause}"))
        }),
    )
}

fn open(device: &Device, wanted: Wanted) -> Result<Context, String> {
    // SAFETY: no native display is passed, so there is none to outlive.
    let display = unsafe { Display::with_device(device, None) }
        .map_err(|error| format!("its driver does not start ({error})"))?;
    wanted.first(|api| {
        let kind = if api == Api::Gl { config::Api::OPENGL } else { config::Api::GLES3 };
        // The default template asks for a window surface, which a bare device does not have.
        let template =
            ConfigTemplateBuilder::new().with_api(kind).with_surface_type(ConfigSurfaceTypes::empty());
        // SAFETY: the template names no native window.
        let configs = unsafe { display.find_configs(template.build()) };
        let config = configs.ok().and_then(|mut all| all.next()).ok_or(format!("it offers no {api}"))?;
        // SAFETY: the attributes name no native window.
        let context = create_context(api, wanted, |attributes| unsafe {
            display.create_context(&config, &attributes.build(None))
        })?;
        let platform = Surfaceless { context: context.treat_as_possibly_current(), display: display.clone() };
        Context::new(Box::new(platform), EGL_DEVICE)
    })
}
