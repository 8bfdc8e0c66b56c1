//! A target for each parser: it takes any bytes, and panics if the parser breaks a promise. `fuzz/run` drives
//! one with libFuzzer, and the tests show each of them damaged samples.

mod glsl;
mod promises;
mod samples;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::{fs, io};

use crate::error::{Error, Result, refuse};
use crate::formats::snapshot::Snapshot;
use crate::systems::life::Pattern;
use crate::systems::nbody::Checkpoint;
use crate::systems::particles::SceneFile;
use crate::systems::particles::mesh::Mesh;
use crate::systems::qcd::Gauge;

/// One parser, with its promises.
#[derive(Debug)]
pub struct Target {
    name: &'static str,
    parse: fn(&[u8]) -> Result<()>,
    /// Inputs to start from. The first is sound.
    samples: fn() -> Vec<Vec<u8>>,
}

static TARGETS: [Target; 14] = [
    Target { name: "npy", parse: promises::npy, samples: samples::arrays },
    Target { name: "png", parse: promises::png, samples: samples::images },
    Target { name: "snapshot", parse: Snapshot::fuzz, samples: samples::snapshots },
    Target { name: "checkpoint", parse: Checkpoint::fuzz, samples: samples::checkpoints },
    Target { name: "pattern", parse: Pattern::fuzz, samples: samples::patterns },
    Target { name: "rule", parse: Pattern::fuzz_rule, samples: samples::rules },
    Target { name: "gauge", parse: Gauge::fuzz, samples: samples::gauges },
    Target { name: "scene", parse: SceneFile::fuzz, samples: samples::scenes },
    Target { name: "state", parse: promises::state, samples: samples::states },
    Target { name: "mesh", parse: Mesh::fuzz, samples: samples::meshes },
    Target { name: "glsl", parse: glsl::assemble, samples: samples::shaders },
    Target { name: "run", parse: crate::program::fuzz::shader, samples: samples::dialects },
    Target { name: "program", parse: crate::program::fuzz::program, samples: samples::programs },
    Target { name: "recording", parse: crate::replay::fuzz::parse, samples: crate::replay::fuzz::samples },
];

impl Target {
    /// The target of this name, or an error that lists them all.
    pub fn named(name: &str) -> Result<&'static Self> {
        let Some(target) = TARGETS.iter().find(|target| target.name == name) else {
            refuse!("name a target: {}", TARGETS.each_ref().map(|target| target.name).join(", "));
        };
        Ok(target)
    }

    /// Whether the parser takes the bytes. A refusal must blame the input, and be fit to print.
    pub fn accepts(&self, bytes: &[u8]) -> bool {
        let Err(error) = (self.parse)(bytes) else { return true };
        let message = error.to_string();
        assert!(matches!(error, Error::Input(_) | Error::Shader(_) | Error::Numerics(_)), "{error:?}");
        assert!(message.chars().count() < 2000, "{message}");
        assert!(!message.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')), "{message:?}");
        false
    }

    /// Puts the samples into this target's own folder under `corpus`.
    pub fn write_samples(&self, corpus: &Path) -> io::Result<()> {
        let folder = corpus.join(self.name);
        fs::create_dir_all(&folder)?;
        (0..)
            .zip((self.samples)())
            .try_for_each(|(n, sample)| fs::write(folder.join(format!("sample-{n}")), sample))
    }
}
