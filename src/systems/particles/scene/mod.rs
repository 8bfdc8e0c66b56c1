//! What is simulated: the scene file, and the plain numbers that it comes to.
//!
//! Particles have unit mass throughout, so forces are accelerations.

mod builder;
mod coupling;
mod file;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod origin;
mod resolve;
mod stability;
mod start;
mod tables;
#[cfg(test)]
mod tests;
mod values;

use std::f64::consts::TAU;

use glam::DVec3;

pub use self::builder::SceneBuilder;
pub(super) use self::coupling::{Cloth, Collisions, Coupling, Fluid};
pub use self::file::SceneFile;
use self::start::Start;
use self::tables::Integrator;
pub(super) use self::values::LARGEST;
use super::field::ForceField;
use super::maps::Views;
use super::mesh::Mesh;

/// The most particles in a scene.
pub(crate) const MAX_COUNT: usize = 1 << 23;
/// The most steps in a run. Kernels count them in floats, which are exact up to here.
pub(crate) const MAX_STEPS: usize = (1 << 24) - 1;

/// A particle as both paths carry it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Particle {
    pub(super) position: DVec3,
    pub(super) velocity: DVec3,
    /// Steps since its emitter launched it. While this is negative the particle is held still: it waits
    /// for its first launch or, in a scene with no emitter, it is pinned.
    pub(super) age: f64,
}

impl Particle {
    pub(super) fn row(&self) -> [f64; 6] {
        let (x, v) = (self.position, self.velocity);
        [x.x, x.y, x.z, v.x, v.y, v.z]
    }
}

/// A scene that is ready to run, made by [`SceneFile::scene`] or [`SceneBuilder::scene`].
#[derive(Debug, Clone)]
pub struct Scene {
    pub(super) count: usize,
    /// Every position here, and in a run's particles, is measured from this point of the user's space.
    pub(super) origin: DVec3,
    start: Start,
    pub(super) first_step: usize,
    duration: f64,
    pub(super) dt: f64,
    integrator: Integrator,
    pub(super) radius: f64,
    pub(super) seed: u32,
    pub(super) gravity: DVec3,
    pub(super) drag: f64,
    pub(super) emitters: Vec<Emitter>,
    pub(super) forces: Vec<PointForce>,
    pub(super) field: Option<ForceField>,
    pub(super) boundaries: Boundaries,
    pub(super) coupling: Coupling,
    pub(super) framing: Framing,
}

impl Scene {
    /// The number of particles.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The time step: the scene's own, or else a safe one.
    pub fn dt(&self) -> f64 {
        self.dt
    }

    /// The number of steps that the scene's `duration` takes.
    pub fn steps(&self) -> usize {
        // A duration that is a whole number of steps must not gain one by rounding.
        (self.duration / self.dt - 1e-6).ceil() as usize
    }

    /// A particle's radius. In a fluid it is half the spacing at rest.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    pub(crate) fn is_fluid(&self) -> bool {
        matches!(self.coupling, Coupling::Fluid(_))
    }

    /// How far into a step the forces are taken: at its start by Euler, at its middle by leapfrog.
    pub(super) fn force_phase(&self) -> f64 {
        match self.integrator {
            Integrator::Euler => 0.0,
            Integrator::Leapfrog => 0.5,
        }
    }

    /// The time at which the step that follows `steps_done` others takes its forces.
    pub(super) fn force_time(&self, steps_done: usize) -> f64 {
        (steps_done as f64 + self.force_phase()) * self.dt
    }

    /// How near a particle's centre may come to a boundary. Water is held off its walls by pressure, which
    /// needs room to act.
    pub(super) fn clearance(&self) -> f64 {
        if self.is_fluid() { 0.5 * self.radius } else { self.radius }
    }

    /// A particle that is faster than this has blown up.
    pub(super) fn speed_limit(&self) -> f64 {
        self.coupling.sound_speed().map_or(FARTHEST, |sound| 20.0 * sound)
    }
}

/// A particle that is farther from the origin than this has blown up. Its square still fits an f32.
pub(super) const FARTHEST: f64 = 1e15;

/// Launches the particles below index `end` that no earlier emitter has, each once in a lifetime.
#[derive(Debug, Clone)]
pub(super) struct Emitter {
    pub(super) position: DVec3,
    pub(super) radius: f64,
    pub(super) velocity: DVec3,
    pub(super) spread: f64,
    /// The steps from one launch of a particle to its next.
    pub(super) lifetime: usize,
    pub(super) end: usize,
}

/// Pulls with `strength` / (r² + `softening`²) at a distance; a negative strength pushes.
#[derive(Debug, Clone)]
pub(super) struct PointForce {
    position: DVec3,
    velocity: DVec3,
    /// The half-axes of an ellipse that it runs round once in `period`.
    orbit: [DVec3; 2],
    period: f64,
    pub(super) strength: f64,
    pub(super) softening: f64,
}

impl PointForce {
    pub(super) fn position(&self, time: f64) -> DVec3 {
        let (sin, cos) = (TAU * time / self.period).sin_cos();
        self.position + time * self.velocity + cos * self.orbit[0] + sin * self.orbit[1]
    }
}

/// What the scene asks of its pictures.
#[derive(Debug, Clone, Default)]
pub(super) struct Framing {
    pub(super) bounds: Option<Cuboid>,
    /// The speeds at the two ends of the palette.
    pub(super) speeds: Option<[f64; 2]>,
}

/// A box whose edges lie along the axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Cuboid {
    pub(super) min: DVec3,
    pub(super) max: DVec3,
}

impl Cuboid {
    /// The smallest box that holds `points`.
    pub(super) fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(empty, |all, point| Self { min: all.min.min(point), max: all.max.max(point) })
    }

    pub(super) fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub(super) fn centre(&self) -> DVec3 {
        0.5 * (self.min + self.max)
    }

    pub(super) fn contains(&self, point: DVec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}

/// What a surface does to a particle that strikes it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Material {
    /// The share of the speed along the normal that comes back.
    pub(super) restitution: f64,
    /// Coulomb's coefficient.
    pub(super) friction: f64,
}

/// Particles stay where `normal · x` exceeds `offset`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Plane {
    pub(super) normal: DVec3,
    pub(super) offset: f64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Sphere {
    pub(super) centre: DVec3,
    pub(super) radius: f64,
    /// 1 keeps the particles outside, −1 inside.
    pub(super) side: f64,
}

/// A mesh, and the directions from which its distance maps see it.
#[derive(Debug, Clone)]
pub(super) struct MeshObstacle {
    pub(super) mesh: Mesh,
    pub(super) views: Views,
}

/// The boundaries, in the order in which they act. The container comes last, so nothing can undo it.
#[derive(Debug, Clone)]
pub(super) struct Boundaries {
    pub(super) obstacle: Option<(MeshObstacle, Material)>,
    pub(super) boxes: Vec<(Cuboid, Material)>,
    pub(super) spheres: Vec<(Sphere, Material)>,
    pub(super) planes: Vec<(Plane, Material)>,
    pub(super) container: Option<(Cuboid, Material)>,
}

impl Boundaries {
    /// The scene's planes, and then the container's six walls.
    pub(super) fn planes_and_walls(&self) -> impl Iterator<Item = (Plane, Material)> {
        let walls = self.container.into_iter().flat_map(|(walls, material)| {
            let low = DVec3::AXES.map(|normal| Plane { normal, offset: normal.dot(walls.min) });
            let high = DVec3::AXES.map(|axis| Plane { normal: -axis, offset: -axis.dot(walls.max) });
            low.into_iter().chain(high).map(move |plane| (plane, material))
        });
        self.planes.iter().copied().chain(walls)
    }
}
