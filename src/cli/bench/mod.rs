//! `quadpass bench`.

mod paper;
mod slowdown;
mod suite;

use std::path::PathBuf;

use clap::Args;

use super::common::Common;
use super::destination::{Destination, Writes};
use super::filter::Filter;
use super::report::Report;
use super::values;
use crate::bench::Scale;
use crate::error::Result;
use crate::formats::atomic;
use crate::systems::System;

/// Measure this driver's ceilings and every system's speed, or repeat a paper's experiment
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass bench --quick
  quadpass bench life --kernel tuned --json
  quadpass bench grid --scale 0.1 --out tenth.json
  quadpass bench --paper nbody --budget 120 --plot nbody.svg")]
pub(super) struct Arguments {
    /// Only the workloads with this text in their names; commas separate several
    #[arg(conflicts_with = "paper")]
    filter: Option<Filter>,
    /// Take FILTER as whole names
    #[arg(long, conflicts_with = "paper")]
    exact: bool,
    /// An earlier report: exit 1 for a workload that has slowed down by more than the two spreads
    #[arg(long, value_name = "REPORT.json", conflicts_with = "paper")]
    baseline: Option<PathBuf>,
    /// Small sizes, as on a software driver
    #[arg(long)]
    quick: bool,
    /// Tiny sizes, run once: this shows that the workloads work, not how fast
    #[arg(long, conflicts_with = "quick")]
    smoke: bool,
    /// Multiply each workload's elements by this, from 0.001 to 10, to see how time and memory grow; a
    /// system's own limits still hold
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, conflicts_with = "paper")]
    #[arg(value_parser = values::within(0.001..=10.0))]
    scale: f64,
    /// Skip the ceilings, and with them each workload's share
    #[arg(long, conflicts_with = "paper")]
    no_ceilings: bool,
    /// Repeat a paper's experiment: life, nbody, precision, rk2, potential, particles or qcd
    #[arg(long, value_name = "NAME")]
    paper: Option<String>,
    /// Seconds after which an experiment's series is cut short [default: 60, or 10 with --quick]
    #[arg(long, value_name = "SECONDS", requires = "paper", value_parser = values::positive)]
    budget: Option<f64>,
    /// The device's cores, for the efficiency of `--paper rk2`
    #[arg(long, requires_all = ["paper", "clock"], value_parser = values::whole(1..=u32::MAX))]
    cores: Option<u32>,
    /// Their clock
    #[arg(long, value_name = "MHZ", requires = "cores", value_parser = values::within(1.0..=1e6))]
    clock: Option<f64>,
    /// Draw the results as .svg
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["svg"]))]
    plot: Option<Destination>,
    /// Also write the results as .json, anew after each workload, so that a run that is cut short keeps them
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["json"]))]
    out: Option<Destination>,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub(super) fn execute(self, systems: &[System]) -> Result<Report> {
        match &self.paper {
            Some(name) => atomic::together(|| paper::repeat(&self, name)?.save(self.out.as_deref())),
            None => suite::measure(&self, systems)?.save(self.out.as_deref()),
        }
    }

    fn scale(&self, software: bool) -> Scale {
        match (self.smoke, self.quick || software) {
            (true, _) => Scale::SMOKE,
            (_, true) => Scale::SMALL,
            _ => Scale::FULL,
        }
    }
}
