//! `--check`: what it compares, and that a wrong trajectory does not pass.

use std::fs;

use serde_json::Value;

use super::{cases, number};
use crate::support::{Folder, repository};

const CLUSTER: &str = "nbody --plummer 13 --softening 0.05";

fn compared(report: &Value) -> &str {
    report["check"]["compared"].as_str().unwrap_or_else(|| panic!("nothing was compared: {report}"))
}

/// Puts the shader `name` under `wrong/`, with each of `changes` made.
fn mutate(folder: &Folder, name: &str, changes: &[(&str, &str)]) {
    let mut text = fs::read_to_string(repository(&format!("glsl/nbody/{name}"))).unwrap();
    for (from, to) in changes {
        assert!(text.contains(from), "{name} has no {from}");
        text = text.replace(from, to);
    }
    folder.write(&format!("wrong/nbody/{name}"), text);
}

#[test]
fn every_integrator_scheme_and_precision_is_followed_to_its_answer() {
    let methods = [
        "--scheme block",
        "--scheme shared",
        "--scheme individual",
        "--dt 0.01",
        "--integrator rk2 --dt 0.01",
        "--integrator leapfrog --dt 0.01",
    ];
    for path in ["--precision double-single", "--precision single", "--kernel classic"] {
        for method in methods {
            let report = Folder::new().json(&format!("{CLUSTER} --until 0.105 --check {method} {path}"));
            let words = compared(&report);
            assert!(words.contains("all 13 bodies from t = 0 to 0.105 ("), "{method} {path}: {words}");
            assert!(words.contains(&format!("({} steps, in 1 stretch)", report["blocks"])), "{words}");
            assert!(words.contains("velocities") && words.contains("forces on all 13 bodies at t = 0.105"));
        }
    }
}

#[test]
fn a_chaotic_run_is_followed_in_stretches_and_a_resumed_one_from_its_checkpoint() {
    let folder = cases();
    let report = folder.json("nbody pythagorean.txt --until 10 --check --checkpoint run");
    assert!(compared(&report).contains("from t = 0 to 10 (") && compared(&report).contains("stretches)"));
    assert!(compared(&folder.json("nbody --resume run --until 11 --check")).contains("from t = 10 to 11 ("));
}

#[test]
fn bodies_that_do_not_drift_fail() {
    let folder = Folder::new();
    mutate(&folder, "stage.frag", &[("x0.xyz + drift.x * v", "x0.xyz")]);
    for integrator in ["rk2", "leapfrog"] {
        let flags = format!("--integrator {integrator} --precision single --max-energy-error 1e9");
        folder.fails(&format!("{CLUSTER} --until 0.05 {flags} --shaders wrong --check"), 1, &["differs"]);
    }
}

#[test]
fn a_thousandth_too_much_in_any_kernel_of_a_step_fails() {
    let mutants = [
        ("stage.frag", "a = acceleration();", "a = 1.001 * acceleration();", "--integrator leapfrog"),
        ("predict.frag", "dt * (v.xyz", "dt * (1.001 * v.xyz", "--scheme individual"),
        (
            "classic_rk2.frag",
            "dt * acceleration",
            "1.001 * dt * acceleration",
            "--integrator rk2 --kernel classic",
        ),
    ];
    for (name, from, to, flags) in mutants {
        let folder = Folder::new();
        mutate(&folder, name, &[(from, to)]);
        folder.fails(&format!("{CLUSTER} --until 0.05 {flags} --shaders wrong --check"), 1, &["differs"]);
    }
}

/// The fault lasts from t = 2.25 to 2.5, so the first and the last force sums are right.
#[test]
fn a_fault_in_the_middle_of_a_run_fails() {
    let folder = cases();
    let fault = "vec3 dx = (abs(time.x - 2.375) < 0.125 ? 1.001 : 1.0) * dt *";
    mutate(&folder, "predict.frag", &[("vec3 dx = dt *", fault)]);
    folder.json("nbody figure8.txt --until 1 --shaders wrong --check");
    folder.fails("nbody figure8.txt --until 5 --shaders wrong --check", 1, &["differs"]);
}

/// Each step costs the check more than its pulls, so these 20,000 are past its budget.
#[test]
fn a_long_run_is_followed_from_its_start_and_on_from_its_end() {
    let line = "nbody figure8.txt --until 100 --integrator rk2 --dt 0.005 --kernel classic --check";
    let report = cases().json(line);
    assert!(compared(&report).contains("from t = 0 to ") && compared(&report).contains("from t = 100 to 10"));
}

#[test]
fn of_many_bodies_a_sample_is_followed() {
    let report = Folder::new().json("nbody --plummer 2100 --until 0.002 --integrator rk2 --check");
    assert!(compared(&report).contains("positions of 700 of the 2100 bodies"), "{report}");
}

#[test]
fn blocks_cut_up_as_for_a_whole_card_follow_the_cpu_path() {
    let report = Folder::new().json_as_a_gpu("nbody --plummer 601 --until 0.01 --stage compute --check");
    assert!(
        compared(&report).contains("all 601 bodies") && number(&report, "compute_passes") > 30.0,
        "{report}"
    );
}

#[test]
fn a_run_that_moves_less_than_rounding_has_shown_nothing() {
    let line = format!("{CLUSTER} --until 1e-9 --integrator leapfrog --check");
    let output = Folder::new().run(&format!("{line} --precision single")).expect(0);
    assert!(
        !output.stdout.contains("passed") && output.stderr.contains("shown nothing"),
        "{}",
        output.stderr
    );
    let report = Folder::new().json(&line);
    assert!(compared(&report).contains("positions") && number(&report, "time") == 1e-9);
}
