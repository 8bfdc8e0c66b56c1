//! Single precision gives the right answer, or a warning.

use glam::DVec3;
use serde_json::Value;

use super::{Particle, particle, run_scene};
use crate::support::{Folder, repository};

const MAP: DVec3 = DVec3::new(500_000.0, 700.0, -5_400_000.0);

fn warning(report: &Value) -> &str {
    report["warnings"][0].as_str().unwrap_or_default()
}

#[test]
fn a_particle_in_map_coordinates_goes_as_far_as_it_should() {
    let keys = "count = 1\nduration = 10
                block = [{ min = [500000, 0, 5400000], max = [500001, 1, 5400001], velocity = [2, 0, 20] }]";
    let from_a_state = [particle([500_000.5, 0.5, 5_400_000.5], [2.0, 0.0, 20.0])];
    for path in ["--kernel tuned --check", "--kernel classic"] {
        for (keys, start) in [(keys, &[][..]), ("duration = 10", &from_a_state)] {
            let (report, end) = run_scene(&Folder::new(), keys, start, path);
            // 2500 steps round as they would from zero.
            assert!(end[0].x.distance(DVec3::new(500_020.5, 0.5, 5_400_200.5)) < 0.01, "{path}: {end:?}");
            assert_eq!(
                (warning(&report), report["check"]["compared"].is_string()),
                ("", path.contains("check"))
            );
        }
    }
}

/// The scene's text, with each `<x, y, z>` moved by `offset`.
fn moved(keys: &str, offset: DVec3) -> String {
    let piece = |piece: &str| match piece.split_once('>') {
        Some((point, rest)) => {
            let point: Vec<f64> = point.split(", ").map(|number| number.parse().unwrap()).collect();
            format!("{:?}{rest}", (DVec3::from_slice(&point) + offset).to_array())
        }
        None => piece.to_owned(),
    };
    keys.split('<').map(piece).collect()
}

#[test]
fn every_kind_of_scene_runs_the_same_in_map_coordinates() {
    let surroundings = "count = 64\ngravity = [0, -10, 0]
        container = { min = <-1, 0, -1>, max = <1, 2, 1> }
        force = [{ position = <0, 1, 0>, strength = 0.3, softening = 0.5 }]
        field = { file = 'wind.npy', min = <-1, 0, -1>, max = <1, 1, 1> }";
    let block = "block = [{ min = <-0.5, 0, -0.5>, max = <0.5, 1, 0.5>, spread = 2 }]";
    let spray = "dt = 0.02\nemitter = [{ position = <0, 1.2, 0>, spread = 4, lifetime = 0.4 }]
        plane = [{ point = <0, 1.4, 0>, normal = [0.1, -1, 0] }]
        sphere = [{ centre = <0.5, 1, 0>, radius = 0.3 }]
        box = [{ min = <-0.8, 0, -0.8>, max = <-0.3, 1.1, 0> }]
        mesh = { file = 'cube.obj', resolution = 16 }";
    let folder = Folder::new();
    folder.copy(repository("tests/fixtures/particles/wind.npy"), "wind.npy");
    let cube = std::fs::read_to_string(repository("tests/fixtures/particles/cube.obj")).unwrap();
    let run = |keys: &str, offset: DVec3, path: &str| {
        let line = |line: &str| match line.strip_prefix("v ") {
            Some(point) => {
                let point: Vec<f64> =
                    point.split_whitespace().map(|number| number.parse().unwrap()).collect();
                let [x, y, z] = (0.7 * DVec3::from_slice(&point) + offset).to_array();
                format!("v {x} {y} {z}\n")
            }
            None => format!("{line}\n"),
        };
        folder.write("cube.obj", cube.lines().map(line).collect::<String>());
        run_scene(
            &folder,
            &moved(&format!("{surroundings}\n{keys}"), offset),
            &[],
            &format!("--steps 25 {path}"),
        )
    };
    for keys in [
        spray.to_owned(),
        "cloth = { corner = <-0.5, 1, 0>, edges = [[1, 0, 0], [0, 0, 0.7]], sound_speed = 9 }".to_owned(),
        format!("{block}\ncollisions = {{ sound_speed = 20, restitution = 0.5 }}"),
        format!("{block}\nfluid = {{ sound_speed = 20 }}"),
    ] {
        let ((_, near), (report, far)) = (run(&keys, DVec3::ZERO, "--backend cpu"), run(&keys, MAP, ""));
        let worst = near.iter().zip(far).map(|(a, b)| a.x.distance(b.x - MAP)).fold(0.0, f64::max);
        assert!(worst < 1e-5 && warning(&report).is_empty(), "{keys}: {worst}, {report}");
    }
}

#[test]
fn what_no_origin_can_mend_gets_a_warning_and_no_pass() {
    let flying = |x: f64, speed: f64| particle([x, 0.0, 0.0], [speed, 0.0, 0.0]);
    let balls = "radius = 0.01\ncollisions = { sound_speed = 1, restitution = 1 }";
    let earth = "gravity = [0, -10, 0]\nsphere = [{ centre = [0, -6.4e6, 0], radius = 6.4e6 }]";
    let bouncing =
        "dt = 0.1\ndrag = 2e-7\ncontainer = { min = [-1, -1, -1], max = [1, 1, 1], restitution = 1 }";
    let cases: [(&str, &[Particle], &str, &str); 5] = [
        (
            "dt = 1e-6",
            &[flying(10.0, 0.3), flying(0.0, 0.3)],
            "100 --check",
            "3.0e-7 to the position of particle 0",
        ),
        ("", &[flying(0.0, 900.0), flying(1e4, 0.01)], "100 --check", "position of particle 1"),
        (bouncing, &[flying(0.0, 1.0)], "60000", "velocity of particle 0"),
        (
            balls,
            &[flying(0.0, 0.0), flying(1.0, 0.0), flying(1e6, 0.0)],
            "0 --check",
            "particle 2 is so far out",
        ),
        (earth, &[flying(0.0, 1.0)], "10 --check", "[[plane]]"),
    ];
    for (keys, start, steps, words) in cases {
        let report = run_scene(&Folder::new(), keys, start, &format!("--steps {steps}")).0;
        assert!(warning(&report).contains(words) && warning(&report).contains("--backend cpu"), "{report}");
        assert!(report["check"]["compared"].is_null(), "{report}");
    }
}

#[test]
fn a_million_small_steps_move_a_particle_and_warn() {
    let folder = Folder::new();
    let block = "block = [{ min = [10, 0, 0], max = [11, 1, 1], velocity = [0.3, 0, 0] }]";
    let (report, end) = run_scene(&folder, &format!("count = 1\ndt = 1e-6\n{block}"), &[], "");
    assert!((end[0].x.x - 10.8).abs() < 0.003 && warning(&report).contains("lengthen dt"), "{report}");
}

#[test]
fn the_built_in_scenes_get_no_warning() {
    for name in ["fountain", "statue", "cloth", "balls", "dam-break"] {
        let output = Folder::new().run(&format!("particles --scene {name} --count 100")).expect(0);
        assert!(!output.stderr.contains("single precision"), "{name}: {}", output.stderr);
    }
}
