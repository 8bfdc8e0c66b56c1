//! Errors, snapshots and the command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use quadpass::{Error, Result, cli, snapshot};

fn cli_functions() {
    let _: fn() -> clap::Command = cli::definition;
}

fn cli_main<A: IntoIterator<Item = OsString>>() {
    let _: fn(A) -> ExitCode = cli::main;
}

fn error() {
    let _: fn(String) -> Error = Error::Input;
    let _: fn(PathBuf, std::io::Error) -> Error = |path, source| Error::Io { path, source };
    let _: fn(String) -> Error = Error::Shader;
    let _: fn(String) -> Error = Error::Binding;
    let _: fn(String) -> Error = Error::Numerics;
    let _: fn(String) -> Error = Error::NoDriver;
    let _: fn(String) -> Error = Error::OutOfMemory;
    let _: fn(String) -> Error = Error::Driver;
    let _ = [Error::ContextLost, Error::Interrupted];
}

fn snapshot_body() {
    fields! { snapshot::Body, mass: f64, position: [f64; 3], velocity: [f64; 3] }
    let _ = |mass, position, velocity| snapshot::Body { mass, position, velocity };
}

fn snapshot() {
    fields! { snapshot::Snapshot, time: f64, bodies: Vec<snapshot::Body>, gravity: Option<f64> }
    let _: fn(f64, Vec<snapshot::Body>) -> snapshot::Snapshot = snapshot::Snapshot::new;
    let _: fn(&Path, Option<&snapshot::Columns>) -> Result<snapshot::Snapshot> = snapshot::Snapshot::read;
    let _: fn(&[u8]) -> Result<snapshot::Snapshot> = snapshot::Snapshot::parse;
    let _: fn(&snapshot::Snapshot, &Path) -> Result<()> = snapshot::Snapshot::write;
}

fn result<T, E>(
    ours: (Result<T>, Result<T, E>),
) -> (std::result::Result<T, Error>, std::result::Result<T, E>) {
    ours
}
