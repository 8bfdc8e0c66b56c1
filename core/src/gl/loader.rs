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
        if get_string.is_none_or(|get_string| get_string(glow::VERSION).is_null()) {
            return Err("no OpenGL context is current".to_owned());
        }
        let functions = glow::Context::from_loader_function_cstr(&mut *loader);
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
