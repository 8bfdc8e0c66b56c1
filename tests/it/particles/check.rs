//! `--check` judges the answer that the user got.

use crate::support::{Folder, repository};

/// A folder whose `glsl` has one change to a shader.
fn mutated(file: &str, from: &str, to: &str) -> Folder {
    let (folder, path) = (Folder::new(), format!("glsl/particles/{file}"));
    let shader = std::fs::read_to_string(repository(&path)).unwrap();
    assert!(shader.contains(from), "{file} has no `{from}`");
    folder.write(&path, shader.replace(from, to));
    folder
}

#[track_caller]
fn compared(folder: &Folder, line: &str) -> String {
    let check = folder.json(&format!("particles {line} --check"))["check"].clone();
    check["compared"].as_str().unwrap_or_else(|| panic!("{line}: {check}")).to_owned()
}

#[test]
fn a_batch_that_is_cut_short_fails() {
    for most in [1, 31] {
        let folder = mutated("steps.frag", "turn < turns", &format!("turn < min(turns, {most})"));
        folder.fails("particles --count 50 --steps 200 --check --shaders glsl", 1, &["taken singly"]);
    }
}

#[test]
fn a_fault_in_the_middle_of_a_run_fails() {
    let folder =
        mutated("lib/motion.glsl", "coupling + external", "vec3(steps_done + turn == 100) + external");
    folder.fails("particles --count 50 --steps 200 --check --shaders glsl", 1, &["after step 101"]);
}

#[test]
fn a_coupled_run_is_followed_from_its_start_and_up_to_its_end() {
    for step in [8, 39] {
        let folder = mutated(
            "lib/motion.glsl",
            "coupling + external",
            &format!("coupling + vec3(steps_done == {step}) + external"),
        );
        let line = "particles --scene balls --count 50 --steps 40 --check --shaders glsl";
        folder.fails(line, 1, &[&format!("after step {}", step + 1)]);
    }
}

#[test]
fn the_report_says_what_was_compared() {
    let folder = Folder::new();
    let fountain = compared(&folder, "--count 50 --steps 100");
    for words in
        ["positions after all 100 steps", "each step from 1 to 33 and from 68 to 100", "an error above"]
    {
        assert!(fountain.contains(words), "{fountain}");
    }
    let balls = compared(&folder, "--scene balls --count 50 --steps 320");
    assert!(balls.contains("from 1 to 20 and from 301 to 320") && balls.contains("the contacts"), "{balls}");
    assert!(compared(&folder, "--count 50 --steps 0").contains("the first state"));
}

#[test]
fn a_run_that_changes_less_than_rounding_could_does_not_pass() {
    let folder = Folder::new();
    folder.write(
        "still.toml",
        "version = 1\ncount = 1\n[[block]]\nmin = [1, 1, 1]\nmax = [2, 2, 2]\nvelocity = [1e-6, 0, 0]",
    );
    let output = folder.run("particles still.toml --steps 5 --check").expect(0);
    assert!(
        !output.stdout.contains("passed") && output.stderr.contains("shown nothing"),
        "{}",
        output.stderr
    );
}
