//! Where floats or a fixed step are not enough, a run is right or says so.

use super::{assert_below, cases, distance, rows, worst_distance};
use crate::support::{Folder, PATHS};

const STATION: &str = "nbody station.txt --gravity 6.6743e-11";

/// Asserts that a run has a warning with all the `words`, on standard error and in its report.
#[track_caller]
fn warns(folder: &Folder, line: &str, words: &[&str]) -> serde_json::Value {
    let output = folder.run(&format!("{line} --json")).expect(0);
    for text in [&output.stderr, &output.json()["warnings"].to_string()] {
        assert!(words.iter().all(|word| text.contains(word)), "{words:?} not in: {text}");
    }
    output.json()
}

#[track_caller]
fn is_quiet(folder: &Folder, line: &str) {
    assert_eq!(folder.json(line)["warnings"].to_string(), "null", "{line}");
}

#[test]
fn a_pair_closer_than_the_least_softening_is_right_or_named() {
    let (folder, line) = (cases(), "nbody close-pair.txt --until 0 --forces f.npy");
    warns(&folder, line, &["bodies 1 and 2", "1.0e-12", "softens", "--backend cpu"]);
    folder.fails(&format!("{line} --check"), 1, &["differs from the CPU"]);
    for path in ["--backend cpu", "--kernel classic"] {
        is_quiet(&folder, &format!("{line} {path}"));
        assert_below(folder.read_npy::<f64>("f.npy").1[0] / 1e24 - 1.0, 1e-6, path);
    }
}

#[test]
fn a_space_station_needs_two_floats_and_with_one_passes_no_check() {
    let folder = cases();
    let rough = [("--precision single", "--precision double-single"), ("--kernel classic", "--kernel tuned")];
    for (path, remedy) in rough {
        for method in ["", "--integrator rk2 --dt 10"] {
            let line = format!("{STATION} --until 300 --check {method} {path}");
            assert!(warns(&folder, &line, &["bodies 2 and 3", remedy])["check"]["compared"].is_null());
        }
    }
    is_quiet(&folder, &format!("{STATION} --until 86400 --out tuned.txt"));
    is_quiet(&folder, &format!("{STATION} --until 86400 --out cpu.txt --backend cpu"));
    assert_below(worst_distance(&folder, "tuned.txt", "cpu.txt") / 6.8e6, 1e-3, "the share of its orbit");
}

#[test]
fn a_fixed_step_too_long_for_a_tracer_is_named_on_every_path() {
    let folder = cases();
    for path in PATHS {
        let line = format!("nbody comet.txt --until 1.2 --integrator leapfrog --dt 0.004 {path}");
        warns(&folder, &line, &["bodies 1 and 2", "1.3e-3", "too long for that orbit", "--dt below 1.1e-5"]);
    }
    // The CPU path throws the tracer out too, so agreement with it shows nothing.
    let report = warns(&folder, "nbody comet.txt --until 1.2 --dt 0.004 --check", &["too long"]);
    assert!(report["check"]["compared"].is_null());
    // It first passes the star at t = 1.11.
    is_quiet(&folder, "nbody comet.txt --until 1 --integrator leapfrog --backend cpu");
    is_quiet(&folder, "nbody comet.txt --until 3 --out end.txt");
    let comet = &rows(&folder, "end.txt")[1];
    let energy = distance(&comet[4..], &[0.0; 3]).powi(2) / 2.0 - 1.0 / distance(&comet[1..4], &[0.0; 3]);
    assert_below(energy - (0.05 * 0.05 / 2.0 - 1.0), 1e-3, "the tracer's energy");
}

#[test]
fn a_step_too_short_for_one_float_is_named() {
    let (folder, line) = (cases(), "nbody figure8.txt --until 1e-6 --integrator rk2 --dt 1e-8");
    for path in ["--precision single", "--kernel classic"] {
        warns(&folder, &format!("{line} {path}"), &["rounds much of it away", "--dt"]);
    }
    is_quiet(&folder, &format!("{line} --out tuned.txt"));
    is_quiet(&folder, &format!("{line} --out cpu.txt --backend cpu"));
    assert_below(worst_distance(&folder, "tuned.txt", "cpu.txt"), 1e-12, "the distance");
}

#[test]
fn a_pull_too_weak_for_a_float_is_named() {
    let folder = Folder::new();
    folder.write("far.txt", "1 -1 0 0 0 0 0\n1 1 0 0 0 0 0\n0 0 1e14 0 0 0 0\n");
    warns(&folder, "nbody far.txt --until 0", &["body 3", "too weak", "--backend cpu"]);
    is_quiet(&folder, "nbody far.txt --until 0 --backend cpu");
}

#[test]
fn a_system_far_from_the_origin_is_right_in_one_float_and_resumes_there() {
    let folder = Folder::new();
    folder.write("far.txt", "4 100000001 -3e7 0 0 1 0\n4 99999999 -3e7 0 0 -1 0\n");
    for flags in ["--precision single", "--kernel classic", "--integrator leapfrog --precision single"] {
        is_quiet(&folder, &format!("nbody far.txt --until 0 --out same.txt {flags}"));
        assert_eq!(rows(&folder, "same.txt"), rows(&folder, "far.txt"));
        is_quiet(&folder, &format!("nbody far.txt --until 0.5 --checkpoint run {flags}"));
        is_quiet(&folder, &format!("nbody --resume run --until 1 --out end.txt --check {flags}"));
        let expected = [1e8 + 1_f64.cos(), -3e7 + 1_f64.sin(), 0.0];
        assert_below(distance(&rows(&folder, "end.txt")[0][1..4], &expected), 1e-5, flags);
    }
}

#[test]
fn a_fast_system_is_right_and_a_fast_pair_within_a_slow_one_is_named() {
    let folder = Folder::new();
    let pair = "4 1 0 0 0 1 3000000.1\n4 -1 0 0 0 -1 3000000.3\n";
    folder.write("fast.txt", pair);
    is_quiet(&folder, "nbody fast.txt --until 1 --out cpu.txt --backend cpu");
    assert_below(
        rows(&folder, "cpu.txt").iter().map(|row| row[3] / 2.0).sum::<f64>() - 3_000_000.2,
        1e-8,
        "z",
    );
    for flags in ["", "--precision single", "--integrator leapfrog --precision single"] {
        is_quiet(&folder, &format!("nbody fast.txt --until 1 --out end.txt --check {flags}"));
        assert_below(worst_distance(&folder, "end.txt", "cpu.txt"), 1e-5, flags);
    }
    folder.write("flyby.txt", format!("{pair}1000 1e4 0 0 0 0 0\n"));
    warns(&folder, "nbody flyby.txt --until 1", &["bodies 1 and 2", "--backend cpu"]);
}

#[test]
fn ordinary_runs_have_no_warning() {
    let folder = cases();
    let runs = ["--plummer 64 --until 0.2", "figure8.txt --until 1", "kepler_e09.txt", "one.txt"];
    for run in runs {
        for flags in ["", "--precision single", "--integrator leapfrog --precision single"] {
            is_quiet(&folder, &format!("nbody {run} {flags}"));
        }
    }
    is_quiet(&folder, "nbody pythagorean.txt --until 2");
}
