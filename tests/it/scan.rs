//! `quadpass scan`.

use crate::support::{Folder, PATHS};

#[test]
fn the_sums_of_odd_numbers_are_squares_on_every_path() {
    let folder = Folder::new();
    folder.write_npy("odd.npy", &[31, 67], (0..31 * 67).map(|n: i32| 2 * n + 1));
    let squares: Vec<f32> = (1..=31 * 67).map(|n| (n * n) as f32).collect();
    for path in PATHS {
        assert_eq!(folder.json(&format!("scan odd.npy --out sums.npy --check {path}"))["count"], 31 * 67);
        assert_eq!(folder.read_npy::<f32>("sums.npy"), (vec![31 * 67], squares.clone()));
    }
}

#[test]
fn a_long_scan_does_not_drift_as_a_running_sum_does() {
    let folder = Folder::new();
    folder.write_npy("tenths.npy", &[300_000], vec![0.1_f32; 300_000]);
    for path in PATHS {
        // A running sum in f32 is off by a thousandth here.
        let total = folder.json(&format!("scan tenths.npy --check {path}"))["total"].as_f64().unwrap();
        assert!((total / 30_000.0 - 1.0).abs() < 1e-6, "{path}: {total}");
    }
}

#[test]
fn a_nan_spoils_only_later_sums_and_overflow_is_refused() {
    let folder = Folder::new();
    folder.write_npy("holed.npy", &[6], [1.0, 2.0, f32::NAN, 4.0, 5.0, 6.0]);
    folder.write_npy("vast.npy", &[3], [3e38_f32, 3e38, f32::NAN]);
    for path in PATHS {
        folder.json(&format!("scan holed.npy --out sums.npy --check {path}"));
        let sums = folder.read_npy::<f32>("sums.npy").1;
        assert!(sums[..2] == [1.0, 3.0] && sums[2..].iter().all(|sum| sum.is_nan()), "{sums:?}");
        folder.fails(&format!("scan vast.npy --out never.npy {path}"), 2, &["element 1", "overflows f32"]);
        assert!(!folder.path("never.npy").exists());
    }
}

#[test]
fn check_notices_one_lost_value_that_the_bound_would_hide() {
    let folder = Folder::new();
    let file = "stream/scan/classic.frag";
    let shader = std::fs::read_to_string(crate::support::repository(&format!("glsl/{file}"))).unwrap();
    let lossy =
        shader.replace("void main() {", "void main() { if (reach == 1 && output_index() == 299999) discard;");
    folder.write(&format!("mine/{file}"), lossy);
    folder.write_npy("tiny.npy", &[300_000], (0..300_000).map(|n| if n == 0 { 1000.5_f32 } else { 1e-9 }));
    folder.fails("scan tiny.npy --kernel classic --check --shaders mine", 1, &["the sums of whole numbers"]);
}
