//! A coefficient that jumps, and the two means on a face.

use super::{Grid, relative_error};
use crate::support::{Folder, PATHS};

const WALL: &str =
    "grid poisson f.npy --coefficient k.npy --boundary fixed,fixed,insulated,insulated --out u.npy";

#[test]
fn an_insulator_one_node_thick_passes_the_flux_of_layers_in_series() {
    let (folder, grid) = (Folder::new(), Grid { columns: 65, rows: 5 });
    let h = grid.spacing();
    grid.write(&folder, "f.npy", |_, _| 0.0);
    grid.write(&folder, "v.npy", |x, _| x);
    grid.write(&folder, "k.npy", |x, _| if x == 0.5 { 1e-6 } else { 1.0 });
    let flux = |flags: &str| {
        let report = folder.json(&format!("{WALL} --values v.npy {flags}"));
        assert!(
            !flags.contains("--check") || flags.contains("cpu") || report["check"]["compared"].is_string()
        );
        grid.read(&folder, "u.npy")[1] / h
    };
    let in_series = 1.0 / (1.0 - h + h / 1e-6);
    for path in PATHS {
        assert!(
            (flux(&format!("--face-mean harmonic --check {path}")) / in_series - 1.0).abs() < 1e-4,
            "{path}"
        );
    }
    assert!((in_series - 6.4e-5).abs() < 1e-8 && (flux("") - 0.97).abs() < 0.005);
}

#[test]
fn across_a_jump_only_the_harmonic_mean_is_of_second_order() {
    // −(k u')' = 1 with k = 1 and then 10. The flux is c − x, and c makes u(1) = 0.
    let c = 13.0 / 44.0;
    let rise = |x: f64| c * x - x * x / 2.0;
    let exact = |x: f64, _| if x < 0.5 { rise(x) } else { rise(0.5) + (rise(x) - rise(0.5)) / 10.0 };
    let folder = Folder::new();
    for (mean, order) in [("arithmetic", 1.0), ("harmonic", 2.0)] {
        // An odd number of cells puts the jump midway between two nodes.
        let errors = [63, 189].map(|cells| {
            let grid = Grid { columns: cells + 1, rows: 3 };
            grid.write(&folder, "f.npy", |_, _| 1.0);
            grid.write(&folder, "k.npy", |x, _| if x < 0.5 { 1.0 } else { 10.0 });
            folder.json(&format!("{WALL} --face-mean {mean}"));
            relative_error(&grid.read(&folder, "u.npy"), &grid.sample(exact))
        });
        assert!(((errors[0] / errors[1]).log(3.0) - order).abs() < 0.1, "{mean}: {errors:?}");
    }
}

#[test]
fn the_harmonic_mean_is_suggested_only_where_k_jumps_and_no_mean_was_chosen() {
    let (folder, grid) = (Folder::new(), Grid { columns: 17, rows: 9 });
    grid.write(&folder, "smooth.npy", |x, _| (5.0 * x).exp());
    grid.write(&folder, "jump.npy", |_, y| if y < 0.2 { 1.0 } else { 2.0 });
    let notes = |flags: &str| {
        folder.run(&format!("grid heat --steps 1 --backend cpu --coefficient {flags}")).expect(0).stderr
    };
    assert!(notes("jump.npy").contains("use --face-mean harmonic"));
    assert!(notes("jump.npy --stencil 9").contains("use --stencil 5 --face-mean harmonic"));
    for quiet in ["smooth.npy", "jump.npy --face-mean harmonic", "jump.npy --face-mean arithmetic"] {
        assert_eq!(notes(quiet), "");
    }
    folder.fails("grid heat --coefficient jump.npy --stencil 9 --face-mean harmonic", 2, &["5-point"]);
}
