//! Notes about what the user gave and the run does not use: flags, and files under `--shaders`.

use std::cell::RefCell;
use std::collections::BTreeSet;

use clap::ArgMatches;
use clap::parser::ValueSource;

use super::report::notice;
use crate::stream::GpuOptions;

/// The flags that a command never uses, though every command takes them, and why.
const NEVER_USED: [(&str, &[&str], &str); 6] = [
    (
        "info",
        &["--backend", "--kernel", "--check", "--shaders", "--trace", "--record", "--stage"],
        "info computes nothing",
    ),
    ("info", &["--minimum-limits"], "info lists the devices' own limits"),
    ("verify", &["--check"], "verify always compares with the CPU path"),
    ("replay", &["--kernel", "--check"], "replay compares the recorded passes with their recorded results"),
    ("bench", &["--check"], "bench always checks its workloads, and never an experiment"),
    ("view", &["--backend", "--kernel"], "pictures are drawn in one way, by OpenGL"),
];

/// The most unused shader files that a note names.
const MOST_NAMED: usize = 5;

thread_local! {
    /// The flags on the command line that have had no note yet.
    static GIVEN: RefCell<BTreeSet<String>> = RefCell::default();
    /// The options of the command's GPU, once it has opened one.
    static OPENED: RefCell<Option<GpuOptions>> = RefCell::default();
}

/// Before a command: learns which of its flags were typed.
pub(super) fn begin(command: &str, matches: &ArgMatches) {
    let ids = matches.ids().map(clap::Id::as_str);
    let typed = ids.filter(|id| matches.value_source(id) == Some(ValueSource::CommandLine));
    GIVEN.set(typed.map(|id| format!("--{}", id.replace('_', "-"))).collect());
    for (_, flags, reason) in NEVER_USED.iter().filter(|(name, ..)| *name == command) {
        note(flags, reason);
    }
}

/// Says of each of `flags` that the user gave, once, that this run ignores it.
pub(super) fn note(flags: &[&str], reason: &str) {
    for flag in flags.iter().filter(|flag| GIVEN.with_borrow_mut(|given| given.remove(**flag))) {
        notice(format!("{flag} has no effect here: {reason}"));
    }
}

/// For a flag that has had its effect, though no GPU is opened.
pub(super) fn used(flag: &str) {
    GIVEN.with_borrow_mut(|given| given.remove(flag));
}

pub(super) fn opened(options: GpuOptions) {
    OPENED.set(Some(options));
}

/// For a command whose kernels are built by other processes.
pub(super) fn used_elsewhere() {
    OPENED.set(Some(GpuOptions::default()));
}

/// After a command that ran to its end: the notes that had to wait for that.
pub(super) fn end() {
    let Some(options) = OPENED.take() else {
        return note(
            &["--device", "--api", "--stage", "--shaders", "--minimum-limits"],
            "nothing in this run uses a driver",
        );
    };
    match options.unused_shader_files() {
        Ok(files) => {
            for file in files.iter().take(MOST_NAMED) {
                notice(format!("{} was never used: no kernel of this run reads it", file.display()));
            }
            if files.len() > MOST_NAMED {
                notice(format!("{} more files under --shaders were never used", files.len() - MOST_NAMED));
            }
        }
        Err(error) => notice(error),
    }
}
