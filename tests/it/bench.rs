//! `quadpass bench`, at sizes that show that it works. No test judges a time.

use crate::support::Folder;

#[test]
fn every_workload_runs_and_its_result_is_right() {
    let folder = Folder::new();
    let report = folder.json("bench --smoke --plot chart.svg");
    for ceiling in ["fma_gflops", "read_gbs", "write_gbs", "pass_us"] {
        assert!(report["ceilings"][ceiling].as_f64().unwrap() > 0.0, "{ceiling}");
    }
    let results = report["results"].as_array().unwrap();
    for result in results {
        assert!(result["rate"].as_f64().unwrap() > 0.0 && result["unit"].is_string(), "{result}");
        assert_eq!(result["share_of_ceiling"].is_number(), result["kernel"] != "cpu", "{result}");
    }
    let chart = String::from_utf8(folder.read("chart.svg")).unwrap();
    for system in ["stream/", "reduce/", "life/", "nbody/", "grid/", "potential/", "particles/", "qcd/"] {
        assert!(
            results.iter().any(|result| result["name"].as_str().unwrap().starts_with(system)),
            "{system}"
        );
        assert!(chart.contains(system), "{system}");
    }
}

#[test]
fn the_shapes_for_a_gpu_are_right_too() {
    let report = Folder::new().json_as_a_gpu("bench reduce,fft,cloth --smoke --kernel tuned --no-ceilings");
    assert!(!report["renderer"].as_str().unwrap().contains("pipe"), "{report}");
    assert!(report["results"].as_array().unwrap().iter().all(|row| row["check"]["ok"] == true), "{report}");
}

#[test]
fn a_fast_wrong_kernel_gets_no_rate() {
    let folder = Folder::new();
    folder.write("mine/stream/reduce_tuned.frag", lazy_reduction());
    let report = folder
        .run("bench reduce --smoke --kernel tuned --no-ceilings --shaders mine --json")
        .expect(1)
        .json();
    assert!(report["results"][0]["rate"].is_null(), "{report}");
}

#[test]
fn a_workload_that_fails_costs_no_other_its_result() {
    let folder = Folder::new();
    folder.write("mine/stream/reduce_tuned.frag", "#version 330 core\nnonsense");
    let command = "bench reduce --smoke --no-ceilings --shaders mine --out rates.json --json";
    let report = folder.run(command).expect(2).json();
    assert!(report["error"].as_str().unwrap().contains("reduce/sum (tuned)"), "{report}");
    let saved: serde_json::Value = serde_json::from_slice(&folder.read("rates.json")).unwrap();
    let rated: Vec<_> =
        saved["results"].as_array().unwrap().iter().map(|row| row["rate"].is_number()).collect();
    assert_eq!(rated, [true, false, true], "{saved}");
}

#[test]
fn the_counts_and_the_memory_follow_the_scale() {
    let folder = Folder::new();
    for (scale, elements) in [(1, 16 * 16), (9, 48 * 48)] {
        let report = folder.json(&format!("bench scatter/points --smoke --no-ceilings --scale {scale}"));
        let (row, counted) = (&report["results"][0], &report["results"][0]["counted"]);
        assert!(counted["points"] == elements && counted["written"] == 4 * elements, "{row}");
        // The values, their destinations and the target.
        assert_eq!(row["gpu_bytes"], 3 * 4 * elements);
    }
    folder.fails("bench --scale 0", 2, &["0.001 to 10"]);
}

fn lazy_reduction() -> String {
    let shader =
        std::fs::read_to_string(crate::support::repository("glsl/stream/reduce_tuned.frag")).unwrap();
    shader.replace("x < TILES", "x < 1")
}

#[test]
fn every_paper_s_experiment_gives_rows_and_a_plot() {
    let folder = Folder::new();
    for paper in ["life", "nbody", "precision", "rk2", "potential", "particles", "qcd"] {
        let report = folder.json(&format!("bench --paper {paper} --smoke --plot {paper}.svg"));
        assert!(!report["rows"].as_array().unwrap().is_empty(), "{paper}");
        assert!(folder.read(&format!("{paper}.svg")).starts_with(b"<svg"), "{paper}");
    }
    let measured = |paper: &str, column: &str| {
        let report = folder.json(&format!("bench --paper {paper} --smoke"));
        report["rows"].as_array().unwrap().iter().filter(|row| row[column].as_f64() > Some(0.0)).count()
    };
    // The Gaussian at two sizes, and staggered quarks on three paths.
    assert_eq!([measured("potential", "host_density"), measured("qcd", "multishift_gflops")], [2, 3]);
    folder.fails("bench --paper alchemy", 2, &["'alchemy'", "rk2"]);
}

#[test]
fn a_budget_cuts_a_series_short_and_says_so() {
    let report = Folder::new().json("bench --paper nbody --budget 0.01");
    assert!(report["cut_short"] == true && report["notes"].to_string().contains("budget"), "{report}");
}
