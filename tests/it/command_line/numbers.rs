//! Zero, negative, NaN and huge values of every flag that takes a number, found from clap's definition.

use clap::error::ErrorKind;

use super::commands;
use crate::support::{Folder, Output};

const EXTREMES: [&str; 9] =
    ["0", "-1", "nan", "inf", "1e308", "-1e308", "1e-308", "4294967295", "18446744073709551615"];

/// Tiny runs. A flag is tried in the first of its command's that has it, or else in the first of all.
const RUNS: [&str; 19] = [
    "life --soup 0.5 --size 8 --steps 2 --population p.csv --backend cpu",
    "nbody --plummer 3 --until 0.01 --checkpoint run --diagnostics d.csv --backend cpu",
    "nbody --clusters 3 --gravity 1 --until 0 --backend cpu",
    "grid heat --size 5 --steps 2 --scheme implicit --backend cpu",
    "grid denoise --size 5 --steps 2 --lambda 1 --backend cpu",
    "potential --size 3 --backend cpu",
    "potential pair.txt --size 3 --centre 0,0,0 --backend cpu",
    "particles --count 8 --steps 2 --every 1 --snapshots frames --backend cpu",
    "particles --state state.npy --from-step 1 --steps 2 --backend cpu",
    "qcd pion --dims 2,2,2,2 --mass 1 --max-iterations 200 --backend cpu",
    "qcd pion --dims 2,2,2,2 --kappa 0.1 --backend cpu",
    "qcd generate --dims 2,2,2,2 --sweeps 1 --backend cpu",
    "qcd plaquette --backend cpu",
    "qcd convert absent.ildg --out new.ildg",
    "run --size 1 --expect v=zero.npy",
    "verify stream/two-sum --list",
    "replay passes.qpr",
    "view pair.txt --colour speed --image pair.png --picture-size 16",
    "bench --paper rk2 --smoke --cores 1 --clock 1000",
];

/// A path, a name or `NAME=VALUE` would take this text, and a choice lists its words.
fn takes_numbers(flag: &clap::Arg) -> bool {
    let probe = clap::Command::new("probe")
        .arg(clap::Arg::new("value").value_parser(flag.get_value_parser().clone()));
    flag.get_possible_values().is_empty() && probe.try_get_matches_from(["probe", "a=?"]).is_err()
}

fn line_with(command: &str, flag: &str, value: &str) -> String {
    let mut runs = RUNS.iter().filter(|run| run.starts_with(command));
    let run = runs.clone().find(|run| run.split(' ').any(|word| word == flag)).or(runs.next());
    let mut words: Vec<_> = run.unwrap_or_else(|| panic!("add a run of {command}")).split(' ').collect();
    match words.iter().position(|&word| word == flag) {
        Some(place) => words[place + 1] = value,
        None => words.extend([flag, value]),
    }
    words.join(" ")
}

/// A run must report numbers. A refusal, or an accuracy that cannot be had, must name the flag.
fn is_handled(output: &Output, flag: &str) -> bool {
    match output.code {
        Some(0) => ["NaN", "Infinity", " inf"].iter().all(|word| !output.stdout.contains(word)),
        Some(1 | 2) => output.stderr.contains(flag),
        _ => false,
    }
}

#[test]
fn an_extreme_value_of_any_flag_runs_or_is_refused_by_name() {
    let (folder, mut definition) = (Folder::new(), quadpass::cli::definition());
    folder.write("pair.txt", "1 0 0 0 0 1 0\n1 1 0 0 0 -1 0\n");
    folder.write_npy("state.npy", &[1, 6], [0.0, 0.5, 0.0, 0.0, 0.0, 0.0]);
    folder.write_npy("zero.npy", &[1], [0f32]);
    folder.json("life --size 4 --steps 1 --record passes.qpr");
    let (mut tried, mut faults) = (0, Vec::new());
    for (command, flags) in commands() {
        // `--columns` takes names and `--trace-passes` a range, and each has its own tests.
        let is_tested_elsewhere =
            |flag: &clap::Arg| ["columns", "trace_passes"].contains(&flag.get_id().as_str());
        for argument in flags.get_opts().filter(|flag| takes_numbers(flag) && !is_tested_elsewhere(flag)) {
            let flag = format!("--{}", argument.get_long().unwrap());
            let parts = argument.get_value_names().unwrap()[0].split('[').next().unwrap().split(',').count();
            for extreme in EXTREMES {
                let line = line_with(&command, &flag, &vec![extreme; parts].join(","));
                match definition.try_get_matches_from_mut(["quadpass"].into_iter().chain(line.split(' '))) {
                    Err(error)
                        if error.kind() == ErrorKind::ValueValidation
                            && error.to_string().contains(&flag) => {}
                    Err(error) => faults.push(format!("{line}: add a run that suits this flag\n{error}")),
                    Ok(_) => {
                        // A large allocation or an endless loop ends the process with a signal.
                        let output = folder.run_within("-d 200000 -t 30", &format!("{line} --json"));
                        if !is_handled(&output, &flag) {
                            faults.push(format!(
                                "{line}: {:?}\n{}{}",
                                output.code, output.stdout, output.stderr
                            ));
                        }
                    }
                }
            }
            tried += 1;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(tried > 60, "only {tried} flags were found");
}

#[test]
fn a_size_past_the_device_is_refused_before_anything_of_that_size_is_made() {
    let folder = Folder::new();
    for line in [
        "life --soup 0.5 --size 65536",
        "nbody --plummer 4194304",
        "grid poisson --size 8000",
        "grid denoise --size 65536x1000 --kernel classic",
        "potential --size 645",
        "particles --count 8388608",
        "qcd generate --dims 64,64,64,64",
        "qcd pion --dims 64,64,64,64",
    ] {
        let complaint = folder.run_within("-d 200000", &format!("{line} --minimum-limits")).expect(2).stderr;
        assert!(complaint.contains("largest"), "{line}: {complaint}");
    }
    let propagator =
        folder.run_within("-d 200000", "qcd pion --dims 64,64,64,64 --propagator p.npy --backend cpu");
    assert!(propagator.expect(2).stderr.contains("limit of 32"));
}

#[test]
fn a_file_past_the_device_is_refused_before_its_values_are_held() {
    let folder = Folder::new();
    // Both would take half a gigabyte: a sparse file of zeros, and two cells far apart.
    let header =
        b"\x93NUMPY\x01\x00\x40\x00{'descr': '<f4', 'fortran_order': False, 'shape': (134217728,)}\n";
    folder.write("zeros.npy", header);
    let file = std::fs::File::options().write(true).open(folder.path("zeros.npy")).unwrap();
    file.set_len(header.len() as u64 + (4 << 27)).unwrap();
    folder.write("far.rle", "o65000$65000bo!");
    for line in ["sort zeros.npy", "scan zeros.npy", "life far.rle"] {
        let complaint = folder.run_within("-d 200000", &format!("{line} --minimum-limits")).expect(2).stderr;
        assert!(complaint.contains("largest"), "{line}: {complaint}");
    }
}

#[test]
fn nbody_refuses_its_times_before_the_first_force_sum() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--until -1", "before the start"),
        ("--until 1e300", "limit"),
        ("--every 1e-9 --plot p.svg", "limit"),
    ] {
        // The sum has 10¹⁰ pairs.
        let output = folder.run_within("-t 20", &format!("nbody --plummer 100000 --backend cpu {flags}"));
        assert!(output.expect(2).stderr.contains(cause));
    }
    for (flags, cause) in [("--until -1", "before the start"), ("--eta 2", "--eta")] {
        // This model would not fit the memory.
        let output =
            folder.run_within("-d 200000", &format!("nbody --plummer 4194304 --backend cpu {flags}"));
        assert!(output.expect(2).stderr.contains(cause));
    }
}
