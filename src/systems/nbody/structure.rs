//! How a cluster is built about its densest part: its core, its hardest binary, and what escapes from it.

use glam::DVec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::diagnostics::{centre_of_mass, lagrangian_radii};
use super::neighbours::Tree;
use super::settings::Settings;
use crate::formats::snapshot::Body;

/// A body's density is the mass inside the sphere that reaches this neighbour, over its volume.
const NEIGHBOURS: usize = 6;
/// Neighbours count as at least this share of the system's size away, so that no density is infinite.
const LEAST_RADIUS: f64 = 1e-30;

/// What shows a cluster's collapse, in the units of the input. Tracers count only as escapers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Structure {
    /// The bodies' mean position, weighted by the density at each, after Casertano and Hut (1985). Of fewer than
    /// three bodies it is the centre of mass.
    pub density_centre: [f64; 3],
    /// Their mean distance from it, with the same weights.
    pub core_radius: f64,
    /// The radii about the density centre that hold
    /// [`Diagnostics::MASS_SHARES`](super::Diagnostics::MASS_SHARES) of the mass.
    pub lagrangian_radii: [f64; 5],
    /// The most tightly bound pair of a body and one of its six nearest, if any is bound.
    pub hardest_binary: Option<Binary>,
    /// The bodies whose energy about the centre of mass is above zero.
    pub escapers: usize,
    /// Their mass.
    pub escaping_mass: f64,
}

/// Two bodies that are bound to each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Binary {
    /// Their indices in the input, from 0.
    pub bodies: [usize; 2],
    /// The energy that would part them, with the softening.
    pub binding_energy: f64,
    /// That of two points with this energy.
    pub semi_major_axis: f64,
}

impl Structure {
    /// `potentials` has one for each body, and `size` is roughly the system's.
    pub(super) fn of(bodies: &[Body], potentials: &[f64], settings: &Settings, size: f64) -> Self {
        let massive: Vec<usize> = (0..bodies.len()).filter(|&index| bodies[index].mass > 0.0).collect();
        let place = |index: usize| DVec3::from(bodies[index].position);
        let tree = Tree::new(massive.iter().map(|&index| (place(index), index)));
        let surroundings = |&index: &usize| {
            let nearest = tree.nearest(place(index), index, NEIGHBOURS);
            let weight = match nearest.split_last() {
                Some((&(radius2, _), inside)) if !inside.is_empty() => {
                    let mass: f64 = inside.iter().map(|&(_, other)| bodies[other].mass).sum();
                    mass / (radius2.sqrt() / size).max(LEAST_RADIUS).powi(3)
                }
                _ => bodies[index].mass,
            };
            (
                weight,
                hardest(
                    nearest.iter().filter_map(|&(_, other)| Binary::of(bodies, [index, other], settings)),
                ),
            )
        };
        let (weights, binaries): (Vec<f64>, Vec<Option<Binary>>) =
            massive.par_iter().with_min_len(256).map(surroundings).unzip();
        let total: f64 = weights.iter().sum();
        let shares = || massive.iter().zip(&weights).map(|(&index, weight)| (place(index), weight / total));
        let centre: DVec3 = shares().map(|(place, share)| share * place).sum();

        let (_, drift) = centre_of_mass(bodies);
        let escapers = bodies.iter().zip(potentials).filter(|&(body, potential)| {
            drift.distance_squared(body.velocity.into()) / 2.0 + potential > 0.0
        });
        Self {
            density_centre: centre.into(),
            core_radius: shares().fold(0.0, |sum, (place, share)| sum + share * centre.distance(place)),
            lagrangian_radii: lagrangian_radii(bodies, centre),
            hardest_binary: hardest(binaries.into_iter().flatten()),
            escapers: escapers.clone().count(),
            escaping_mass: escapers.fold(0.0, |sum, (body, _)| sum + body.mass),
        }
    }
}

impl Binary {
    fn of(bodies: &[Body], [a, b]: [usize; 2], settings: &Settings) -> Option<Self> {
        let (first, second) = (&bodies[a], &bodies[b]);
        let attraction = settings.gravity * first.mass * second.mass;
        let distance = DVec3::from(first.position).distance(second.position.into()).hypot(settings.softening);
        let reduced_mass = first.mass / (first.mass + second.mass) * second.mass;
        let speed2 = DVec3::from(first.velocity).distance_squared(second.velocity.into());
        let binding_energy = attraction / distance - reduced_mass / 2.0 * speed2;
        let semi_major_axis = attraction / (2.0 * binding_energy);
        (binding_energy > 0.0).then_some(Self {
            bodies: [a.min(b), a.max(b)],
            binding_energy,
            semi_major_axis,
        })
    }
}

fn hardest(binaries: impl Iterator<Item = Binary>) -> Option<Binary> {
    binaries.max_by(|a, b| a.binding_energy.total_cmp(&b.binding_energy))
}
