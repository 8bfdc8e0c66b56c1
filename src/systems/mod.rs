//! The systems of the five papers. None uses another.

pub mod grid;
pub mod life;
pub mod nbody;
pub mod particles;
pub mod potential;
pub mod qcd;

#[cfg(test)]
mod shader_tests;
mod stepping;

pub use stepping::Stepping;

use crate::bench::{self, Experiment, Workload};
use crate::verify::{self, Check};

/// What `verify` and `bench` run of one system. [`cli::main_with`](crate::cli::main_with) adds yours.
#[derive(Clone, Copy, Debug)]
pub struct System {
    pub(crate) checks: fn() -> Vec<Check>,
    pub(crate) workloads: fn() -> Vec<Workload>,
    pub(crate) experiments: &'static [Experiment],
}

impl System {
    /// The names of its checks and workloads start with its own, as in `wave/step`.
    pub const fn new(checks: fn() -> Vec<Check>, workloads: fn() -> Vec<Workload>) -> Self {
        Self { checks, workloads, experiments: &[] }
    }
}

/// The table through which `verify` and `bench` find every system.
pub(crate) const SYSTEMS: [System; 6] =
    [life::SYSTEM, nbody::SYSTEM, grid::SYSTEM, potential::SYSTEM, particles::SYSTEM, qcd::SYSTEM];

/// Every check that `quadpass verify` runs, for a program that wants to [`require`](verify::require) them of its
/// own driver.
pub fn built_in_checks() -> Vec<Check> {
    // Picked out while compiling, so that a program that only checks does not carry the benchmarks.
    const LISTS: [fn() -> Vec<Check>; SYSTEMS.len()] = {
        let [a, b, c, d, e, f] = SYSTEMS;
        [a.checks, b.checks, c.checks, d.checks, e.checks, f.checks]
    };
    verify::stream::checks().into_iter().chain(LISTS.iter().flat_map(|list| list())).collect()
}

/// The stream library's checks, then each system's.
pub(crate) fn checks(systems: &[System]) -> Vec<Check> {
    verify::stream::checks().into_iter().chain(systems.iter().flat_map(|system| (system.checks)())).collect()
}

/// The stream library's workloads, then each system's.
pub(crate) fn workloads(systems: &[System]) -> Vec<Workload> {
    bench::stream::workloads()
        .into_iter()
        .chain(systems.iter().flat_map(|system| (system.workloads)()))
        .collect()
}

pub(crate) fn experiments() -> impl Iterator<Item = &'static Experiment> {
    SYSTEMS.iter().flat_map(|system| system.experiments)
}
