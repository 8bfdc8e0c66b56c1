//! SPH against hydrostatics, and against an experiment.

use super::{number, run_scene};
use crate::support::Folder;

/// A column's worst errors, as shares of the right values.
#[derive(Debug)]
struct Errors {
    /// Of any particle that is deeper than its reach. Nearer the surface, a sum lacks neighbours.
    density: f64,
    /// Of the mean over any fifth of the column but the top one.
    pressure: f64,
}

/// A column 1 high and 15 particles deep, which drag brings to rest.
fn resting_column(flags: &str) -> Errors {
    let keys = "count = 375\ngravity = [0, -9.81, 0]\ndrag = 90\nfluid = { sound_speed = 31.3 }
                container = { min = [0, 0, 0], max = [0.3333, 1.5, 0.3333] }
                block = [{ min = [0, 0, 0], max = [0.3333, 1, 0.3333], jitter = 0.02 }]";
    let folder = Folder::new();
    let (report, end) = run_scene(&folder, keys, &[], &format!("--pressure fluid.npy {flags}"));
    let fluid = folder.read_npy::<f64>("fluid.npy").1;
    let mut column: Vec<_> =
        end.iter().zip(fluid.chunks(2)).map(|(p, row)| (p.x.y, row[0], row[1])).collect();
    column.sort_by(|a, b| b.0.total_cmp(&a.0));
    let deep = column.iter().filter(|(y, ..)| *y < column[0].0 - 4.8 * number(&report, "radius"));
    let density = deep.map(|(_, density, _)| (density / 1000.0 - 1.0).abs()).fold(0.0, f64::max);
    // The pressure in the middle of a fifth is the weight of the water above it.
    let fifths = column.chunks(75).zip(0..).skip(1).map(|(fifth, above)| {
        let mean = fifth.iter().map(|(.., pressure)| pressure).sum::<f64>() / 75.0;
        (mean / (9810.0 * (f64::from(above) + 0.5) / 5.0) - 1.0).abs()
    });
    Errors { density, pressure: fifths.fold(0.0, f64::max) }
}

#[test]
fn a_resting_column_has_its_density_and_hydrostatic_pressure() {
    let errors = resting_column("--steps 200 --check");
    assert!(errors.density < 0.011 && errors.pressure < 0.063, "{errors:?}");
}

#[test]
fn footprints_hold_a_column_as_well_as_the_manual_says() {
    let [early, late] = [80, 200].map(|steps| resting_column(&format!("--steps {steps} --kernel classic")));
    assert!(late.density < 0.012 && late.pressure < 0.032, "{late:?}");
    assert!(early.density < 0.031 && (0.5..0.57).contains(&early.pressure), "{early:?}");
}

/// Martin and Moyce (1952): t √(2g/a), and the front's x/a, for a column a wide and 2a high.
const MEASURED: [(f64, f64); 6] =
    [(1.19, 1.44), (1.63, 1.89), (1.98, 2.33), (2.32, 2.78), (2.65, 3.22), (2.98, 3.67)];
/// Their gate took time to lift, so the simulation is read this much earlier.
const GATE: f64 = 0.15;

/// The front's worst error, with so many particles `across` a column that is three of them thick.
fn collapsing_column(across: u32) -> f64 {
    // With a = 1 and g = 1/2, time is already in their unit.
    let (count, dt, thickness) = (6 * across * across, 0.1 / f64::from(across), 3.0 / f64::from(across));
    let keys = format!(
        "count = {count}\ndt = {dt}\ngravity = [0, -0.5, 0]\nfluid = {{ sound_speed = 10 }}
         container = {{ min = [0, 0, 0], max = [6, 3, {thickness}] }}
         block = [{{ min = [0, 0, 0], max = [1, 2, {thickness}], jitter = 0.02 }}]"
    );
    let (folder, mut state, mut done, mut worst) = (Folder::new(), Vec::new(), 0.0, 0.0);
    for (time, measured) in MEASURED {
        let step = ((time - GATE) / dt).round();
        let (report, later) = run_scene(&folder, &keys, &state, &format!("--steps {}", step - done));
        let front = later.iter().map(|p| p.x.x).fold(0.0, f64::max) + number(&report, "radius");
        println!("at {time}, {front:.3} for {measured}");
        (state, done, worst) = (later, step, (front / measured - 1.0).abs().max(worst));
    }
    worst
}

#[test]
fn a_collapsing_column_keeps_pace_with_martin_and_moyce() {
    assert!(collapsing_column(10) < 0.03);
}

#[test]
fn at_half_the_spacing_the_front_is_as_far_off_as_the_manual_says() {
    assert!((0.05..0.06).contains(&collapsing_column(20)));
}
