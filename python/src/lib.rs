//! `quadpass._native`: the library's public API, with no numerics of its own.
//!
//! The Python files beside this crate turn whatever NumPy takes into dense arrays of the right type, and hold the
//! package's public names and their documentation. `_native.pyi` lists what is here.
#![cfg(feature = "binding")]

mod failure;
mod fork;
mod gpu;
mod home;
mod interrupt;
mod kernel;
mod memory;
mod program;
mod systems;
mod testing;
mod uniform;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use pyo3::prelude::*;

/// Runs the command, and returns its exit code. `restart` are the words that start it again.
#[pyfunction]
fn command(py: Python<'_>, arguments: Vec<OsString>, restart: Vec<OsString>) -> u8 {
    quadpass::cli::restart_with(restart);
    let code = py.detach(|| quadpass::cli::main(arguments));
    // Only a `main` of Rust's own would do this.
    let _ = std::io::stdout().flush();
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == code).unwrap_or(u8::MAX)
}

#[pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use super::{
        command,
        fork::{after_fork_in_child, before_fork},
        gpu::{Array, Gpu},
        home::{Thread, stop_other_threads},
        kernel::Kernel,
        program::run,
        systems::{forces, life, reduce},
        testing::{judge, mismatch_page},
    };
}
