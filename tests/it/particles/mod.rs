//! `quadpass particles`.

mod check;
mod command;
mod coupled;
mod paper;
mod precision;
mod uncoupled;
mod water;

use glam::DVec3;
use serde_json::Value;

use crate::support::Folder;

/// The tuned path and the CPU path, for scenes in which the classic one runs the same kernels.
const TUNED_AND_CPU: [&str; 2] = ["--kernel tuned", "--backend cpu"];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Particle {
    x: DVec3,
    v: DVec3,
}

fn particle(x: [f64; 3], v: [f64; 3]) -> Particle {
    Particle { x: x.into(), v: v.into() }
}

/// Runs `quadpass particles` with the words of `line`, and gives its report and the final state.
#[track_caller]
fn run(folder: &Folder, line: &str) -> (Value, Vec<Particle>) {
    let report = folder.json(&format!("particles {line} --out end.npy"));
    let (shape, values) = folder.read_npy::<f64>("end.npy");
    assert_eq!(shape, [report["particles"].as_u64().unwrap(), 6]);
    let particle = |row: &[f64]| Particle { x: DVec3::from_slice(row), v: DVec3::from_slice(&row[3..]) };
    (report, values.chunks(6).map(particle).collect())
}

/// Runs a scene with the given keys from `start`, or from its own particles if that is empty.
#[track_caller]
fn run_scene(folder: &Folder, keys: &str, start: &[Particle], flags: &str) -> (Value, Vec<Particle>) {
    folder.write("scene.toml", format!("version = 1\n{keys}"));
    if start.is_empty() {
        return run(folder, &format!("scene.toml {flags}"));
    }
    let values = start.iter().flat_map(|p| [p.x.to_array(), p.v.to_array()]).flatten();
    folder.write_npy("start.npy", &[start.len() as u64, 6], values);
    run(folder, &format!("scene.toml --state start.npy {flags}"))
}

fn number(report: &Value, key: &str) -> f64 {
    report[key].as_f64().unwrap_or_else(|| panic!("no number `{key}` in {report}"))
}
