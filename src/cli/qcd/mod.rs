//! `quadpass qcd`, and the reading and writing of configurations that its commands share.

mod generate;
mod pion;
mod plaquette;
mod results;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use super::common::Run;
use super::destination::{Destination, Writes};
use super::memory::{self, Footprint};
use super::report::Report;
use crate::error::{Result, refuse};
use crate::formats;
use crate::systems::qcd::formats::{Loaded, Origin, load};
use crate::systems::qcd::{Chain, Ensemble, Format, Gauge, Lattice, Storage, check_fits};

/// Lattice QCD: Dirac operators and their solvers, on real or generated gauge configurations
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass qcd pion
  quadpass qcd generate --dims 8,8,8,16 --beta 6.0 --sweeps 200 --out my.ildg
  quadpass qcd plaquette my.ildg --check
  quadpass qcd pion my.ildg --fermion staggered --mass 0.05,0.1,0.2 --plot pion.svg")]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Plaquette(plaquette::Arguments),
    Pion(pion::Arguments),
    Generate(generate::Arguments),
    Convert(plaquette::Conversion),
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        match self.command {
            Command::Plaquette(arguments) => arguments.execute(),
            Command::Pion(arguments) => arguments.execute(),
            Command::Generate(arguments) => arguments.execute(),
            Command::Convert(arguments) => arguments.execute(),
        }
    }
}

/// The chain whose end stands in for a file.
const BUILT_IN: Ensemble = Ensemble::new(5.7, 1);
const BUILT_IN_DIMS: [usize; 4] = [4, 4, 4, 8];
const BUILT_IN_SWEEPS: usize = 20;

#[derive(Args)]
struct Input {
    /// A NERSC, ILDG or MILC configuration [default: 20 sweeps of `generate` at beta 5.7]
    file: Option<PathBuf>,
    /// The lattice, for a file that does not state it [default: the file's, or 4,4,4,8]
    #[arg(long, value_name = "X,Y,Z,T")]
    dims: Option<Lattice>,
}

impl Input {
    /// The file, if there is one. It is read before the backend opens, so that a bad one shows at once.
    fn read(&self) -> Result<Option<Loaded>> {
        self.file.as_deref().map(|path| read(path, self.dims)).transpose()
    }

    /// The configuration for work of this `footprint`.
    fn or_built_in(&self, file: Option<Loaded>, run: &Run, footprint: Footprint) -> Result<Loaded> {
        let lattice = admit(run, file.as_ref().map(|file| &file.gauge), self.dims, footprint)?;
        if let Some(file) = file {
            return Ok(file);
        }
        admit(run, None, self.dims, memory::CHAIN)?;
        let mut chain = Chain::new(&run.backend, &Gauge::unit(lattice)?, BUILT_IN)?;
        generate::sweeps(&mut chain, BUILT_IN_SWEEPS)?;
        Ok(Loaded { gauge: chain.gauge()?, format: "built-in", checksum: None, origin: Origin::default() })
    }
}

/// The threads that decode a file start first, as it may take the last of the memory.
fn read(path: &Path, dims: Option<Lattice>) -> Result<Loaded> {
    crate::host::start_threads()?;
    load(path, dims)
}

/// The lattice of `file`, or else the one asked for, once the device and the host are known to hold it.
fn admit(run: &Run, file: Option<&Gauge>, dims: Option<Lattice>, footprint: Footprint) -> Result<Lattice> {
    /// Four complex 3x3 matrices.
    const LINK_BYTES_A_SITE: usize = 576;
    let lattice = file.map(Gauge::lattice).or(dims).map_or_else(|| Lattice::new(BUILT_IN_DIMS), Ok)?;
    run.backend.gpu().map_or(Ok(()), |gpu| check_fits(gpu, lattice))?;
    let (sites, held) = (lattice.volume(), file.map_or(0, |_| LINK_BYTES_A_SITE));
    footprint.require(run, sites, held, format_args!("a lattice of {sites} sites"))?;
    Ok(lattice)
}

fn describe(report: &mut Report, input: &Loaded) {
    report.put("format", input.format).put("checksum", input.checksum.as_deref().unwrap_or("none"));
    report.put("dims", input.gauge.lattice().dims());
}

#[derive(Args)]
struct Output {
    /// Write the configuration: .ildg or .lime for ILDG, .nersc or .cfg for NERSC
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = Writes::checked_by(|path| format_of(path).map(drop)).or_replaces(&["file", "start"]))]
    out: Option<Destination>,
    /// The size of each number in the file [default: 64]
    #[arg(long, value_parser = ["32", "64"], requires = "out")]
    bits: Option<String>,
    /// Leave out each link's third row (NERSC only)
    #[arg(long, requires = "out")]
    two_rows: bool,
}

fn format_of(path: &Path) -> Result<Format> {
    let (ildg, nersc) = (Format::Ildg, Format::Nersc);
    formats::by_extension(path, &[("ildg", ildg), ("lime", ildg), ("nersc", nersc), ("cfg", nersc)])
}

impl Output {
    fn storage(&self, path: &Path) -> Result<Storage> {
        let single = self.bits.as_deref() == Some("32");
        Ok(Storage { format: format_of(path)?, single, two_rows: self.two_rows })
    }

    /// Proves that the format can store links as the flags ask.
    fn check(&self) -> Result<()> {
        self.out.as_deref().map_or(Ok(()), |path| self.storage(path)?.validate())
    }

    fn require(&self) -> Result<()> {
        if self.out.is_none() {
            refuse!("say where to write, as in --out new.ildg or --out new.nersc");
        }
        self.check()
    }

    fn write(&self, gauge: &Gauge, origin: Origin) -> Result<()> {
        self.out.as_deref().map_or(Ok(()), |path| gauge.write_with_origin(path, self.storage(path)?, origin))
    }
}
