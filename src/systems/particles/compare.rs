//! The GL paths against the CPU path, piece by piece: a step, the distance maps, and what is measured on a state.

use glam::{DVec3, DVec4};

use super::cpu::{self, Smoothing, Water};
use super::quantile;
use super::rounding::{self, Bounded};
use super::scene::{Coupling, MeshObstacle, Particle};
use super::simulation::{Path, Simulation};
use crate::error::Result;
use crate::stream::Variant;
use crate::verify::{Comparison, F32_ROUNDING};

/// OpenGL may move a corner by a sixteenth of a texel along each axis.
const SNAP: f64 = 0.09;

/// How the particles' positions or their velocities compare.
#[derive(Clone)]
pub(super) struct Finding {
    pub(super) worst: Comparison,
    /// The bound of 99 in 100 particles. That of one which grazes a boundary is far wider.
    pub(super) bound: f64,
    /// The most that any particle's changed.
    pub(super) change: f64,
}

/// The [`Finding`]s on the positions and on the velocities.
#[derive(Clone)]
pub(super) struct Agreement(pub(super) [Finding; 2]);

impl Agreement {
    /// The particles have come from `before` to `actual` by step `step`. Those with no `expected` are left out.
    pub(super) fn new(
        step: usize,
        before: &[Particle],
        actual: &[Particle],
        expected: &[Option<Bounded>],
    ) -> Self {
        let judged = |i: usize| expected[i].unwrap_or(Bounded { particle: actual[i], bounds: [0.0; 2] });
        let finding = |part: usize, name: &str| {
            let of = |p: Particle| [p.position, p.velocity][part];
            let all = || 0..actual.len();
            let worst = vectors(all().map(|i| of(actual[i])), all().map(|i| of(judged(i).particle)), &|i| {
                judged(i).bounds[part]
            });
            Finding {
                worst: worst.of(format_args!("the {name} after step {step}")),
                bound: quantile(expected.iter().flatten().map(|each| each.bounds[part]), 0.99),
                change: all().map(|i| of(before[i]).distance(of(judged(i).particle))).fold(0.0, f64::max),
            }
        };
        let ages = Comparison::exact(
            actual.iter().map(|p| p.age),
            (0..actual.len()).map(|i| judged(i).particle.age),
        );
        Self([finding(0, "positions"), finding(1, "velocities")])
            .with(ages.of(format_args!("the ages after step {step}")))
    }

    /// Also holds it to a comparison of something that lies behind the motion.
    fn with(mut self, other: Comparison) -> Self {
        self.0[1].worst = self.0[1].worst.clone().or_worse(other);
        self
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self([0, 1].map(|part| {
            let (a, b) = (self.0[part].clone(), other.0[part].clone());
            Finding {
                worst: a.worst.or_worse(b.worst),
                bound: a.bound.max(b.bound),
                change: a.change.max(b.change),
            }
        }))
    }

    pub(super) fn worst(&self) -> Comparison {
        self.0[0].worst.clone().or_worse(self.0[1].worst.clone())
    }
}

impl Simulation {
    /// Takes a step, and compares the `chosen` particles with the CPU path's step from `particles`, which then
    /// become the new state. `maps` are the distance maps that the GL path has.
    pub(super) fn compare_step(
        &mut self,
        particles: &mut Vec<Particle>,
        maps: &[DVec4],
        chosen: impl Fn(usize) -> bool + Send + Sync,
    ) -> Result<Agreement> {
        let steps_done = self.steps_done();
        self.advance(1)?;
        let (scene, smoothing, before) =
            (&self.scene, self.smoothing(), std::mem::replace(particles, self.particles()?));
        let forces = cpu::coupling_forces(scene, &before, smoothing);
        let bounds = rounding::coupling_bounds(scene, &cpu::at_force_time(scene, &before), smoothing);
        let expected = cpu::for_all(before.len(), |i| {
            let coupling = forces.get(i).map(|&force| (force, bounds[i]));
            chosen(i).then(|| rounding::bounded_step(scene, maps, (i, steps_done), before[i], coupling))
        });
        let agreement = Agreement::new(steps_done + 1, &before, particles, &expected);
        let Path::Gl(gl) = &self.path else { return Ok(agreement) };
        let forces = vectors(gl.last_forces()?, forces, &|i| bounds[i]);
        Ok(agreement.with(forces.of(format_args!("the forces in step {}", steps_done + 1))))
    }

    /// The contacts or the densities of the present state, which is `particles`, and their name.
    pub(super) fn compare_measures(
        &mut self,
        particles: &[Particle],
    ) -> Result<Option<(&'static str, Comparison)>> {
        let smoothing = self.smoothing();
        let Path::Gl(gl) = &mut self.path else { return Ok(None) };
        let (name, worst) = match &self.scene.coupling {
            Coupling::None | Coupling::Cloth(_) => return Ok(None),
            Coupling::Collisions(balls) => {
                let counts = gl.contacts()?.unwrap_or_default();
                ("the contacts", Comparison::exact(counts, cpu::contacts(particles, balls.diameter)))
            }
            Coupling::Fluid(fluid) => {
                let water = Water::new(fluid, particles, smoothing);
                let bounds = rounding::density_bounds(fluid, &water, particles);
                let densities = gl.densities()?.unwrap_or_default();
                ("the relative densities", Comparison::within(densities, water.densities, |i| bounds[i]))
            }
        };
        Ok(Some((name, worst.of(name))))
    }

    /// The worst texel of the distance maps, if there are any.
    pub(super) fn compare_maps(&self) -> Result<Option<Comparison>> {
        let Some((MeshObstacle { mesh, views }, _)) = &self.scene.boundaries.obstacle else {
            return Ok(None);
        };
        // Nothing is as deep as this, so it can stand for an empty texel.
        let empty = 10.0 * views.radius;
        let depths = |planes: &[DVec4]| -> Vec<f64> {
            planes.iter().enumerate().map(|(texel, &plane)| views.depth(texel, plane).min(empty)).collect()
        };
        let planes = self.maps()?;
        let [drawn, nearest, farthest] =
            [&planes[..], &views.draw(mesh, SNAP), &views.draw(mesh, -SNAP)].map(depths);
        let allowed = (0..drawn.len()).map(|texel| drawn[texel].max(nearest[texel]).min(farthest[texel]));
        // map.frag takes depths that differ by 1e-4 of the radius to be the same.
        let worst = Comparison::within(drawn.iter().copied(), allowed, |_| 2e-4 * views.radius);
        // A plane has the same depth if it is scaled, or turned to face away.
        let lengths = planes.iter().enumerate().map(|(texel, plane)| {
            let (normal, frame) = (plane.truncate(), views.frames[texel / views.resolution.pow(2)]);
            if *plane == DVec4::ZERO { 1.0 } else { normal.length().copysign(normal.dot(frame.to_eye)) }
        });
        let normals = Comparison::within(lengths, planes.iter().map(|_| 1.0), |_| 4.0 * F32_ROUNDING);
        let worst = worst.of("the distance maps' depths");
        Ok(Some(if normals.ok() { worst } else { normals.of("the lengths of the distance maps' normals") }))
    }

    /// The classic path's water is a method of its own, which the CPU path can follow.
    fn smoothing(&self) -> Smoothing {
        match &self.path {
            Path::Gl(gl) if gl.variant == Variant::Classic => Smoothing::Footprints,
            _ => Smoothing::Particles,
        }
    }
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
