//! `bench`: this driver's ceilings, then every workload as a share of the ceiling that binds it.

mod ceilings;
mod chart;
mod experiment;
mod measure;
mod probes;
pub(crate) mod stream;
mod waker;
mod workload;

pub(crate) use ceilings::{CEILINGS, Limit};
pub(crate) use chart::{Bar, write_chart};
pub(crate) use experiment::{Experiment, Findings, Setup};
pub(crate) use measure::{Measurement, measure};
pub(crate) use waker::Waker;
pub(crate) use workload::{Coverage, Path, Scale, Trial, Work, Workload};
