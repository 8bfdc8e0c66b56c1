//! The tuned path: the bodies stay on the GPU, and the loop over sources is in the shader.
//!
//! For a Hermite block, the host uploads the bodies that it has just corrected into [`resident`]; a pass
//! predicts every body; [`sum`] finds the forces; and only the block's are read back. RK2 and leapfrog need
//! the host for nothing, and run wholly in [`stepper`]'s passes.

mod partition;
mod resident;
pub(super) mod self_test;
pub(super) mod stepper;
mod sum;
pub(super) mod tuning;
mod words;

use self::resident::Resident;
use self::sum::{ForceSum, GROUP, Quantities};
use self::tuning::Tuning;
use self::words::Texture;
use super::forces::{Correct, Force, ForceSolver, Star};
use super::settings::Precision;
use crate::error::Result;
use crate::render::picture::Scene;
use crate::stream::gather::Gather;
use crate::stream::{Gpu, Shape};
use crate::verify::F32_ROUNDING;

/// The least ε², which keeps r⁻³ finite for a body's pull on itself.
pub(super) const LEAST_SOFTENING2: f32 = 1.0 / (1_u128 << 80) as f32;

/// What decides the tuned path's kernels and textures.
#[derive(Clone)]
pub(super) struct Layout {
    pub(super) gpu: Gpu,
    pub(super) bodies: usize,
    pub(super) softening: f64,
    pub(super) precision: Precision,
    pub(super) tuning: Tuning,
}

pub(super) struct TunedSolver {
    resident: Resident,
    sum: ForceSum,
    /// Position, velocity, and perhaps the position's low words, at the time of the block.
    predicted: Vec<Texture>,
    /// Position and velocity in the order of the input, for a picture.
    shown: Vec<Texture>,
}

impl TunedSolver {
    /// Refuses double-single precision if this driver does not keep the low words.
    pub(super) fn new(layout: &Layout) -> Result<Self> {
        if layout.precision == Precision::DoubleSingle {
            self_test::judge(layout, self_test::hermite(layout)?)?;
        }
        Self::untested(layout)
    }

    fn untested(layout: &Layout) -> Result<Self> {
        let &Layout { ref gpu, bodies, precision, .. } = layout;
        let names = ["predicted position", "predicted velocity"];
        Ok(Self {
            resident: Resident::new(gpu, bodies, precision)?,
            sum: ForceSum::new(layout, Quantities::Hermite)?,
            predicted: words::textures(gpu, bodies, precision, &names, &["predicted position, low words"])?,
            shown: Vec::new(),
        })
    }

    /// Calls `take` with the bodies of `block` and their forces, a chunk at a time, in their order on the
    /// GPU.
    fn sum_forces(&mut self, time: f64, block: &[u32], mut take: impl FnMut(&[u32], &[Force])) -> Result<()> {
        let Self { resident, sum, predicted, .. } = self;
        resident.predict(time, predicted)?;
        if resident.is_prefix(block) {
            return sum
                .read(predicted, 0..block.len(), |places, forces| take(resident.occupants(places), forces));
        }
        let places = resident.sorted_places(block);
        // A range bridges small gaps, so it may include bodies that are not in the block.
        let mut wanted = places.iter().map(|&place| place as usize).peekable();
        for run in resident::runs(&places) {
            sum.read(predicted, run.start / GROUP * GROUP..run.end, |places, forces| {
                let found = places.clone().zip(resident.occupants(places).iter().zip(forces));
                let kept = found.filter(|(place, _)| wanted.next_if_eq(place).is_some());
                let (bodies, forces): (Vec<u32>, Vec<Force>) =
                    kept.map(|(_, (&body, &force))| (body, force)).unzip();
                take(&bodies, &forces);
            })?;
        }
        Ok(())
    }
}

impl ForceSolver for TunedSolver {
    fn rounding(&self) -> f64 {
        F32_ROUNDING
    }

    fn update(&mut self, stars: &[Star], changed: &[u32]) -> Result<()> {
        self.resident.update(stars, changed)
    }

    fn forces(&mut self, _stars: &[Star], time: f64, block: &[u32]) -> Result<Vec<Force>> {
        let mut found = Vec::with_capacity(block.len());
        let mut in_order = true;
        self.sum_forces(time, block, |bodies, forces| {
            in_order &= block[found.len()..].starts_with(bodies);
            found.extend_from_slice(forces);
        })?;
        if in_order {
            return Ok(found);
        }
        let places = block.iter().map(|&body| self.resident.places()[body as usize]);
        let sorted = self.resident.sorted_places(block);
        Ok(places.map(|place| found[sorted.partition_point(|&other| other < place)]).collect())
    }

    fn correct(&mut self, stars: &mut [Star], time: f64, block: &[u32], correct: Correct) -> Result<()> {
        self.sum_forces(time, block, |bodies, forces| correct(stars, bodies, forces))
    }

    /// A picture samples the bodies by their order, and would flicker if that changed with their steps.
    fn scene(&mut self, stars: &[Star], time: f64) -> Result<Scene<'_>> {
        self.resident.predict(time, &mut self.predicted)?;
        let (gpu, shape) = (self.predicted[0].gpu(), Shape::line(stars.len()));
        if self.shown.is_empty() {
            self.shown = vec![gpu.zeros("shown position", shape)?, gpu.zeros("shown velocity", shape)?];
        }
        let (gather, places) = (Gather::new(gpu)?, gpu.upload("places", shape, self.resident.places())?);
        for (predicted, shown) in self.predicted.iter().zip(&mut self.shown) {
            gather.run(predicted, &places, shown)?;
        }
        Ok(Scene::new(&self.shown[0], &self.shown[1]))
    }
}
