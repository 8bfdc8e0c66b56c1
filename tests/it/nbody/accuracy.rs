//! Known orbits, reference integrations, and conservation.

use std::f64::consts::TAU;

use super::{TUNED_AND_CPU, assert_below, cases, distance, number, rows, worst_distance};
use crate::support::{Folder, PATHS, reference};

/// Adds a tracer that moving the origin would round, so that the origin stays.
fn pin_the_origin(folder: &Folder, name: &str) {
    folder.write(name, [&folder.read(name)[..], b"0 1e-30 1e-30 1e-30 0 0 0\n"].concat());
}

#[test]
#[ignore = "needs QUADPASS_REFERENCE_DATA"]
fn a_cluster_of_128_ends_where_rebound_puts_it() {
    let folder = Folder::new();
    folder.copy(reference("nbody/nbabel_input128"), "input");
    for (softening, name, paths) in [(1.0 / 256.0, "eps256", &PATHS[..]), (0.0, "eps0", &TUNED_AND_CPU[..])] {
        folder.copy(reference(&format!("nbody/nbabel_input128.t0.25.{name}.txt")), "expected.txt");
        for path in paths {
            folder.json(&format!(
                "nbody input --softening {softening} --until 0.25 --out end.txt --check {path}"
            ));
            // The classic path holds a position in one float.
            let limit = if path.contains("classic") { 1e-7 } else { 2e-8 };
            assert_below(worst_distance(&folder, "end.txt", "expected.txt"), limit, path);
        }
    }
}

#[test]
#[ignore = "needs QUADPASS_REFERENCE_DATA"]
fn a_cluster_of_1024_keeps_its_energy_with_the_default_settings() {
    let folder = Folder::new();
    folder.copy(reference("nbody/nbabel_input1k"), "input");
    let report = folder.json("nbody input");
    assert_eq!((number(&report, "time"), number(&report, "bodies")), (0.5, 1024.0));
    assert_below(number(&report, "energy_error"), 3e-7, "the energy error");
}

#[test]
fn the_built_in_run_keeps_its_energy_to_five_parts_in_a_billion() {
    assert_below(number(&Folder::new().json("nbody"), "energy_error"), 5e-9, "the energy error");
}

#[test]
fn a_small_eta_takes_1024_bodies_below_a_part_in_a_billion() {
    let report = Folder::new().json("nbody --plummer 1024 --eta 0.0025");
    assert_eq!(report["precision"], "double-single");
    assert_below(number(&report, "energy_error"), 1e-9, "the energy error");
}

#[test]
fn a_cluster_far_off_centre_does_as_well_as_at_the_origin() {
    let folder = Folder::new();
    folder.json("nbody --plummer 128 --until 0 --out centred.txt --backend cpu");
    let shifted = |row: &Vec<f64>| {
        let cells = row
            .iter()
            .enumerate()
            .map(|(i, x)| (if (1..4).contains(&i) { x + 100.0 } else { *x }).to_string());
        cells.collect::<Vec<_>>().join(" ") + "\n"
    };
    folder.write("far.txt", rows(&folder, "centred.txt").iter().map(shifted).collect::<String>());
    let run = |flags: &str| {
        let report = folder.json(&format!("nbody {flags} --softening 0.00390625 --until 0.25"));
        (number(&report, "energy_error"), number(&report, "blocks"))
    };
    assert_below(run("far.txt").0, 1e-8, "the energy error");
    assert_below(run("far.txt --precision single").0, 1e-7, "the energy error in one float");

    pin_the_origin(&folder, "far.txt");
    let (centred, far, single) = (run("centred.txt"), run("far.txt"), run("far.txt --precision single"));
    assert_below(far.0 - centred.0, 5e-9, "the energy error's change");
    assert_below(far.1 / centred.1 - 1.0, 0.05, "the change in blocks");
    // In one float the forces are noisy, and the criterion must not chase that noise into ever shorter steps:
    // its guard allows a factor of 8, and rounding to a power of two another 2.
    assert!(single.0 > 10.0 * far.0 && single.1 < 16.0 * far.1, "{single:?} against {far:?}");
}

#[test]
fn closed_orbits_close() {
    let folder = cases();
    let orbits = [("figure8", 6.325_914_01, -1.287_141_991_766), ("kepler_e09", TAU, -0.125)];
    for (name, period, energy) in orbits {
        let schemes =
            ["--scheme shared", "--scheme individual --backend cpu", "--criterion jerk --backend cpu"];
        for flags in TUNED_AND_CPU.into_iter().chain(schemes) {
            let report = folder.json(&format!("nbody {name}.txt --until {period} --out end.txt {flags}"));
            assert_eq!(number(&report, "time"), period);
            assert_below(number(&report, "energy_initial") - energy, 1e-12, name);
            // Steps of a tenth of the time scale, to the fourth power.
            assert_below(worst_distance(&folder, "end.txt", &format!("{name}.txt")), 1e-4, flags);
        }
    }
}

#[test]
fn the_pythagorean_problem_starts_cold_and_gets_through_its_encounters() {
    let folder = cases();
    for path in TUNED_AND_CPU {
        folder.json(&format!(
            "nbody pythagorean.txt --until 10 --criterion jerk --eta 0.01 --out end.txt {path}"
        ));
        assert_below(distance(&rows(&folder, "end.txt")[0][1..3], &[0.778_480_41, 0.141_392_3]), 1e-4, path);
    }
}

#[test]
fn a_tight_binary_off_centre_needs_the_low_words() {
    let folder = cases();
    let error = |flags: &str| {
        let line = format!(
            "nbody binary_offcentre.txt --until 0.0002 --criterion jerk --max-energy-error 1 {flags}"
        );
        number(&folder.json(&line), "energy_error")
    };
    assert_below(error("--precision single"), 2.7e-7, "one float, about the binary's own centre");

    pin_the_origin(&folder, "binary_offcentre.txt");
    TUNED_AND_CPU.into_iter().for_each(|path| assert_below(error(path), 2.7e-7, path));
    assert!(error("--precision single") > 1e-5);
}

#[test]
fn the_earth_takes_a_year_in_si_units() {
    const GRAVITY: f64 = 6.6743e-11;
    let folder = cases();
    let [sun, earth] = &rows(&folder, "sun_earth_si.txt")[..] else { panic!("two bodies") };
    let year = TAU * (earth[1].powi(3) / (GRAVITY * (sun[0] + earth[0]))).sqrt();
    for path in PATHS {
        let line =
            format!("nbody sun_earth_si.txt --gravity {GRAVITY} --until {year} --out end.txt --forces f.npy");
        folder.json(&format!("{line} {path}"));
        let end = rows(&folder, "end.txt");
        let separation: Vec<f64> = (1..4).map(|axis| end[1][axis] - end[0][axis]).collect();
        assert_below(distance(&separation, &earth[1..4]) / earth[1], 1e-4, path);

        let (shape, forces) = folder.read_npy::<f64>("f.npy");
        let (potential, pull) = (-GRAVITY * sun[0] / earth[1], -GRAVITY * sun[0] / (earth[1] * earth[1]));
        assert_eq!((shape, end[1][0]), (vec![2, 7], earth[0]));
        for (found, expected) in [(forces[7], pull), (forces[11], pull * TAU / year), (forces[13], potential)]
        {
            assert_below(found / expected - 1.0, 1e-4, path);
        }
    }
}

#[test]
fn one_body_goes_straight_and_a_tracer_pulls_on_nothing() {
    let folder = cases();
    folder.write("tracers.txt", "1 0 0 0 0 0 0\n0 1 0 0 0 1 0\n0 1 0 0 0 1 0\n");
    for path in PATHS {
        let report = folder.json(&format!("nbody one.txt --until 1e6 --out end.txt {path}"));
        assert_eq!(rows(&folder, "end.txt"), [[1.0, 1e6, 0.0, 0.0, 1.0, 0.0, 0.0]]);
        assert_eq!(number(&report, "energy_error"), 0.0);

        folder.json(&format!("nbody tracers.txt --until 1 --out end.txt {path}"));
        let end = rows(&folder, "end.txt");
        assert_eq!(end[0], [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
        assert_below(distance(&end[2][1..3], &[1_f64.cos(), 1_f64.sin()]), 1e-5, path);
    }
}

#[test]
fn each_integrator_shows_its_order() {
    let folder = Folder::new();
    folder.write("circle.txt", "4 1 0 0 0 1 0\n4 -1 0 0 0 -1 0\n");
    for (integrator, order, dt) in [("hermite", 4.0, 0.125), ("rk2", 2.0, 0.02), ("leapfrog", 2.0, 0.02)] {
        for path in TUNED_AND_CPU {
            let error = |dt: f64| {
                folder.json(&format!(
                    "nbody circle.txt --integrator {integrator} --dt {dt} --until 2 --out end.txt {path}"
                ));
                distance(&rows(&folder, "end.txt")[0][1..3], &[2_f64.cos(), 2_f64.sin()])
            };
            let measured = (error(dt) / error(dt / 2.0)).log2();
            assert_below(measured - order, 0.25, &format!("{integrator} {path}"));
        }
    }
}
