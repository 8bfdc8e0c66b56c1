//! A flag or a shader file that a run does not use gets a note, and one that it uses gets none.

use crate::support::Folder;

const DRIVER: &str = "--kernel classic --stage compute --device 0 --api gl --shaders mine --minimum-limits";
const PICTURES: &str = "--picture-size 16 --frames 2 --fps 5 --no-caption";

/// The flags that the notes of a run name, in alphabetical order.
fn ignored(folder: &Folder, line: &str) -> Vec<String> {
    let stderr = folder.run(line).expect(0).stderr;
    let notes =
        stderr.lines().filter_map(|line| line.strip_prefix("note: ")?.split_once(" has no effect here: "));
    let mut flags: Vec<_> = notes.map(|(flag, _)| flag.to_owned()).collect();
    flags.sort();
    flags
}

#[test]
fn exactly_the_flags_that_a_run_ignores_are_named() {
    let folder = Folder::new();
    folder.write_npy("a.npy", &[2], [2_f32, 1.0]);
    folder.write("pair.txt", "1 0 0 0 0 1 0\n1 1 0 0 0 -1 0\n");
    let nbody = "nbody pair.txt --backend cpu";
    // Each command with flags that it uses, and then flags that it does not.
    for (used, unused) in [
        ("reduce a.npy --backend cpu", DRIVER),
        ("qcd generate --dims 2,2,2,2 --sweeps 0 --backend cpu --out g.ildg", "--overrelax 1"),
        ("qcd convert g.ildg --out g.nersc", DRIVER),
        ("info", "--backend cpu --kernel tuned --check --shaders mine --minimum-limits"),
        ("verify stream/scan --kernel classic --device 0", "--check"),
        ("bench stream/scan --smoke --no-ceilings --backend cpu", "--check --kernel tuned"),
        ("bench --paper life --smoke", "--backend gl --kernel tuned --cores 1 --clock 1"),
        ("run --size 2 --backend gl", "--kernel classic"),
        ("view pair.txt --out v.png --picture-size 16 --no-caption", "--backend cpu --kernel tuned --fps 5"),
        ("life --steps 0 --topology unbounded --backend cpu", &format!("--size 8 {PICTURES}")),
        (
            &format!("life --size 8 --steps 1 --backend cpu --device 0 --movie m.gif {PICTURES}"),
            "--kernel tuned",
        ),
        (
            &format!("{nbody} --until 0.01 --dt 0.001"),
            "--eta 0.1 --scheme shared --criterion jerk --max-step 1",
        ),
        (&format!("{nbody} --until 0.01 --eta 0.01"), "--precision single"),
        (&format!("{nbody} --until 0"), "--eta 0.1 --dt 0.1"),
        (&format!("{nbody} --until 0 --eta 0.1 --checkpoint run"), ""),
        ("grid heat --size 5 --steps 1 --backend cpu", "--tolerance 0.1 --max-iterations 9 --lambda 1"),
        ("grid heat --size 5 --steps 1 --backend cpu --scheme implicit --tolerance 0.1", ""),
        (
            "grid poisson --size 5 --movie m.gif --picture-size 16",
            "--dt 1 --steps 1 --scheme explicit --fps 5",
        ),
        ("potential --size 3 --density gaussian --kernel classic", "--radius 1 --method fft --axis y"),
        ("particles --print-scene --count 8", &format!("--steps 1 --check --backend gl {DRIVER} {PICTURES}")),
    ] {
        let mut expected: Vec<_> = unused.split(' ').filter(|word| word.starts_with("--")).collect();
        expected.sort_unstable();
        assert_eq!(ignored(&folder, &format!("{used} {unused}")), expected, "{used}");
    }
}

#[test]
fn a_shader_file_that_no_context_read_is_named() {
    let folder = Folder::new();
    for shader in ["stream/reduce_2x2.frag", "life/step.frag"] {
        folder.copy(crate::support::repository("glsl").join(shader), &format!("mine/{shader}"));
    }
    folder.write("mine/stream/misspelt.frag", "");
    let unused = |line: &str| {
        let stderr = folder.run(&format!("{line} --kernel classic --shaders mine")).expect(0).stderr;
        Vec::from_iter(
            stderr.lines().filter_map(|line| Some(line.split_once(" was never used")?.0.to_owned())),
        )
    };
    assert_eq!(unused("reduce"), ["note: mine/life/step.frag", "note: mine/stream/misspelt.frag"]);
    // Each of the two systems may have a context of its own.
    assert_eq!(unused("verify stream/reduce,life/torus"), ["note: mine/stream/misspelt.frag"]);
}
