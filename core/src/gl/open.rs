//! Finding a driver: every EGL device first, and a hidden window if none of them works.

use super::{Context, Device, Wanted};
use crate::error::{Error, Result, refuse};

/// Names the device where the program names none.
const DEVICE_VARIABLE: &str = "QUADPASS_DEVICE";

/// Lists the usable devices.
pub(crate) fn devices() -> Result<Vec<Device>> {
    Ok(open_until(Wanted::default(), |_| false)?.into_iter().map(|context| context.device.clone()).collect())
}

/// Opens the device with that index or with that text in its name; by default the first that is hardware.
pub(crate) fn open(name: Option<&str>, wanted: Wanted) -> Result<Context> {
    let variable = std::env::var(DEVICE_VARIABLE).ok().filter(|text| name.is_none() && !text.is_empty());
    let name = name.or(variable.as_deref());
    let suits = |device: &Device| match name {
        None => !device.software,
        Some(text) => names(text, device.index, &device.renderer),
    };
    let mut contexts = open_until(wanted, suits)?;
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
        match hidden_context(wanted) {
            Ok(context) => contexts.push(context),
            Err(failure) => return Err(no_driver(&failures, &failure)),
        }
    }
    Ok(contexts)
}

#[cfg(not(target_vendor = "apple"))]
use super::egl::contexts as egl_contexts;
#[cfg(feature = "window")]
use super::window::hidden_context;

#[cfg(target_vendor = "apple")]
fn egl_contexts(_: Wanted) -> [Result<Context, String>; 0] {
    []
}

#[cfg(not(feature = "window"))]
fn hidden_context(_: Wanted) -> Result<Context, String> {
    Err("a hidden window: this build lacks the `window` feature".to_owned())
}

fn no_driver(egl_failures: &[String], window_failure: &str) -> Error {
    let tried: String = egl_failures.iter().map(|failure| format!("  {failure}\n")).collect();
    Error::NoDriver(format!(
        "no OpenGL 3.3 driver works here. Tried:\n{tried}  {window_failure}\n\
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
