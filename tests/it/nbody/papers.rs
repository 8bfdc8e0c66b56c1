//! The classic paths and the experiments, held to their papers.

use super::{assert_below, number, worst_distance};
use crate::support::Folder;

/// Section 4.7: a pass for each other body, for the first sum and then for every block.
#[test]
fn geldof_s_force_sum_takes_n_minus_1_passes() {
    for bodies in [2.0, 7.0, 16.0] {
        let report = Folder::new().json(&format!("nbody --plummer {bodies} --until 0.125 --kernel classic"));
        assert!(number(&report, "blocks") > 7.0);
        assert_eq!(number(&report, "passes"), (bodies - 1.0) * (number(&report, "blocks") + 1.0));
    }
}

/// Section 4: one kernel for the half step and one for the whole, however many bodies there are.
#[test]
fn playne_s_rk2_takes_two_passes_a_step() {
    let folder = Folder::new();
    for bodies in [2, 7, 100] {
        let line = format!("nbody --plummer {bodies} --softening 0.1 --integrator rk2 --dt 0.01 --until 0.1");
        let report = folder.json(&format!("{line} --kernel classic --out classic.txt"));
        assert_eq!((number(&report, "blocks"), number(&report, "passes")), (10.0, 20.0));
        folder.json(&format!("{line} --backend cpu --out cpu.txt"));
        // Ten roundings of a coordinate below 32.
        assert_below(worst_distance(&folder, "classic.txt", "cpu.txt"), 2e-5, "the distance");
    }
}

#[test]
fn each_experiment_has_a_classic_curve() {
    let rows = |paper: &str| Folder::new().json(&format!("bench --paper {paper} --smoke"))["rows"].clone();
    for paper in ["nbody", "rk2"] {
        let rows = rows(paper);
        let classic = rows.as_array().unwrap().iter().filter(|row| row["kernel"] == "classic");
        assert!(classic.filter(|row| number(row, "seconds") > 0.0).count() >= 2, "{rows}");
    }
    let rows = rows("precision");
    for (row, eta) in [(&rows[0], 0.1), (&rows[1], 0.05)] {
        assert_eq!((number(row, "bodies"), number(row, "eta")), (8.0, eta));
        assert_below(number(row, "classic") - number(row, "f64"), 1e-5, "what one float adds to the error");
    }
}
