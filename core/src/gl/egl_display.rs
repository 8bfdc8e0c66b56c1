//! OpenGL ES from an EGL that lists no devices, as ANGLE's and those of phones do not. glutin opens such a one only
//! through a window system.

use std::ffi::{CStr, CString, c_void};
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use glutin_egl_sys::egl::types::{EGLContext, EGLDisplay, EGLint};
use glutin_egl_sys::egl::{self, Egl};
use libloading::Library;

use super::context::{Context, Platform};
use super::device::EGL_DISPLAY;

/// Of `EGL_MESA_platform_surfaceless`.
const PLATFORM_SURFACELESS: u32 = 0x31DD;
/// Of `EGL_EXT_create_context_robustness`.
const RESET_STRATEGY: u32 = 0x3138;

/// It is never unloaded, since drivers leave threads and destructors behind.
static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| {
    let names: &[&str] = if cfg!(windows) { &["libEGL.dll"] } else { &["libEGL.so.1", "libEGL.so"] };
    // SAFETY: loading EGL has no preconditions.
    names.iter().find_map(|name| unsafe { Library::new(name) }.ok())
});

struct Surfaceless {
    egl: Egl,
    display: EGLDisplay,
    context: EGLContext,
}

impl Surfaceless {
    fn switch_to(&self, context: EGLContext) -> bool {
        // SAFETY: the display is initialised, and the context is its own or none.
        unsafe { self.egl.MakeCurrent(self.display, egl::NO_SURFACE, egl::NO_SURFACE, context) == egl::TRUE }
    }
}

impl Platform for Surfaceless {
    fn make_current(&self) -> Result<(), String> {
        self.switch_to(self.context).then_some(()).ok_or_else(|| last_error(&self.egl))
    }

    fn is_current(&self) -> bool {
        // SAFETY: it takes nothing.
        unsafe { self.egl.GetCurrentContext() == self.context }
    }

    fn release(&self) {
        self.switch_to(egl::NO_CONTEXT);
    }

    fn function(&self, name: &CStr) -> *const c_void {
        // SAFETY: the name ends with a zero.
        unsafe { self.egl.GetProcAddress(name.as_ptr()).cast() }
    }
}

impl Drop for Surfaceless {
    fn drop(&mut self) {
        // SAFETY: the context is the display's own. Other contexts may share the display, so that stays.
        unsafe { self.egl.DestroyContext(self.display, self.context) };
    }
}

pub(super) fn context() -> Result<Context, String> {
    open().map_err(|cause| format!("EGL's default display: {cause}"))
}

fn open() -> Result<Context, String> {
    let library = LIBRARY.as_ref().ok_or("there is no EGL library")?;
    // SAFETY: each function gets the type that the specification gives it, and the library stays loaded.
    let symbol =
        |name: &str| unsafe { library.get::<*const c_void>(name.as_bytes()).map_or(null(), |found| *found) };
    let exported = Egl::load_with(symbol);
    if !exported.GetProcAddress.is_loaded() {
        return Err("the EGL library lacks eglGetProcAddress".to_owned());
    }
    let egl = Egl::load_with(|name| match (symbol(name), CString::new(name)) {
        // SAFETY: the name ends with a zero.
        (address, Ok(name)) if address.is_null() => unsafe { exported.GetProcAddress(name.as_ptr()).cast() },
        (address, _) => address,
    });
    let display =
        start_display(&egl).ok_or_else(|| format!("its driver does not start ({})", last_error(&egl)))?;
    // SAFETY: the display is initialised, each list has its end, and there is room for the one configuration.
    unsafe {
        let wanted = list(&[egl::RENDERABLE_TYPE, egl::OPENGL_ES3_BIT, egl::SURFACE_TYPE, 0]);
        let (mut config, mut found) = (null(), 0);
        egl.BindAPI(egl::OPENGL_ES_API);
        egl.ChooseConfig(display, wanted.as_ptr(), &mut config, 1, &mut found);
        let robust = [egl::CONTEXT_MAJOR_VERSION, 3, RESET_STRATEGY, egl::LOSE_CONTEXT_ON_RESET];
        let context = [&robust[..], &robust[..2]]
            .into_iter()
            .filter(|_| found > 0)
            .map(|attributes| egl.CreateContext(display, config, egl::NO_CONTEXT, list(attributes).as_ptr()))
            .find(|&context| context != egl::NO_CONTEXT)
            .ok_or("it has no context of OpenGL ES 3.0")?;
        Context::new(Box::new(Surfaceless { egl, display, context }), EGL_DISPLAY)
    }
}

fn start_display(egl: &Egl) -> Option<EGLDisplay> {
    /// Of `EGL_ANGLE_platform_angle`: its Vulkan back end with no window system, and then that on SwiftShader.
    const PLATFORM_ANGLE: u32 = 0x3202;
    const VULKAN: [u32; 6] = [0x3203, 0x3450, 0x348F, PLATFORM_SURFACELESS, 0x3209, 0x3487];
    // SAFETY: no native object is passed, each list has its end, and a string of EGL's ends with a zero.
    unsafe {
        let extensions = egl.QueryString(egl::NO_DISPLAY, egl::EXTENSIONS as EGLint);
        let is_angle = !extensions.is_null()
            && CStr::from_ptr(extensions).to_string_lossy().contains("EGL_ANGLE_platform_angle_vulkan");
        // Left to choose on Linux, ANGLE builds on libEGL.so.1, which here is itself, and hangs.
        let platforms: &[(u32, &[u32])] =
            if is_angle && !cfg!(windows) && std::env::var_os("ANGLE_DEFAULT_PLATFORM").is_none() {
                &[(PLATFORM_ANGLE, &VULKAN[..4]), (PLATFORM_ANGLE, &VULKAN)]
            } else {
                &[(PLATFORM_SURFACELESS, &[])]
            };
        (platforms.iter().filter(|_| egl.GetPlatformDisplayEXT.is_loaded()))
            .map(|(platform, attributes)| {
                egl.GetPlatformDisplayEXT(*platform, null_mut(), list(attributes).as_ptr())
            })
            .chain(std::iter::once_with(|| egl.GetDisplay(egl::DEFAULT_DISPLAY)))
            .find(|&display| egl.Initialize(display, null_mut(), null_mut()) == egl::TRUE)
    }
}

/// A list of attributes, as EGL takes it.
fn list(words: &[u32]) -> Vec<EGLint> {
    words.iter().chain(&[egl::NONE]).map(|&word| word as EGLint).collect()
}

fn last_error(egl: &Egl) -> String {
    // SAFETY: it takes nothing.
    format!("EGL error {:#06x}", unsafe { egl.GetError() })
}
