//! Watching a program, and finding what is wrong with one.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use super::programs::with_program;
use super::{SCALE, with_kernel};

const COUNTS: &str =
    "arrays.u.file = 'a.npy'\n[[pass]]\nshader = 'add.frag'\nwrite.next = 'u'\nset.amount = -1\n";

#[test]
fn the_first_nan_is_named() {
    let folder = with_program(&format!("arrays.root = {{}}\n{COUNTS}[[pass]]\nshader = 'root.frag'"));
    let root = "uniform sampler2D u; void main() { root = vec2(0, sqrt(texelFetch(u, ivec2(3, 2) - ivec2(gl_FragCoord.xy), 0).r + 2.0)); }";
    folder.write("root.frag", format!("#version 330\nout vec2 root; {root}"));
    assert_eq!(folder.json("run p.toml --steps 3 --stop-on-nan")["first_nan"], json!(null));
    let output = folder.run("run p.toml --steps 50 --stop-on-nan --json").expect(1);
    assert_eq!(
        output.json()["first_nan"],
        json!({"step": 3, "shader": "root.frag", "array": "root", "element": [2, 3, 1]})
    );
    assert_eq!(output.json()["passes"], 8);
    assert!(output.stderr.contains("step 3, pass 2 (root.frag)"), "{}", output.stderr);
}

#[test]
fn rtol_and_atol_are_numpys() {
    let folder = with_kernel(SCALE);
    folder.write_npy("e.npy", &[2, 3], (1..=6).map(|n| f64::from(n) * 1e-7));
    let line =
        |scale, flags| format!("run k.frag --input a=a.npy --set scale={scale} --expect b=e.npy {flags}");
    folder.fails(&line("0", "--rtol 0.5"), 1, &["6 of the 6"]);
    folder.json(&line("1.1e-7", "--rtol 0.11"));
    folder.fails(&line("1.1e-7", "--rtol 0.095"), 1, &["6 of the 6"]);
    folder.fails(&line("1.1e-7", "--atol 5.5e-8"), 1, &["1 of the 6", "row 1, column 2"]);
    folder.json(&line("1.1e-7", "--atol 3.1e-8 --rtol 0.05"));
    folder.fails("run k.frag --input a=a.npy --set scale=1 --rtol 1", 2, &["--expect"]);
}

#[test]
fn a_series_and_a_movie_follow_the_steps() {
    let folder = with_program(COUNTS);
    folder
        .json("run p.toml --steps 5 --every 2 --snapshots series --movie m.gif --picture-size 32 --show u.r");
    let firsts = [0, 2, 4].map(|step| folder.read_npy::<f32>(&format!("series/u-{step:08}.npy")).1[0]);
    assert_eq!((firsts, folder.path("series").read_dir().unwrap().count()), ([1.0, -1.0, -3.0], 3));
    let movie = folder.read("m.gif");
    assert_eq!(gif::Decoder::new(&movie[..]).unwrap().into_iter().count(), 6);
}

#[test]
fn a_trace_keeps_the_passes_that_are_asked_for() {
    let folder = with_program(COUNTS);
    let output = folder.run("run p.toml --steps 400 --trace t --trace-passes 300..302").expect(0);
    assert!(output.stderr.contains("shows 3 of 400 passes"), "{}", output.stderr);
    let page = String::from_utf8(folder.read("t/index.html")).unwrap();
    assert_eq!(
        [299, 300, 302, 303].map(|pass| page.contains(&format!("\"pass\":{pass},"))),
        [false, true, true, false]
    );
    folder.fails("life --trace t --trace-passes 5..2", 2, &["--trace-passes"]);
}

#[test]
fn watching_keeps_the_state_and_survives_a_compile_error() {
    let folder = with_program(COUNTS);
    let sound = String::from_utf8(folder.read("add.frag")).unwrap();
    // A save is one step, so that the watcher never sees half of one.
    let save = |text: &str| {
        folder.write("new", text);
        std::fs::rename(folder.path("new"), folder.path("add.frag")).unwrap();
    };
    save("void main() { nothing; }");
    let mut command = folder.command("run p.toml --steps 2 --watch --out u.npy");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut seen = Vec::new();
    for (awaited, next) in [
        ("add.frag:1", sound.clone()),
        ("at step 2,", sound.replace("amount;", "amount")),
        ("does not compile", sound.replace("+ amount", "+ 100.0 * amount")),
        ("at step 4,", String::new()),
    ] {
        assert!(lines.any(|line| line.contains(awaited)), "{awaited}");
        seen.extend(folder.path("u.npy").exists().then(|| folder.read_npy::<f32>("u.npy").1[0]));
        save(&next);
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(seen, [-1.0, -1.0, -201.0]);
}

const WHILE: &str = "uniform uint n;
    out uvec2 x;
    void main() {
        x = uvec2(0, gl_FragCoord.x);
        uint wanted = HERE == ivec2(5, 3) ? n : 60000u;
        while (x.x < wanted) x = uvec2(x.x + 1u, x.y * x.y + x.x);
    }";

#[test]
fn a_long_pass_goes_out_in_several_draws_and_its_trials_are_not_counted() {
    let folder = with_kernel(WHILE);
    let output = folder.run("run k.frag --size 12 --set n=1 --trace t --json").expect(0);
    assert!(
        output.stderr.contains("shows 1 of 1 passes") && !output.stderr.contains("warning"),
        "{}",
        output.stderr
    );
    // Each size takes four times as long, and a device is soon too slow for one draw.
    let report = (6..14)
        .map(|size| folder.json(&format!("run k.frag --size {} --set n=60000", 1 << size)))
        .find(|report| report["passes"] != 1);
    assert_eq!(report.unwrap()["outputs"][0]["not_finite"], 0);
}

#[test]
fn one_fragment_whose_loop_is_cut_is_enough_for_a_warning() {
    let folder = with_kernel(&WHILE.replace("60000u", "3u"));
    let output = folder.run("run k.frag --size 64 --set n=70000 --out x.npy --json").expect(0);
    let was_cut = folder.read_npy::<u32>("x.npy").1[2 * (3 * 64 + 5)] < 70000;
    assert_eq!(
        [output.stderr.contains("warning: k.frag:7"), output.json()["iteration_cap"].is_u64()],
        [was_cut; 2]
    );
}
