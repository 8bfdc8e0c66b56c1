//! The choice between the three paths, made in one place.

use glam::DVec3;

use super::classic::ClassicSum;
use super::cpu::CpuSolver;
use super::fixed::{HostStepper, Stepper};
use super::forces::ForceSolver;
use super::settings::Precision;
use super::tuned::TunedSolver;
use super::tuned::stepper::TunedStepper;
use crate::error::Result;
use crate::stream::{Backend, Variant};

/// A path, and what it must know to sum forces.
#[derive(Clone, Debug)]
pub(super) struct Engine {
    pub(super) backend: Backend,
    /// What was asked for. See [`Self::float_precision`] for what is used.
    pub(super) precision: Precision,
    /// In internal units.
    pub(super) softening: f64,
}

impl Engine {
    pub(super) fn solver(&self, bodies: usize) -> Result<Box<dyn ForceSolver>> {
        Ok(match &self.backend {
            Backend::Gl(gpu, Variant::Classic) => Box::new(ClassicSum::new(gpu, bodies, self.softening)?),
            Backend::Gl(gpu, Variant::Tuned) => {
                Box::new(TunedSolver::new(gpu, bodies, self.softening, self.precision)?)
            }
            Backend::Cpu => Box::new(CpuSolver::new(self.softening)),
        })
    }

    pub(super) fn stepper(&self, bodies: usize) -> Result<Box<dyn Stepper>> {
        Ok(match &self.backend {
            Backend::Gl(gpu, Variant::Tuned) => {
                Box::new(TunedStepper::new(gpu, bodies, self.softening, self.precision)?)
            }
            _ => Box::new(HostStepper::new(self.solver(bodies)?)),
        })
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
