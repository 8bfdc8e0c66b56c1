//! `verify --isolate`, in a program that has quadpass as a subcommand and checks that crash and hang. This is both
//! that program and its test, so it has no harness.

use std::env;
use std::process::{Command, ExitCode};

use quadpass::systems::System;
use quadpass::verify::{Check, Comparison};
use quadpass::{Variant, cli};
use serde_json::Value;

fn checks() -> Vec<Check> {
    let check = |name: &str, first: fn()| {
        Check::new(format!("unruly/{name}"), Variant::Tuned, move |_| {
            first();
            Ok(Comparison::scalar("the process", 0.0, 0.0, std::process::id().into()))
        })
    };
    vec![
        check("first", || {}),
        check("noisy", || print!("no end of line")),
        check("aborts", || std::process::abort()),
        check("panics", || panic!("its last words")),
        check("hangs", || std::thread::sleep(std::time::Duration::MAX)),
        check("last", || {}),
    ]
}

fn main() -> ExitCode {
    if let Some(subcommand) = env::args().nth(1).filter(|word| ["gpu", "forgetful"].contains(&word.as_str()))
    {
        let then = if subcommand == "gpu" { "gpu" } else { "lost" };
        cli::restart_with([env::current_exe().unwrap().into_os_string(), then.into()]);
        return cli::main_with(env::args_os().skip(1), &[System::new(checks, Vec::new)]);
    }
    if env::args().nth(1).is_none_or(|word| word != "lost" && word != "--list") {
        a_crash_or_a_hang_costs_one_check();
    }
    ExitCode::SUCCESS
}

fn a_crash_or_a_hang_costs_one_check() {
    // Any core file goes with it.
    let folder = tempfile::tempdir().unwrap();
    let run = |subcommand: &str| {
        let mut command = Command::new(env::current_exe().unwrap());
        command.arg(subcommand).args("verify unruly --timeout 3 --json --junit report.xml".split(' '));
        let output = command.current_dir(&folder).env("RUST_BACKTRACE", "0").output().unwrap();
        (output.status.code(), serde_json::from_slice::<Value>(&output.stdout).unwrap())
    };
    let (code, report) = run("gpu");
    let checks = report["checks"].as_array().unwrap();
    let statuses = Vec::from_iter(checks.iter().map(|check| check["status"].as_str().unwrap()));
    assert_eq!(statuses, ["pass", "pass", "crash", "crash", "timeout", "pass"], "{report}");
    assert!(code == Some(1) && report["passed"] == 3 && report["failed"] == 3, "{report}");
    assert!(checks[3]["message"].as_str().unwrap().contains("its last words"), "{report}");
    // A worker lives until something ends it.
    assert!(checks[0]["bound"] == checks[1]["bound"] && checks[1]["bound"] != checks[5]["bound"], "{report}");
    assert!(std::fs::read_to_string(folder.path().join("report.xml")).unwrap().contains(r#"type="timeout""#));

    let (code, report) = run("forgetful");
    assert!(code == Some(3) && report["error"].as_str().unwrap().contains("could not start"), "{report}");
}
