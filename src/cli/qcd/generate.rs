//! `quadpass qcd generate`.

use std::path::PathBuf;

use clap::Args;

use super::{BUILT_IN, BUILT_IN_SWEEPS, Output, admit, read};
use crate::cli::common::Common;
use crate::cli::memory;
use crate::cli::progress::Progress;
use crate::cli::report::{Report, notice};
use crate::cli::{ignored, values};
use crate::error::{Error, Result};
use crate::systems::qcd::formats::Origin;
use crate::systems::qcd::{Chain, Ensemble, Gauge, Lattice, MAX_BETA, MAX_OVERRELAXATIONS, compare};

const MAX_SWEEPS: usize = 1_000_000;

/// Make a quenched configuration by heat bath and over-relaxation
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass qcd generate --dims 8,8,8,8 --beta 6.0 --sweeps 100 --seed 1 --out first.ildg
  quadpass qcd generate --start first.ildg --sweeps 50 --out second.ildg
  quadpass qcd generate --dims 4,4,4,32 --sweeps 0 --out free.nersc")]
pub(super) struct Arguments {
    /// The lattice; each extent must be even [default: that of --start, or 4,4,4,8]
    #[arg(long, value_name = "X,Y,Z,T")]
    dims: Option<Lattice>,
    /// The coupling 6/g² [default: that of --start, or 5.7]
    #[arg(long, value_name = "B", value_parser = values::within(0.0..=MAX_BETA))]
    beta: Option<f64>,
    /// How many sweeps to make; 0 keeps the start
    #[arg(long, value_name = "N", value_parser = values::whole(0..=MAX_SWEEPS))]
    #[arg(default_value_t = BUILT_IN_SWEEPS)]
    sweeps: usize,
    /// The same seed gives the same configuration [default: one more than that of --start, or 1]
    #[arg(long, value_name = "S", value_parser = values::seed)]
    seed: Option<u64>,
    /// Over-relaxations before the heat bath of each sweep
    #[arg(long, value_name = "N", default_value_t = BUILT_IN.overrelaxations)]
    #[arg(value_parser = values::whole(0..=MAX_OVERRELAXATIONS))]
    overrelax: usize,
    /// Continue from this configuration [default: the free field]
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        self.output.check()?;
        if self.sweeps == 0 && !self.common.check {
            ignored::note(&["--beta", "--seed", "--overrelax"], "no sweep is made");
        }
        let file = self.start.as_deref().map(|path| read(path, self.dims)).transpose()?;
        let before = file.as_ref().map(|file| file.origin);
        let ensemble = self.ensemble(before);
        let mut run = self.common.start()?;
        let lattice = admit(&run, file.as_ref().map(|file| &file.gauge), self.dims, memory::CHAIN)?;
        let start = file.map_or_else(|| Gauge::unit(lattice), |file| Ok(file.gauge))?;
        let (history, end) = run.timed(|backend| {
            let mut chain = Chain::new(backend, &start, ensemble)?;
            Ok((sweeps(&mut chain, self.sweeps)?, chain.gauge()?))
        })?;
        let origin = match self.sweeps {
            0 => before.unwrap_or_default(),
            _ => Origin { beta: Some(ensemble.beta), seed: Some(ensemble.seed) },
        };
        self.output.write(&end, origin)?;
        let plaquette = match history.last() {
            Some(&last) => last,
            None => end.measure(&run.backend)?.plaquette(),
        };

        let mut report = run.finish()?;
        report.put("dims", end.lattice().dims()).put("beta", ensemble.beta).put("sweeps", self.sweeps);
        report.put("seed", ensemble.seed).number("plaquette", plaquette);
        let settled = &history[history.len() / 2..];
        if !settled.is_empty() {
            report.number("plaquette_mean", settled.iter().sum::<f64>() / settled.len() as f64);
        }
        if self.common.json {
            report.put("history", history);
        }
        run.check(&mut report, || {
            let first = compare::sweep(&run.backend, &start, ensemble, 0)?;
            let next = compare::sweep(&run.backend, &end, ensemble, self.sweeps.max(1) as u32)?;
            Ok(first.and(next).and(compare::plaquette(&end, plaquette)))
        })?;
        Ok(report)
    }

    /// A chain goes on at the β of its start, and with new random numbers. Any other course gets a word.
    fn ensemble(&self, start: Option<Origin>) -> Ensemble {
        let before = start.unwrap_or_default();
        let beta = self.beta.or(before.beta).unwrap_or(BUILT_IN.beta);
        let seed = self.seed.or(before.seed.map(|seed| seed.wrapping_add(1))).unwrap_or(BUILT_IN.seed);
        if start.is_some() && self.sweeps > 0 {
            match before.beta {
                Some(made) if made != beta => {
                    notice(format!("the start was made at beta {made}, and goes on at {beta}"))
                }
                None if self.beta.is_none() => {
                    notice(format!(
                        "the start does not record its beta, and goes on at {beta}; --beta sets another"
                    ));
                }
                _ => {}
            }
            if before.seed == Some(seed) {
                notice(format!(
                    "the start was made with the seed {seed} too, so its random numbers come again"
                ));
            }
        }
        Ensemble { beta, seed, overrelaxations: self.overrelax }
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
