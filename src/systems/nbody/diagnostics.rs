//! What a run should conserve, and how its cluster is built, in `f64` and in the units of the input.

use glam::DVec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::formats::snapshot::{Body, Snapshot};

/// Up to this many bodies the potential energy is summed on the host; above, from the path's potentials.
pub(super) const HOST_ENERGY_BODIES: usize = 16384;
/// An energy below this share of its two parts is a rounded zero, as on a parabolic orbit.
const NEGLIGIBLE_ENERGY: f64 = 1e-6;

/// The state of a cluster at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostics {
    /// When it was measured.
    pub time: f64,
    /// Kinetic plus potential energy.
    pub energy: f64,
    /// The kinetic energy.
    pub kinetic: f64,
    /// The potential energy, with the softening.
    pub potential: f64,
    /// The total momentum.
    pub momentum: [f64; 3],
    /// The total angular momentum about the origin.
    pub angular_momentum: [f64; 3],
    /// The kinetic energy about the centre of mass over the depth of the potential energy: 1/2 in
    /// equilibrium, and 0 if there is no potential energy.
    pub virial_ratio: f64,
    /// The radii about the centre of mass that hold [`Self::MASS_SHARES`] of the mass.
    pub lagrangian_radii: [f64; 5],
}

impl Diagnostics {
    /// The shares of the mass whose radii are measured.
    pub const MASS_SHARES: [f64; 5] = [0.1, 0.25, 0.5, 0.75, 0.9];

    pub(super) fn of(snapshot: &Snapshot, potential: f64) -> Self {
        let bodies = &snapshot.bodies;
        let (centre, drift) = centre_of_mass(bodies);
        let momentum = |body: &Body| body.mass * DVec3::from(body.velocity);
        let angular_momentum = |body: &Body| DVec3::from(body.position).cross(momentum(body));
        let internal = |body: &Body| body.mass / 2.0 * drift.distance_squared(body.velocity.into());
        let kinetic = kinetic_energy(bodies);
        Self {
            time: snapshot.time,
            energy: kinetic + potential,
            kinetic,
            potential,
            momentum: bodies.iter().map(momentum).sum::<DVec3>().into(),
            angular_momentum: bodies.iter().map(angular_momentum).sum::<DVec3>().into(),
            virial_ratio: if potential < 0.0 {
                bodies.iter().map(internal).sum::<f64>() / -potential
            } else {
                0.0
            },
            lagrangian_radii: lagrangian_radii(bodies, centre),
        }
    }

    /// |ΔE/E| since `initial`. Where E is zero, the change is measured against the sum of its parts' sizes.
    pub fn energy_error(&self, initial: &Self) -> f64 {
        let parts = initial.kinetic - initial.potential;
        let scale =
            if initial.energy.abs() > NEGLIGIBLE_ENERGY * parts { initial.energy.abs() } else { parts };
        if self.energy == initial.energy { 0.0 } else { (self.energy - initial.energy).abs() / scale }
    }

    pub(super) fn is_finite(&self) -> bool {
        let scalars = [self.energy, self.virial_ratio];
        let all = scalars.iter().chain(&self.momentum).chain(&self.angular_momentum);
        all.chain(&self.lagrangian_radii).all(|value| value.is_finite())
    }
}

/// Its position and its velocity; zero if nothing has mass.
pub(super) fn centre_of_mass(bodies: &[Body]) -> (DVec3, DVec3) {
    let mass = bodies.iter().map(|body| body.mass).sum::<f64>().max(f64::MIN_POSITIVE);
    let mean = |vector: fn(&Body) -> [f64; 3]| {
        bodies.iter().map(|body| body.mass / mass * DVec3::from(vector(body))).sum()
    };
    (mean(|body| body.position), mean(|body| body.velocity))
}

pub(super) fn kinetic_energy(bodies: &[Body]) -> f64 {
    bodies.iter().map(|body| body.mass / 2.0 * DVec3::from(body.velocity).length_squared()).sum()
}

/// The potential energy, summed over pairs in an order that does not depend on the threads.
pub(super) fn pair_energy(bodies: &[Body], gravity: f64, softening: f64) -> f64 {
    let massive: Vec<(f64, DVec3)> =
        bodies.iter().filter(|body| body.mass > 0.0).map(|body| (body.mass, body.position.into())).collect();
    let with_earlier = |(index, &(mass, position)): (usize, &(f64, DVec3))| {
        let depth = |&(other, place): &(f64, DVec3)| {
            other / (position.distance_squared(place) + softening * softening).sqrt()
        };
        gravity * mass * massive[..index].iter().map(depth).sum::<f64>()
    };
    let depths: Vec<f64> = massive.par_iter().enumerate().with_min_len(256).map(with_earlier).collect();
    0.0 - depths.iter().sum::<f64>()
}

pub(super) fn lagrangian_radii(bodies: &[Body], centre: DVec3) -> [f64; 5] {
    let mut shells: Vec<(f64, f64)> =
        bodies.iter().map(|body| (centre.distance(body.position.into()), body.mass)).collect();
    shells.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut enclosed = 0.0;
    for (_, mass) in &mut shells {
        enclosed += *mass;
        *mass = enclosed;
    }
    Diagnostics::MASS_SHARES.map(|share| {
        let first_holding = shells.partition_point(|&(_, within)| within < share * enclosed);
        shells[first_holding.min(shells.len() - 1)].0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moving_pair_has_the_diagnostics_worked_by_hand() {
        let bodies = vec![
            Body { mass: 4.0, position: [1.0, 0.0, 0.0], velocity: [0.0, 1.0, 0.0] },
            Body { mass: 1.0, position: [6.0, 0.0, 0.0], velocity: [0.0, 6.0, 0.0] },
            Body { mass: 0.0, position: [1.0, 0.0, 0.0], velocity: [9.0, 9.0, 9.0] },
        ];
        assert_eq!(pair_energy(&bodies, 13.0, 12.0), -4.0);
        let measured = Diagnostics::of(&Snapshot::new(0.0, bodies), -4.0);
        assert_eq!((measured.energy, measured.virial_ratio), (16.0, 2.5));
        assert_eq!((measured.momentum, measured.angular_momentum), ([0.0, 10.0, 0.0], [0.0, 0.0, 40.0]));
        assert_eq!(measured.lagrangian_radii, [1.0, 1.0, 1.0, 1.0, 4.0]);
    }
}
