//! `quadpass qcd pion`.

use std::f64::consts::TAU;

use num_complex::Complex64;

use super::{assert_correlator, number, numbers};
use crate::support::{Folder, PATHS, repository};

fn with_small_configuration() -> Folder {
    let folder = Folder::new();
    folder.copy(repository("tests/fixtures/qcd/small.ildg"), "small");
    folder
}

/// C(t) of free Wilson quarks on 4³×32, from S(p) = (a − iΣγb) / (a² + b²).
fn momentum_space_slice(kappa: f64, t: u32) -> f64 {
    let of_spatial_momentum = |wave: u32| {
        let mut parts = [Complex64::ZERO; 5];
        for n in 0..32 {
            let [x, y, z] = [wave % 4, wave / 4 % 4, wave / 16].map(|k| TAU * f64::from(k) / 4.0);
            let p = [x, y, z, TAU * (f64::from(n) + 0.5) / 32.0];
            let b = p.map(|p| 2.0 * kappa * p.sin());
            let numerators =
                [1.0 - 2.0 * kappa * p.map(f64::cos).iter().sum::<f64>(), b[0], b[1], b[2], b[3]];
            let denominator: f64 = numerators.iter().map(|part| part * part).sum();
            for (part, numerator) in parts.iter_mut().zip(numerators) {
                *part += Complex64::cis(p[3] * f64::from(t)) * numerator / denominator / 32.0;
            }
        }
        parts.iter().map(Complex64::norm_sqr).sum::<f64>()
    };
    (0..64).map(of_spatial_momentum).sum::<f64>() * 12.0 / 64.0
}

#[test]
fn a_long_free_lattice_matches_momentum_space_or_the_user_is_told() {
    let folder = Folder::new();
    folder.json("qcd generate --dims 4,4,4,32 --sweeps 0 --out free.ildg --backend cpu");
    let solve = |flags: &str| {
        folder.run(&format!("qcd pion free.ildg --fermion wilson --kappa 0.10 --json {flags}")).expect(0)
    };
    let exact: Vec<f64> = (0..32).map(|t| momentum_space_slice(0.1, t)).collect();

    let tight = solve("--tolerance 1e-13");
    assert_correlator(&tight.json()["solves"][0], &exact, "the free field");
    assert!(number(&tight.json()["solves"][0]["residual"]) <= 1e-13);
    assert_eq!(tight.stderr, "");

    let loose = solve("--tolerance 1e-5");
    assert!(loose.stderr.contains("too small for a tolerance of 1e-5"), "{}", loose.stderr);
    let solve = &loose.json()["solves"][0];
    for ((found, exact), uncertainty) in
        numbers(&solve["correlator"]).iter().zip(exact).zip(numbers(&solve["uncertainty"]))
    {
        assert!((found - exact).abs() <= uncertainty * found.max(exact), "{found} for {exact}");
    }
}

#[test]
fn the_built_in_configuration_is_the_one_that_generate_makes() {
    let folder = Folder::new();
    folder.json("qcd generate --out default.ildg");
    let built_in = folder.json("qcd pion --mass 0.5 --check");
    assert_eq!(built_in["solves"], folder.json("qcd pion default.ildg --mass 0.5")["solves"]);
    assert_eq!(built_in["check"]["ok"], true);
}

#[test]
fn files_hold_what_the_report_says() {
    let folder = with_small_configuration();
    let report = folder.json("qcd pion small --mass 0.4,0.2 --out c.csv --plot c.svg --propagator s.npy");
    let (shape, propagator) = folder.read_npy::<Complex64>("s.npy");
    assert_eq!(shape, [2, 4, 2, 2, 2, 3, 3]);
    let table = String::from_utf8(folder.read("c.csv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows[0][..4], ["t", "correlator_mass_0.4", "effective_mass_mass_0.4", "correlator_mass_0.2"]);
    for (index, slice) in propagator.chunks(8 * 9).enumerate() {
        let (mass, t) = (index / 4, index % 4);
        let reported = number(&report["solves"][mass]["correlator"][t]);
        assert!((slice.iter().map(Complex64::norm_sqr).sum::<f64>() / reported - 1.0).abs() < 1e-13);
        assert_eq!(rows[1 + t][1 + 2 * mass].parse::<f64>().unwrap(), reported);
        assert_eq!(
            rows[1 + t][2 + 2 * mass].parse().ok(),
            report["solves"][mass]["effective_mass"][t].as_f64()
        );
    }
    let plot = String::from_utf8(folder.read("c.svg")).unwrap();
    assert!(["effective mass", "mass 0.4", "mass 0.2"].iter().all(|label| plot.contains(label)));

    let report = folder.json("qcd pion small --kappa 0.1 --backend cpu --out c.npy --propagator s.npy");
    assert_eq!(folder.read_npy::<f64>("c.npy"), (vec![1, 4], numbers(&report["solves"][0]["correlator"])));
    assert_eq!(folder.read_npy::<Complex64>("s.npy").0, [4, 2, 2, 2, 12, 12]);
}

#[test]
fn a_missed_tolerance_is_reported_by_its_true_residual() {
    let folder = with_small_configuration();
    for path in PATHS {
        let single = format!("qcd pion small --mass 0.05,0.3 --precision single {path}");
        let residual = number(&folder.json(&single)["solves"][0]["residual"]);
        assert!((1e-9..=1e-5).contains(&residual), "{path}: {residual}");

        let missed = folder.run(&format!("{single} --tolerance 1e-11 --out c.csv --json")).expect(1);
        assert!(number(&missed.json()["solves"][1]["residual"]) > 1e-9, "{path}");
        assert!(missed.stderr.contains("--precision mixed") && !folder.path("c.csv").exists());
    }
    folder.fails("qcd pion small --mass 0.1 --max-iterations 3", 1, &["true residual", "--max-iterations"]);
    folder.fails("qcd pion small --mass 0.1 --tolerance 1e-300", 1, &["rounding errors"]);
}

#[test]
fn the_ends_of_the_range_of_masses_are_solved() {
    let report = with_small_configuration().json("qcd pion small --mass 1e-6,1000 --check");
    assert!((number(&report["solves"][1]["correlator"][0]) / 3e-6 - 1.0).abs() < 1e-5);
}

#[test]
fn bad_flags_are_refused_by_cause() {
    let many = vec!["0.1"; 33].join(",");
    for (flags, cause) in [
        ("--fermion wilson --mass 0.1", "takes --kappa"),
        ("--fermion staggered --kappa 0.1", "takes --mass"),
        ("--kappa 0.1 --mass 0.1", "only that one"),
        ("--kappa 1e300", "from 1e-6 to 1"),
        ("--mass 0.1,nan", "from 1e-6 to 1000"),
        (&format!("--mass {many}"), "from 1 to 32"),
        ("--tolerance 1", "below 1"),
        ("--max-iterations 0", "from 1 to 1000000"),
        ("--out c.txt", ".csv"),
        ("--out s.npy --propagator s.npy", "give each its own"),
    ] {
        Folder::new().fails(&format!("qcd pion {flags}"), 2, &[cause]);
    }
}

#[test]
fn the_tolerances_that_the_manual_promises_are_reached() {
    let folder = with_small_configuration();
    for flags in ["--precision mixed --tolerance 1e-14", "--precision single --tolerance 1e-6"] {
        for quark in ["--mass 0.5", "--kappa 0.1"] {
            folder.json(&format!("qcd pion small {quark} {flags}"));
        }
    }
}

#[test]
fn check_counts_only_what_its_bound_can_show() {
    let folder = with_small_configuration();
    let compared =
        |flags: &str| folder.json(&format!("qcd pion small --check {flags}"))["check"]["compared"].clone();
    assert!(compared("--mass 0.5").to_string().contains("4 of 4 time slices"));
    assert!(compared("--mass 1000 --tolerance 1e-5").to_string().contains("3 of 4 time slices"));
    assert!(compared("--kappa 0.13 --tolerance 0.1").is_null());
}
