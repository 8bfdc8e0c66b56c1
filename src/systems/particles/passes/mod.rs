//! The GL paths. A step is two stages: the coupling's passes leave the force of the other particles in an
//! array, and one more pass moves every particle. Nothing is read back until a result is asked for.

mod cloth;
mod collisions;
mod maps;
mod motion;
mod neighbours;

use std::cell::RefCell;

use glam::{DVec3, DVec4, Vec4};

use self::cloth::Springs;
use self::collisions::Collider;
pub(super) use self::motion::BATCH;
use self::motion::Motion;
pub(super) use self::neighbours::{Neighbours, ROUND_SIZE, sums_in_rounds};
use super::classic::Footprints;
use super::scene::{Coupling, Fluid, Particle, Scene};
use super::tuned::SortedWater;
use crate::error::Result;
use crate::stream::reduce::{Operation, Reducer};
use crate::stream::{Array, Gpu, Kernel, Pass, PingPong, Shape, Source, Variant};

pub(super) type Vectors = Array<[f32; 4]>;

/// `failed_at` of a particle that has not blown up: one more than the last step.
const NEVER: f64 = 16_777_216.0;

/// The arrays of `glsl/particles/lib/particle.glsl`.
pub(super) struct State {
    pub(super) positions: Vectors,
    pub(super) velocities: Vectors,
}

impl State {
    pub(super) fn zeros(gpu: &Gpu, count: usize, suffix: &str) -> Result<Self> {
        let array = |name: &str| gpu.zeros(&format!("{name}{suffix}"), Shape::line(count));
        Ok(Self { positions: array("positions")?, velocities: array("velocities")? })
    }

    pub(super) fn upload(&mut self, particles: &[Particle]) -> Result<()> {
        let texels = |texel: fn(&Particle) -> [f32; 4]| particles.iter().map(texel).collect::<Vec<_>>();
        self.positions.upload(&texels(|p| vec4(p.position, p.age)))?;
        self.velocities.upload(&texels(|p| vec4(p.velocity, NEVER)))
    }

    pub(super) fn download(&self) -> Result<Vec<Particle>> {
        let particle =
            |(x, v): (DVec4, DVec4)| Particle { position: x.truncate(), velocity: v.truncate(), age: x.w };
        Ok(download(&self.positions)?.into_iter().zip(download(&self.velocities)?).map(particle).collect())
    }

    /// A pass of a kernel that includes `particle.glsl`, and sees the particles `ahead` in time.
    pub(super) fn pass<'a>(&'a self, kernel: &'a Kernel, ahead: f64) -> Pass<'a> {
        let mut pass = kernel.pass();
        pass.read("positions", &self.positions)
            .read("velocities", &self.velocities)
            .set("ahead", ahead as f32);
        pass
    }
}

/// The passes that find the force of the other particles.
enum CouplingPasses {
    Cloth(Box<Springs>),
    Collisions(Box<Collider>),
    Footprints(Box<Footprints>),
    SortedWater(Box<SortedWater>),
}

pub(super) struct GlParticles {
    pub(super) variant: Variant,
    state: PingPong<State>,
    motion: Motion,
    /// The coupling's passes, and the array of forces that they fill.
    coupler: Option<(CouplingPasses, Vectors)>,
    least: RefCell<Reducer<[f32; 4]>>,
}

impl GlParticles {
    pub(super) fn new(gpu: &Gpu, variant: Variant, scene: &Scene) -> Result<Self> {
        let (mut current, spare) =
            (State::zeros(gpu, scene.count, "")?, State::zeros(gpu, scene.count, "'")?);
        let coupler = match (&scene.coupling, variant) {
            (Coupling::None, _) => None,
            (Coupling::Cloth(cloth), _) => {
                Some(CouplingPasses::Cloth(Springs::new(gpu, variant, cloth)?.into()))
            }
            (Coupling::Collisions(balls), _) => {
                Some(CouplingPasses::Collisions(Collider::new(gpu, variant, scene, balls)?.into()))
            }
            (Coupling::Fluid(fluid), Variant::Classic) => {
                Some(CouplingPasses::Footprints(Footprints::new(gpu, scene.count, fluid)?.into()))
            }
            (Coupling::Fluid(fluid), Variant::Tuned) => {
                Some(CouplingPasses::SortedWater(SortedWater::new(gpu, scene, fluid)?.into()))
            }
        };
        let coupler = match coupler {
            Some(coupler) => Some((coupler, gpu.zeros("couplings", Shape::line(scene.count))?)),
            None => None,
        };
        current.upload(&scene.start())?;
        let least = Reducer::new(gpu, Variant::Tuned, Operation::Min, Shape::line(scene.count))?.into();
        let motion = Motion::new(gpu, variant, scene)?;
        Ok(Self { variant, state: PingPong::new(current, spare), motion, coupler, least })
    }

    pub(super) fn state(&self) -> &State {
        self.state.current()
    }

    pub(super) fn upload(&mut self, particles: &[Particle]) -> Result<()> {
        self.state.current_mut().upload(particles)
    }

    /// The most steps that one pass takes.
    pub(super) fn batch(&self) -> usize {
        self.motion.batch
    }

    /// Takes `steps` steps after `steps_done` others.
    pub(super) fn advance(&mut self, scene: &Scene, steps_done: usize, steps: usize) -> Result<()> {
        let (batch, end) = (self.motion.batch, steps_done + steps);
        for first in (steps_done..end).step_by(batch) {
            self.couple(scene)?;
            self.state.advance(|old, new| {
                self.motion.run(scene, first..end.min(first + batch), old, self.coupler.as_mut(), new)
            })?;
        }
        Ok(())
    }

    /// The force of the other particles in the last step; empty if they are uncoupled.
    pub(super) fn last_forces(&self) -> Result<Vec<DVec3>> {
        let forces = self.coupler.as_ref().map_or(Ok(Vec::new()), |(_, forces)| download(forces))?;
        Ok(forces.into_iter().map(DVec4::truncate).collect())
    }

    fn couple(&mut self, scene: &Scene) -> Result<()> {
        let Some((coupler, forces)) = &mut self.coupler else { return Ok(()) };
        let (state, ahead) = (self.state.current(), scene.force_phase() * scene.dt);
        match coupler {
            CouplingPasses::Cloth(springs) => springs.forces(state, ahead, forces),
            CouplingPasses::Collisions(collider) => collider.forces(state, ahead, forces),
            CouplingPasses::Footprints(footprints) => footprints.forces(state, ahead, forces),
            CouplingPasses::SortedWater(water) => water.forces(state, ahead, forces),
        }
    }

    /// The first step, counted from 1, at which a particle blew up.
    pub(super) fn failed_at(&self) -> Result<Option<usize>> {
        let [.., first] = self.least.borrow_mut().channels(&self.state().velocities)?;
        Ok((first < NEVER).then_some(first as usize))
    }

    /// With collisions, how many other balls each one touches now.
    pub(super) fn contacts(&mut self) -> Result<Option<Vec<u32>>> {
        let Some((CouplingPasses::Collisions(collider), counts)) = &mut self.coupler else { return Ok(None) };
        collider.count_contacts(self.state.current(), counts)?;
        Ok(Some(counts.download()?.iter().map(|count| count[0] as u32).collect()))
    }

    /// In a fluid, each particle's density now, over the rest density.
    pub(super) fn densities(&mut self) -> Result<Option<Vec<f64>>> {
        let state = self.state.current();
        let densities = match &mut self.coupler {
            Some((CouplingPasses::Footprints(footprints), _)) => footprints.densities(state)?,
            Some((CouplingPasses::SortedWater(water), scratch)) => water.densities(state, scratch)?,
            _ => return Ok(None),
        };
        Ok(Some(densities.into_iter().map(f64::from).collect()))
    }

    /// The distance maps, in the CPU path's order; empty if the scene has no mesh.
    pub(super) fn maps(&self, scene: &Scene) -> Result<Vec<DVec4>> {
        match (&self.motion.maps, &scene.boundaries.obstacle) {
            (Some(maps), Some((obstacle, _))) => maps.download(&obstacle.views),
            _ => Ok(Vec::new()),
        }
    }

    /// Puts other `planes` in the distance maps.
    pub(super) fn upload_maps(&mut self, scene: &Scene, planes: &[DVec4]) -> Result<()> {
        match (&mut self.motion.maps, &scene.boundaries.obstacle) {
            (Some(maps), Some((obstacle, _))) => maps.upload(&obstacle.views, planes),
            _ => Ok(()),
        }
    }
}

/// Sets the uniforms of `water.glsl`.
pub(super) fn set_water<'p, 'a>(pass: &'p mut Pass<'a>, fluid: &Fluid) -> &'p mut Pass<'a> {
    pass.set("weight", fluid.weight as f32)
        .set("per_reach", fluid.reach.recip() as f32)
        .set("sound_speed2", fluid.sound_speed.powi(2) as f32)
        .set("viscosity", fluid.viscosity as f32)
}

/// Sets the uniforms of `mirror.glsl`, which includes `water.glsl`.
pub(super) fn set_mirrors<'p, 'a>(pass: &'p mut Pass<'a>, fluid: &Fluid) -> &'p mut Pass<'a> {
    set_water(pass, fluid)
        .set("tank_min", vec3(fluid.tank.min))
        .set("tank_max", vec3(fluid.tank.max))
        .set("sides", mirror_sides(fluid) as i32)
}

/// The ways in which an image can lie along each axis: unmirrored, in the nearer wall, in the farther.
pub(super) fn mirror_sides(fluid: &Fluid) -> usize {
    if fluid.tank.size().min_element() < 2.0 * fluid.reach { 3 } else { 2 }
}

pub(super) fn shader(name: &str) -> Source {
    Source::library(&format!("particles/{name}"))
}

pub(super) fn vec3(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().to_array()
}

pub(super) fn vec4(vector: DVec3, w: f64) -> [f32; 4] {
    vector.extend(w).as_vec4().to_array()
}

fn download(array: &Vectors) -> Result<Vec<DVec4>> {
    Ok(array.download()?.into_iter().map(|texel| Vec4::from(texel).as_dvec4()).collect())
}
