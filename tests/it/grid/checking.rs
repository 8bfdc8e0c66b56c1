//! What `--check` says that it compared, and that it fails a wrong kernel.

use crate::support::{Folder, repository};

/// A folder whose `mine` holds a shader with `from` changed to `to`.
fn with_mutant(shader: &str, from: &str, to: &str) -> Folder {
    let (folder, text) =
        (Folder::new(), std::fs::read_to_string(repository(&format!("glsl/grid/{shader}"))).unwrap());
    assert!(text.contains(from));
    folder.write(&format!("mine/grid/{shader}"), text.replacen(from, to, 1));
    folder
}

#[test]
fn a_flow_that_is_off_by_a_thousandth_fails() {
    let folder = with_mutant("tuned/links.glsl", "return flow;", "return 1.001 * flow;");
    for line in ["heat --steps 100", "heat --dt 1e-9 --steps 100", "denoise", "denoise --dt 1e-8 --steps 5"] {
        let line = format!("grid {line} --size 24 --check");
        assert!(folder.run(&line).expect(0).stdout.contains("check passed"), "{line}");
        folder.fails(&format!("{line} --shaders mine"), 1, &["differs from the CPU path"]);
    }
}

#[test]
fn a_run_that_shows_nothing_by_itself_still_exposes_a_wrong_kernel() {
    let folder = with_mutant("classic/heat.frag", "+ inflow()", "+ 1.001 * inflow()");
    let line = "grid heat --size 12 --dt 1e-12 --steps 3 --kernel classic --check";
    assert!(folder.json(line)["check"]["compared"].is_null());
    folder.fails(&format!("{line} --shaders mine"), 1, &["of the noise"]);
}

#[test]
fn the_whole_result_is_compared_unless_edges_magnify_the_rounding() {
    let folder = Folder::new();
    let check = |line: &str| folder.json(&format!("grid {line} --size 24 --check"))["check"].clone();
    let compared = |line: &str| check(line)["compared"].as_str().unwrap().to_owned();
    assert!(compared("poisson").starts_with("every node of the solution"));
    assert!(compared("denoise --lambda 10 --steps 9").starts_with("every pixel after 9 steps"));
    assert!(compared("denoise --steps 0").starts_with("every pixel after 0 steps"));
    let stretches = compared("denoise");
    assert!(stretches.contains("after the first") && stretches.contains("on from the result"), "{stretches}");
    let heat = check("heat --steps 100");
    assert!(heat["compared"].as_str().unwrap().starts_with("every node after 100 steps"));
    assert!(heat["bound"].as_f64().unwrap() < 2e-5, "{heat}");
}

#[test]
fn a_run_that_has_settled_still_exposes_a_wrong_pace() {
    let folder = with_mutant("tuned/heat.frag", "own - outflow", "own - 0.99 * outflow");
    super::Grid { columns: 9, rows: 9 }.write(&folder, "u.npy", |x, _| if x == 0.0 { 100.0 } else { 0.0 });
    let line = "grid heat u.npy --boundary fixed,fixed,insulated,insulated --steps 600 --check";
    assert!(folder.run(line).expect(0).stdout.contains("check passed"));
    folder.fails(&format!("{line} --shaders mine"), 1, &["of the noise"]);
}
