//! `quadpass nbody`.

mod accuracy;
mod check;
mod clusters;
mod files;
mod papers;
mod precision;
mod restart;
mod stops;

use serde_json::Value;

use crate::support::{Folder, repository};

/// The paths that are fast enough for thousands of steps.
const TUNED_AND_CPU: [&str; 2] = ["--kernel tuned", "--backend cpu"];

/// A folder that holds the small cases, each as `NAME.txt`.
fn cases() -> Folder {
    let folder = Folder::new();
    for file in repository("tests/fixtures/nbody").read_dir().unwrap().map(Result::unwrap) {
        folder.copy(file.path(), file.file_name().to_str().unwrap());
    }
    folder
}

/// The numbers of a text or CSV file, without its comments and its header.
fn rows(folder: &Folder, name: &str) -> Vec<Vec<f64>> {
    let text = String::from_utf8(folder.read(name)).unwrap();
    let row = |line: &str| line.split([' ', ',']).map(str::parse).collect::<Result<Vec<f64>, _>>().ok();
    text.lines().filter_map(row).collect()
}

fn number(report: &Value, key: &str) -> f64 {
    report[key].as_f64().unwrap_or_else(|| panic!("no {key} in {report}"))
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

/// The furthest that a body of one snapshot is from its place in another.
fn worst_distance(folder: &Folder, a: &str, b: &str) -> f64 {
    let (a, b) = (rows(folder, a), rows(folder, b));
    assert!(!a.is_empty() && a.len() == b.len());
    a.iter().zip(&b).map(|(a, b)| distance(&a[1..4], &b[1..4])).fold(0.0, f64::max)
}

#[track_caller]
fn assert_below(value: f64, limit: f64, what: &str) {
    assert!(value.abs() <= limit, "{what}: {value:e} is past {limit:e}");
}
