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

/// The error in the distance from a particle at `x` to another within `reach`: both are rounded and
/// moved ahead in time, one is perhaps mirrored, and they are subtracted.
fn position_error(x: DVec3, reach: f64) -> f64 {
    6.0 * F32_ROUNDING * (x.length() + reach)
}

/// A bound that is being added up.
#[derive(Default)]
struct ErrorBound {
    terms: f64,
    magnitudes: f64,
    inherited: f64,
}

impl ErrorBound {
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
        let position_error = position_error(own.position, span.max(rest_length));
        let magnitude = stiffness * (rest_length - span).abs() + damping * parting;
        let velocity_error = F32_ROUNDING * (own.velocity.length() + other.velocity.length());
        // The direction between two particles is off by the error of their distance over its length.
        self.add(
            magnitude,
            2.0 * stiffness * position_error
                + damping * velocity_error
                + 2.0 * magnitude * (position_error / span).min(1.0),
        );
    }

    fn bound(&self) -> f64 {
        self.inherited + (self.terms + OPERATIONS) * F32_ROUNDING * self.magnitudes
    }
}

/// For each particle, the bound on the force of the others. `particles` come from [`cpu::at_force_time`].
pub(super) fn coupling_bounds(scene: &Scene, particles: &[Particle], smoothing: Smoothing) -> Vec<f64> {
    match &scene.coupling {
        Coupling::None => Vec::new(),
        Coupling::Cloth(cloth) => cloth_bounds(cloth, particles),
        Coupling::Collisions(balls) => collision_bounds(balls, particles),
        Coupling::Fluid(fluid) => fluid_bounds(fluid, &Water::new(fluid, particles, smoothing), particles),
    }
}

fn cloth_bounds(cloth: &Cloth, particles: &[Particle]) -> Vec<f64> {
    cpu::for_all(particles.len(), |i| {
        let mut errors = ErrorBound::default();
        for spring in cpu::springs_of(cloth, i, particles.len()) {
            let (stiffness, damping) = (spring.strength * cloth.stiffness, spring.strength * cloth.damping);
            errors.add_spring(
                &particles[i],
                &particles[spring.other],
                spring.rest_length,
                stiffness,
                damping,
            );
        }
        errors.bound()
    })
}

fn collision_bounds(balls: &Collisions, particles: &[Particle]) -> Vec<f64> {
    let cells = Cells::new(particles, 1.1 * balls.diameter);
    cpu::for_all(particles.len(), |i| {
        let (own, mut errors) = (&particles[i], ErrorBound::default());
        let position_error = position_error(own.position, balls.diameter);
        cells.around(own.position, |j, apart| {
            let overlap = balls.diameter - apart.length();
            if j != i && overlap > -position_error {
                errors.add_spring(own, &particles[j], balls.diameter, balls.stiffness, balls.damping);
            }
            // The dashpot's force jumps at contact, and rounding decides whether a grazing pair touches.
            if overlap.abs() <= position_error {
                errors.add(0.0, balls.damping * own.velocity.distance(particles[j].velocity));
            }
        });
        errors.bound()
    })
}

/// For each particle, the bound on its density over the rest density.
pub(super) fn density_bounds(fluid: &Fluid, water: &Water<'_>, particles: &[Particle]) -> Vec<f64> {
    cpu::for_all(particles.len(), |i| {
        let (position_error, mut errors) =
            (fluid_position_error(fluid, &particles[i]), ErrorBound::default());
        water.terms(i, |term| {
            let (q, weight) = (term.apart.length() / fluid.reach, term.share * fluid.weight);
            errors.add(
                weight * Fluid::kernel(q),
                weight * 20.0 * q * (1.0 - q).powi(3) * position_error / fluid.reach,
            );
        });
        errors.bound()
    })
}

fn fluid_bounds(fluid: &Fluid, water: &Water<'_>, particles: &[Particle]) -> Vec<f64> {
    let density_errors = density_bounds(fluid, water, particles);
    let load = |i: usize| fluid.pressure(water.densities[i]) / water.densities[i].powi(2);
    cpu::for_all(particles.len(), |i| {
        let (position_error, mut errors) =
            (fluid_position_error(fluid, &particles[i]), ErrorBound::default());
        water.terms(i, |Term { other, apart, velocity, share }| {
            let (r, scale) = (apart.length(), share * 20.0 * fluid.weight / fluid.reach.powi(2));
            let rest = 1.0 - r / fluid.reach;
            let (f, f_error) =
                (scale * rest.powi(3), scale * 3.0 * rest.powi(2) * position_error / fluid.reach);
            let loads = load(i) + load(other);
            let load_error = fluid.sound_speed.powi(2) * (density_errors[i] + density_errors[other]);
            let factor =
                loads * r + 2.0 * fluid.viscosity * (velocity.length() + particles[i].velocity.length());
            errors.add(f * factor, f_error * factor + f * (load_error * r + loads * position_error));
        });
        errors.bound()
    })
}

/// The footprints' grid also rounds a position's distance from the tank's corner.
fn fluid_position_error(fluid: &Fluid, particle: &Particle) -> f64 {
    position_error(particle.position, fluid.reach)
        .max(position_error(particle.position - fluid.tank.min, fluid.reach))
}

/// A particle on the CPU path.
#[derive(Clone, Copy)]
pub(super) struct Bounded {
    pub(super) particle: Particle,
    /// By how much rounding can change its position, and its velocity.
    pub(super) bounds: [f64; 2],
}

impl Bounded {
    pub(super) fn admits(&self, other: &Particle) -> bool {
        let [position, velocity] = distances(&self.particle, other);
        position <= self.bounds[0] && velocity <= self.bounds[1] && self.particle.age == other.age
    }
}

fn distances(a: &Particle, b: &Particle) -> [f64; 2] {
    [a.position.distance(b.position), a.velocity.distance(b.velocity)]
}

/// One particle's step with no boundaries, and the rounding of the step's own arithmetic. Each count allows for
/// a rounded input, and for sums that are cut off and not rounded.
fn bounded_flight(
    scene: &Scene,
    (index, steps_done): (usize, usize),
    from: Particle,
    coupling: DVec3,
) -> Bounded {
    let to = cpu::integrate(scene, index, steps_done, from, coupling);
    if let Some(emitter) = cpu::emitter_of(scene, index).filter(|_| to.age == 0.0) {
        let speed = emitter.velocity.length() + emitter.spread;
        let distance = emitter.position.length() + emitter.radius + scene.dt * speed;
        return Bounded {
            particle: to,
            bounds: [distance, speed].map(|size| OPERATIONS * F32_ROUNDING * size),
        };
    }
    let [distance, speed] =
        [(from.position, to.position), (from.velocity, to.velocity)].map(|(a, b)| a.length().max(b.length()));
    let probe = from.position + scene.force_phase() * scene.dt * from.velocity;
    let forces = cpu::external_forces(scene, steps_done, probe).map(DVec3::length).sum::<f64>();
    let kick = scene.dt * (forces + coupling.length() + scene.drag * speed);
    let velocity = 3.0 * speed + 2.0 * OPERATIONS * kick;
    let position = 5.0 * distance + scene.dt * (OPERATIONS * speed + velocity);
    Bounded { particle: to, bounds: [position, velocity].map(|size| F32_ROUNDING * size) }
}

/// One particle's step. `coupling` is the force of the others, with its bound.
///
/// Whether a particle touches a boundary can turn on its last bit. So the sensitivity is measured, by
/// taking the step again from a rounding error away along each axis.
pub(super) fn bounded_step(
    scene: &Scene,
    maps: &[DVec4],
    (index, steps_done): (usize, usize),
    particle: Particle,
    coupling: Option<(DVec3, f64)>,
) -> Bounded {
    let (force, force_error) = coupling.unwrap_or_default();
    let Bounded { particle: flown, mut bounds } = bounded_flight(scene, (index, steps_done), particle, force);
    let exact = cpu::rebound(scene, maps, flown);
    let place_error =
        bounds[0] + OPERATIONS * F32_ROUNDING * (flown.position.length() + scene.length_scale(steps_done));

    let moved = |p: Particle, by: DVec3| Particle { position: p.position + by, ..p };
    let mut touches = false;
    let mut shift = |nudge: DVec3, push: DVec3| {
        let nudged = cpu::integrate(scene, index, steps_done, moved(particle, nudge), force + push);
        let nudged = moved(nudged, nudge);
        let bounced = cpu::rebound(scene, maps, nudged);
        touches |= bounced != nudged;
        let [position, velocity] = distances(&bounced, &exact);
        // In free flight a nudge tells only how the forces differ from place to place.
        [if bounced == nudged && exact == flown { scene.dt * velocity } else { position }, velocity]
    };
    let errors = [(place_error, 0.0)].into_iter().chain(coupling.map(|_| (0.0, force_error)));
    let mut shifts = [0.0; 2];
    for (nudge, push) in
        errors.flat_map(|(place, force)| DVec3::AXES.map(|axis| (place * axis, force * axis)))
    {
        let (forth, back) = (shift(nudge, push), shift(-nudge, -push));
        shifts = [0, 1].map(|part| shifts[part] + forth[part].max(back[part]));
    }
    if touches {
        // Up to three walls of a corner, each of which can turn an error of the flight's into one of friction.
        let speed = flown.velocity.length();
        bounds = [place_error, 4.0 * (bounds[1] + OPERATIONS * F32_ROUNDING * speed)];
    }
    Bounded { particle: exact, bounds: [0, 1].map(|part| bounds[part] + shifts[part]) }
}

/// An uncoupled particle's run from the scene's first step to the step `last`. The bounds are what the roundings
/// of its flight since its launch add up to, if nothing magnifies them.
pub(super) fn bounded_run(
    scene: &Scene,
    maps: &[DVec4],
    index: usize,
    start: Particle,
    last: usize,
) -> Bounded {
    (scene.first_step..last).fold(Bounded { particle: start, bounds: [0.0; 2] }, |so_far, step| {
        let Bounded { particle, bounds } = bounded_flight(scene, (index, step), so_far.particle, DVec3::ZERO);
        let is_fresh = particle.age <= 0.0 && !scene.emitters.is_empty();
        let [position, velocity] = if is_fresh { [0.0; 2] } else { so_far.bounds };
        let bounds = [position + scene.dt * velocity + bounds[0], velocity + bounds[1]];
        Bounded { particle: cpu::rebound(scene, maps, particle), bounds }
    })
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
                    .obstacle
                    .iter()
                    .map(|(obstacle, _)| obstacle.views.centre.length() + obstacle.views.radius),
            )
            .chain(self.forces.iter().map(|force| force.position(self.force_time(steps_done)).length()))
            .fold(self.radius, f64::max)
    }
}
