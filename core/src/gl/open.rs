//! Finding a driver: every EGL device first, and if none of them works, a hidden window or EGL's default display.
//! Each is asked for desktop OpenGL before OpenGL ES.

use super::context::in_turn;
use super::{Api, Context, Device, Wanted};
use crate::error::{Error, Result, refuse};

/// Names the device where the program names none.
const DEVICE_VARIABLE: &str = "QUADPASS_DEVICE";

/// Lists the usable devices.
pub(crate) fn devices(api: Option<Api>) -> Result<Vec<Device>> {
    let wanted = Wanted { api, ..Wanted::default() };
    Ok(in_turn(|| open_until(wanted, |_| false))?.into_iter().map(|context| context.device.clone()).collect())
}

/// Opens the device with that index or with that text in its name; by default the first that is hardware.
pub(crate) fn open(name: Option<&str>, wanted: Wanted) -> Result<Context> {
    let variable = std::env::var(DEVICE_VARIABLE).ok().filter(|text| name.is_none() && !text.is_empty());
    let name = name.or(variable.as_deref());
    let suits = |device: &Device| match name {
        None => !device.software,
        Some(text) => names(text, device.index, &device.renderer),
    };
    let mut contexts = in_turn(|| open_until(wanted, suits))?;
    match (contexts.iter().position(|context| suits(&context.device)), name) {
        (Some(found), _) => Ok(contexts.swap_remove(found)),
        (None, None) => Ok(contexts.swap_remove(0)),
        (None, Some(text)) => {
            let list =
                contexts.iter().map(|each| format!("\n  {}: {}", each.device.index, each.device.renderer));
            let origin =
                if variable.is_some() { format!(" (from {DEVICE_VARIABLE})") } else { String::new() };
            refuse!("no device matches '{text}'{origin}; the devices are:{}", list.collect::<String>())
        }
    }
}

/// A small number is an index. A larger one is a model, such as 4090.
fn names(text: &str, index: usize, renderer: &str) -> bool {
    match text.parse::<usize>() {
        Ok(number @ ..100) => number == index,
        _ => renderer.to_lowercase().contains(&text.to_lowercase()),
    }
}

/// Opens devices in order until one is `enough`. Never returns an empty list.
fn open_until(wanted: Wanted, enough: impl Fn(&Device) -> bool) -> Result<Vec<Context>> {
    let (mut contexts, mut failures) = (Vec::new(), Vec::new());
    for attempt in egl_contexts(wanted) {
        match attempt {
            Ok(mut context) => {
                context.device.index = contexts.len();
                let done = enough(&context.device);
                contexts.push(context);
                if done {
                    break;
                }
            }
            Err(failure) => failures.push(failure),
        }
    }
    if contexts.is_empty() {
        // Where devices are listed, the default display is one of them.
        let unlisted = failures.iter().all(|failure| failure.starts_with("EGL: "));
        let hidden = |api| hidden_context(api, wanted).map_err(|cause| format!("a hidden window: {cause}"));
        let context = wanted.first(|api| match api {
            Api::Gles if unlisted => default_display().or_else(|failure| {
                failures.push(failure);
                hidden(api)
            }),
            _ => hidden(api),
        });
        contexts.push(context.map_err(|failure| no_driver(wanted, &failures, &failure))?);
    }
    Ok(contexts)
}

#[cfg(all(feature = "window", windows))]
use super::wgl::hidden_context;
#[cfg(all(feature = "window", not(windows)))]
use super::window::hidden_context;
#[cfg(not(any(target_vendor = "apple", target_family = "wasm")))]
use super::{egl::contexts as egl_contexts, egl_display::context as default_display};

#[cfg(any(target_vendor = "apple", target_family = "wasm"))]
fn egl_contexts(_: Wanted) -> [Result<Context, String>; 0] {
    []
}

#[cfg(any(target_vendor = "apple", target_family = "wasm"))]
fn default_display() -> Result<Context, String> {
    Err("EGL: this system has none".to_owned())
}

#[cfg(not(feature = "window"))]
fn hidden_context(_: Api, _: Wanted) -> Result<Context, String> {
    Err("this build lacks the `window` feature".to_owned())
}

fn no_driver(wanted: Wanted, egl_failures: &[String], window_failure: &str) -> Error {
    let tried: String = egl_failures.iter().map(|failure| format!("  {failure}\n")).collect();
    let api = wanted.api.unwrap_or(Api::Gl);
    let nor = if wanted.api.is_none() { format!(", nor one of {}", Api::Gles) } else { String::new() };
    Error::NoDriver(format!(
        "no {api} driver works here{nor}. Tried:\n{tried}  {window_failure}\n\
         Install your GPU's driver, or Mesa, which also runs without a GPU:\n  \
         Debian, Ubuntu: apt-get install libegl1 libgl1-mesa-dri\n  \
         Fedora:         dnf install mesa-libEGL mesa-dri-drivers\n  \
         Arch:           pacman -S mesa\n\
         An NVIDIA container needs NVIDIA_DRIVER_CAPABILITIES to include `graphics`. \
         `Backend::Cpu` needs no driver."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_named_by_its_index_or_its_model() {
        let named = ["2", "4090", "rtx", "4", "3090"].map(|text| names(text, 2, "NVIDIA GeForce RTX 4090"));
        assert_eq!(named, [true, true, true, false, false]);
    }
}
