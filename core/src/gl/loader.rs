//! OpenGL's functions are not linked to: a program asks its context for the address of each.

use std::ffi::{CStr, c_void};

use super::api::{Api, has_extension};

pub(super) type Loader<'a> = dyn FnMut(&CStr) -> *const c_void + 'a;

/// Tells of a GPU reset.
pub(super) type ResetStatus = unsafe extern "system" fn() -> u32;

pub(super) struct Loaded {
    pub(super) functions: glow::Context,
    pub(super) api: Api,
    pub(super) reset_status: Option<ResetStatus>,
}

/// # Safety
/// `F` is the type of the function `name`.
pub(super) unsafe fn load<F>(loader: &mut Loader<'_>, name: &CStr) -> Option<F> {
    let address = loader(name);
    // SAFETY: the caller's promise.
    (!address.is_null()).then(|| unsafe { std::mem::transmute_copy(&address) })
}

/// The functions of a context that quadpass can compute in.
///
/// # Safety
/// `loader` is that of the current context, if there is one.
#[cfg(not(target_family = "wasm"))]
pub(super) unsafe fn load_functions(loader: &mut Loader<'_>) -> Result<Loaded, String> {
    // SAFETY: the caller's promise, and each function has the type that its specification gives it.
    unsafe {
        // glow would panic.
        let get_string: Option<unsafe extern "system" fn(u32) -> *const u8> = load(loader, c"glGetString");
        let version = get_string.map(|get_string| get_string(glow::VERSION)).filter(|text| !text.is_null());
        let version = CStr::from_ptr(version.ok_or("no OpenGL context is current")?.cast()).to_bytes();
        // Before ES 3.2, `KHR_debug`'s names have a suffix. glow prefers the plain one if it has an address, which ANGLE
        // gives and then refuses to serve.
        let has_suffix = version.starts_with(b"OpenGL ES 3.0") || version.starts_with(b"OpenGL ES 3.1");
        let functions = glow::Context::from_loader_function_cstr(|name| {
            loader(if has_suffix && name == c"glObjectLabel" { c"glObjectLabelKHR" } else { name })
        });
        // macOS ignores the version that was asked for.
        let api = Api::of(&functions)?;
        let spellings: &[(&str, &CStr)] = match api {
            Api::Gl => &[("ARB_robustness", c"glGetGraphicsResetStatusARB")],
            Api::Gles => &[
                ("KHR_robustness", c"glGetGraphicsResetStatusKHR"),
                ("EXT_robustness", c"glGetGraphicsResetStatusEXT"),
            ],
        };
        let offered = spellings.iter().find(|(extension, _)| has_extension(&functions, extension));
        Ok(Loaded { reset_status: offered.and_then(|(_, name)| load(loader, name)), functions, api })
    }
}
