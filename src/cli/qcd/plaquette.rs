//! `quadpass qcd plaquette`, and `convert`, which reports the same.

use clap::Args;

use super::{Input, Output, describe};
use crate::cli::common::{BackendName, Common};
use crate::cli::destination::{Destination, Writes};
use crate::cli::memory;
use crate::cli::report::Report;
use crate::error::Result;
use crate::systems::qcd::compare;
use crate::systems::qcd::formats::Loaded;
use crate::verify::Verdict;

/// Check a configuration, and measure its plaquette, link trace and Polyakov loop
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass qcd plaquette --check
  quadpass qcd plaquette lat.sample.l4448
  quadpass qcd plaquette bare.ildg --dims 4,4,4,4 --backend cpu --json")]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Write the report as .json
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["json"]))]
    out: Option<Destination>,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        measure(&self.input, &self.common)?.0.save(self.out.as_deref())
    }
}

/// Write a configuration as NERSC or ILDG. It needs no driver, unless --backend gl is to measure it
#[derive(Args)]
#[command(
    mut_arg("file", |file| file.required(true).help("A NERSC, ILDG or MILC configuration")),
    after_help = "\
Examples:
  quadpass qcd convert lat.sample.l4448 --out l4448.ildg
  quadpass qcd convert l4448.ildg --out l4448.nersc --bits 32 --two-rows"
)]
pub(super) struct Conversion {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    common: Common,
}

impl Conversion {
    pub(super) fn execute(mut self) -> Result<Report> {
        self.output.require()?;
        self.common.backend.get_or_insert(BackendName::Cpu);
        let (mut report, input) = measure(&self.input, &self.common)?;
        self.output.write(&input.gauge, input.origin)?;
        // A script finds the keys of `generate`, as after no sweeps.
        if self.common.json {
            report.put("history", [0.0; 0]);
        }
        Ok(report)
    }
}

fn measure(input: &Input, common: &Common) -> Result<(Report, Loaded)> {
    let file = input.read()?;
    let mut run = common.start()?;
    let input = input.or_built_in(file, &run, memory::GAUGE)?;
    let found = run.timed(|backend| input.gauge.measure(backend))?;
    let mut report = run.finish()?;
    describe(&mut report, &input);
    report.number("plaquette", found.plaquette()).number("plaquette_spatial", found.plaquette_spatial);
    report.number("plaquette_temporal", found.plaquette_temporal).number("link_trace", found.link_trace);
    report.put("polyakov", [found.polyakov.re, found.polyakov.im]);
    let what = "the plaquettes, the link trace and the Polyakov loop";
    run.check(&mut report, || Ok(Verdict::new(what, compare::observables(&input.gauge, &found))))?;
    Ok((report, input))
}
