//! What `--check` says that it has shown.

use crate::support::Folder;

const RUNS: [&str; 13] = [
    "reduce few.npy",
    "sort few.npy",
    "scan few.npy",
    "life --size 16 --steps 5",
    "nbody --plummer 8 --until 0.05",
    "particles --count 16 --steps 20",
    "grid heat --size 9 --steps 5",
    "grid poisson --size 9",
    "grid denoise --size 9 --steps 2",
    "potential --size 5 --radius 2",
    "qcd plaquette --dims 2,2,2,2",
    "qcd generate --dims 2,2,2,2 --sweeps 1",
    "qcd pion --dims 2,2,2,2 --mass 1",
];

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write_npy("few.npy", &[3], [0.5_f32, 0.1, 0.3]);
    folder
}

#[test]
fn every_check_says_what_it_compared_and_what_would_show() {
    let folder = folder();
    for line in RUNS {
        let check = &folder.json(&format!("{line} --check"))["check"];
        assert!(
            check["compared"].as_str().is_some_and(|words| words.contains("would show")),
            "{line}: {check}"
        );
    }
    let text = folder.run("life --size 16 --steps 5 --check").expect(0).stdout;
    assert!(text.contains("check passed") && text.contains("compared: every cell of generation 5"), "{text}");
}

#[test]
fn the_cpu_path_never_passes_a_check_against_itself() {
    let folder = folder();
    for line in RUNS.map(|line| format!("{line} --check --backend cpu")) {
        let output = folder.run(&line).expect(0);
        assert!(!output.stdout.contains("passed") && output.stderr.contains("has shown nothing"), "{line}");
        let check = &folder.json(&line)["check"];
        assert!(check.get("compared").is_some_and(|words| words.is_null()) && check["ok"] == true, "{check}");
    }
}

#[test]
fn a_run_that_changes_less_than_its_bound_is_not_passed_but_one_of_no_steps_is() {
    let (folder, line) = (Folder::new(), "grid heat --size 9 --dt 1e-30 --check");
    let output = folder.run(&format!("{line} --steps 5")).expect(0);
    assert!(!output.stdout.contains("passed") && output.stderr.contains("has shown nothing"));
    assert!(folder.json(&format!("{line} --steps 5"))["check"]["compared"].is_null());
    assert!(folder.json(&format!("{line} --steps 0"))["check"]["compared"].is_string());
}
