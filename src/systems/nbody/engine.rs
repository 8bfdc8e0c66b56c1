//! The choice between the three paths, made in one place.

use glam::DVec3;

use super::classic::ClassicSum;
use super::classic_rk2::{self, ClassicRk2};
use super::cpu::CpuSolver;
use super::fixed::{HostStepper, Stepper};
use super::forces::ForceSolver;
use super::settings::{Integrator, Precision};
use super::tuned::stepper::TunedStepper;
use super::tuned::tuning::Tuning;
use super::tuned::{Layout, TunedSolver};
use super::units::Units;
use crate::error::Result;
use crate::stream::{Backend, Gpu, Variant};

/// A path, and what it must know to sum forces.
#[derive(Clone, Debug)]
pub(super) struct Engine {
    pub(super) backend: Backend,
    /// What was asked for. See [`Self::float_precision`] for what is used.
    pub(super) precision: Precision,
    /// In internal units.
    pub(super) softening: f64,
    /// The units in which comparisons are told.
    pub(super) units: Units,
    /// How the tuned path cuts up its work. Only a check changes that from what suits the driver.
    pub(super) tuning: Tuning,
}

impl Engine {
    pub(super) fn new(backend: Backend, precision: Precision, softening: f64) -> Self {
        let tuning = backend.gpu().map_or(Tuning::SOFTWARE, Tuning::of);
        Self { backend, precision, softening, units: Units::ONE, tuning }
    }

    pub(super) fn solver(&self, bodies: usize) -> Result<Box<dyn ForceSolver>> {
        Ok(match &self.backend {
            Backend::Gl(gpu, Variant::Classic) => Box::new(ClassicSum::new(gpu, bodies, self.softening)?),
            Backend::Gl(gpu, Variant::Tuned) => Box::new(TunedSolver::new(&self.layout(gpu, bodies))?),
            Backend::Cpu => Box::new(CpuSolver::new(self.softening)),
        })
    }

    pub(super) fn stepper(&self, integrator: Integrator, bodies: usize) -> Result<Box<dyn Stepper>> {
        Ok(match &self.backend {
            Backend::Gl(gpu, Variant::Tuned) => Box::new(TunedStepper::new(&self.layout(gpu, bodies))?),
            Backend::Gl(gpu, Variant::Classic) if is_fused(integrator, bodies) => {
                Box::new(ClassicRk2::new(gpu, bodies, self.softening)?)
            }
            _ => Box::new(HostStepper::new(self.solver(bodies)?)),
        })
    }

    pub(super) fn layout(&self, gpu: &Gpu, bodies: usize) -> Layout {
        let Self { softening, precision, tuning, .. } = *self;
        Layout { gpu: gpu.clone(), bodies, softening, precision, tuning }
    }

    pub(super) fn name(&self) -> String {
        match &self.backend {
            Backend::Gl(_, variant) => variant.to_string(),
            Backend::Cpu => "cpu".to_owned(),
        }
    }

    /// How floats hold a position on this path; `None` on the CPU's, which has doubles.
    pub(super) fn float_precision(&self) -> Option<Precision> {
        match self.backend {
            Backend::Gl(_, Variant::Classic) => Some(Precision::Single),
            Backend::Gl(_, Variant::Tuned) => Some(self.precision),
            Backend::Cpu => None,
        }
    }

    /// How floats hold the bodies from step to step; `None` where the host keeps them in doubles.
    pub(super) fn state_precision(&self, integrator: Integrator, bodies: usize) -> Option<Precision> {
        let on_the_gpu =
            if self.is_tuned() { integrator != Integrator::Hermite } else { is_fused(integrator, bodies) };
        self.float_precision().filter(|_| on_the_gpu)
    }

    pub(super) fn is_tuned(&self) -> bool {
        matches!(self.backend, Backend::Gl(_, Variant::Tuned))
    }

    /// The most uncompensated additions that a term of a force sum passes through.
    pub(super) fn most_additions(&self, bodies: usize) -> usize {
        let [in_a_slice, among_slices] = self.tuning.most_additions(bodies);
        match (self.is_tuned(), self.precision) {
            (true, Precision::DoubleSingle) => in_a_slice + 2,
            (true, Precision::Single) => in_a_slice + among_slices,
            (false, _) => bodies,
        }
    }

    /// A position as this path sees it.
    pub(super) fn rounded(&self, position: DVec3) -> DVec3 {
        let single = |vector: DVec3| vector.as_vec3().as_dvec3();
        match self.float_precision() {
            Some(Precision::Single) => single(position),
            Some(Precision::DoubleSingle) => single(position) + single(position - single(position)),
            None => position,
        }
    }
}

/// Whether the classic path takes Playne's kernel, and not Geldof's force sum with the stages on the host.
fn is_fused(integrator: Integrator, bodies: usize) -> bool {
    integrator == Integrator::Rk2 && bodies <= classic_rk2::MOST_BODIES
}
