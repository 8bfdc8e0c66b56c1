//! The most that this driver's fragment pipeline can do, and which of those limits binds a workload.

use super::{Measurement, measure, probes};
use crate::bench::{Scale, Trial, Waker};
use crate::error::{Error, Result};
use crate::stream::{Backend, Blend, Gpu, Variant};

/// One limit of the pipeline.
pub(crate) struct Ceiling {
    pub(crate) name: &'static str,
    /// Its name in JSON.
    pub(crate) key: &'static str,
    pub(crate) unit: &'static str,
    probe: fn(&Gpu, Scale) -> Result<Trial>,
    /// How much a run asks of it, in the probe's own count.
    demand: fn(&Measurement) -> f64,
}

/// The unit of a ceiling that is stated as the time of one event. The others are billions a second.
const MICROSECONDS: &str = "µs";

pub(crate) const CEILINGS: [Ceiling; 13] = [
    Ceiling::new("multiply-add", "fma_gflops", "GFLOP/s", probes::multiply_add, |run| run.work.flops),
    Ceiling::new("logic", "logic_gops", "Gop/s", probes::logic, |run| run.work.logic),
    Ceiling::new("roots", "root_gops", "Gop/s", probes::root, |run| run.work.roots),
    Ceiling::new("reading", "read_gbs", "GB/s", probes::read, |run| run.work.read),
    Ceiling::new("fetches", "fetches_gs", "G/s", probes::fetches, |run| run.work.fetches),
    Ceiling::new(
        "writing",
        "write_gbs",
        "GB/s",
        |gpu, scale| probes::write(gpu, scale, Blend::Replace),
        |run| run.tally.written as f64 + run.work.triangles.written,
    ),
    Ceiling::new(
        "blending",
        "blend_gbs",
        "GB/s",
        |gpu, scale| probes::write(gpu, scale, Blend::Add),
        |run| run.tally.blended as f64 + run.work.triangles.blended,
    ),
    Ceiling::new("fragments", "fragments_gs", "G/s", probes::fragments, |run| {
        run.tally.fragments as f64 + run.work.triangles.fragments
    }),
    Ceiling::new("points", "points_gs", "G/s", probes::points, |run| run.tally.points as f64),
    Ceiling::new("uploading", "upload_gbs", "GB/s", probes::upload, |run| run.tally.uploaded as f64),
    Ceiling::new("downloading", "download_gbs", "GB/s", probes::download, |run| run.tally.downloaded as f64),
    Ceiling::new(
        "passes",
        "pass_us",
        MICROSECONDS,
        |gpu, scale| probes::passes(gpu, scale, false),
        |run| run.passes as f64,
    ),
    // Each with the pass that it waits for.
    Ceiling::new(
        "readbacks",
        "readback_us",
        MICROSECONDS,
        |gpu, scale| probes::passes(gpu, scale, true),
        |run| (run.tally.readbacks as f64).min(run.passes as f64),
    ),
];

impl Ceiling {
    const fn new(
        name: &'static str,
        key: &'static str,
        unit: &'static str,
        probe: fn(&Gpu, Scale) -> Result<Trial>,
        demand: fn(&Measurement) -> f64,
    ) -> Self {
        Self { name, key, unit, probe, demand }
    }

    pub(crate) fn measure(&'static self, gpu: &Gpu, waker: &Waker, scale: Scale) -> Result<Limit> {
        let measured =
            measure(&Backend::Gl(gpu.clone(), Variant::Tuned), waker, scale, (self.probe)(gpu, scale)?)?;
        if !measured.check.ok() {
            return Err(Error::Numerics(format!("it computed wrongly: {}", measured.check)));
        }
        // A ceiling is the most that can be done, so the best run counts.
        Ok(Limit { ceiling: self, per_second: measured.work.amount / measured.fastest })
    }
}

/// A ceiling, as measured.
pub(crate) struct Limit {
    pub(crate) ceiling: &'static Ceiling,
    per_second: f64,
}

impl Limit {
    /// In the ceiling's unit.
    pub(crate) fn value(&self) -> f64 {
        if self.ceiling.unit == MICROSECONDS { 1e6 / self.per_second } else { self.per_second / 1e9 }
    }

    /// The time that this limit alone would take over a run, as a share of the real one. The largest binds.
    pub(crate) fn share(&self, run: &Measurement) -> f64 {
        (self.ceiling.demand)(run) / self.per_second / run.seconds
    }
}
