//! Benchmarks. A [`Workload`] is timed, checked, and set against the ceiling of this driver that binds it.
//!
//! [`Workload::measure`] times one from a program, and a [`System`](crate::systems::System) brings several to
//! the `bench` command.

mod ceilings;
mod chart;
mod experiment;
mod measure;
mod probes;
mod stages;
pub(crate) mod stream;
mod waker;
mod workload;

pub(crate) use ceilings::{CEILINGS, Limit};
pub(crate) use chart::{Bar, write_chart};
pub(crate) use experiment::{Experiment, Findings, Setup};
pub use measure::Measurement;
pub(crate) use measure::measure;
pub(crate) use stages::faster_stage;
pub(crate) use waker::Waker;
pub(crate) use workload::{Coverage, Path};
pub use workload::{Scale, Trial, Work, Workload};
