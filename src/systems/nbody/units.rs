//! The units in which the bodies are integrated.
//!
//! A shader's float spans 10^±38, and the jerk holds r⁻⁵: the Earth's orbit in metres would underflow. So a run
//! is rescaled until its size and its crossing time are near 1, with G folded into the masses. The scales
//! are powers of two, so that nothing is rounded on the way in or out. The origin moves to a system that is far
//! from it, and along with a fast one, since a float would spend its digits on what all the bodies share.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::diagnostics::centre_of_mass;
use super::forces::{Force, Star};
use super::settings::Settings;
use crate::error::{Result, refuse};
use crate::formats::snapshot::Body;

/// The virial radius of a Plummer model, which is the N-body unit of length, over its half-mass radius.
const VIRIAL_OVER_HALF_MASS: f64 = 1.3;
/// Bodies too fast to be bound set the time scale instead: this many times size over speed.
const CROSSINGS: f64 = 4.0;
/// The time scale where nothing attracts anything: so long that one step is the whole run.
const FREE_FLIGHT: f64 = (1_u64 << 40) as f64;
/// The largest rescaled coordinate or speed. Its square, summed, is still far inside a float's range.
pub(super) const MAX_RESCALED: f64 = (1_u64 << 48) as f64;
/// The origin moves along an axis on which the system lies this many times its size away, or moves this
/// many times as fast as its bodies do within it. Nearer, floats lose
/// at most 4 of their bits, and pictures keep the input's frame.
const FAR_OFF_CENTRE: f64 = 16.0;
/// Scales lie between this and its inverse, so that the energy and the jerk fit an `f64`.
const MAX_SCALE: f64 = 1e70;

/// One internal unit of length and of time, and the internal origin, in the units of the input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Units {
    pub(super) length: f64,
    pub(super) time: f64,
    #[serde(default)]
    pub(super) origin: [f64; 3],
    /// The velocity of that origin.
    #[serde(default)]
    pub(super) drift: [f64; 3],
}

impl Units {
    /// For bodies that are in internal units already.
    pub(super) const ONE: Self = Self { length: 1.0, time: 1.0, origin: [0.0; 3], drift: [0.0; 3] };

    /// The scales of these bodies. A cluster in standard N-body units keeps them.
    pub(super) fn of(bodies: &[Body], settings: &Settings) -> Result<Self> {
        let attraction = settings.gravity * bodies.iter().map(|body| body.mass).sum::<f64>();
        let (length, time) = if bodies.len() == 1 || attraction == 0.0 {
            let time = settings.dt.or(settings.max_step).unwrap_or(FREE_FLIGHT);
            let reach = |body: &Body| {
                DVec3::from(body.position).length().max(time * DVec3::from(body.velocity).length())
            };
            // In any shorter length a lone body's mass, and so the tuned kernel's pull of it on itself, could overflow.
            let least = (attraction * time * time).cbrt().max(settings.softening).max(1.0);
            (bodies.iter().map(reach).fold(least, f64::max), time)
        } else {
            let size = (VIRIAL_OVER_HALF_MASS * spread(bodies, |body| body.position)).max(settings.softening);
            let length = nearest_power_of_two(if size == 0.0 { 1.0 } else { size });
            let crossing = CROSSINGS * length / spread(bodies, |body| body.velocity);
            (length, (length.powi(3) / attraction).sqrt().min(crossing))
        };
        let [length, time] = [length, time].map(nearest_power_of_two);
        let (centre, velocity) = centre_of_mass(bodies);
        let origin = offset(bodies, |body| body.position, centre, length);
        let drift = offset(bodies, |body| body.velocity, velocity, length / time);
        let units = Self { length, time, origin, drift };
        units.validate()?;
        let too_far = |body: &Body| {
            let star = units.star(body, settings.gravity);
            star.position.abs().max(star.velocity.abs()).max_element() > MAX_RESCALED
        };
        if let Some(index) = bodies.iter().position(too_far) {
            refuse!(
                "body {} is over {MAX_RESCALED:.0e} times as far out, or as fast, as the system is wide and \
                 quick; remove it, or move the origin to the centre of mass",
                index + 1
            );
        }
        Ok(units)
    }

    pub(super) fn validate(self) -> Result<()> {
        if [self.length, self.time].iter().all(|scale| (1.0 / MAX_SCALE..=MAX_SCALE).contains(scale)) {
            return Ok(());
        }
        refuse!(
            "the system's size is {:.0e} and its time scale {:.0e}, but both must lie within 1e±70; check \
             `Settings::gravity` and `Settings::softening`, or use other units",
            self.length,
            self.time
        )
    }

    pub(super) fn speed(self) -> f64 {
        self.length / self.time
    }

    pub(super) fn star(self, body: &Body, gravity: f64) -> Star {
        Star {
            mass: gravity * body.mass / (self.length * self.speed() * self.speed()),
            position: (DVec3::from(body.position) - DVec3::from(self.origin)) / self.length,
            velocity: (DVec3::from(body.velocity) - DVec3::from(self.drift)) / self.speed(),
            ..Star::default()
        }
    }

    /// The body after `elapsed`. `mass` is the one that was read, since folding G into it may have rounded it.
    pub(super) fn body(self, star: &Star, mass: f64, elapsed: f64) -> Body {
        let drift = DVec3::from(self.drift);
        let origin = DVec3::from(self.origin) + elapsed * self.time * drift;
        // Subtracting a zero, unlike adding one, keeps the sign of −0.
        let add = |vector: DVec3, offset: DVec3| (vector - (0.0 - offset)).into();
        Body {
            mass,
            position: add(star.position * self.length, origin),
            velocity: add(star.velocity * self.speed(), drift),
        }
    }

    /// `ax ay az jx jy jz potential`, in the units of the input.
    pub(super) fn force_row(self, force: &Force) -> [f64; 7] {
        let acceleration = self.speed() / self.time;
        let scaled = Force {
            acceleration: force.acceleration * acceleration,
            jerk: force.jerk * (acceleration / self.time),
            potential: force.potential * self.speed() * self.speed(),
        };
        scaled.to_row()
    }
}

/// A vector near `mean`, on each axis where that is many times `unit` and every body can be moved by it and come
/// back unrounded.
fn offset(bodies: &[Body], vector: fn(&Body) -> [f64; 3], mean: DVec3, unit: f64) -> [f64; 3] {
    std::array::from_fn(|axis| {
        let offset = (mean[axis] / unit).round() * unit;
        let comes_back = |body: &Body| vector(body)[axis] - offset + offset == vector(body)[axis];
        if offset.abs() >= FAR_OFF_CENTRE * unit && bodies.iter().all(comes_back) { offset } else { 0.0 }
    })
}

/// The median distance of a vector from its mass-weighted mean; the largest, if most bodies sit on the mean.
fn spread(bodies: &[Body], vector: impl Fn(&Body) -> [f64; 3]) -> f64 {
    let mass: f64 = bodies.iter().map(|body| body.mass).sum();
    let mean: DVec3 = bodies.iter().map(|body| DVec3::from(vector(body)) * (body.mass / mass)).sum();
    let mut distances: Vec<f64> = bodies.iter().map(|body| mean.distance(vector(body).into())).collect();
    let (_, &mut median, beyond) = distances.select_nth_unstable_by(bodies.len() / 2, f64::total_cmp);
    if median > 0.0 { median } else { beyond.iter().copied().fold(0.0, f64::max) }
}

/// The largest power of two that is at most `value`, found exactly by clearing the fraction's bits.
pub(super) fn power_of_two_below(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits())
}

fn nearest_power_of_two(value: f64) -> f64 {
    power_of_two_below(value * std::f64::consts::SQRT_2)
}

#[cfg(test)]
mod tests {
    use super::super::models;
    use super::*;

    #[test]
    fn a_cluster_in_standard_units_keeps_them() {
        let cluster = models::plummer(256, 1).unwrap();
        assert_eq!(Units::of(&cluster.bodies, &Settings::default()).unwrap(), Units::ONE);
    }

    #[test]
    fn the_earth_in_si_units_comes_near_one_and_back_unrounded() {
        let earth = Body { mass: 6e24, position: [1.5e11, 0.1, 0.0], velocity: [0.3, 3e4, 0.0] };
        let settings = Settings { gravity: 6.6743e-11, ..Settings::default() };
        let units = Units::of(&[Body { mass: 2e30, ..Body::default() }, earth], &settings).unwrap();
        let star = units.star(&earth, settings.gravity);
        assert!(
            [star.position.x, star.velocity.y].iter().all(|value| (0.5..2.0).contains(value)),
            "{star:?}"
        );
        assert_eq!(units.body(&star, earth.mass, 0.0), earth);
    }
}
