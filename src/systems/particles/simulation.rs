//! A scene under way, on either path.

use glam::DVec4;

use super::cpu::{self, CpuParticles, Smoothing, Water};
use super::passes::GlParticles;
use super::scene::{Coupling, FARTHEST, MAX_STEPS, Particle, Scene};
use crate::error::{Error, Result, refuse};
use crate::stream::Backend;

pub(super) enum Path {
    Gl(Box<GlParticles>),
    Cpu(CpuParticles),
}

/// Particles in motion.
///
/// On a GPU, [`advance`](Self::advance) only queues passes. The methods that give results wait for them,
/// and fail with [`Error::Numerics`] if the run blew up at some step since.
pub struct Simulation {
    pub(super) scene: Scene,
    pub(super) path: Path,
    steps_done: usize,
}

impl Simulation {
    /// Places the scene's particles, and renders its distance maps.
    pub fn new(backend: &Backend, scene: Scene) -> Result<Self> {
        let path = match backend {
            Backend::Gl(gpu, variant) => Path::Gl(GlParticles::new(gpu, *variant, &scene)?.into()),
            Backend::Cpu => Path::Cpu(CpuParticles::new(&scene)),
        };
        Ok(Self { steps_done: scene.first_step, scene, path })
    }

    /// The scene that is running.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The steps taken since the scene's time 0.
    pub fn steps_done(&self) -> usize {
        self.steps_done
    }

    /// Takes `steps` steps. How a run is cut into calls never changes a bit of it.
    pub fn advance(&mut self, steps: usize) -> Result<()> {
        self.scene.check_steps(self.steps_done, steps)?;
        match &mut self.path {
            Path::Gl(particles) => particles.advance(&self.scene, self.steps_done, steps)?,
            Path::Cpu(particles) => particles.advance(&self.scene, self.steps_done, steps),
        }
        self.steps_done += steps;
        Ok(())
    }

    /// Fails, naming the step, if the run has blown up.
    pub fn ensure_sound(&self) -> Result<()> {
        let Some(step) = self.failed_at()? else { return Ok(()) };
        let cause = match self.scene.coupling.sound_speed() {
            Some(_) => format!(
                "a particle passed {}, far above the speed of sound; start the particles farther apart, or \
                 raise sound_speed",
                self.scene.speed_limit()
            ),
            None => {
                format!("a particle's distance or speed passed {FARTHEST:e}; weaken the forces, or lower dt")
            }
        };
        Err(Error::Numerics(format!("the run blew up at step {step}: {cause}")))
    }

    /// A row of `x y z vx vy vz` for each particle, always in the same order.
    pub fn state(&self) -> Result<Vec<[f64; 6]>> {
        self.ensure_sound()?;
        let row = |p: Particle| Particle { position: p.position + self.scene.origin, ..p }.row();
        Ok(self.particles()?.into_iter().map(row).collect())
    }

    /// In a scene with collisions, the number of pairs that are closer than two radii.
    pub fn contacts(&mut self) -> Result<Option<u64>> {
        self.ensure_sound()?;
        let counts = match (&mut self.path, &self.scene.coupling) {
            (Path::Gl(particles), _) => particles.contacts()?,
            (Path::Cpu(cpu), Coupling::Collisions(balls)) => {
                Some(cpu::contacts(&cpu.particles, balls.diameter))
            }
            (Path::Cpu(_), _) => None,
        };
        Ok(counts.map(|counts| counts.into_iter().map(u64::from).sum::<u64>() / 2))
    }

    /// In a fluid, a row of `density pressure` for each particle.
    pub fn fluid_state(&mut self) -> Result<Option<Vec<[f64; 2]>>> {
        let Coupling::Fluid(fluid) = &self.scene.coupling else { return Ok(None) };
        self.ensure_sound()?;
        let densities = match &mut self.path {
            Path::Gl(particles) => particles.densities()?.unwrap_or_default(),
            Path::Cpu(cpu) => Water::new(fluid, &cpu.particles, Smoothing::Particles).densities,
        };
        let row = |density| [density, fluid.pressure(density)].map(|relative| fluid.rest_density * relative);
        Ok(Some(densities.into_iter().map(row).collect()))
    }

    pub(super) fn failed_at(&self) -> Result<Option<usize>> {
        match &self.path {
            Path::Gl(particles) => particles.failed_at(),
            Path::Cpu(particles) => Ok(particles.failed_at),
        }
    }

    /// Goes back to `particles`, which had taken `steps_done` steps.
    pub(super) fn restore(&mut self, particles: &[Particle], steps_done: usize) -> Result<()> {
        match &mut self.path {
            Path::Gl(gl) => gl.upload(particles)?,
            Path::Cpu(cpu) => cpu.particles = particles.to_vec(),
        }
        self.steps_done = steps_done;
        Ok(())
    }

    /// The distance maps, in the CPU path's order; empty if the scene has no mesh.
    pub(super) fn maps(&self) -> Result<Vec<DVec4>> {
        match &self.path {
            Path::Gl(gl) => gl.maps(&self.scene),
            Path::Cpu(_) => Ok(cpu::draw_maps(&self.scene)),
        }
    }

    pub(super) fn particles(&self) -> Result<Vec<Particle>> {
        match &self.path {
            Path::Gl(particles) => particles.state().download(),
            Path::Cpu(cpu) => Ok(cpu.particles.clone()),
        }
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Simulation({} particles after {} steps)", self.scene.count, self.steps_done)
    }
}

impl Scene {
    /// Refuses a run that would go past the last step.
    pub(crate) fn check_steps(&self, steps_done: usize, steps: usize) -> Result<()> {
        if steps_done.saturating_add(steps) > MAX_STEPS {
            refuse!(
                "{steps} steps of {:?} would pass the limit of {MAX_STEPS} in a run; take fewer",
                self.dt
            );
        }
        Ok(())
    }
}
