//! `verify` and `bench` as a fleet runs them: in shares, and against earlier reports. `tests/isolate.rs` has crashes.

use serde_json::{Value, json};

use crate::support::{Folder, repository};

fn listed(folder: &Folder, flags: &str) -> Vec<String> {
    let stdout = folder.run(&format!("verify --list {flags}")).expect(0).stdout;
    stdout.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

#[test]
fn shards_are_even_and_have_each_check_once() {
    let folder = Folder::new();
    let mut all = listed(&folder, "");
    let shards = [1, 2, 3].map(|shard| listed(&folder, &format!("--shard {shard}/3")));
    assert!(shards.iter().all(|shard| shard.len().abs_diff(all.len() / 3) <= 1));
    let mut joined = shards.concat();
    all.sort();
    joined.sort();
    joined.dedup();
    assert!(all.len() > 100 && joined == all);
    for wrong in ["0/3", "4/3", "1/0", "2"] {
        folder.fails(&format!("verify --shard {wrong}"), 2, &["--shard", "from 1 to N"]);
    }
    let run = folder.json("verify stream/reduce/sum --shard 2/2");
    assert!(run["passed"] == 1 && run["checks"][0]["kernel"] == "tuned", "{run}");
}

#[test]
fn names_may_be_exact_or_skipped() {
    let folder = Folder::new();
    assert_eq!(listed(&folder, "nbody/force --exact"), ["nbody/force classic"]);
    assert_eq!(
        listed(&folder, "nbody/force --skip double --skip tetris,life"),
        ["nbody/force classic", "nbody/force-single tuned"]
    );
    assert_eq!(
        listed(&folder, "--exact nbody/force,nbody/force-single --skip nbody/force"),
        ["nbody/force-single tuned"]
    );
    folder.fails("verify nbody --exact", 2, &["'nbody'", "--list"]);
    folder.fails("verify life --skip life", 2, &["no check"]);
    folder.fails("verify --list --skip tetris", 0, &["\"tetris\" matches no check"]);
}

#[test]
fn each_workloads_name_picks_checks_and_a_former_name_still_works() {
    let folder = Folder::new();
    let refusal = folder.run("bench tetris").expect(2).stderr;
    let names = refusal.split_once("the workloads are ").unwrap().1.trim().replace(' ', "");
    assert!(listed(&folder, &names).len() > 40);
    for (asked, name) in [("stream/reduce/sum --exact", "reduce/sum"), ("qcd/heat-bath", "qcd/sweep")] {
        assert_eq!(
            folder.json(&format!("bench {asked} --smoke --no-ceilings --backend cpu"))["results"][0]["name"],
            name
        );
    }
}

#[test]
fn only_a_failure_that_the_baseline_lacks_counts() {
    let folder = Folder::new();
    let shader = std::fs::read_to_string(repository("glsl/stream/reduce_2x2.frag")).unwrap();
    folder.write("mine/stream/reduce_2x2.frag", shader.replace("combine(lower, upper)", "lower"));
    let (sum, both) =
        ("verify reduce/sum --kernel classic", "verify reduce/sum,reduce/count --kernel classic");
    let earlier = folder.run(&format!("{sum} --shaders mine --json")).expect(1).stdout;
    // As PowerShell redirects it.
    folder.write(
        "known.json",
        Vec::from_iter(format!("\u{feff}{earlier}").encode_utf16().flat_map(u16::to_le_bytes)),
    );

    let same = folder.json(&format!("{sum} --shaders mine --baseline known.json --junit report.xml"));
    assert!(
        same["failed"] == 1 && same["checks"][0]["known"] == true && same["regressions"] == json!([]),
        "{same}"
    );
    assert!(String::from_utf8(folder.read("report.xml")).unwrap().contains(r#"failures="0" skipped="1""#));
    let worse = folder.run(&format!("{both} --shaders mine --baseline known.json --json")).expect(1).json();
    assert_eq!(worse["regressions"], json!([{"name": "stream/reduce/count", "kernel": "classic"}]));
    assert_eq!(folder.json(&format!("{sum} --baseline known.json"))["fixed"][0]["name"], "stream/reduce/sum");

    for (text, cause) in
        [("{\"results\": []}", "no \"checks\""), ("{\"checks\": [{}]}", "`name`"), ("ok", "line 1")]
    {
        folder.write("wrong.json", text);
        folder.fails("verify --baseline wrong.json", 2, &["wrong.json", "no report of verify", cause]);
    }
}

#[test]
fn isolation_changes_no_outcome() {
    let folder = Folder::new();
    let checks = |flags: &str| {
        let mut report =
            folder.json(&format!("verify stream/reduce/sum,stream/sort --api gles --minimum-limits {flags}"));
        report["checks"].as_array_mut().unwrap().iter_mut().for_each(|check| check["seconds"] = Value::Null);
        report
    };
    assert_eq!(checks("--isolate"), checks(""));
}

/// The baselines are a million times off, so no time is judged.
#[test]
fn bench_fails_on_a_slowdown_that_the_spreads_do_not_explain() {
    let folder = Folder::new();
    let bench = "bench reduce/sum --smoke --no-ceilings --kernel tuned";
    let measured = folder.json(bench);
    let against = |changes: Value| {
        let mut baseline = measured.clone();
        changes
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| baseline["results"][0][key] = value.clone());
        folder.write("baseline.json", baseline.to_string());
        folder.run(&format!("{bench} --baseline baseline.json --json"))
    };
    let rate = measured["results"][0]["rate"].as_f64().unwrap();
    assert_eq!(against(json!({"rate": rate / 1e6})).expect(0).json()["results"][0]["baseline"]["ok"], true);
    let slower = against(json!({"rate": rate * 1e6})).expect(1);
    assert!(slower.stderr.contains("reduce/sum (tuned): it takes"), "{}", slower.stderr);
    against(json!({"rate": rate * 1e6, "spread": 1e12})).expect(0);
    assert!(against(json!({"size": "another"})).expect(2).stderr.contains("nothing was compared"));
}
