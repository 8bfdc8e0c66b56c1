//! Steps that are too small for the precision that holds them: each is kept, or has a warning.

use std::f64::consts::PI;

use super::{Grid, relative_error};
use crate::support::{Folder, PATHS};

const GRID: Grid = Grid { columns: 33, rows: 33 };

fn bump(x: f64, y: f64) -> f64 {
    (PI * x).sin() * (PI * y).sin()
}

/// The rate at which the bump decays on the grid.
fn rate() -> f64 {
    8.0 * ((PI * GRID.spacing() / 2.0).sin() / GRID.spacing()).powi(2)
}

/// What a run adds to `initial`, and its stderr.
fn change(folder: &Folder, initial: &[f64], line: &str) -> (Vec<f64>, String) {
    let stderr = folder.run(&format!("grid {line} --out u.npy")).expect(0).stderr;
    (folder.read_npy::<f64>("u.npy").1.iter().zip(initial).map(|(new, old)| new - old).collect(), stderr)
}

#[test]
fn a_tiny_step_is_kept_on_the_tuned_path_and_the_classic_one_warns_and_does_not_pass() {
    let folder = Folder::new();
    let initial = GRID.write(&folder, "bump.npy", bump);
    let line = "heat bump.npy --dt 1e-9 --steps 200";
    let (actual, stderr) = change(&folder, &initial, line);
    let decay = (1.0 - 1e-9 * rate()).powi(200) - 1.0;
    assert!(relative_error(&actual, &GRID.sample(|x, y| decay * bump(x, y))) < 1e-4 && stderr.is_empty());
    assert!(folder.run(&format!("grid {line} --check")).expect(0).stdout.contains("check passed"));

    let classic = folder.run(&format!("grid {line} --check --kernel classic")).expect(0);
    assert!(["warning", "stall", "--kernel tuned", "--dt"].iter().all(|word| classic.stderr.contains(word)));
    assert!(!classic.stdout.contains("passed") && classic.stderr.contains("has shown nothing"));
    // Here the bound is below the change, but each step is still only a few roundings.
    for line in ["heat bump.npy --dt 2e-8", "denoise bump.npy --dt 1e-4 --lambda 1"] {
        let report = folder.json(&format!("grid {line} --steps 20 --check --kernel classic"));
        assert!(report["check"]["note"].as_str().unwrap().contains("stalled"), "{report}");
    }
    folder.fails("grid heat bump.npy --dt 1e-20 --steps 2", 0, &["warning", "stall", "--backend cpu"]);
}

/// The tuned path's change is the CPU path's on these nodes, and the classic path warns.
#[track_caller]
fn assert_kept(folder: &Folder, initial: &[f64], line: &str, nodes: std::ops::Range<usize>) {
    let [(_, warning), (tuned, silence), (cpu, _)] =
        PATHS.map(|path| change(folder, initial, &format!("{line} {path}")));
    let error = relative_error(&tuned[nodes.clone()], &cpu[nodes]);
    assert!(error < 1e-4 && silence.is_empty() && warning.contains("stall"), "{error} {silence} {warning}");
}

#[test]
fn one_good_conductor_does_not_freeze_the_rest() {
    let folder = Folder::new();
    let initial = GRID.write(&folder, "bump.npy", bump);
    GRID.write(&folder, "k.npy", |x, y| if (x, y) == (0.25, 0.25) { 1e6 } else { 1.0 });
    assert_kept(
        &folder,
        &initial,
        "heat bump.npy --coefficient k.npy --face-mean arithmetic --steps 50",
        16 * 33..33 * 33,
    );
}

#[test]
fn a_ripple_on_a_plateau_far_above_the_sides_decays() {
    let folder = Folder::new();
    let initial =
        GRID.write(&folder, "u0.npy", |x, y| if bump(x, y) < 1e-9 { 0.0 } else { 1e6 + (20.0 * x).sin() });
    assert_kept(&folder, &initial, "heat u0.npy --steps 5", 16 * 33 + 8..16 * 33 + 25);
}

#[test]
fn denoising_keeps_a_tiny_step_and_noise_far_from_the_darkest_pixel() {
    let folder = Folder::new();
    let noise = |x: f64, y: f64| (1e4 * x * (y + 0.3)).sin();
    let initial = GRID.write(&folder, "image.npy", noise);
    assert_kept(&folder, &initial, "denoise image.npy --dt 1e-8 --steps 5", 0..33 * 33);
    let initial = GRID.write(&folder, "image.npy", |x, y| if x + y == 0.0 { 0.0 } else { 1e7 + noise(x, y) });
    assert_kept(&folder, &initial, "denoise image.npy --lambda 1 --steps 5", 16 * 33..33 * 33);
}

#[test]
fn a_run_that_slows_down_later_still_reaches_its_steady_state() {
    let (folder, grid) = (Folder::new(), Grid { columns: 17, rows: 3 });
    grid.write(&folder, "u0.npy", |x, _| x * x);
    let line = "grid heat u0.npy --boundary fixed,fixed,insulated,insulated --steps 4000 --out u.npy";
    assert!(folder.json(&format!("{line} --check"))["check"]["compared"].is_string());
    assert!(relative_error(&grid.read(&folder, "u.npy"), &grid.sample(|x, _| x)) < 1e-7);
    folder.fails(&format!("{line} --kernel classic"), 0, &["stall"]);
}

#[test]
fn ordinary_runs_keep_to_one_float_and_say_nothing() {
    let folder = Folder::new();
    for line in ["heat --size 48 --steps 2100", "denoise --size 48 --steps 20"] {
        assert_eq!(folder.run(&format!("grid {line} --kernel classic")).expect(0).stderr, "");
    }
}

#[test]
fn implicit_steps_that_start_within_the_tolerance_still_move() {
    let folder = Folder::new();
    for (level, dt, tolerance) in [(0.0, 1e-12, 1e-10), (1e9, 1e-3, 1e-10), (0.0, 1e-5, 1e-3)] {
        let initial = GRID.write(&folder, "u0.npy", |x, y| level + bump(x, y));
        let decay = (1.0 + dt * rate()).powi(-3) - 1.0;
        for path in PATHS {
            let line =
                format!("heat u0.npy --scheme implicit --dt {dt} --tolerance {tolerance} --steps 3 {path}");
            let error =
                relative_error(&change(&folder, &initial, &line).0, &GRID.sample(|x, y| decay * bump(x, y)));
            assert!(error < 1e-3, "{line}: {error}");
        }
    }
}

#[test]
fn large_fixed_values_do_not_drown_the_source() {
    let folder = Folder::new();
    GRID.write(&folder, "f.npy", |x, y| rate() * bump(x, y));
    let level = GRID.write(&folder, "v.npy", |_, _| 1e9);
    let (rise, _) = change(&folder, &level, "poisson f.npy --values v.npy");
    assert!(relative_error(&rise, &GRID.sample(bump)) < 2e-7);
}
