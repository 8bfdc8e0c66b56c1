//! The faults of particular drivers that raise no error. Each is known by the driver's names for itself.

use super::Device;

/// When the contexts of a driver must wait for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turns {
    Never,
    ExceptToCompile,
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quirks {
    /// softpipe numbers the vertices of a draw wrongly from about the 4096th on.
    pub(crate) vertices_in_a_draw: usize,
    /// llvmpipe 22.3 reads one context's list of textures while another thread writes it, and crashes; Mesa 26.2 does
    /// not. virgl's contexts may share one socket to their host, with no lock. On lavapipe 26.2, an upload by one of
    /// zink's contexts can flush the queue in which another's draw is running, and crash.
    pub(super) turns: Turns,
    /// zink 25.0 lets an upload overtake the work that is queued on its texture. 22.3 and 26.2 do not.
    pub(super) uploads_overtake: bool,
    /// zink 22.3 can lose a clear of a texture that was just read back, even if it is waited for. 25.0 does not.
    pub(super) clears_get_lost: bool,
}

impl Quirks {
    pub(super) fn of(device: &Device) -> Self {
        Self::named(&device.renderer, &device.version)
    }

    /// A fault is assumed in every release between those that are known to be free of it.
    fn named(renderer: &str, version: &str) -> Self {
        // A driver that stands on another names both, and virgl writes its host's name in capitals.
        let renderer = renderer.to_lowercase();
        let release: Option<u32> =
            version.split_once("Mesa ").and_then(|(_, rest)| rest.split('.').next()?.parse().ok());
        let is = |name: &str, faulty: std::ops::Range<u32>| {
            renderer.contains(name) && release.is_none_or(|release| faulty.contains(&release))
        };
        let turns = if renderer.contains("virgl") || is("zink", 26..u32::MAX) && renderer.contains("llvmpipe")
        {
            Turns::Always
        } else if is("llvmpipe", 0..26) {
            Turns::ExceptToCompile
        } else {
            Turns::Never
        };
        Self {
            vertices_in_a_draw: if renderer.contains("softpipe") { 4080 } else { usize::MAX },
            turns,
            uploads_overtake: is("zink", 23..26),
            clears_get_lost: is("zink", 0..25),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_driver_gets_its_own_guards_and_no_others() {
        let of = |renderer, release| {
            let quirks = Quirks::named(renderer, &format!("4.5 (Core Profile) Mesa {release}"));
            (quirks.turns, quirks.uploads_overtake, quirks.vertices_in_a_draw < usize::MAX)
        };
        assert_eq!(of("virgl (LLVMPIPE (LLVM 15.0.6, 256 bits))", "22.3.6"), (Turns::Always, false, false));
        assert_eq!(of("virgl (SOFTPIPE)", "26.2.3"), (Turns::Always, false, true));
        assert_eq!(of("llvmpipe (LLVM 15.0.6, 256 bits)", "25.0.7"), (Turns::ExceptToCompile, false, false));
        assert_eq!(of("zink Vulkan 1.4(AMD Radeon RX 7900)", "25.0.7-2"), (Turns::Never, true, false));
        assert_eq!(of("zink Vulkan 1.4(llvmpipe)", "26.2.3"), (Turns::Always, false, false));
        assert_eq!(of("zink Vulkan 1.4(AMD Radeon RX 7900)", "26.2.3"), (Turns::Never, false, false));
        assert_eq!(of("AMD Radeon RX 7900", "25.0.7"), (Turns::Never, false, false));
        let loses_clears = |renderer, version| Quirks::named(renderer, version).clears_get_lost;
        assert!(loses_clears("zink (llvmpipe)", "Mesa 22.3.6"));
        assert!(!loses_clears("zink (llvmpipe)", "Mesa 25.0.7") && !loses_clears("llvmpipe", "Mesa 22.3.6"));
    }
}
