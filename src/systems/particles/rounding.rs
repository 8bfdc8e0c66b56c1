//! How far an f32 kernel may rightly be from the CPU path.
//!
//! Stiff forces turn the rounding of a position into a far larger error of force. So each bound adds up,
//! term by term, the term's sensitivity to the positions times their rounding, and the sum's own rounding.

use glam::{DVec3, DVec4};

use super::cpu::{self, Cells, Smoothing, Term, Water};
use super::scene::{Cloth, Collisions, Coupling, Fluid, Particle, Scene};
use crate::verify::F32_ROUNDING;

/// The roundings in one term of a sum, counting a square root or a division as two.
const OPERATIONS: f64 = 16.0;

/// The error in the distance from a particle at `x` to another within `reach`: both are moved ahead in
/// time, one is perhaps mirrored, and they are subtracted.
fn blur(x: DVec3, reach: f64) -> f64 {
    4.0 * F32_ROUNDING * (x.length() + reach)
}

/// A bound that is being added up.
#[derive(Default)]
struct Tally {
    terms: f64,
    magnitudes: f64,
    inherited: f64,
}

impl Tally {
    /// Counts a term of the given size, whose inputs' errors can change it by `inherited`.
    fn add(&mut self, magnitude: f64, inherited: f64) {
        self.terms += 1.0;
        self.magnitudes += magnitude;
        self.inherited += inherited;
    }

    fn add_spring(
        &mut self,
        own: &Particle,
        other: &Particle,
        rest_length: f64,
        stiffness: f64,
        damping: f64,
    ) {
        let (span, parting) = (own.position.distance(other.position), own.velocity.distance(other.velocity));
        let blur = blur(own.position, span.max(rest_length));
        let magnitude = stiffness * (rest_length - span).abs() + damping * parting;
        // The direction between two particles is only as good as their distance is long.
        self.add(magnitude, 2.0 * stiffness * blur + 2.0 * magnitude * (blur / span).min(1.0));
    }

    fn bound(&self) -> f64 {
        self.inherited + (self.terms + OPERATIONS) * F32_ROUNDING * self.magnitudes
    }
}

/// For each particle, the bound on the force of the others. `probes` are as [`cpu::probes`] gives them.
pub(super) fn coupling_bounds(scene: &Scene, probes: &[Particle], smoothing: Smoothing) -> Vec<f64> {
    match &scene.coupling {
        Coupling::None => Vec::new(),
        Coupling::Cloth(cloth) => cloth_bounds(cloth, probes),
        Coupling::Collisions(balls) => collision_bounds(balls, probes),
        Coupling::Fluid(fluid) => fluid_bounds(fluid, &Water::new(fluid, probes, smoothing), probes),
    }
}

fn cloth_bounds(cloth: &Cloth, particles: &[Particle]) -> Vec<f64> {
    cpu::for_all(particles.len(), |i| {
        let mut tally = Tally::default();
        for spring in cpu::springs_of(cloth, i, particles.len()) {
            let (stiffness, damping) = (spring.strength * cloth.stiffness, spring.strength * cloth.damping);
            tally.add_spring(&particles[i], &particles[spring.other], spring.rest_length, stiffness, damping);
        }
        tally.bound()
    })
}

fn collision_bounds(balls: &Collisions, particles: &[Particle]) -> Vec<f64> {
    let cells = Cells::new(particles, 1.1 * balls.diameter);
    cpu::for_all(particles.len(), |i| {
        let (own, mut tally) = (&particles[i], Tally::default());
        let blur = blur(own.position, balls.diameter);
        cells.around(own.position, |j, apart| {
            let overlap = balls.diameter - apart.length();
            if j != i && overlap > -blur {
                tally.add_spring(own, &particles[j], balls.diameter, balls.stiffness, balls.damping);
            }
            // The dashpot takes hold all at once, and rounding decides whether a grazing pair touches.
            if overlap.abs() <= blur {
                tally.add(0.0, balls.damping * own.velocity.distance(particles[j].velocity));
            }
        });
        tally.bound()
    })
}

/// For each particle, the bound on its density over the rest density.
pub(super) fn density_bounds(fluid: &Fluid, water: &Water<'_>, particles: &[Particle]) -> Vec<f64> {
    cpu::for_all(particles.len(), |i| {
        let (blur, mut tally) = (fluid_blur(fluid, &particles[i]), Tally::default());
        water.terms(i, |term| {
            let (q, weight) = (term.apart.length() / fluid.reach, term.share * fluid.weight);
            tally.add(weight * Fluid::kernel(q), weight * 20.0 * q * (1.0 - q).powi(3) * blur / fluid.reach);
        });
        tally.bound()
    })
}

fn fluid_bounds(fluid: &Fluid, water: &Water<'_>, particles: &[Particle]) -> Vec<f64> {
    let density_errors = density_bounds(fluid, water, particles);
    let load = |i: usize| fluid.pressure(water.densities[i]) / water.densities[i].powi(2);
    cpu::for_all(particles.len(), |i| {
        let (blur, mut tally) = (fluid_blur(fluid, &particles[i]), Tally::default());
        water.terms(i, |Term { other, apart, velocity, share }| {
            let (r, scale) = (apart.length(), share * 20.0 * fluid.weight / fluid.reach.powi(2));
            let rest = 1.0 - r / fluid.reach;
            let (f, f_error) = (scale * rest.powi(3), scale * 3.0 * rest.powi(2) * blur / fluid.reach);
            let loads = load(i) + load(other);
            let load_error = fluid.sound_speed.powi(2) * (density_errors[i] + density_errors[other]);
            let factor =
                loads * r + 2.0 * fluid.viscosity * (velocity.length() + particles[i].velocity.length());
            tally.add(f * factor, f_error * factor + f * (load_error * r + loads * blur));
        });
        tally.bound()
    })
}

/// The footprints' grid also rounds a position's distance from the tank's corner.
fn fluid_blur(fluid: &Fluid, particle: &Particle) -> f64 {
    blur(particle.position, fluid.reach).max(blur(particle.position - fluid.tank.min, fluid.reach))
}

pub(super) struct BoundedStep {
    pub(super) particle: Particle,
    pub(super) position_bound: f64,
    pub(super) velocity_bound: f64,
}

/// One particle's step on the CPU.
///
/// Whether a particle touches a boundary can turn on its last bit. So the sensitivity is measured, by
/// taking the step again from a rounding error away along each axis.
pub(super) fn bounded_step(
    scene: &Scene,
    maps: &[DVec4],
    (index, steps_done): (usize, usize),
    particle: Particle,
    coupling: DVec3,
) -> BoundedStep {
    let moved = |p: Particle, by: DVec3| Particle { position: p.position + by, ..p };
    let fly = |nudge| cpu::fly(scene, index, steps_done, moved(particle, nudge), coupling);
    let flown = fly(DVec3::ZERO);
    if !cpu::is_sound(scene, &flown) {
        // A particle that blows up stays as it was, and the run reports it.
        let particle = Particle { age: flown.age, ..particle };
        return BoundedStep { particle, position_bound: 0.0, velocity_bound: 0.0 };
    }
    let exact = cpu::rebound(scene, maps, flown);

    let forces = cpu::external_forces(scene, steps_done, particle.position).map(DVec3::length).sum::<f64>();
    let jets = scene.emitters.iter().map(|e| e.velocity.length() + e.spread).fold(0.0, f64::max);
    let speeds = particle.velocity.length() * (1.0 + scene.drag * scene.dt)
        + flown.velocity.length()
        + scene.dt * (forces + coupling.length())
        + jets;
    let blur = OPERATIONS
        * F32_ROUNDING
        * (flown.position.length() + scene.dt * speeds + scene.length_scale(steps_done));
    let (mut position_shift, mut velocity_shift) = (0.0, 0.0);
    for axis in DVec3::AXES {
        let nudged =
            [blur * axis, -blur * axis].map(|nudge| cpu::rebound(scene, maps, moved(fly(nudge), nudge)));
        position_shift += nudged.iter().map(|p| p.position.distance(exact.position)).fold(0.0, f64::max);
        velocity_shift += nudged.iter().map(|p| p.velocity.distance(exact.velocity)).fold(0.0, f64::max);
    }
    // The flight, and then up to three walls of a corner.
    let velocity_bound = 4.0 * OPERATIONS * F32_ROUNDING * speeds + velocity_shift;
    BoundedStep { particle: exact, position_bound: blur + position_shift, velocity_bound }
}

impl Scene {
    /// The largest length that a step's arithmetic can meet, other than the particle's own position.
    fn length_scale(&self, steps_done: usize) -> f64 {
        let boundaries = &self.boundaries;
        let boxes =
            boundaries.boxes.iter().map(|(cuboid, _)| cuboid).chain(self.field.iter().map(|f| &f.bounds));
        boxes
            .map(|cuboid| cuboid.min.length().max(cuboid.max.length()))
            .chain(boundaries.spheres.iter().map(|(sphere, _)| sphere.centre.length() + sphere.radius))
            .chain(
                boundaries
                    .statue
                    .iter()
                    .map(|(statue, _)| statue.views.centre.length() + statue.views.radius),
            )
            .chain(self.emitters.iter().map(|emitter| emitter.position.length() + emitter.radius))
            .chain(self.forces.iter().map(|force| force.position(self.force_time(steps_done)).length()))
            .fold(self.radius, f64::max)
    }
}
