//! What a command says about the driver that it opened.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use parking_lot::Mutex;
use serde_json::{Map, Value, json};

use super::report::notice;
use crate::stream::{Device, Gpu, Stage};

static OPENED: Mutex<Option<Device>> = Mutex::new(None);
static STAGE: OnceLock<Stage> = OnceLock::new();

/// Keeps the device for the report, and says so if a GPU is going to waste.
pub(super) fn opened(device: &Device) {
    *OPENED.lock() = Some(device.clone());
    // Software that was chosen over a GPU that works is no accident.
    let only_software = || Gpu::devices().is_ok_and(|devices| devices.iter().all(|each| each.software));
    if device.software
        && let Some((node, advice)) = gpu_node(Path::new("/dev"))
        && only_software()
    {
        notice(format!(
            "this machine has a GPU ({}), but only a software driver loads, so this runs on the CPU, as {}. {advice}",
            node.display(),
            device.renderer
        ));
    }
}

/// The command computes on this stage.
pub(super) fn computes_on(stage: Stage) {
    let _ = STAGE.set(stage);
}

/// Adds the keys that every report has: our version, and the driver's if one was opened.
pub(super) fn sign(fields: &mut Map<String, Value>) {
    let device = OPENED.lock();
    fields.insert("version".to_owned(), json!(device.as_ref().map(|device| &device.version)));
    fields.extend(device.as_ref().map(|device| ("api".to_owned(), json!(device.api))));
    fields.extend(STAGE.get().map(|stage| ("stage".to_owned(), stage.to_string().into())));
    fields.insert("quadpass".to_owned(), env!("CARGO_PKG_VERSION").into());
}

/// Its version for a person. Only that of OpenGL ES says what it is a version of.
pub(super) fn version(device: &Device) -> String {
    format!("OpenGL {}", device.version.trim_start_matches("OpenGL "))
}

/// A device file of a GPU under Linux's `/dev`, and what its OpenGL driver usually lacks.
fn gpu_node(dev: &Path) -> Option<(PathBuf, &'static str)> {
    let kinds = [
        (
            "",
            "nvidia",
            "Install NVIDIA's EGL driver; a container needs NVIDIA_DRIVER_CAPABILITIES to include `graphics`.",
        ),
        ("dri", "renderD", "Install its OpenGL driver, and see that this user may open that file."),
    ];
    kinds.into_iter().find_map(|(folder, prefix, advice)| {
        let is_numbered =
            |name: &str| name.strip_prefix(prefix).is_some_and(|rest| rest.parse::<u32>().is_ok());
        let entries = fs::read_dir(dev.join(folder)).ok()?.flatten();
        let nodes = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_numbered));
        Some((nodes.map(|entry| entry.path()).min()?, advice))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_is_known_by_its_device_file() {
        let dev = tempfile::tempdir().unwrap();
        fs::create_dir(dev.path().join("dri")).unwrap();
        let after_adding = |name: &str| {
            fs::write(dev.path().join(name), "").unwrap();
            gpu_node(dev.path()).map(|(node, advice)| (node.ends_with(name), advice.contains("`graphics`")))
        };
        // A server's bare framebuffer has a card and no render node.
        assert_eq!(["dri/card0", "nvidia-modeset"].map(after_adding), [None, None]);
        assert_eq!(
            ["dri/renderD128", "nvidia3"].map(after_adding),
            [Some((true, false)), Some((true, true))]
        );
    }
}
