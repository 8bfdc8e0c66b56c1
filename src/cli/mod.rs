//! The command line. Each command has one file: arguments in, a report out, and no numerics.

mod baseline;
mod bench;
mod common;
mod destination;
mod driver;
mod filter;
mod flags;
mod flat;
mod grid;
mod ignored;
mod info;
mod interrupt;
mod life;
mod memory;
mod nbody;
mod particles;
mod potential;
mod progress;
mod qcd;
mod record;
mod reduce;
mod replay;
mod report;
mod run;
mod scan;
mod series;
mod simulate;
mod sort;
mod table;
mod trace;
mod values;
mod verify;
mod view;
mod watch;

use std::any::TypeId;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};

use crate::error::{Error, Result};
use crate::systems::{SYSTEMS, System};
use destination::Destination;
use progress::Progress;
use report::Report;
pub use verify::restart_with;

/// GPGPU as it was done in 2007: float textures, full-screen quads and fragment programs.
#[derive(Parser)]
#[command(name = "quadpass", version, after_help = EXAMPLES)]
#[expect(clippy::large_enum_variant, reason = "there is one in a process")]
enum Command {
    Info(info::Arguments),
    Verify(verify::Arguments),
    Replay(replay::Arguments),
    Bench(bench::Arguments),
    Life(life::Arguments),
    Nbody(nbody::Arguments),
    Reduce(reduce::Arguments),
    Sort(sort::Arguments),
    Scan(scan::Arguments),
    Run(run::Arguments),
    Grid(grid::Arguments),
    Potential(potential::Arguments),
    Particles(particles::Arguments),
    Qcd(qcd::Arguments),
    View(view::Arguments),
    /// Print a script that completes quadpass's commands and flags in a shell
    #[command(
        after_help = "Examples:\n  quadpass completions bash > ~/.local/share/bash-completion/completions/quadpass"
    )]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

const EXAMPLES: &str = "\
Examples:
  quadpass verify                    is this driver right?
  quadpass life --check              a built-in run, compared with the CPU
  quadpass nbody --plummer 4096      a star cluster
  quadpass COMMAND --help            flags and more examples

Exit codes: 0 done; 1 a check or the numerics failed; 2 bad usage or input; 3 no usable driver, or the
driver failed; 130 interrupted.";

impl Command {
    fn execute(self, systems: &[System]) -> Result<Report> {
        match self {
            Self::Info(arguments) => arguments.execute(),
            Self::Verify(arguments) => arguments.execute(systems),
            Self::Replay(arguments) => arguments.execute(),
            Self::Bench(arguments) => arguments.execute(systems),
            Self::Life(arguments) => arguments.execute(),
            Self::Nbody(arguments) => arguments.execute(),
            Self::Reduce(arguments) => arguments.execute(),
            Self::Sort(arguments) => arguments.execute(),
            Self::Scan(arguments) => arguments.execute(),
            Self::Run(arguments) => arguments.execute(),
            Self::Grid(arguments) => arguments.execute(),
            Self::Potential(arguments) => arguments.execute(),
            Self::Particles(arguments) => arguments.execute(),
            Self::Qcd(arguments) => arguments.execute(),
            Self::View(arguments) => arguments.execute(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "quadpass", &mut script);
                Ok(Report::default().with_text(String::from_utf8_lossy(&script)))
            }
        }
    }
}

/// Every command and flag.
pub fn definition() -> clap::Command {
    with_negative_numbers(Command::command())
}

/// Runs the command that `arguments` name, the first being the program's own name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    main_with(arguments, &[])
}

/// The same, with `verify` and `bench` running the checks and workloads of `more` systems after quadpass's own.
pub fn main_with(arguments: impl IntoIterator<Item = OsString>, more: &[System]) -> ExitCode {
    let systems = [&SYSTEMS[..], more].concat();
    let arguments = Vec::from_iter(arguments);
    let words: Vec<_> = arguments.iter().skip(1).map(|word| word.to_string_lossy()).collect();
    let as_json = words.iter().take_while(|&word| word != "--").any(|word| word == "--json");
    let (command, matches) = definition()
        .try_get_matches_from(&arguments)
        .and_then(|matches| Ok((Command::from_arg_matches(&matches)?, matches)))
        .unwrap_or_else(|error| exit_with_usage(&error, as_json, &words.concat()));
    let flags = innermost(&matches);
    flags::set_arguments(words.iter().map(ToString::to_string).collect());
    verify::set_arguments(arguments.iter().skip(1).cloned());
    interrupt::install(as_json);
    ignored::begin(matches.subcommand_name().unwrap_or_default(), flags);

    let awaits_typing = io::stdin().is_terminal() && words.iter().any(|word| word == "-");
    let progress = matches.subcommand_name().filter(|_| !awaits_typing).map(Progress::new);
    let outcome = destination::check_all(flags).and_then(|()| command.execute(&systems));
    let succeeded = outcome.is_ok();
    if succeeded {
        ignored::end();
    }
    let mut report = outcome.unwrap_or_else(Report::of_error);
    if let Ok(Some(folder)) = flags.try_get_one::<PathBuf>("trace") {
        trace::end(folder, &format!("quadpass {}", words.join(" ")), &mut report, succeeded);
    }
    if let Ok(Some(file)) = flags.try_get_one::<Destination>("record") {
        record::end(file, &mut report, succeeded);
    }
    drop(progress);
    interrupt::claim_the_report();
    ExitCode::from(report.deliver(as_json).as_ref().map_or_else(exit_code, |()| 0))
}

/// Prints the help that was asked for, or what is wrong with the flags.
fn exit_with_usage(error: &clap::Error, as_json: bool, typed: &str) -> ! {
    if as_json && error.use_stderr() {
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        let _ = Report::of_error(Error::Input(cause.trim().to_owned())).print(true);
    }
    // On a terminal, clap would repeat an argument's escape codes along with its own colours.
    if error.use_stderr() && report::printable(typed) != typed {
        report::tell("error", error.to_string().trim_start_matches("error: ").trim_end());
        std::process::exit(error.exit_code());
    }
    error.exit()
}

/// Lets `--time -1e-3` be a number, which clap's own test for one does not. A forgotten file name must still
/// not swallow the next flag.
fn with_negative_numbers(command: clap::Command) -> clap::Command {
    let allow = |flag: clap::Arg| {
        let texts = [TypeId::of::<PathBuf>(), TypeId::of::<Destination>(), TypeId::of::<String>()];
        let is_text = texts.iter().any(|text| flag.get_value_parser().type_id() == *text);
        let takes_one =
            flag.get_action().takes_values() && flag.get_num_args().is_none_or(|n| n.max_values() == 1);
        let is_number =
            takes_one && !is_text && !flag.is_positional() && flag.get_possible_values().is_empty();
        flag.allow_hyphen_values(is_number)
    };
    command.mut_args(allow).mut_subcommands(with_negative_numbers)
}

/// The flags, however deep the subcommand.
fn innermost(matches: &ArgMatches) -> &ArgMatches {
    matches.subcommand().map_or(matches, |(_, inner)| innermost(inner))
}

fn exit_code(error: &Error) -> u8 {
    match error {
        Error::Numerics(_) => 1,
        Error::Input(_) | Error::Io { .. } | Error::Shader(_) | Error::Binding(_) => 2,
        Error::Interrupted => interrupt::EXIT_CODE,
        // No driver, or one that failed.
        _ => 3,
    }
}
