use std::fs;
use std::path::Path;

use super::{FLAGS, reword};

/// The name and the code of each file of the library, without comments and tests, and with long strings
/// joined.
fn library() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut pending, mut sources) = (vec![root.join("src"), root.join("core/src")], Vec::new());
    while let Some(path) = pending.pop() {
        let name = path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        if name == "src/cli" || name.contains("tests") || name.ends_with("testing.rs") {
            continue;
        }
        pending.extend(fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()));
        if name.ends_with(".rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().map(str::trim).take_while(|&line| line != "mod tests {");
            let code: Vec<_> = lines.filter(|line| !line.starts_with("//")).collect();
            sources.push((name, code.join("\n").replace("\\\n", "")));
        }
    }
    assert!(sources.len() > 50);
    sources
}

fn flags_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    words.filter_map(|word| word.strip_prefix("--")).filter(|name| name.starts_with(char::is_alphabetic))
}

fn has_flag(command: &clap::Command, name: &str) -> bool {
    command.get_arguments().any(|flag| flag.get_long() == Some(name))
        || command.get_subcommands().any(|inner| has_flag(inner, name))
}

#[test]
fn the_library_names_no_flag() {
    let library = library();
    let found = library.iter().flat_map(|(file, code)| flags_in(code).map(move |flag| (file, flag)));
    assert_eq!(found.collect::<Vec<_>>(), []);
}

#[test]
fn each_row_is_in_a_message_and_names_flags_of_its_commands() {
    let (library, quadpass) = (library(), crate::cli::definition());
    for &(commands, setting, flags) in FLAGS {
        assert!(library.iter().any(|(_, code)| code.contains(setting)), "no message says {setting}");
        assert!(flags_in(flags).next().is_some(), "{flags} is no flag");
        for flag in flags_in(flags) {
            assert!(has_flag(&quadpass, flag), "there is no --{flag}");
            for name in commands {
                assert!(has_flag(quadpass.find_subcommand(name).unwrap(), flag), "{name} has no --{flag}");
            }
        }
    }
}

fn said_by(command_line: &str, message: &str) -> String {
    reword(message, &command_line.split(' ').map(str::to_owned).collect::<Vec<_>>())
}

#[test]
fn a_setting_becomes_a_flag_only_in_a_command_that_has_it() {
    let message = "|ΔE| grew; use a smaller `Settings::eta`, or `Backend::Cpu`";
    assert_eq!(said_by("nbody", message), "|ΔE| grew; use a smaller --eta, or `--backend cpu`");
    assert_eq!(said_by("verify", message), said_by("nbody", message));
    assert_eq!(said_by("life", message), "|ΔE| grew; use a smaller `Settings::eta`, or `--backend cpu`");
}

#[test]
fn the_users_own_text_stays() {
    for (command_line, own) in [
        ("nbody `Settings::dt`.txt", "`Settings::dt`.txt:"),
        ("nbody --out=`Settings::dt`.txt", "`Settings::dt`.txt:"),
        ("nbody", r#"line 3: "a\" `Settings::dt`" is no number;"#),
        ("nbody", "line 3:\n    x = `Settings::dt`\nso"),
        ("nbody", "line 3, column 12: `Settings::dt` is not a finite number;"),
        ("nbody --columns Settings::eta", "`Settings::eta` is no column name;"),
        ("nbody", "a lone \" is no quotation;"),
    ] {
        assert_eq!(said_by(command_line, &format!("{own} give `Settings::dt`")), format!("{own} give --dt"));
    }
}
