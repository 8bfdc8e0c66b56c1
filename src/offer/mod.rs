//! What a system offers to the rest of the program: checks for `verify`, workloads and experiments for
//! `bench`, and a picture of its state.

mod check;
mod comparison;
mod experiment;
pub(crate) mod picture;
pub(crate) mod sample;
mod waker;
mod workload;

pub(crate) use check::Check;
pub(crate) use comparison::Comparison;
pub(crate) use experiment::{Experiment, Findings, Laboratory};
pub(crate) use waker::Waker;
pub(crate) use workload::{Coverage, Path, Scale, Trial, Work, Workload};

pub(crate) use crate::stream::F32_ROUNDING;

/// One entry in the table of systems.
pub(crate) struct System {
    pub(crate) checks: fn() -> Vec<Check>,
    pub(crate) workloads: fn() -> Vec<Workload>,
    pub(crate) experiments: &'static [Experiment],
}
