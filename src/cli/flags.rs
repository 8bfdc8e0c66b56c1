//! The library's messages name its settings. This turns those names into the flags that set them.

use std::sync::OnceLock;

/// The commands that have a flag, the library's words for it, and the command line's.
type Row = (&'static [&'static str], &'static str, &'static str);

const EVERY_COMMAND: &[&str] = &[];
const ANIMATED: &[&str] = &["life", "nbody", "grid", "particles", "potential", "view"];

/// Where two rows match, the one that begins earlier in the message wins.
const FLAGS: &[Row] = &[
    (EVERY_COMMAND, "`Backend::Cpu`", "`--backend cpu`"),
    (EVERY_COMMAND, "`Stage::Compute`", "--stage compute"),
    (EVERY_COMMAND, "`Stage::Fragment`", "--stage fragment"),
    (EVERY_COMMAND, "`Variant::Tuned`", "--kernel tuned"),
    (ANIMATED, "an image file needs none", "--image FILE.png needs none"),
    (ANIMATED, "Image and movie files show", "--image FILE.png and --movie FILE.gif draw"),
    (&["bench"], "`Setup::cores_and_clock`", "--cores and --clock"),
    (&["grid"], "`Accuracy::max_iterations`", "--max-iterations"),
    (&["grid"], "`Accuracy::tolerance`", "--tolerance"),
    (&["grid"], "`DenoiseSettings::dt`", "--dt"),
    (&["grid"], "`HeatSettings::dt`", "--dt"),
    (&["life"], "`Overrides::size`", "--size"),
    (&["life"], "the `max_cells` of `Life::within`", "--max-cells"),
    (&["nbody", "potential"], "`Columns`", "--columns"),
    (&["nbody"], "`Checkpoint::read`", "--resume"),
    (&["nbody"], "`Checkpoint::write`", "--checkpoint"),
    (&["nbody"], "`Precision::DoubleSingle`", "--precision double-single"),
    (&["nbody"], "`Precision::Single`", "--precision single"),
    (&["nbody"], "`Settings::dt`", "--dt"),
    (&["nbody"], "`Settings::eta`", "--eta"),
    (&["nbody"], "`Settings::gravity`", "--gravity"),
    (&["nbody"], "`Settings::max_energy_error`", "--max-energy-error"),
    (&["nbody"], "`Settings::max_step`", "--max-step"),
    (&["nbody"], "`Settings::softening`", "--softening"),
    (&["nbody"], "`Snapshot::time`", "--start"),
    (&["nbody"], "`Simulation::advance_to`'s goal", "--until"),
    (&["particles"], "`SceneFile::scene_from`", "--state"),
    (&["particles"], "a state to `SceneFile::scene_from`", "--state"),
    (&["qcd"], "a narrower kernel", "--kernel classic"),
    (&["qcd"], "a smaller `Lattice`", "smaller --dims"),
    (&["qcd"], "the `lattice` of `Gauge::read`", "--dims"),
    (&["qcd"], "with the `lattice` of `Gauge::read`", "with --dims X,Y,Z,T"),
    (&["run"], "`Program::counter`", "--counter"),
    (&["run"], "`Program::expect`", "--expect"),
    (&["run"], "`Program::feed`", "--feed"),
    (&["run"], "`Program::filter`", "--filter"),
    (&["run"], "`Program::input`", "--input"),
    (&["run"], "`Program::set`", "--set"),
    (&["run"], "`Program::size`", "--size"),
    (&["run"], "`Program::vertex`", "--vertex"),
    (&["run"], "`Program::wrap`", "--wrap"),
    (&["run"], "`Runner::save`", "--output"),
];

/// These run or read what belongs to any system, so every row applies to them.
const GENERAL_COMMANDS: [&str; 3] = ["verify", "bench", "view"];

/// The words after the program's name. The first is the command.
static ARGUMENTS: OnceLock<Vec<String>> = OnceLock::new();

pub(super) fn set_arguments(arguments: Vec<String>) {
    let _ = ARGUMENTS.set(arguments);
}

/// A message as the running command should print it.
pub(super) fn with_flags(message: &str) -> String {
    reword(message, ARGUMENTS.get().map_or(&[], Vec::as_slice))
}

fn reword(message: &str, arguments: &[String]) -> String {
    let command = arguments.first().map_or("", String::as_str);
    let applies = |commands: &[&str]| {
        commands.is_empty() || commands.contains(&command) || GENERAL_COMMANDS.contains(&command)
    };
    let (mut reworded, mut rest) = (String::new(), message);
    while let Some(first) = rest.chars().next() {
        let row = FLAGS.iter().find(|(commands, setting, _)| rest.starts_with(setting) && applies(commands));
        let (read, written) = match (users_text(rest, arguments), row) {
            (Some(text), _) => (text, text),
            (None, Some(&(_, setting, flag))) => (setting, flag),
            (None, None) => (&rest[..first.len_utf8()], &rest[..first.len_utf8()]),
        };
        reworded += written;
        rest = &rest[read.len()..];
    }
    reworded
}

/// The user's own words, if `text` starts with some.
fn users_text<'a>(text: &'a str, arguments: &[String]) -> Option<&'a str> {
    let length = argument(text, arguments).or_else(|| excerpt(text)).or_else(|| string(text))?;
    Some(&text[..length])
}

/// The length of a leading argument that could be taken for a setting or a string.
fn argument(text: &str, arguments: &[String]) -> Option<usize> {
    let values =
        arguments.iter().flat_map(|word| [word.as_str(), word.split_once('=').unwrap_or_default().1]);
    let quoted =
        |value: &str| if value.contains(['`', '"']) { value.to_owned() } else { format!("`{value}`") };
    values.map(quoted).find(|value| text.starts_with(value)).map(|value| value.len())
}

/// The length of a leading excerpt of a file: an indented line, or a table's line or cell in backticks.
fn excerpt(text: &str) -> Option<usize> {
    if text.starts_with("\n ") || text.starts_with("reads `") {
        return Some(1 + text[1..].lines().next()?.len());
    }
    let cell = text.strip_prefix("column ")?.trim_start_matches(char::is_numeric).strip_prefix(": `")?;
    Some(text.len() - cell.len() + cell.find('`')? + 1)
}

/// The length of a leading string in double quotes, as `{:?}` writes one.
fn string(text: &str) -> Option<usize> {
    let mut letters = text.strip_prefix('"')?.lines().next()?.char_indices();
    loop {
        match letters.next()? {
            (at, '"') => return Some(at + 2),
            (_, '\\') => _ = letters.next(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests;
