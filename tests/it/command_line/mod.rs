//! What all commands have in common.

mod checks;
mod files;
mod ignored;
#[cfg(target_os = "linux")]
mod losses;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(target_os = "linux")]
mod numbers;
#[cfg(target_os = "linux")]
mod signals;

use std::process::Stdio;

use crate::support::{Folder, Output};

/// Each command that has flags, with the words that name it, such as `qcd pion`.
fn commands() -> Vec<(String, clap::Command)> {
    let mut found = Vec::new();
    for command in quadpass::cli::definition().get_subcommands() {
        let name = command.get_name();
        found.extend(
            command.get_subcommands().map(|inner| (format!("{name} {}", inner.get_name()), inner.clone())),
        );
        if command.get_opts().next().is_some() {
            found.push((name.to_owned(), command.clone()));
        }
    }
    assert!(found.len() > 15);
    found
}

#[test]
fn every_command_has_the_common_flags_and_examples_that_parse() {
    let (folder, mut definition) = (Folder::new(), quadpass::cli::definition());
    for (name, _) in commands() {
        let help = folder.run(&format!("{name} --help")).expect(0).stdout.replace("\\\n", " ");
        for flag in
            ["--backend", "--kernel", "--device", "--check", "--json", "--shaders", "--out ", "--trace"]
        {
            assert!(help.contains(flag), "{name} lacks {flag}");
        }
        let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  quadpass ")).collect();
        assert!(examples.len() > 1, "{name} has too few examples");
        for example in examples {
            let words = example.split_whitespace().take_while(|&word| word != ">");
            definition.try_get_matches_from_mut(words).unwrap_or_else(|error| panic!("{example}\n{error}"));
        }
    }
}

#[test]
fn completions_know_the_flags() {
    assert!(Folder::new().run("completions bash").expect(0).stdout.contains("--minimum-limits"));
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = Folder::new();
    for line in ["reduce --backend cpu", "life --help", "completions zsh", "particles --print-scene --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Output::of(folder.command(line).stdout(Stdio::from(writer))).expect(0).stderr, "");
    }
}

#[test]
fn with_json_even_a_refusal_is_one_object() {
    let folder = Folder::new();
    for (line, cause) in [("--steps many", "--steps"), ("--stpes 1", "--stpes"), ("absent.rle", "absent.rle")]
    {
        let output = folder.run(&format!("life {line} --json")).expect(2);
        assert!(output.json()["error"].as_str().unwrap().contains(cause) && output.stderr.contains(cause));
    }
}

#[test]
fn a_number_may_be_negative_and_a_missing_file_name_does_not_swallow_a_flag() {
    let folder = Folder::new();
    assert_eq!(folder.json("nbody --plummer 2 --start -2e-3 --until -1e-3 --backend cpu")["time"], -1e-3);
    folder.fails("nbody --checkpoint --check", 2, &["a value is required for '--checkpoint"]);
}
