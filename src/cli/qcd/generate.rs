//! `quadpass qcd generate`.

use std::path::PathBuf;

use clap::Args;

use super::{BUILT_IN, BUILT_IN_SWEEPS, Output, free_field};
use crate::cli::common::Common;
use crate::cli::progress::Progress;
use crate::cli::report::Report;
use crate::cli::{ignored, values};
use crate::error::{Error, Result};
use crate::systems::qcd::{Chain, Ensemble, Gauge, Lattice, MAX_BETA, MAX_OVERRELAXATIONS, compare};
use crate::verify::{Comparison, Verdict};

const MAX_SWEEPS: usize = 1_000_000;

/// Make a quenched configuration by heat bath and over-relaxation
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass qcd generate --dims 8,8,8,8 --beta 6.0 --sweeps 100 --seed 1 --out first.ildg
  quadpass qcd generate --start first.ildg --beta 6.0 --sweeps 50 --seed 2 --out second.ildg
  quadpass qcd generate --dims 4,4,4,32 --sweeps 0 --out free.nersc")]
pub(super) struct Arguments {
    /// The lattice; each extent must be even [default: that of --start, or 4,4,4,8]
    #[arg(long, value_name = "X,Y,Z,T")]
    dims: Option<Lattice>,
    /// The coupling 6/g²
    #[arg(long, value_name = "B", value_parser = values::within(0.0..=MAX_BETA), default_value_t = BUILT_IN.beta)]
    beta: f64,
    /// How many sweeps to make; 0 keeps the start
    #[arg(long, value_name = "N", value_parser = values::whole(0..=MAX_SWEEPS))]
    #[arg(default_value_t = BUILT_IN_SWEEPS)]
    sweeps: usize,
    /// The same seed gives the same configuration
    #[arg(long, value_name = "S", default_value_t = BUILT_IN.seed, value_parser = values::seed)]
    seed: u64,
    /// Over-relaxations before the heat bath of each sweep
    #[arg(long, value_name = "N", default_value_t = BUILT_IN.overrelaxations)]
    #[arg(value_parser = values::whole(0..=MAX_OVERRELAXATIONS))]
    overrelax: usize,
    /// Continue from this configuration, with a new seed [default: the free field]
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        let ensemble = Ensemble { beta: self.beta, seed: self.seed, overrelaxations: self.overrelax };
        self.output.check()?;
        if self.sweeps == 0 && !self.common.check {
            ignored::note(&["--beta", "--seed", "--overrelax"], "no sweep is made");
        }
        let file = self.start.as_deref().map(|path| Gauge::read(path, self.dims)).transpose()?;
        let mut run = self.common.start()?;
        let start = file.map_or_else(|| free_field(self.dims, &run.backend), Ok)?;
        let (history, end) = run.timed(|backend| {
            let mut chain = Chain::new(backend, &start, ensemble)?;
            Ok((sweeps(&mut chain, self.sweeps)?, chain.gauge()?))
        })?;
        self.output.write(&end)?;
        let plaquette = match history.last() {
            Some(&last) => last,
            None => end.measure(&run.backend)?.plaquette(),
        };

        let mut report = run.finish()?;
        report.put("dims", end.lattice().dims()).put("beta", self.beta).put("sweeps", self.sweeps);
        report.put("seed", self.seed).number("plaquette", plaquette);
        let settled = &history[history.len() / 2..];
        if !settled.is_empty() {
            report.number("plaquette_mean", settled.iter().sum::<f64>() / settled.len() as f64);
        }
        if self.common.json {
            report.put("history", history);
        }
        run.check(&mut report, || {
            let updates = [&start, &end].map(|gauge| compare::updates(&run.backend, gauge, ensemble));
            Ok(Verdict::new(
                "updates of the first and the last configuration",
                Comparison::worst_of(updates)?,
            ))
        })?;
        Ok(report)
    }
}

/// Returns the plaquette after each sweep.
pub(super) fn sweeps(chain: &mut Chain, count: usize) -> Result<Vec<f64>> {
    let progress = Progress::new("sweeping");
    let sweep = |done: usize| {
        let plaquette = chain.sweep()?;
        if !plaquette.is_finite() {
            return Err(Error::Numerics(format!(
                "sweep {done} gave the plaquette {plaquette}; run `quadpass verify qcd`"
            )));
        }
        progress.set(done as f64 / count as f64);
        progress.describe(format_args!("plaquette {plaquette:.5}"));
        Ok(plaquette)
    };
    (1..=count).map(sweep).collect()
}
