//! Springs and collisions.

use std::f64::consts::TAU;

use glam::DVec3;
use serde_json::Value;

use super::{Particle, TUNED_AND_CPU, number, particle, run, run_scene};
use crate::support::{Folder, PATHS};

#[test]
fn a_spring_has_its_period() {
    let folder = Folder::new();
    let start = [particle([0.0; 3], [0.0; 3]), particle([1.2, 0.0, 0.0], [0.0; 3])];
    for path in TUNED_AND_CPU {
        // ω² is the stiffness, 5², with one end pinned, and twice that with both ends free.
        for (pins, omega) in [("[[0, 0]]", 5.0), ("[]", 50f64.sqrt())] {
            let keys = format!(
                "dt = {}\n[cloth]\ncorner = [0, 0, 0]\nedges = [[1, 0, 0], [0, 0, 0.5]]
                 pins = {pins}\nsound_speed = 5\ndamping = 0",
                TAU / omega / 200.0
            );
            // After 2¼ periods it passes its rest length, where a wrong period shows most.
            let end = run_scene(&folder, &keys, &start, &format!("--steps 450 {path}")).1;
            let (stretch, rate) = (end[1].x.x - end[0].x.x - 1.0, end[1].v.x - end[0].v.x);
            let period_error = (stretch / 0.2).asin() / (2.25 * TAU);
            assert!(
                period_error.abs() < 1e-4 && (rate / (0.2 * omega) + 1.0).abs() < 1e-3,
                "{path}: {end:?}"
            );
        }
    }
}

#[test]
fn cloth_hangs_from_its_pins_and_drapes_over_the_ball() {
    for path in TUNED_AND_CPU {
        let (report, end) = run(&Folder::new(), &format!("--scene cloth --count 400 --check {path}"));
        assert!(end[0].x.distance(DVec3::new(-0.9, 1.1, -0.9)) < 1e-6, "{path}");
        assert!(end[19].x.distance(DVec3::new(0.9, 1.1, -0.9)) < 1e-6, "{path}");
        let heights: Vec<f64> = end
            .iter()
            .map(|p| p.x.distance(DVec3::new(0.0, 0.5, 0.1)) - 0.42 - number(&report, "radius"))
            .collect();
        assert!(heights.iter().all(|&height| height > -1e-5), "{path}");
        assert!(heights.iter().filter(|&&height| height < 1e-3).count() > 20, "{path}");
        assert!(end[399].x.y < 0.4, "{path}: the free corner is at {}", end[399].x);
    }
}

#[test]
fn two_balls_part_with_their_restitution() {
    let keys = "radius = 0.5\ndt = 0.001\ncollisions = { sound_speed = 10, restitution = 0.6 }";
    let start = [particle([0.0; 3], [1.0, 0.0, 0.0]), particle([1.0, 0.0, 0.0], [0.0; 3])];
    for path in TUNED_AND_CPU {
        let end = run_scene(&Folder::new(), keys, &start, &format!("--steps 250 {path}")).1;
        assert!((end[0].v.x - 0.2).abs() < 2e-3 && (end[1].v.x - 0.8).abs() < 2e-3, "{path}: {end:?}");
    }
}

#[test]
fn collisions_keep_momentum_and_lose_energy() {
    let keys = "count = 250\ncollisions = { sound_speed = 20, restitution = 0.5 }\nblock = [
                    { min = [-1, 0, 0], max = [0, 1, 1], velocity = [2, 0.5, 0], spread = 1 },
                    { min = [0, 0, 0], max = [1, 1, 1], velocity = [-1, 0, 0.3], spread = 1 }]";
    let folder = Folder::new();
    let totals = |flags: &str| {
        let state = run_scene(&folder, keys, &[], flags).1;
        (state.iter().map(|p| p.v).sum::<DVec3>(), state.iter().map(|p| p.v.length_squared()).sum::<f64>())
    };
    for path in PATHS {
        let ((momentum, energy), (later_momentum, later_energy)) =
            (totals(&format!("--steps 0 {path}")), totals(&format!("--steps 150 {path}")));
        let bound = if path.contains("cpu") { 1e-13 } else { 1e-6 };
        assert!(later_momentum.distance(momentum) < bound * momentum.length(), "{path}: {later_momentum}");
        assert!(later_energy < 0.7 * energy, "{path}: {later_energy} of {energy}");
    }
}

#[track_caller]
fn assert_contacts_match_brute_force(report: &Value, state: &[Particle]) -> u64 {
    let diameter = 2.0 * number(report, "radius");
    let touching =
        |(i, p): (usize, &Particle)| state[..i].iter().filter(|q| p.x.distance(q.x) < diameter).count();
    let pairs = state.iter().enumerate().map(touching).sum::<usize>() as u64;
    assert_eq!(report["contacts"], pairs, "{report}");
    pairs
}

#[test]
fn the_contacts_of_a_pile_equal_a_brute_force_count() {
    for path in PATHS {
        let (report, end) = run(&Folder::new(), &format!("--scene balls --count 300 --check {path}"));
        assert!(assert_contacts_match_brute_force(&report, &end) > 10, "{report}");
    }
}

#[test]
fn every_pair_is_found_when_all_the_balls_share_one_cell() {
    // The block is one diameter wide, and cells are a little wider. Its far corners do not touch.
    let keys = "count = 4000\nradius = 0.5\ncollisions = { sound_speed = 1, restitution = 1 }
                container = { min = [-2, -2, -2], max = [2, 2, 2] }
                block = [{ min = [0, 0, 0], max = [1, 1, 1], jitter = 1 }]";
    for path in PATHS {
        let (report, end) = run_scene(&Folder::new(), keys, &[], &format!("--steps 0 {path}"));
        assert!((7_000_000..7_500_000).contains(&assert_contacts_match_brute_force(&report, &end)));
    }
}

#[test]
fn balls_that_are_far_apart_or_in_one_place_are_counted_too() {
    let keys = "radius = 0.01\ncollisions = { sound_speed = 1, restitution = 1 }";
    let places = [0.0, 0.0, 0.0, 0.015, -900.0, -900.015, 5e3, 5e3 + 0.015, 1e9, 1e9, -1e12];
    for path in PATHS {
        let start = places.map(|x| particle([x, x, 0.0].map(|x| x * 0.5f64.sqrt()), [0.0; 3]));
        let (report, end) = run_scene(&Folder::new(), keys, &start, &format!("--steps 0 {path}"));
        assert_eq!(assert_contacts_match_brute_force(&report, &end), 9);
    }
}

#[test]
fn nothing_leaves_a_closed_box() {
    // The obstacle reaches through a wall, and an uncoupled particle can cross the box in a step.
    let walls = "count = 200\ngravity = [30, -50, 10]
                 container = { min = [0, 0, 0], max = [1, 1, 1], restitution = 1, friction = 0.1 }
                 sphere = [{ centre = [1, 0, 0.5], radius = 0.3 }]";
    let folder = Folder::new();
    for (coupling, spread) in [
        ("", 500),
        ("collisions = { sound_speed = 20, restitution = 1 }", 20),
        ("fluid = { sound_speed = 20 }", 20),
    ] {
        let keys =
            format!("{walls}\n{coupling}\n[[block]]\nmin = [0, 0.4, 0]\nmax = [1, 1, 1]\nspread = {spread}");
        for path in PATHS {
            let (report, end) = run_scene(&folder, &keys, &[], &format!("--steps 30 {path}"));
            let low = end.iter().map(|p| p.x).fold(DVec3::INFINITY, DVec3::min);
            let high = end.iter().map(|p| p.x).fold(DVec3::NEG_INFINITY, DVec3::max);
            assert!(low.min_element() > 0.0 && high.max_element() < 1.0, "{coupling}, {path}: {report}");
            assert_eq!(report["bounds"], serde_json::json!([low.to_array(), high.to_array()]));
        }
    }
}

#[test]
fn a_tuned_step_on_the_compute_stage_draws_nothing() {
    for scene in ["balls", "dam-break"] {
        let report =
            run(&Folder::new(), &format!("--scene {scene} --count 100 --steps 10 --stage compute --check")).0;
        assert!(
            report["passes"] == report["compute_passes"] && report["check"]["compared"].is_string(),
            "{report}"
        );
    }
}
