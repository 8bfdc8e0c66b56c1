//! What each command needs of the host's memory, so that a size that it cannot hold is refused before the work.
//!
//! The figures are measured peaks, rounded up. `tests/it/command_line/memory.rs` runs each command in just the
//! memory that it asks for.

use std::fmt::Display;

use super::common::Run;
use crate::error::{Error, Result};
use crate::host::{self, FreeMemory};
use crate::stream::{Backend, Gpu, Variant};

/// Bytes for each element, the input included.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    /// On the CPU path.
    cpu: f64,
    /// On the host, beside a GPU.
    host: f64,
    /// In the textures of the tuned and the classic path, which a software driver keeps on the host too.
    textures: [f64; 2],
}

const fn footprint(cpu: f64, host: f64, textures: [f64; 2]) -> Footprint {
    Footprint { cpu, host, textures }
}

// For each value.
pub(super) const REDUCE: Footprint = footprint(8.0, 8.0, [5.0, 6.0]);
pub(super) const SCAN: Footprint = footprint(20.0, 8.0, [10.0, 10.0]);
pub(super) const SORT: Footprint = footprint(20.0, 12.0, [36.0, 44.0]);
/// For each number in the arrays of a user's program, which may be ping-ponged.
pub(super) const PROGRAM: Footprint = footprint(0.0, 10.0, [11.0, 11.0]);
/// For each pixel of a picture.
pub(super) const PICTURE: Footprint = footprint(0.0, 12.0, [24.0, 24.0]);
// For each cell.
pub(super) const LIFE: Footprint = footprint(2.3, 0.25, [0.5, 13.0]);
// For each body or particle.
pub(super) const NBODY: Footprint = footprint(640.0, 720.0, [200.0, 100.0]);
/// Its check takes the run again, beside a twin that carries bounds.
pub(super) const CHECKED_NBODY: Footprint = footprint(1400.0, 720.0, [400.0, 200.0]);
pub(super) const PARTICLES: Footprint = footprint(180.0, 125.0, [180.0, 270.0]);
pub(super) const FLUID: Footprint = footprint(180.0, 125.0, [180.0, 1550.0]);
// For each node, and in denoising for each of its colours.
pub(super) const POISSON: Footprint = footprint(190.0, 48.0, [84.0, 84.0]);
pub(super) const EXPLICIT_HEAT: Footprint = footprint(60.0, 56.0, [28.0, 20.0]);
pub(super) const IMPLICIT_HEAT: Footprint = footprint(210.0, 72.0, [84.0, 84.0]);
pub(super) const DENOISE: Footprint = footprint(40.0, 32.0, [22.0, 36.0]);
// For each site.
pub(super) const GAUGE: Footprint = footprint(1160.0, 1160.0, [300.0, 300.0]);
pub(super) const CHAIN: Footprint = footprint(1740.0, 1740.0, [300.0, 300.0]);
pub(super) const WILSON: Footprint = footprint(2320.0, 1450.0, [900.0, 1000.0]);
pub(super) const STAGGERED: Footprint = footprint(1160.0, 1160.0, [300.0, 300.0]);

/// What does not grow with the size: buffers, and a driver's compiler.
const FIXED_BYTES: [u64; 2] = [8 << 20, 48 << 20];
/// A run that needs less than this is not asked about.
const TRIFLE: f64 = 4e6;

impl Footprint {
    /// With so many more bytes on the host, on every path.
    pub(super) fn plus(self, bytes: usize) -> Self {
        Self { cpu: self.cpu + bytes as f64, host: self.host + bytes as f64, ..self }
    }

    fn on(self, backend: &Backend) -> f64 {
        match backend {
            Backend::Cpu => self.cpu,
            Backend::Gl(gpu, variant) if gpu.device().software => {
                self.host + self.textures[usize::from(*variant == Variant::Classic)]
            }
            Backend::Gl(..) => self.host,
        }
    }

    /// Refuses `what`, of `count` elements, if the host cannot hold it on `backend`.
    pub(super) fn require_on(self, backend: &Backend, count: usize, what: impl Display) -> Result<()> {
        require(backend, self.on(backend) * count as f64, what)
    }

    /// The same for arrays that the user sizes. If a software driver would hold them, the lack is the driver's.
    pub(super) fn require_arrays(self, gpu: &Gpu, count: usize, what: impl Display) -> Result<()> {
        let backend = Backend::Gl(gpu.clone(), Variant::Tuned);
        self.require_on(&backend, count, &what).map_err(|refusal| {
            let bytes = (self.on(&backend) * count as f64) as u64 + fixed_bytes(&backend);
            match FreeMemory::now().and_then(|free| free.shortage(bytes)) {
                Some(cause) if gpu.device().software => Error::OutOfMemory(format!("{what} (it {cause})")),
                _ => refusal,
            }
        })
    }

    /// The same for a run with its check, of whose input `held` bytes for each element are in memory already.
    pub(super) fn require(self, run: &Run, count: usize, held: usize, what: impl Display) -> Result<()> {
        require(&run.backend, (self.of_run(run) - held as f64) * count as f64, what)
    }

    /// The most elements that a run can grow to, holding the old state and the new for a moment.
    pub(super) fn room_to_grow(self, run: &Run) -> Result<u64> {
        if run.backend.gpu().is_none() {
            host::start_threads()?;
        }
        let free = FreeMemory::now().map(|free| free.bytes.saturating_sub(fixed_bytes(&run.backend)));
        Ok(free.map_or(u64::MAX, |bytes| (bytes as f64 / (2.0 * self.of_run(run))) as u64))
    }

    fn of_run(self, run: &Run) -> f64 {
        self.on(&run.backend) + if run.is_checked() { self.cpu } else { 0.0 }
    }
}

fn fixed_bytes(backend: &Backend) -> u64 {
    FIXED_BYTES[usize::from(backend.gpu().is_some())]
}

fn require(backend: &Backend, bytes: f64, what: impl Display) -> Result<()> {
    if bytes < TRIFLE {
        return Ok(());
    }
    let bytes = bytes as u64 + fixed_bytes(backend);
    host::require_memory(bytes, &what)?;
    host::start_threads()?;
    host::require_memory(bytes, what)
}
