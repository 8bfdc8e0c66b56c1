//! Fixed values and insulated sides.

use std::f64::consts::PI;

use quadpass::systems::grid::{Accuracy, Field, Medium, Poisson, Side};
use quadpass::{Backend, Gpu, Variant};

use super::direct::Operator;
use super::{Grid, relative_error, rough_coefficient};
use crate::support::{Folder, PATHS};

const WALL: &str = "--boundary fixed,fixed,insulated,insulated";

/// Side n is fixed if bit n is set.
fn sides(bits: usize) -> ([bool; 4], String) {
    let fixed = [0, 1, 2, 3].map(|side| bits >> side & 1 == 1);
    (fixed, fixed.map(|fixed| if fixed { "fixed" } else { "insulated" }).join(","))
}

#[test]
fn a_wall_with_one_hot_side_has_a_straight_profile() {
    let (folder, grid) = (Folder::new(), Grid { columns: 18, rows: 7 });
    grid.write(&folder, "f.npy", |_, _| 0.0);
    // Only the two fixed columns count.
    grid.write(&folder, "wall.npy", |x, y| {
        if x == 0.0 {
            400.0
        } else if x > 0.99 {
            300.0
        } else {
            1e9 * y
        }
    });
    for (path, stencil) in PATHS.into_iter().flat_map(|path| [(path, 5), (path, 9)]) {
        folder.json(&format!(
            "grid poisson f.npy --values wall.npy {WALL} --stencil {stencil} --out u.npy {path}"
        ));
        assert!(relative_error(&grid.read(&folder, "u.npy"), &grid.sample(|x, _| 400.0 - 100.0 * x)) < 1e-9);
    }
}

#[test]
fn a_layer_between_two_insulators_finds_its_level_or_gets_a_warning() {
    let (folder, grid) = (Folder::new(), Grid { columns: 17, rows: 9 });
    grid.write(&folder, "f.npy", |_, _| 0.0);
    grid.write(&folder, "wall.npy", |x, _| if x == 0.0 { 100.0 } else { 0.0 });
    let insulate = |k| grid.write(&folder, "k.npy", |x, _| if (x - 0.5).abs() == 0.25 { k } else { 1.0 });
    let flags = format!("--coefficient k.npy --face-mean harmonic {WALL} --out u.npy");
    let poisson = format!("grid poisson f.npy --values wall.npy {flags}");
    let heat = format!("grid heat wall.npy --scheme implicit --dt 1e20 --steps 1 {flags}");
    insulate(1e-11);
    for line in [&poisson, &heat] {
        for path in ["", "--backend cpu"] {
            assert!(!folder.run(&format!("{line} {path}")).expect(0).stderr.contains("warning"), "{line}");
            let middle = grid.read(&folder, "u.npy")[8];
            assert!((middle - 50.0).abs() < 0.1, "{line} {path}: {middle}");
        }
    }
    insulate(1e-13);
    folder.fails(&format!("{poisson} --tolerance 1e-9"), 0, &["warning", "insulator", "--tolerance"]);
    insulate(2e-15);
    folder.fails(&format!("{poisson} --backend cpu"), 0, &["warning", "insulator"]);
}

/// The paths, stencils and means take turns over the 16 choices of sides; `verify` holds them to each other.
fn each_choice(bits: impl Iterator<Item = usize>, test: impl Fn(&Folder, Grid, &Operator, &str)) {
    let folder = Folder::new();
    for bits in bits {
        let (grid, (fixed, boundary)) =
            (Grid { columns: 10 + bits % 3, rows: 7 + bits / 3 % 2 }, sides(bits));
        let (stencil, mean) = [(5, "arithmetic"), (9, "arithmetic"), (5, "harmonic")][bits / 3 % 3];
        let k = grid.write(&folder, "k.npy", rough_coefficient);
        let flags =
            format!("--coefficient k.npy --stencil {stencil} --face-mean {mean} --boundary {boundary}");
        let operator = Operator::with(grid, stencil, &k, fixed, mean == "harmonic");
        test(&folder, grid, &operator, &format!("{flags} --out u.npy --check {}", PATHS[bits % 3]));
    }
}

#[test]
fn poisson_matches_a_direct_solve_with_any_sides() {
    each_choice(1..16, |folder, grid, operator, flags| {
        let f = grid.write(folder, "f.npy", |x, y| 9.0 * (7.0 * x * y).cos());
        let values = grid.write(folder, "v.npy", |x, y| 1.0 + x * x - y);
        folder.json(&format!("grid poisson f.npy --values v.npy {flags}"));
        let expected = operator.solve(0.0, 1.0, &operator.rhs(&f, &values));
        assert!(relative_error(&grid.read(folder, "u.npy"), &expected) < 1e-8, "{flags}");
    });
}

#[test]
fn heat_matches_the_assembled_equations_with_any_sides() {
    each_choice(0..16, |folder, grid, operator, flags| {
        let initial = grid.write(folder, "u0.npy", |x, y| 0.3 + x - y + (11.0 * x).sin() * (6.0 * y).cos());
        folder.json(&format!("grid heat u0.npy --dt 4e-5 --steps 9 {flags}"));
        let step = |u: Vec<f64>, _| u.iter().zip(operator.times(&u)).map(|(u, au)| u - 4e-5 * au).collect();
        assert!(
            relative_error(&grid.read(folder, "u.npy"), &(0..9).fold(initial.clone(), step)) < 1e-6,
            "{flags}"
        );
        folder.json(&format!("grid heat u0.npy --scheme implicit --dt 0.01 --steps 1 {flags}"));
        assert!(
            relative_error(&grid.read(folder, "u.npy"), &operator.solve(1.0, 0.01, &initial)) < 1e-8,
            "{flags}"
        );
    });
}

#[test]
fn insulated_sides_are_of_second_order() {
    // On 1 x 1/2, u has no slope across x = 0 or y = 0, and k has one.
    let exact = |x: f64, y: f64| (2.0 * x).cos() * (3.0 * y).cos();
    let k = |x: f64, y: f64| 1.0 + x + 2.0 * y;
    let f = |x: f64, y: f64| {
        13.0 * k(x, y) * exact(x, y)
            + 2.0 * (2.0 * x).sin() * (3.0 * y).cos()
            + 6.0 * (2.0 * x).cos() * (3.0 * y).sin()
    };
    let mode = |x: f64, y: f64| (PI * x).cos() * (2.0 * PI * y).cos();
    let folder = Folder::new();
    for method in ["--stencil 5", "--stencil 9", "--face-mean harmonic"] {
        let errors = [(16, 20), (32, 80)].map(|(cells, steps)| {
            let grid = Grid { columns: 2 * cells + 1, rows: cells + 1 };
            for (name, function) in
                [("k", &k as &dyn Fn(_, _) -> _), ("f", &f), ("v", &exact), ("mode", &mode)]
            {
                grid.write(&folder, &format!("{name}.npy"), function);
            }
            let boundary = "--boundary insulated,fixed,insulated,fixed";
            folder.json(&format!(
                "grid poisson f.npy --values v.npy --coefficient k.npy {boundary} {method} --out u.npy"
            ));
            let dt = 0.004 / f64::from(steps);
            folder.json(&format!(
                "grid heat mode.npy --boundary insulated {method} --dt {dt} --steps {steps} --out t.npy"
            ));
            let decayed = grid.sample(|x, y| (-5.0 * PI * PI * 0.004).exp() * mode(x, y));
            [("u.npy", grid.sample(exact)), ("t.npy", decayed)]
                .map(|(name, exact)| relative_error(&grid.read(&folder, name), &exact))
        });
        let orders = [0, 1].map(|n| (errors[0][n] / errors[1][n]).log2());
        assert!(orders.iter().all(|order| (order - 2.0).abs() < 0.1), "{method}: {orders:?}");
    }
}

#[test]
fn the_multigrid_keeps_its_pace_with_any_sides() {
    let backend = Backend::Gl(Gpu::headless().unwrap(), Variant::Tuned);
    let mut counts = Vec::new();
    for (columns, rows) in [(65, 65), (96, 64), (130, 9)] {
        let f = Field::sample(columns, rows, |x, y| 1.0 + (9.0 * x * y).sin()).unwrap();
        let iterations = |bits| {
            let kinds = sides(bits).0.map(|fixed| if fixed { Side::Fixed } else { Side::Insulated });
            let medium = Medium::default().with_sides(kinds);
            let mut poisson = Poisson::new(&backend, &medium, columns, rows, Accuracy::default()).unwrap();
            let convergence = poisson.solve(&f).unwrap().convergence;
            assert!(convergence.converged());
            convergence.iterations
        };
        counts.push((1..16).map(iterations).collect::<Vec<_>>());
    }
    assert!(counts.iter().flatten().all(|&count| count <= 10), "{counts:?}");
}

#[test]
fn a_plate_insulated_all_round_keeps_its_heat_at_any_step() {
    let (folder, grid) = (Folder::new(), Grid { columns: 17, rows: 12 });
    // The trapezoid rule is exact for it.
    let mean = 2.5 + 11.0 / 64.0;
    grid.write(&folder, "u0.npy", |x, y| 2.0 + x + x * y);
    for (path, longest) in PATHS.into_iter().zip(["3.5e3", "3.5e7", "3.5e7"]) {
        let line = format!("grid heat u0.npy --boundary insulated --scheme implicit {path}");
        folder.json(&format!("{line} --dt {longest} --steps 3 --out u.npy"));
        assert!(relative_error(&grid.read(&folder, "u.npy"), &grid.sample(|_, _| mean)) < 1e-10, "{path}");
        folder.fails(&format!("{line} --dt 1e9"), 2, &["insulated all round", "--dt", longest]);
    }
}

#[test]
fn sides_and_values_that_make_no_sense_are_refused_or_noted() {
    let folder = Folder::new();
    Grid { columns: 5, rows: 4 }.write(&folder, "v.npy", |x, _| x);
    let cases: [(&str, i32, &[&str]); 9] = [
        ("poisson --size 5 --boundary insulated", 2, &["insulated all round", "one side fixed"]),
        ("poisson --boundary fixed,insulated", 2, &["--boundary", "or four"]),
        ("heat --boundary periodic", 2, &["fixed or insulated", "periodic"]),
        ("poisson --size 5 --values v.npy", 2, &["v.npy", "5 columns and 4 rows"]),
        ("denoise --size 5 --boundary fixed", 2, &["insulated"]),
        ("poisson --values v.npy", 0, &["built-in example"]),
        ("heat v.npy --steps 1 --values v.npy", 0, &["--values has no effect"]),
        ("denoise v.npy --steps 1 --boundary insulated", 0, &["--boundary has no effect"]),
        ("poisson v.npy --face-mean harmonic", 0, &["--face-mean has no effect"]),
    ];
    for (line, code, words) in cases {
        folder.fails(&format!("grid {line} --backend cpu"), code, words);
    }
}
