//! Answers that Golly gave, through the command line.

use std::fs;

use super::golly;
use crate::support::{Folder, PATHS};

const GUN: &str = "Life/Guns/period-52-glider-gun.rle";

/// The live cells of a whole grid, from its top left, in reading order.
fn live_cells(folder: &Folder, name: &str) -> Vec<[i64; 2]> {
    let (shape, values) = folder.read_npy::<u8>(name);
    let width = shape[1] as i64;
    (0..)
        .zip(values)
        .filter(|&(_, value)| value == 1)
        .map(|(index, _)| [index % width, index / width])
        .collect()
}

#[test]
fn the_glider_gun_leaves_gollys_954_cells_on_every_path() {
    let folder = Folder::new();
    folder.copy(golly::pattern(GUN), "gun.rle");
    let text = fs::read_to_string(folder.path("gun.rle")).unwrap();
    folder.write("bounded.rle", text.replace("rule = B3/S23", "rule = B3/S23:P333,257"));
    let judged = golly::run(&folder.path("bounded.rle"), 1000).cells;
    let expected: Vec<_> = judged.iter().map(|[x, y]| [x + 166, y + 128]).collect();
    for path in PATHS {
        let report = folder.json(&format!("life gun.rle --size 333x257 --steps 1000 --out end.npy {path}"));
        let figures =
            ["width", "height", "generation", "population"].map(|key| report[key].as_u64().unwrap());
        assert_eq!(figures, [333, 257, 1000, 954], "{path}");
        assert_eq!(live_cells(&folder, "end.npy"), expected, "{path}");
    }
}

#[test]
fn small_cases_give_their_cells_on_every_path() {
    let cases: [(&str, u64, &[[i64; 2]]); 3] = [
        ("x = 2, y = 1, rule = B2/S:P16,16\n2o!", 1, &[[7, 7], [8, 7], [7, 9], [8, 9]]),
        ("#CXRLE Pos=16,-2\nx = 1, y = 3, rule = B3/S23:P33,8\no$o$o!", 1, &[[31, 3], [32, 3]]),
        ("x=4,y=5,rule=B3/S23:P8,8\n4b$bo2b$2bob$3ob$4b$\n!", 4, &[[4, 4], [5, 5], [3, 6], [4, 6], [5, 6]]),
    ];
    let folder = Folder::new();
    for (text, steps, cells) in cases {
        folder.write("case", text);
        for path in PATHS {
            folder.json(&format!("life case --steps {steps} --out end.npy {path}"));
            assert_eq!(live_cells(&folder, "end.npy"), cells, "{text} {path}");
        }
    }
}

#[test]
fn small_cases_give_their_populations_on_every_path() {
    let cases = [
        ("x = 3, y = 3, rule = B3/S23:P128,128\nb2o$2o$bo!", 1000, 156),
        ("x = 3, y = 3, rule = B3/S23:T64,64\nb2o$2o$bo!", 301, 101),
        ("x = 3, y = 3, rule = B3/S23:T64,64\nb2o$2o$bo!", 302, 108),
        // Golly only emulates B0, so this answer is the rule's own.
        ("x = 2, y = 2, rule = B03/S23:T8,8\n2o$2o!", 1, 52),
    ];
    let folder = Folder::new();
    for (text, steps, population) in cases {
        folder.write("case", text);
        for path in PATHS {
            assert_eq!(
                folder.json(&format!("life case --steps {steps} {path}"))["population"],
                population,
                "{path}"
            );
        }
    }
}

#[test]
fn long_runs_of_gollys_patterns_give_its_populations() {
    let cases = [
        ("Life/Bounded-Grids/agar-p3.rle", 100, 1728),
        ("Life/Bounded-Grids/lightspeed-bubble.rle", 300, 21045),
        (GUN, 1000, 1024),
        ("Life/Breeders/breeder.lif", 500, 5180),
        ("HashLife/jagged.mc", 200, 866),
    ];
    let folder = Folder::new();
    for (file, steps, population) in cases {
        folder.copy(golly::pattern(file), "pattern");
        assert_eq!(folder.json(&format!("life pattern --steps {steps}"))["population"], population, "{file}");
    }
}

#[test]
fn a_written_file_resumes_here_and_in_golly() {
    let folder = Folder::new();
    folder.copy(golly::pattern(GUN), "gun.rle");
    for grid in ["", "--size 141x110 --topology torus"] {
        folder.json(&format!("life gun.rle {grid} --steps 1000 --out whole.rle"));
        folder.json(&format!("life gun.rle {grid} --steps 400 --out part.rle.gz"));
        assert_eq!(folder.json("life part.rle.gz --steps 600 --out rest.rle")["generation"], 1000);
        assert_eq!(folder.read("rest.rle"), folder.read("whole.rle"));
        assert_eq!(
            golly::run(&folder.path("part.rle.gz"), 1000),
            golly::run(&folder.path("whole.rle"), 1000)
        );
    }
}

#[test]
fn golly_opens_a_written_file_at_the_same_place_with_the_same_rule_grid_and_generation() {
    let folder = Folder::new();
    folder.write("glider.lif", "#Life 1.06\n11 -5\n12 -4\n10 -3\n11 -3\n12 -3\n");
    folder.json("life glider.lif --rule 23/36:T40,30 --steps 8 --out end.rle --backend cpu");
    let cells = vec![[13, -3], [14, -2], [12, -1], [13, -1], [14, -1]];
    let expected = golly::State { rule: "B36/S23:T40,30".into(), generation: 8, cells };
    assert_eq!(golly::run(&folder.path("end.rle"), 0), expected);
}

#[test]
fn the_passes_of_a_run_do_not_depend_on_its_pace() {
    use quadpass::systems::Stepping;
    use quadpass::systems::life::{Life, Pattern};
    use quadpass::{Backend, Gpu, Variant};

    let gpu = Gpu::headless().unwrap();
    // The border's distance cuts the run at generations that are no multiple of a pass.
    let glider = Pattern::parse(b"x = 3, y = 3, rule = B3/S23:P45,45\nbo$2bo$3o!").unwrap();
    let passes = [12, 24, u64::MAX].map(|most| {
        let (before, mut life) =
            (gpu.passes(), Life::new(&Backend::Gl(gpu.clone(), Variant::Tuned), &glider).unwrap());
        while life.now() < 150 {
            life.advance_towards(150, most).unwrap();
        }
        gpu.passes() - before
    });
    assert_eq!(passes, [passes[2]; 3]);
}
