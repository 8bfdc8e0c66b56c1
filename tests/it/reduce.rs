//! `quadpass reduce`.

use crate::support::{Folder, PATHS};

#[test]
fn every_path_and_operation_gives_the_known_answer() {
    let folder = Folder::new();
    folder.write_npy("ramp.npy", &[7, 143], (0..1001).map(|n: i16| n - 400));
    for path in PATHS {
        for (operation, expected) in [("sum", 100_100.0), ("min", -400.0), ("max", 600.0)] {
            let report = folder.json(&format!("reduce ramp.npy --op {operation} --check {path}"));
            assert_eq!((report["value"].as_f64(), report["count"].as_u64()), (Some(expected), Some(1001)));
        }
    }
}

#[test]
fn the_classic_path_halves_the_array_at_each_pass() {
    let folder = Folder::new();
    // 64x64 texels of four values come down to 2x2 in five passes.
    folder.write_npy("ones.npy", &[64 * 64 * 4], vec![1f32; 64 * 64 * 4]);
    assert_eq!(folder.json("reduce ones.npy --kernel classic --out sum.npy")["passes"], 5);
    assert_eq!(folder.read_npy::<f64>("sum.npy"), (vec![], vec![16384.0]));
}

#[test]
fn a_nan_gives_nan() {
    let folder = Folder::new();
    folder.write_npy("holed.npy", &[3], [1.0, f32::NAN, 3.0]);
    for path in PATHS {
        assert_eq!(folder.json(&format!("reduce holed.npy --op min --check {path}"))["value"], "NaN");
    }
}

#[test]
fn rounding_is_mentioned_and_overflow_refused() {
    let folder = Folder::new();
    folder.write_npy("tenth.npy", &[1], [0.1f64]);
    assert!(folder.run("reduce tenth.npy").expect(0).stderr.contains("rounding to f32"));
    folder.write_npy("vast.npy", &[64], [3e38f32; 64]);
    for path in PATHS {
        folder.fails(&format!("reduce vast.npy {path}"), 2, &["overflows f32"]);
    }
    folder.write_npy::<f32>("empty.npy", &[0], []);
    folder.fails("reduce empty.npy --op max", 2, &["empty.npy", "empty"]);
}

#[test]
fn check_notices_a_wrong_shader() {
    let folder = Folder::new();
    let shader = std::fs::read_to_string(crate::support::repository("glsl/stream/reduce_2x2.frag")).unwrap();
    folder.write("mine/stream/reduce_2x2.frag", shader.replace("combine(lower, upper)", "lower"));
    folder.fails(
        "reduce --kernel classic --check --shaders mine",
        1,
        &["differs from the CPU path", "bound"],
    );
}

#[test]
fn check_notices_one_lost_texel_in_a_million_values() {
    let folder = Folder::new();
    let file = "stream/reduce_operation.glsl";
    let shader = std::fs::read_to_string(crate::support::repository(&format!("glsl/{file}"))).unwrap();
    let lossy = shader.replace("texel.x < count", "texel.x < count - int(count > 200000)");
    assert_ne!(lossy, shader);
    folder.write(&format!("mine/{file}"), lossy);
    folder.fails("reduce --check --shaders mine", 1, &["the sum of whole numbers"]);
    let compared = folder.json("reduce --check")["check"]["compared"].to_string();
    assert!(compared.contains("whole numbers, where any error would show"), "{compared}");
}

#[test]
fn a_sum_that_cancels_gets_a_warning_and_its_check_shows_nothing() {
    let folder = Folder::new();
    folder.write_npy("cancelling.npy", &[3], [1e8f32, 1.0, -1e8]);
    let output = folder.run("reduce cancelling.npy --check --json").expect(0);
    assert!(output.stderr.contains("the values cancel") && output.stderr.contains("--backend cpu"));
    assert!(output.json()["check"]["compared"].is_null());
    assert!(folder.run("scan cancelling.npy").expect(0).stderr.contains("the values cancel"));
    assert_eq!(folder.run("reduce cancelling.npy --backend cpu").expect(0).stderr, "");

    folder.write_npy("whole.npy", &[2], [5f32, -5.0]);
    let output = folder.run("reduce whole.npy --check --json").expect(0);
    assert!(output.stderr.is_empty() && output.json()["check"]["compared"].is_string());
}

#[test]
fn check_takes_the_values_unrounded() {
    let folder = Folder::new();
    folder.write_npy("tenths.npy", &[2], [0.1f64, 0.1]);
    for command in ["reduce", "reduce --op max", "scan"] {
        let check = &folder.json(&format!("{command} tenths.npy --check"))["check"];
        assert!(check["error"].as_f64().unwrap() > 1e-9 && check["compared"].is_string(), "{check}");
    }
}
