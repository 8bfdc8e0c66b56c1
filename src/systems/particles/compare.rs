//! One application of each kernel against the CPU path, on the state that a run has reached.
//!
//! Each stage is given the GL path's own result of the stage before, so that an error shows where it is made.

use glam::DVec3;

use super::cpu::{self, Smoothing, Water};
use super::passes::GlParticles;
use super::rounding;
use super::scene::{Coupling, MeshObstacle, Particle, Scene};
use super::simulation::{Path, Simulation};
use crate::error::Result;
use crate::stream::Variant;
use crate::verify::Comparison;

/// OpenGL may move a corner by a sixteenth of a texel along each axis.
const SNAP: f64 = 0.09;

impl Simulation {
    /// The worst difference from the CPU path in the next step, which is not taken. The CPU path is the
    /// reference, so on it there is none.
    pub(crate) fn compare(&mut self) -> Result<Comparison> {
        self.ensure_sound()?;
        let (steps_done, scene) = (self.steps_done(), &self.scene);
        let Path::Gl(gl) = &mut self.path else {
            return Ok(Comparison::scalar("the CPU path's difference from itself", 0.0, 0.0, 0.0));
        };
        let particles = gl.state().download()?;
        let (forces, stepped) = gl.try_step(scene, steps_done)?;
        let maps = gl.maps(scene)?;
        let expected = cpu::for_all(particles.len(), |i| {
            let force = forces.get(i).copied().unwrap_or_default();
            rounding::bounded_step(scene, &maps, (i, steps_done), particles[i], force)
        });
        let of = |part: fn(&Particle) -> DVec3, bound: &dyn Fn(usize) -> f64| {
            vectors(stepped.iter().map(part), expected.iter().map(|step| part(&step.particle)), bound)
        };
        let ages =
            Comparison::exact(stepped.iter().map(|p| p.age), expected.iter().map(|step| step.particle.age));
        let worst = of(|p| p.position, &|i| expected[i].position_bound)
            .of("the positions")
            .or_worse(of(|p| p.velocity, &|i| expected[i].velocity_bound).of("the velocities"))
            .or_worse(ages.of("the ages"))
            .or_worse(coupling(scene, gl, &particles, forces)?);
        Ok(worst.of(format_args!("step {}", steps_done + 1)))
    }

    /// The worst texel of the distance maps, if the GL path drew any.
    pub(crate) fn compare_maps(&self) -> Result<Option<Comparison>> {
        let (Path::Gl(gl), Some((MeshObstacle { mesh, views }, _))) =
            (&self.path, &self.scene.boundaries.obstacle)
        else {
            return Ok(None);
        };
        // Nothing is as deep as this, so it can stand for an empty texel.
        let empty = 10.0 * views.radius;
        let depths = |planes: Vec<_>| -> Vec<f64> {
            planes
                .into_iter()
                .enumerate()
                .map(|(texel, plane)| views.depth(texel, plane).min(empty))
                .collect()
        };
        let [drawn, nearest, farthest] =
            [gl.maps(&self.scene)?, views.draw(mesh, SNAP), views.draw(mesh, -SNAP)].map(depths);
        let allowed = (0..drawn.len()).map(|texel| drawn[texel].max(nearest[texel]).min(farthest[texel]));
        // map.frag takes depths that differ by 1e-4 of the radius to be the same.
        let worst = Comparison::within(drawn.iter().copied(), allowed, |_| 2e-4 * views.radius);
        Ok(Some(worst.of("the distance maps' depths")))
    }
}

/// The force of the other particles, and the contacts or densities.
fn coupling(
    scene: &Scene,
    gl: &mut GlParticles,
    particles: &[Particle],
    forces: Vec<DVec3>,
) -> Result<Comparison> {
    let smoothing = if gl.variant == Variant::Classic { Smoothing::Footprints } else { Smoothing::Particles };
    let bounds = rounding::coupling_bounds(scene, &cpu::at_force_time(scene, particles), smoothing);
    let worst =
        vectors(forces, cpu::coupling_forces(scene, particles, smoothing), &|i| bounds[i]).of("the forces");
    Ok(match &scene.coupling {
        Coupling::None | Coupling::Cloth(_) => worst,
        Coupling::Collisions(balls) => {
            let counts = gl.contacts()?.unwrap_or_default();
            worst.or_worse(
                Comparison::exact(counts, cpu::contacts(particles, balls.diameter)).of("the contacts"),
            )
        }
        Coupling::Fluid(fluid) => {
            let water = Water::new(fluid, particles, smoothing);
            let bounds = rounding::density_bounds(fluid, &water, particles);
            let densities =
                Comparison::within(gl.densities()?.unwrap_or_default(), water.densities, |i| bounds[i]);
            worst.or_worse(densities.of("the densities"))
        }
    })
}

/// Compares vectors by their components, of which particle `i` has those from 3i on.
fn vectors(
    actual: impl IntoIterator<Item = DVec3>,
    expected: impl IntoIterator<Item = DVec3>,
    bound: &dyn Fn(usize) -> f64,
) -> Comparison {
    let components = |vector: DVec3| vector.to_array();
    Comparison::within(
        actual.into_iter().flat_map(components),
        expected.into_iter().flat_map(components),
        |i| {
            // A driver may flush the tiniest numbers to zero.
            bound(i / 3) + f64::from(f32::MIN_POSITIVE)
        },
    )
}
