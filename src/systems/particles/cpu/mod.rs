//! The CPU path, in f64: the reference for the kernels.

mod boundaries;
mod cells;
mod fluid;
mod forces;
mod motion;
mod random;

use glam::{DVec3, DVec4};
use rayon::prelude::*;

pub(super) use self::boundaries::rebound;
pub(super) use self::cells::Cells;
pub(super) use self::fluid::{Smoothing, Term, Water};
pub(super) use self::forces::{contacts, springs_of};
pub(super) use self::motion::{emitter_of, external_forces, integrate, launch};
pub(super) use self::random::Random;
use super::scene::{Coupling, FARTHEST, Particle, Scene};

/// Fewer particles than this are not worth handing to another thread.
const BATCH: usize = 256;

pub(super) struct CpuParticles {
    pub(super) particles: Vec<Particle>,
    maps: Vec<DVec4>,
    /// The first step, counted from 1, at which a particle blew up.
    pub(super) failed_at: Option<usize>,
}

impl CpuParticles {
    pub(super) fn new(scene: &Scene) -> Self {
        Self { particles: scene.start(), maps: draw_maps(scene), failed_at: None }
    }

    /// Takes `steps` steps after `steps_done` others, unless the run blows up.
    pub(super) fn advance(&mut self, scene: &Scene, steps_done: usize, steps: usize) {
        for step in steps_done..steps_done + steps {
            if self.failed_at.is_none() {
                self.step(scene, step);
            }
        }
    }

    fn step(&mut self, scene: &Scene, steps_done: usize) {
        let coupling = coupling_forces(scene, &self.particles, Smoothing::Particles);
        let advance = |(index, particle): (usize, &mut Particle)| {
            let force = coupling.get(index).copied().unwrap_or_default();
            let advanced = integrate(scene, index, steps_done, *particle, force);
            let within_limits = is_within_limits(scene, &advanced);
            if within_limits {
                *particle = rebound(scene, &self.maps, advanced);
            }
            !within_limits
        };
        let failures = self.particles.par_iter_mut().enumerate().with_min_len(BATCH).map(advance);
        self.failed_at = failures.reduce(|| false, |a, b| a | b).then_some(steps_done + 1);
    }
}

/// The distance maps of the scene's mesh; empty if it has none.
pub(super) fn draw_maps(scene: &Scene) -> Vec<DVec4> {
    let obstacle = scene.boundaries.obstacle.as_ref();
    obstacle.map(|(obstacle, _)| obstacle.views.draw(&obstacle.mesh, 0.0)).unwrap_or_default()
}

/// Whether a particle has not blown up. NaN fails both tests.
fn is_within_limits(scene: &Scene, particle: &Particle) -> bool {
    particle.position.length() <= FARTHEST && particle.velocity.length() <= scene.speed_limit()
}

/// The particles at the moment when the next step takes its forces.
pub(super) fn at_force_time(scene: &Scene, particles: &[Particle]) -> Vec<Particle> {
    let ahead = scene.force_phase() * scene.dt;
    particles.iter().map(|p| Particle { position: p.position + ahead * p.velocity, ..*p }).collect()
}

/// The force of all the others on each particle in the next step; empty if they are uncoupled.
pub(super) fn coupling_forces(scene: &Scene, particles: &[Particle], smoothing: Smoothing) -> Vec<DVec3> {
    match &scene.coupling {
        Coupling::None => Vec::new(),
        Coupling::Cloth(cloth) => forces::springs(cloth, &at_force_time(scene, particles)),
        Coupling::Collisions(balls) => forces::collisions(balls, &at_force_time(scene, particles)),
        Coupling::Fluid(fluid) => Water::new(fluid, &at_force_time(scene, particles), smoothing).forces(),
    }
}

/// `value` of every index below `count`, on all threads.
pub(super) fn for_all<T: Send>(count: usize, value: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    (0..count).into_par_iter().with_min_len(BATCH).map(value).collect()
}
