//! The core, the hardest binary and the escapers; and a resume with other settings.

use std::collections::HashMap;
use std::f64::consts::PI;

use quadpass::Backend;
use quadpass::systems::nbody::{Settings, Simulation, plummer};

use super::{assert_below, cases, distance, number, rows, worst_distance};
use crate::support::{Folder, PATHS};

/// Each row of `d.csv`, without its empty cells.
fn table(folder: &Folder) -> Vec<HashMap<String, f64>> {
    let text = String::from_utf8(folder.read("d.csv")).unwrap();
    let names: Vec<&str> = text.lines().next().unwrap().split(',').collect();
    let row = |line: &str| {
        assert_eq!(line.split(',').count(), names.len());
        let cells = names.iter().zip(line.split(',')).filter(|(_, cell)| !cell.is_empty());
        cells.map(|(name, cell)| (name.to_string(), cell.parse().unwrap())).collect()
    };
    text.lines().skip(1).map(row).collect()
}

/// The reference sorts every distance from every body. The masses differ, and a far clump moves the centre of mass.
#[test]
fn the_core_is_that_of_casertano_and_hut() {
    let mut cluster = plummer(200, 2).unwrap();
    for (index, body) in cluster.bodies.iter_mut().enumerate() {
        body.mass *= (1 + index % 3) as f64;
        body.position[0] += if index < 20 { 50.0 } else { 0.0 };
    }
    let bodies = &cluster.bodies;
    let by_distance = |from: &[f64]| {
        let mut all: Vec<_> = bodies.iter().map(|body| (distance(from, &body.position), body.mass)).collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all
    };
    let density =
        |near: Vec<(f64, f64)>| near[1..6].iter().map(|(_, mass)| mass).sum::<f64>() / near[6].0.powi(3);
    let densities: Vec<f64> = bodies.iter().map(|body| density(by_distance(&body.position))).collect();
    let mean = |value: &dyn Fn([f64; 3]) -> f64| {
        let weighted = bodies.iter().zip(&densities).map(|(body, density)| density * value(body.position));
        weighted.sum::<f64>() / densities.iter().sum::<f64>()
    };
    let centre = [0, 1, 2].map(|axis| mean(&|x| x[axis]));

    let mut run = Simulation::new(&Backend::Cpu, &cluster, &Settings::default()).unwrap();
    let found = run.structure().unwrap();
    assert_below(distance(&found.density_centre, &centre), 1e-12, "the centre");
    assert_below(found.core_radius - mean(&|x| distance(&x, &centre)), 1e-12, "the core radius");
    let (mut inside, mass) = (0.0, bodies.iter().map(|body| body.mass).sum::<f64>());
    let tenth = by_distance(&centre).into_iter().find(|(_, each)| {
        inside += each;
        inside >= mass / 10.0
    });
    assert_below(found.lagrangian_radii[0] - tenth.unwrap().0, 1e-12, "the radius of a tenth of the mass");
    assert!(run.diagnostics().unwrap().lagrangian_radii[0] > 10.0 * found.lagrangian_radii[0]);
}

/// For a Plummer sphere of radius a, ∫ρ²r dV / ∫ρ² dV is 32a / 15π, and a is 3π/16.
#[test]
fn a_plummer_sphere_has_a_core_radius_of_two_fifths() {
    let mut run = Simulation::new(&Backend::Cpu, &plummer(3000, 1).unwrap(), &Settings::default()).unwrap();
    let found = run.structure().unwrap();
    // About 500 bodies carry the weight, which leaves a scatter of 3%.
    assert_below(found.core_radius / (32.0 / (15.0 * PI) * 3.0 * PI / 16.0) - 1.0, 0.06, "the core radius");
    assert_below(distance(&found.density_centre, &[0.0; 3]), 0.05, "the centre");
}

/// Bodies 2 and 4 circle each other 0.01 apart. Bodies 1 and 3 are closer, but too fast to be bound, and escape.
#[test]
fn the_hardest_binary_and_the_escapers_are_those_worked_by_hand() {
    let folder = Folder::new();
    let bodies = [
        "0.5 9 0 0 0 0 100",
        "1 0.0075 0 0 0 30 0",
        "0.5 9.001 0 0 0 0 -100",
        "3 -0.0025 0 0 0 -10 0",
        "1 0 5 0 0 0 0",
        "0 0 -5 0 9 0 0",
    ];
    folder.write("bodies.txt", bodies.join("\n"));
    for path in PATHS {
        folder
            .json(&format!("nbody bodies.txt --gravity 4 --until 0 --diagnostics d.csv --plot d.svg {path}"));
        let row = &table(&folder)[0];
        let names = ["binary_first", "binary_second", "escapers", "escaping_mass"];
        assert_eq!(names.map(|name| row[name]), [2.0, 4.0, 3.0, 1.0]);
        assert_below(row["binary_axis"] - 0.01, 1e-15, "the semi-major axis");
        assert_below(row["binary_energy"] - 4.0 * 3.0 / (2.0 * 0.01), 1e-10, "the binding energy");
    }
    let plot = String::from_utf8(folder.read("d.svg")).unwrap();
    assert!(["core radius", "binding energy", "escapers"].iter().all(|words| plot.contains(words)));
}

#[test]
fn a_run_that_stopped_on_its_energy_goes_on_with_a_smaller_eta() {
    let (folder, outputs) = (cases(), "--every 0.7 --diagnostics d.csv --checkpoint run --backend cpu");
    let line = format!("nbody kepler_e09.txt --until 21 --eta 0.2 --max-energy-error 1e-5 {outputs}");
    folder.fails(&line, 1, &["smaller --eta"]);
    let before = table(&folder);
    let output =
        folder.run(&format!("nbody --resume run --eta 0.002 --json --plot d.svg {outputs}")).expect(0);
    assert!(output.stderr.contains("--eta changes from 0.2 to 0.002") && output.stderr.contains("afresh"));
    let (report, after, last) = (output.json(), table(&folder), before.last().unwrap());
    assert_eq!((number(&report, "energy_initial"), number(&report, "time")), (last["energy"], 21.0));
    assert!(after.len() == 31 && after[..before.len()] == before && last["energy_error"] > 1e-5);
    assert_eq!(after[30]["energy_error"], number(&report, "energy_error"));
    assert!(String::from_utf8(folder.read("d.svg")).unwrap().contains("energy, afresh at t = "));
}

#[test]
fn a_resume_with_another_softening_is_a_new_run_from_its_snapshot_and_resumes_in_turn() {
    let methods = [
        "",
        "--kernel classic",
        "--scheme individual --backend cpu",
        "--dt 0.01",
        "--integrator rk2 --dt 0.01",
    ];
    for flags in methods {
        let folder = Folder::new();
        folder.json(&format!(
            "nbody --plummer 7 --softening 0.05 --until 0.17 --checkpoint a --out a.txt {flags}"
        ));
        let change = format!("nbody --resume a --softening 0.3 {flags}");
        let resumed = folder.json(&format!("{change} --until 0.4 --out resumed.txt --check"));
        let fresh = folder.json(&format!("nbody a.txt --softening 0.3 --until 0.4 --out fresh.txt {flags}"));
        assert_eq!(
            [&resumed["energy_initial"], &resumed["softening"]],
            [&fresh["energy_initial"], &0.3.into()]
        );
        // The two take other steps. The old softening would leave them over 10⁻³ apart.
        assert_below(worst_distance(&folder, "resumed.txt", "fresh.txt"), 1e-5, flags);

        folder.json(&format!("{change} --until 0.2 --checkpoint b"));
        folder.json(&format!("nbody --resume b --until 0.4 --out twice.txt {flags}"));
        assert_eq!(rows(&folder, "twice.txt"), rows(&folder, "resumed.txt"), "{flags}");
    }
}

#[test]
fn a_collision_is_passed_by_resuming_with_a_softening() {
    let folder = cases();
    folder.fails("nbody headon.txt --until 2 --checkpoint run --backend cpu", 1, &["give --softening"]);
    folder.fails("nbody --resume run --softening 1e300 --backend cpu", 2, &["--softening"]);
    assert_eq!(folder.json("nbody --resume run --softening 0.01 --backend cpu")["time"], 2.0);
}

/// Both files are of the figure of eight at t = 0.3, with a row every 0.1.
#[test]
fn rows_from_version_1_leave_the_new_columns_empty() {
    let folder = cases();
    for (file, columns) in [("diagnostics-v1", 17), ("diagnostics-v2", 32)] {
        folder.json(&format!("nbody --resume {file}.checkpoint --until 0.5 --every 0.1 --diagnostics d.csv"));
        let table = table(&folder);
        assert_eq!(
            table.iter().map(HashMap::len).collect::<Vec<_>>(),
            [&[columns; 4][..], &[32; 2]].concat()
        );
        for row in &table {
            assert_eq!(
                row["energy_error"],
                ((row["energy"] - table[0]["energy"]) / table[0]["energy"]).abs()
            );
        }
    }
}
