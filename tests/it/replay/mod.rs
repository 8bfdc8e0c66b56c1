//! `--record` and `quadpass replay`.

mod files;
mod kinds;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, Output, repository};

/// Builds the `repro.c` in `report`, as strictly as a maintainer might, and returns the command that runs it.
fn built(folder: &Folder, report: &str) -> Command {
    let flags = "repro.c -lEGL -lGL -lm -Wall -Wextra -Werror -o repro".split(' ');
    Output::of(Command::new("cc").args(flags).current_dir(folder.path(report))).expect(0);
    Command::new(folder.path(report).join("repro"))
}

fn replace_in(folder: &Folder, file: &str, from: &str, to: &str) {
    let text = String::from_utf8(folder.read(file)).unwrap();
    assert!(text.contains(from), "{from} is not in {file}");
    folder.write(file, text.replace(from, to));
}

fn difference(folder: &Folder, line: &str) -> Value {
    folder.run(&format!("replay {line} --json")).expect(1).json()["first_difference"].take()
}

#[test]
fn a_one_letter_fault_is_named_and_both_reproducers_fail_until_it_is_mended() {
    const SHADER: &str = "grid/tuned/restrict.frag";
    let (folder, [right, wrong]) = (Folder::new(), ["own.x + w.y", "own.x + w.x"]);
    folder.json("grid poisson --size 33 --record good.qpr");
    let same = folder.json("replay good.qpr --rtol 0");
    assert!(same["first_difference"].is_null() && same["passes"].as_u64().unwrap() > 20, "{same}");

    folder.copy(repository("glsl").join(SHADER), &format!("mine/{SHADER}"));
    replace_in(&folder, &format!("mine/{SHADER}"), right, wrong);
    let first = difference(&folder, "good.qpr --shaders mine --repro report");
    assert_eq!(
        [&first["shader"], &first["output"], &first["element"][2]],
        [&json!(SHADER), &json!("coarse"), &json!(0)]
    );
    assert!(first["pass"].as_u64().unwrap() > 1 && first["actual"] != first["expected"], "{first}");

    folder.run("run report/program.toml").expect(1);
    assert!(Output::of(&mut built(&folder, "report")).expect(1).stdout.contains("coarse at ("));
    for file in ["report/pass_restrict.frag", "report/repro.c"] {
        replace_in(&folder, file, wrong, right);
    }
    folder.run("run report/program.toml").expect(0);
    Output::of(&mut built(&folder, "report")).expect(0);
}

#[test]
fn recording_changes_no_result_and_no_count_and_goes_with_a_trace() {
    let folder = Folder::new();
    let life = "life --soup 0.4 --size 32 --steps 6 --kernel classic";
    let plain = folder.json(&format!("{life} --out plain.npy"));
    let watched = folder
        .run(&format!("{life} --out watched.npy --record some.qpr --trace t --trace-passes 3..4 --json"));
    assert_eq!(
        (&watched.json()["passes"], folder.read("watched.npy")),
        (&plain["passes"], folder.read("plain.npy"))
    );
    assert!(
        watched.stderr.contains("holds 2 of") && watched.stderr.contains("shows 2 of"),
        "{}",
        watched.stderr
    );

    folder.copy(repository("glsl/life/step.frag"), "mine/life/step.frag");
    replace_in(&folder, "mine/life/step.frag", "survival : birth", "birth : survival");
    assert_eq!(difference(&folder, "some.qpr --shaders mine")["pass"], 3);
    // A recording holds the text that was run, so it takes the right one to show a wrong one up.
    folder.json(&format!("{life} --shaders mine --record bad.qpr"));
    folder.json("replay bad.qpr");
    folder.copy(repository("glsl/life/step.frag"), "right/life/step.frag");
    let first = difference(&folder, "bad.qpr --shaders right");
    assert!(first["pass"] == 1 && first["shader"] == "life/step.frag", "{first}");
}

#[test]
fn a_vertex_shader_may_be_replaced_and_a_program_keeps_its_common_file() {
    let folder = Folder::new();
    folder.json("verify stream/scatter/points --record points.qpr");
    folder.copy(repository("glsl/stream/scatter/points.vert"), "mine/stream/scatter/points.vert");
    assert_eq!(folder.run("replay points.qpr --shaders mine --rtol 0").expect(0).stderr, "");
    replace_in(&folder, "mine/stream/scatter/points.vert", "int(destination)", "int(destination) / 2");
    assert_eq!(difference(&folder, "points.qpr --shaders mine")["shader"], "stream/scatter/points.frag");

    for file in fs::read_dir(repository("tests/fixtures/program")).unwrap().map(Result::unwrap) {
        folder.copy(file.path(), &format!("own/{}", file.file_name().display()));
    }
    folder.json("run own/version-1.toml --record program.qpr");
    folder.json("replay program.qpr --shaders own --rtol 0");
}

#[test]
fn a_users_shader_of_2007_is_a_golden_test_and_floats_go_by_the_largest_magnitude() {
    const SHADER: &str = "#include \"offset.glsl\"\nuniform sampler2D u; uniform float gain = 0.5;
        void main() { gl_FragColor = gain * texture2D(u, gl_TexCoord[0].st) + OFFSET; }";
    let folder = Folder::new();
    folder.write("old/k.frag", format!("#version 120\n{SHADER}"));
    folder.write("old/offset.glsl", "#define OFFSET 0.0");
    folder.write_npy("u.npy", &[2, 2], [1f32, 2.0, 3.0, 1024.0]);
    folder.json("run old/k.frag --input u=u.npy --record golden.qpr");

    folder.write(
        "new/offset.glsl",
        "#define OFFSET (gl_FragCoord.x > 1.0 && gl_FragCoord.y < 1.0 ? 0.25 : 0.0)",
    );
    let first = difference(&folder, "golden.qpr --shaders new --rtol 0.00024 --repro report");
    assert_eq!((&first["output"], &first["element"]), (&json!("gl_FragColor"), &json!([0, 1, 0])), "{first}");
    assert!(first["actual"] == 1.25 && first["expected"] == 1.0, "{first}");
    folder.run("run report/program.toml").expect(1);
    assert!(
        folder
            .run("replay golden.qpr --shaders new --rtol 0.00025 --repro none")
            .expect(0)
            .stderr
            .contains("--repro")
    );

    folder.write("new/offset.glsl", "#define OFFSET 0.0");
    folder.write("new/k.frag", format!("#version 120\n{}", SHADER.replace("0.5", "0.75")));
    assert_eq!(difference(&folder, "golden.qpr --shaders new")["actual"], 768.0);
    fs::create_dir(folder.path("empty")).unwrap();
    folder.fails("replay golden.qpr --shaders empty", 2, &["no file there replaces"]);
}

#[test]
fn integers_must_match_whatever_the_tolerance() {
    let folder = Folder::new();
    let shader = |number: u32| format!("#version 330 core\nout uint x; void main() {{ x = {number}u; }}");
    folder.write("k.frag", shader(4_000_000_000));
    folder.write("new/k.frag", shader(4_000_000_001));
    folder.json("run k.frag --size 2 --record golden.qpr");
    assert_eq!(difference(&folder, "golden.qpr --shaders new --rtol 1")["actual"], 4_000_000_001.0);
}

#[test]
fn a_pass_that_the_device_cannot_make_is_listed_and_the_rest_are_repeated() {
    let folder = Folder::new();
    folder.copy(repository("tests/fixtures/replay/version-1.qpr"), "all.qpr");
    let report = folder.json("replay all.qpr --api gles --minimum-limits");
    let not_run = report["not_run"].as_array().unwrap();
    assert!(not_run.iter().any(|pass| pass["reason"].as_str().unwrap().contains("blend")), "{report}");
    assert_eq!(report["passes"].as_u64().unwrap() as usize + not_run.len(), kinds::KINDS.len());
}
