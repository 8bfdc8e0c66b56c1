//! One particle's free flight through one step.

use glam::{DVec3, UVec3};

use super::super::field::ForceField;
use super::super::scene::{Emitter, Particle, Scene};
use super::Random;

/// Takes particle `index` through the step that follows `steps_done` others, ignoring the boundaries.
pub(in super::super) fn integrate(
    scene: &Scene,
    index: usize,
    steps_done: usize,
    particle: Particle,
    coupling: DVec3,
) -> Particle {
    let emitter = emitter_of(scene, index);
    let age = if emitter.is_some() { particle.age + 1.0 } else { particle.age };
    if emitter.is_some_and(|emitter| age == 0.0 || age == emitter.lifetime as f64) {
        return launch(scene, index, steps_done);
    }
    if age < 0.0 {
        return Particle { age, ..particle };
    }
    let (x, v, dt, drag) = (particle.position, particle.velocity, scene.dt, scene.drag);
    let force = |at| coupling + external_forces(scene, steps_done, at).sum::<DVec3>();
    if scene.force_phase() == 0.0 {
        return Particle { position: x + dt * v, velocity: v + dt * (force(x) - drag * v), age };
    }
    // Drift, kick, drift. The drag acts on the mean of the old and new velocities.
    let midway = x + 0.5 * dt * v;
    let velocity = (v + dt * (force(midway) - 0.5 * drag * v)) / (1.0 + 0.5 * drag * dt);
    Particle { position: midway + 0.5 * dt * velocity, velocity, age }
}

/// Gravity, the field, and the pull of each point force.
pub(in super::super) fn external_forces(
    scene: &Scene,
    steps_done: usize,
    at: DVec3,
) -> impl Iterator<Item = DVec3> {
    let pulls = scene.forces.iter().map(move |force| {
        let towards = force.position(scene.force_time(steps_done)) - at;
        let softened = towards.length_squared() + force.softening * force.softening;
        towards * (force.strength / (softened * softened.sqrt()))
    });
    [scene.gravity].into_iter().chain(scene.field.as_ref().map(|field| sample(field, at))).chain(pulls)
}

/// Particle `index` as its emitter sends it off, at some moment within a step.
pub(in super::super) fn launch(scene: &Scene, index: usize, steps_done: usize) -> Particle {
    let emitter = emitter_of(scene, index).expect("the emitters share out all the particles");
    let mut random = Random::new(scene.seed, index, steps_done);
    let mouth = emitter.position + emitter.radius * random.in_ball();
    let velocity = emitter.velocity + emitter.spread * random.in_ball();
    Particle { position: mouth + random.uniform().x * scene.dt * velocity, velocity, age: 0.0 }
}

pub(in super::super) fn emitter_of(scene: &Scene, index: usize) -> Option<&Emitter> {
    scene.emitters.iter().find(|emitter| index < emitter.end)
}

fn sample(field: &ForceField, at: DVec3) -> DVec3 {
    if !field.bounds.contains(at) {
        return DVec3::ZERO;
    }
    let last = (field.nodes - 1).as_dvec3();
    let place = (at - field.bounds.min) / field.bounds.size() * last;
    let force =
        |node: UVec3| field.forces[(node.x + field.nodes.x * (node.y + field.nodes.y * node.z)) as usize];
    corners(place).map(|(node, weight)| weight * force(node.min(last).as_uvec3())).sum()
}

/// The eight whole points around `place`, with their weights in trilinear interpolation.
pub(super) fn corners(place: DVec3) -> impl Iterator<Item = (DVec3, f64)> {
    (0..8).map(move |corner| {
        let node = place.floor() + UVec3::new(corner & 1, corner >> 1 & 1, corner >> 2).as_dvec3();
        (node, (1.0 - (place - node).abs()).element_product())
    })
}
