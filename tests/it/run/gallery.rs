//! The programs in examples/gallery/, against f64 references that are written from their equations. Each reference
//! starts from the program's own state after one step.

#[path = "../../../examples/gallery/reference.rs"]
mod reference;

use std::fs;

use crate::support::{Folder, files_under, repository};
use reference::{Fluid, Torus, each};

fn with_gallery() -> Folder {
    let folder = Folder::new();
    for path in
        ["toml", "frag", "vert", "glsl"].iter().flat_map(|extension| files_under("examples", extension))
    {
        folder.copy(&path, path.strip_prefix(repository("examples")).unwrap().to_str().unwrap());
    }
    folder
}

/// The `arrays` of a program at the end of a run.
fn results<const N: usize>(folder: &Folder, name: &str, flags: &str, arrays: [&str; N]) -> [Vec<f64>; N] {
    let outputs = arrays.map(|array| format!("{array}={array}.npy")).join(" ");
    folder.json(&format!("run gallery/{name}/program.toml {flags} --output {outputs}"));
    arrays.map(|array| folder.read_npy::<f32>(&format!("{array}.npy")).1.into_iter().map(f64::from).collect())
}

fn furthest(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap()
}

/// The bound must be far less than what the steps changed, or doing nothing would pass.
#[track_caller]
fn assert_near(actual: &[f64], expected: &[f64], start: &[f64], bound: f64) {
    assert!(furthest(actual, expected) <= bound, "{:e} is past {bound:e}", furthest(actual, expected));
    assert!(furthest(start, expected) > 5.0 * bound);
}

#[test]
fn the_fluid_advects_and_projects() {
    let (folder, arrays, steps) = (with_gallery(), ["velocity", "dye", "pressure"], 12);
    let start = results(&folder, "fluid", "--size 64 --steps 1", arrays);
    let [velocity, dye, pressure] = start.clone();
    let mut fluid = Fluid { side: 64, velocity, dye, pressure };
    (0..steps).for_each(|_| fluid.step());
    // A GPU's weights have 8 bits, and neighbours differ by less than a half. Software keeps all of them.
    let is_software =
        folder.json("info")["devices"].as_array().unwrap().iter().all(|device| device["software"] == true);
    let bound = f64::from(steps) * if is_software { 1e-5 } else { 0.5 / 256.0 };
    let end = results(&folder, "fluid", &format!("--size 64 --steps {}", steps + 1), arrays);
    assert_near(&end[0], &fluid.velocity, &start[0], bound);
    assert_near(&end[1], &fluid.dye, &start[1], bound);
}

#[test]
fn gray_scott_reacts_and_diffuses() {
    const SIZE: [usize; 2] = [80, 48];
    let folder = with_gallery();
    let [start] = results(&folder, "gray-scott", "--size 80x48 --steps 1", ["state"]);
    let mut state = start.clone();
    for _ in 0..50 {
        state = each(SIZE, 2, |node, species| {
            let old = Torus(&state, SIZE);
            let (u, v, laplacian) =
                (old.at(node, 0), old.at(node, 1), old.around(node, species) - 4.0 * old.at(node, species));
            [
                u + 0.16 * laplacian - u * v * v + 0.055 * (1.0 - u),
                v + 0.08 * laplacian + u * v * v - 0.117 * v,
            ][species]
        });
    }
    assert_near(
        &results(&folder, "gray-scott", "--size 80x48 --steps 3", ["state"])[0],
        &state,
        &start,
        1e-5,
    );
}

#[test]
fn waves_come_back_from_edges_that_stay_fixed() {
    const SIZE: [usize; 2] = [40, 30];
    let folder = with_gallery();
    let [start, mut v] = results(&folder, "waves", "--size 40x30 --steps 1", ["u", "v"]);
    let mut u = start.clone();
    for _ in 0..60 {
        v = each(SIZE, 1, |node @ [x, y], _| {
            let laplacian = Torus(&u, SIZE).around(node, 0) - 4.0 * Torus(&u, SIZE).at(node, 0);
            if (1..39).contains(&x) && (1..29).contains(&y) {
                Torus(&v, SIZE).at(node, 0) + 0.25 * laplacian
            } else {
                0.0
            }
        });
        u.iter_mut().zip(&v).for_each(|(u, v)| *u += v);
    }
    assert_near(&results(&folder, "waves", "--size 40x30 --steps 61", ["u"])[0], &u, &start, 1e-5);
}

#[test]
fn the_histogram_counts_every_sample_anew_in_each_step() {
    let folder = with_gallery();
    let [samples, bins] = results(&folder, "histogram", "--steps 2", ["samples", "bins"]);
    let mut counts = [0.0; 64];
    samples.iter().for_each(|sample| counts[(sample * 64.0) as usize] += 1.0);
    assert_eq!((samples.len(), &bins[..]), (20000, &counts[..]));
    let tallest = counts.into_iter().fold(0.0, f64::max);
    assert!((600.0..850.0).contains(&tallest));
    assert_eq!(folder.json("run gallery/histogram/program.toml")["reductions"]["tallest"][0], tallest);
}

#[test]
fn life_follows_conways_rule() {
    const SIZE: [usize; 2] = [31, 20];
    let folder = with_gallery();
    let [start] = results(&folder, "life", "--size 31x20 --steps 1", ["cells"]);
    let mut cells = start.clone();
    for _ in 0..30 {
        cells = each(SIZE, 1, |[x, y], _| {
            let block: f64 = (0..9).map(|k| Torus(&cells, SIZE).at([x + k % 3 - 1, y + k / 3 - 1], 0)).sum();
            if block == 4.0 { Torus(&cells, SIZE).at([x, y], 0) } else { f64::from(block == 3.0) }
        });
    }
    assert_near(&results(&folder, "life", "--size 31x20 --steps 31", ["cells"])[0], &cells, &start, 0.0);
}

#[test]
fn the_force_sum_is_newtons() {
    let arrays = ["mass", "position", "velocity", "acceleration", "jerk_and_potential"];
    let [mass, x, v, acceleration, rest] = results(&with_gallery(), "forces", "--steps 2", arrays);
    for i in 0..mass.len() {
        let (mut sums, mut magnitudes) = ([0.0; 7], [0.0; 7]);
        for j in (0..mass.len()).filter(|&j| j != i) {
            let [dx, dv] = [&x, &v].map(|of| [0, 1, 2].map(|axis| of[3 * j + axis] - of[3 * i + axis]));
            let dot = |a: [f64; 3], b: [f64; 3]| (0..3).map(|axis| a[axis] * b[axis]).sum::<f64>();
            let r2 = dot(dx, dx) + 0.001;
            let (pull, approach) = (mass[j] / (r2 * r2.sqrt()), 3.0 * dot(dx, dv) / r2);
            for axis in 0..3 {
                sums[axis] += pull * dx[axis];
                sums[3 + axis] += pull * (dv[axis] - approach * dx[axis]);
                magnitudes[axis] += pull * dx[axis].abs();
                magnitudes[3 + axis] += pull * 4.0 * dot(dv, dv).sqrt();
            }
            sums[6] -= pull * r2;
            magnitudes[6] += pull * r2;
        }
        for (k, actual) in acceleration[3 * i..][..3].iter().chain(&rest[4 * i..][..4]).enumerate() {
            // One rounding for each term that is added, and 32 for making a term.
            assert!(
                (actual - sums[k]).abs() <= (575.0 + 32.0) * 2_f64.powi(-24) * magnitudes[k],
                "body {i}, sum {k}"
            );
        }
    }
}

#[test]
fn the_reduction_adds_everything_up() {
    let [numbers, total] = results(&with_gallery(), "reduction", "", ["level0", "total"]);
    let sum: f64 = numbers.iter().sum();
    // Each of five passes adds four numbers.
    assert_near(&total, &[sum], &[0.0], 15.0 * 2_f64.powi(-24) * sum);
}

#[test]
fn each_program_has_a_picture_and_a_row_in_the_list() {
    let (programs, list) =
        (files_under("examples/gallery", "toml"), fs::read_to_string(repository("docs/gallery.md")).unwrap());
    assert_eq!(programs.len(), 7);
    for folder in programs.iter().map(|program| program.parent().unwrap()) {
        assert!(
            list.contains(&format!("gallery/{}/picture.png", folder.file_name().unwrap().display())),
            "{folder:?}"
        );
    }
}
