//! Programs of several passes.

use quadpass::Gpu;
use quadpass::program::{Data, Plan, Program, Runner};

use crate::support::{Folder, files_under};

const ADD: &str = "#version 330 core
    uniform sampler2D u;
    uniform float amount;
    out float next;
    void main() { next = texelFetch(u, ivec2(gl_FragCoord.xy), 0).r + amount; }";

/// A folder with `add.frag`, `a.npy`, 3 rows of 4, and `p.toml`, whose `text` starts on line 2.
pub(super) fn with_program(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("add.frag", ADD);
    folder.write_npy("a.npy", &[3, 4], (1..=12).map(|n| n as f32));
    folder.write("p.toml", format!("version = 1\n{text}"));
    folder
}

#[track_caller]
fn u_after(folder: &Folder, flags: &str) -> Vec<f32> {
    folder.json(&format!("run p.toml {flags} --output u=u.npy"));
    folder.read_npy("u.npy").1
}

const U: &str = "arrays.u.file = 'a.npy'\n";
const ADDS: &str = "[[pass]]\nshader = 'add.frag'\nwrite.next = 'u'\n";

#[test]
fn the_kept_file_of_version_1_runs() {
    let folder = Folder::new();
    for path in ["toml", "frag", "vert", "glsl", "npy"]
        .iter()
        .flat_map(|end| files_under("tests/fixtures/program", end))
    {
        folder.copy(&path, &format!("kept/{}", path.file_name().unwrap().display()));
    }
    let report = folder.json("run kept/version-1.toml --output u=u.npy");
    assert_eq!((&report["steps"], report["expect"].as_array().unwrap().len()), (&2.into(), 2));
    // A harmonic function that is 2 on the border is 2.
    assert!(folder.read_npy::<f32>("u.npy").1.iter().all(|u| (u - 2.0).abs() < 1e-5));
    assert!(
        report["reductions"]["change"][0].as_f64().unwrap() < 1e-6
            && report["passes"].as_u64().unwrap() < 200
    );
    folder.fails("run kept/version-1.toml --steps 3", 1, &["3 of the 3 values of 'tally'"]);
}

#[test]
fn outside_a_region_and_under_blending_an_array_keeps_its_values() {
    let passes = [
        "region.interior = 1\nrepeat = 3\nset.amount = 100",
        "region.rectangle = [0, 0, 2, 1]\nset.amount = 0.5",
        "region.elements = [11, 12]\nblend = 'add'\nset.amount = 1",
    ];
    let folder = with_program(&format!("{U}{}", passes.map(|pass| format!("{ADDS}{pass}\n")).concat()));
    assert_eq!(
        u_after(&folder, "--steps 2"),
        [2.0, 3.0, 3.0, 4.0, 5.0, 606.0, 607.0, 8.0, 9.0, 10.0, 11.0, 51.0]
    );
    folder.write("add.frag", ADD.replace("next = ", "if (gl_FragCoord.x > 1.0) discard; next = "));
    folder.write("p.toml", format!("version = 1\n{U}{ADDS}repeat = 3"));
    assert_eq!(u_after(&folder, "--set amount=1")[..5], [4.0, 2.0, 3.0, 4.0, 8.0]);
}

#[test]
fn a_uniform_comes_from_the_pass_the_flags_or_the_file_in_that_order() {
    let folder = with_program(&format!("uniforms.amount = 1\n{U}{ADDS}{ADDS}set.amount = 10"));
    assert_eq!([u_after(&folder, "")[0], u_after(&folder, "--set amount=2")[0]], [12.0, 13.0]);
    assert_eq!(u_after(&folder, "--steps 3 --counter amount")[0], 34.0);
    folder.write("p.toml", format!("version = 1\n{U}{ADDS}set.amount = 10"));
    assert_eq!(u_after(&folder, "--set amount=2")[0], 3.0);
}

#[test]
fn a_reduction_sets_a_uniform_for_the_passes_that_follow() {
    for (operation, kind, total) in [("sum", "f32", 78.0), ("min", "f32", 1.0), ("max", "u32", 12.0)] {
        let reduce = format!("[[pass]]\nreduce = '{operation}'\nof = 'a'\ninto = 'amount'\n");
        let folder = with_program(&format!("arrays = {{ u = {{}}, a.type = '{kind}' }}\n{reduce}{ADDS}"));
        assert_eq!(u_after(&folder, "--input a=a.npy --steps 2"), [2.0 * total; 12]);
    }
    let group = "[[pass]]\nrepeat = 3\nuntil = { uniform = 'most', below = 1 }\npass = [{ reduce = 'max', of = 'u', into = 'most' }]";
    with_program(&format!("{U}{group}")).fails(
        "run p.toml",
        1,
        &["p.toml:5", "'most' is 1.2e1 after 3 turns"],
    );
}

#[test]
fn one_shader_fetches_from_a_row_of_any_length() {
    let folder = Folder::new();
    let shader = ADD.replace("texelFetch(u, ivec2(gl_FragCoord.xy), 0)", "fetch(u, output_index())");
    folder.write_npy("a.npy", &[7], 0..7);
    for own in ["", "#define ANY_WIDTH\n"] {
        let include = format!("{own}#include \"lib/array.glsl\"\nuniform sampler2D");
        folder.write("add.frag", shader.replace("uniform sampler2D", &include));
        folder.json("run add.frag --input u=a.npy --set amount=0 --expect next=a.npy");
    }
}

#[test]
fn long_lines_and_volumes_are_folded() {
    let folder = with_program(&format!("arrays.u = {{}}\n{ADDS}"));
    let shader = ADD.replace("uniform sampler2D", "#include \"lib/array.glsl\"\nuniform sampler2D");
    folder.write(
        "add.frag",
        shader.replace("texelFetch(u, ivec2(gl_FragCoord.xy), 0)", "fetch(u, max(output_index() - 1, 0))"),
    );
    for shape in [&[7][..], &[3001], &[3, 4, 5], &[2, 3, 2, 1]] {
        let len = shape.iter().product::<u64>() as i32;
        folder.write_npy("a.npy", shape, 0..len);
        let shifted = Vec::from_iter((0..len).map(|n| (n - 1).max(0) as f32 + 0.5));
        assert_eq!(
            u_after(
                &folder,
                "--input u=a.npy --set amount=0.5 --minimum-limits --image u.png --picture-size 16"
            ),
            shifted
        );
        assert_eq!(folder.read_npy::<f32>("u.npy").0, shape[..shape.len().min(3)]);
    }
}

#[test]
fn a_mistake_names_its_line_and_its_remedy() {
    let set = format!("{U}{ADDS}set.amount = 1\n");
    let cases: [(String, &[&str]); 18] = [
        (format!("{set}repaet = 2"), &["p.toml:7", "repaet", "`repeat`"]),
        (format!("{set}repeat = 0"), &["p.toml:7", "from 1"]),
        (format!("{set}read.v = 'u'"), &["p.toml:7", "no sampler 'v'", "it has 'u'"]),
        (format!("{set}read.u = 'w'"), &["p.toml:7", "no array 'w'", "[arrays]"]),
        (format!("{set}set.amuont = 1"), &["p.toml:7", "it has 'amount'"]),
        (format!("{set}region.rectangle = [2, 0, 3, 1]"), &["p.toml:7", "4x3"]),
        (format!("{set}points = 3"), &["p.toml:7", "vertex ="]),
        (format!("{set}blend = 'sum'"), &["p.toml:7", "\"add\""]),
        (format!("{set}reduce = 'sum'"), &["p.toml:3", "split"]),
        (format!("{U}{ADDS}"), &["p.toml:3", "'amount' (add.frag:3)", "[uniforms]"]),
        (format!("{U}{ADDS}set.amount = [1, 2, 3]"), &["p.toml:6", "1 number"]),
        (format!("uniforms.dt = 1\n{set}"), &["p.toml:2", "no uniform 'dt'"]),
        (format!("size = [8, 8]\n{set}"), &["p.toml:3", "a.npy", "(3, 4)", "(8, 8)"]),
        (format!("arrays.u = {{}}\n{ADDS}"), &["p.toml:2", "size ="]),
        (format!("size = [2, 2]\narrays.u.channels = 2\n{ADDS}"), &["p.toml:6", "float", "vec2"]),
        (format!("arrays.u.file = 'absent.npy'\n{ADDS}"), &["p.toml:2", "absent.npy"]),
        (format!("{U}[[pass]]\nshader = 'absent.frag'"), &["p.toml:4", "absent.frag"]),
        (
            format!("{U}{ADDS}[[pass]]\nreduce = 'sum'\nof = 'u'\ninto = 'amount'"),
            &["p.toml:3", "first value"],
        ),
    ];
    for (text, words) in cases {
        with_program(&text).fails("run p.toml", 2, words);
    }
    let folder = with_program(&set);
    for (flags, words) in [
        ("--input v=a.npy", "it has 'u'"),
        ("--set dt=1", "it has 'amount'"),
        ("--show u.g", "no such channel"),
    ] {
        folder.fails(&format!("run p.toml {flags}"), 2, &[flags.split(' ').next().unwrap(), words]);
    }
    for (text, words) in [("version = 2\nnew = 1", "upgrade"), ("# A program.\n[[pass]]", "version = 1")] {
        folder.write("p.toml", text);
        folder.fails("run p.toml", 2, &["p.toml:1", words]);
    }
}

#[test]
fn a_program_in_memory_takes_a_pass_at_a_time_and_keeps_its_state_when_reloaded() {
    let text = "version = 1\narrays.u = {}\n[[pass]]\nshader = '../k/add.frag'\nwrite.next = 'u'\nrepeat = 2";
    let files = [
        ("p/p.toml", text),
        ("k/add.frag", "#version 330\n#include \"body.glsl\""),
        ("k/body.glsl", &ADD[17..]),
    ];
    let mut program =
        Program::from_files("p/p.toml", files.map(|(name, text)| (name.into(), text.into()))).unwrap();
    program.input("u", Data::new(&[1], vec![5.0]).unwrap()).set("amount", &[1.0]);
    let gpu = Gpu::headless().unwrap();
    let mut runner = Runner::new(Plan::new(&gpu, &program).unwrap()).unwrap();
    let state = |runner: &Runner| (runner.steps(), runner.download("u").unwrap().values().next().unwrap());
    for expected in [(0, 6.0), (1, 7.0)] {
        assert_eq!(runner.pass().unwrap().unwrap().written, ["u"]);
        assert_eq!(state(&runner), expected);
    }
    runner.reload(Plan::new(&gpu, program.set("amount", &[10.0])).unwrap()).unwrap();
    runner.step().unwrap();
    assert_eq!(state(&runner), (2, 27.0));
}
