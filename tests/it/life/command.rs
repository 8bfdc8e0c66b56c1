//! Flags, outputs, notices and refusals.

use std::fs::{self, File};

use crate::support::{Folder, Output, PATHS, repository};

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!";

fn with_glider() -> Folder {
    let folder = Folder::new();
    folder.write("glider.rle", GLIDER);
    folder
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn with_no_input_it_runs_the_thesis_case() {
    let report = Folder::new().json("life");
    let figures = ["width", "height", "generation", "population"].map(|key| report[key].as_u64().unwrap());
    assert_eq!(figures, [1024, 1024, 1000, 156]);
    assert_eq!((&report["backend"], &report["kernel"]), (&"gl".into(), &"tuned".into()));
}

#[test]
fn the_classic_path_draws_one_quad_a_generation() {
    let passes = |steps| {
        let line = format!("life --size 16 --topology torus --kernel classic --steps {steps}");
        Folder::new().json(&line)["passes"].as_u64().unwrap()
    };
    assert_eq!(passes(25) - passes(0), 25);
}

#[test]
fn the_classic_quad_leaves_out_a_dead_ring_wherever_a_plane_has_room_for_one() {
    let folder = with_glider();
    let shader = fs::read_to_string(repository("glsl/life/step.frag")).unwrap();
    folder.write("ringed/life/step.frag", shader.replace("#else", "#else\n#error it looks for the edge"));
    let line = "life glider.rle --kernel classic --minimum-limits --shaders ringed --check";
    let passes = |flags| folder.json(&format!("{line} {flags}"))["passes"].as_u64().unwrap();
    assert_eq!(passes("--size 1022x64 --steps 9") - passes("--size 1022x64 --steps 4"), 5);
    for board in ["--size 1023x5", "--size 16 --topology torus"] {
        assert!(folder.run(&format!("{line} {board} --steps 1")).stderr.contains("it looks for the edge"));
    }
}

#[test]
fn a_soup_is_the_same_on_every_path_and_in_every_version() {
    let folder = Folder::new();
    let expected = fs::read_to_string(repository("tests/fixtures/life/soup.rle")).unwrap();
    for path in PATHS {
        folder.json(&format!("life --soup 0.37 --seed 5 --size 41x9 --steps 0 --out soup.rle {path}"));
        assert_eq!(text(&folder, "soup.rle"), expected.replace("\r\n", "\n"), "{path}");
    }
}

#[test]
fn the_unbounded_plane_reports_and_writes_the_live_cells_box() {
    let folder = with_glider();
    let mut command = folder.command("life - --steps 400 --out end.npy --json");
    let report = Output::of(command.stdin(File::open(folder.path("glider.rle")).unwrap())).expect(0).json();
    assert_eq!((&report["width"], &report["height"]), (&3.into(), &3.into()));
    assert_eq!(folder.read_npy::<u8>("end.npy"), (vec![3, 3], vec![0, 1, 0, 0, 0, 1, 1, 1, 1]));

    folder.json("life end.npy --steps 0 --out end.cells --backend cpu");
    assert_eq!(text(&folder, "end.cells"), "!Generation 0 of rule B3/S23\n.O.\n..O\nOOO\n");
}

#[test]
fn the_border_is_mentioned_once_and_only_if_it_was_touched() {
    let folder = with_glider();
    let notes = |steps| folder.run(&format!("life glider.rle --size 41 --steps {steps}")).expect(0).stderr;
    assert_eq!(notes(72), "");
    assert_eq!(notes(200).matches("touched the border in generation 73").count(), 1);
}

#[test]
fn past_the_largest_grid_it_stops_and_keeps_the_state() {
    let folder = Folder::new();
    folder.write("r.rle", "b2o$2o$bo!");
    let stopped = folder.run("life r.rle --max-cells 900 --out kept.rle --image kept.png --json").expect(1);
    let generation = stopped.json()["generation"].as_u64().unwrap();
    assert!(stopped.stderr.contains(&format!("stopped at generation {generation}")), "{}", stopped.stderr);
    folder.json(&format!("life r.rle --steps {generation} --out free.rle --backend cpu"));
    assert_eq!(text(&folder, "kept.rle"), text(&folder, "free.rle"));
    assert!(folder.read("kept.png").starts_with(b"\x89PNG"));
}

#[test]
fn population_over_time_is_a_table_and_a_plot() {
    let folder = Folder::new();
    folder.write("r.rle", "#CXRLE Gen=10\nb2o$2o$bo!");
    for path in PATHS {
        folder.json(&format!("life r.rle --steps 5 --population p.csv {path}"));
        assert_eq!(text(&folder, "p.csv"), "generation,population\n10,5\n11,6\n12,7\n13,9\n14,8\n15,9\n");
    }
    folder.json("life r.rle --steps 5 --every 2 --population p.csv --plot p.svg --backend cpu");
    assert_eq!(text(&folder, "p.csv"), "generation,population\n10,5\n12,7\n14,8\n15,9\n");
    assert!(text(&folder, "p.svg").contains("Population under B3/S23"));
}

#[test]
fn check_passes_the_real_shader_and_names_the_first_wrong_cell_of_a_broken_one() {
    let folder = with_glider();
    let line = "life glider.rle --size 16 --steps 1 --kernel classic --check";
    assert_eq!(folder.json(line)["check"]["ok"], true);
    let shader = fs::read_to_string(repository("glsl/life/step.frag")).unwrap();
    folder.write("broken/life/step.frag", shader.replace("alive ? survival : birth", "birth"));
    folder.fails(&format!("{line} --shaders broken"), 1, &["cell (1, 1)", "differ"]);
}

#[test]
fn bad_requests_are_refused_with_their_cause_and_harm_no_file() {
    let folder = with_glider();
    folder.write("wide.rle", "x = 30000, y = 1, rule = B3/S23:P64,64\n30000o!");
    folder.write("page.rle", "<html>404</html>");
    folder.write("old.rle", "old");
    let cases: [(&str, &[&str]); 20] = [
        ("wide.rle --out old.rle", &["wide.rle", "30000x1", "64x64"]),
        ("page.rle", &["page.rle", "line 1, column 1"]),
        ("absent.rle", &["absent.rle"]),
        ("glider.rle --rule B03/S23", &["B0", "--size"]),
        ("glider.rle --rule B2-a/S12", &["isotropic"]),
        ("glider.rle --rule B3/S23:K8*,8", &["Klein bottle"]),
        ("glider.rle --topology torus", &["--size"]),
        ("glider.rle --soup 0.5", &["--soup"]),
        ("--soup 1.5", &["from 0 to 1"]),
        ("--soup NaN", &["from 0 to 1"]),
        ("--seed 3", &["--soup"]),
        ("--size 0x5", &["--size"]),
        ("--soup 0.5 --size 70000", &["70000x70000", "limit"]),
        ("--soup 0.5 --size 65536 --kernel classic", &["65536x65536", "tuned"]),
        ("--soup 0.5 --size 65536 --check", &["65536x65536", "--check"]),
        ("--steps 1000000001", &["--steps"]),
        ("--steps 1000000000 --plot p.svg", &["--every 100 or more"]),
        ("--every 0 --plot p.svg", &["--every"]),
        ("--out end.gif", &[".rle", ".npy"]),
        ("--population absent/p.csv", &["absent"]),
    ];
    for (flags, words) in cases {
        folder.fails(&format!("life {flags}"), 2, words);
    }
    assert_eq!(text(&folder, "old.rle"), "old");
}

#[test]
fn pictures_are_the_same_on_every_path_and_change_no_cell() {
    let folder = with_glider();
    let run = "life glider.rle --size 21x19 --topology torus --steps 50";
    folder.json(&format!("{run} --out unwatched.rle --backend cpu"));
    let pictures = PATHS.map(|path| {
        let watched = "--image end.png --movie run.gif --frames 4 --picture-size 96";
        folder.json(&format!("{run} --out watched.rle {watched} {path}"));
        assert_eq!(text(&folder, "watched.rle"), text(&folder, "unwatched.rle"), "{path}");
        [folder.read("end.png"), folder.read("run.gif")]
    });
    assert!(pictures[0] == pictures[1] && pictures[1] == pictures[2]);
    folder.json("life glider.rle --steps 1 --image other.png --picture-size 96 --no-caption --backend cpu");
    folder.json("life glider.rle --steps 2 --image end.png --picture-size 96 --no-caption --backend cpu");
    assert!(folder.read("other.png") != folder.read("end.png"));
}
