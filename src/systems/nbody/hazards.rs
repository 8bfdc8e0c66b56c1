//! What can make a run wrong and leave its energy right: floats too coarse for a pair, or a fixed step too long.
//!
//! Each body is paired with the one that it would meet soonest, among its nearest and the heaviest. The two-body
//! orbit says how close they will come.

use std::f64::consts::TAU;

use rayon::prelude::*;

use super::engine::Engine;
use super::forces::Star;
use super::neighbours::Tree;
use super::rounding::position_rounding;
use super::settings::{Integrator, Precision};
use super::tuned::LEAST_SOFTENING2;
use crate::verify::F32_ROUNDING;

const NEAREST: usize = 4;
const HEAVIEST: usize = 8;
/// The share of their separation that rounding may blur, for two bodies that stay together, and two that pass.
const BOUND_BLUR: f64 = 1.0 / 8192.0;
const PASSING_BLUR: f64 = 1.0 / 512.0;
/// Below this r², the tuned kernel's least softening outweighs its rounding.
const LEAST_SEPARATION2: f64 = LEAST_SOFTENING2 as f64 * (1 << 22) as f64;
/// A driver may flush an m/r³ below this to zero, or keep only a few of its digits.
const WEAKEST_TIDE: f64 = f32::MIN_POSITIVE as f64 * 64.0;
/// The share of a step's motion that rounding the position may take.
const LOST_MOTION: f64 = 1.0 / 64.0;
/// The longest fixed step, in the time that a pair takes to turn a radian.
const LONGEST_STEP: f64 = 0.25;
/// A body with this share of the mass shows in the energy error if its orbit goes wrong.
const WATCHED_MASS: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hazard {
    Blurred,
    TooClose,
    TooWeak,
    StepTooShort,
    StepTooLong,
}

impl Hazard {
    const ALL: [Self; 5] =
        [Self::Blurred, Self::TooClose, Self::TooWeak, Self::StepTooShort, Self::StepTooLong];
}

#[derive(Clone, Debug)]
pub(super) struct Warning {
    pub(super) hazard: Hazard,
    pub(super) text: String,
}

/// A run as it stands, in internal units but for `time`.
pub(super) struct Survey<'a> {
    pub(super) engine: &'a Engine,
    pub(super) integrator: Integrator,
    /// The step, if it is fixed and any is left to take.
    pub(super) fixed_step: Option<f64>,
    /// How far to look ahead.
    pub(super) horizon: f64,
    pub(super) time: f64,
}

/// A body and its partner, up to the horizon.
#[derive(Clone, Copy)]
struct Encounter {
    pair: [usize; 2],
    /// Their least distance, with the softening.
    closest: f64,
    is_bound: bool,
}

impl Survey<'_> {
    /// The worst case of each hazard that `stars`, which share one time, are in for.
    pub(super) fn of(&self, stars: &[Star]) -> Vec<Warning> {
        let encounters = encounters(stars, self.engine.softening, self.horizon);
        let mass = stars.iter().map(|star| star.mass).sum();
        let worst = |hazard| {
            let rated = encounters.iter().map(|each| (self.severity(hazard, each, stars, mass), each));
            let (_, encounter) =
                rated.filter(|(severity, _)| *severity > 1.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
            Some(Warning { hazard, text: self.describe(hazard, encounter, stars) })
        };
        Hazard::ALL.into_iter().filter_map(worst).collect()
    }

    /// Above 1, the hazard is worth a warning. A body with no partner is paired with itself, infinitely far away.
    fn severity(&self, hazard: Hazard, encounter: &Encounter, stars: &[Star], total_mass: f64) -> f64 {
        let (closest, [body, partner]) = (encounter.closest, encounter.pair.map(|index| &stars[index]));
        // No precision helps two points that meet head on, and their collision has its own message.
        let in_floats = self.engine.float_precision().is_some() && closest.is_normal();
        match (hazard, self.fixed_step) {
            (Hazard::Blurred, _) if in_floats => {
                let allowed = if encounter.is_bound { BOUND_BLUR } else { PASSING_BLUR };
                self.blur(encounter, stars) / (allowed * closest)
            }
            (Hazard::TooClose, _) if in_floats && self.engine.is_tuned() => {
                LEAST_SEPARATION2 / (closest * closest)
            }
            (Hazard::TooWeak, _) if in_floats => WEAKEST_TIDE * closest.powi(3) / partner.mass,
            (Hazard::StepTooShort, Some(step))
                if self.engine.state_precision(self.integrator, stars.len()) == Some(Precision::Single) =>
            {
                // A body that is at rest for the moment will soon be as fast as an orbit there.
                let distance = body.position.length();
                let orbital = if closest.is_finite() { (total_mass / distance.max(1.0)).sqrt() } else { 0.0 };
                let motion = step * body.velocity.length().max(orbital);
                let adds_up = motion > 0.0 && self.horizon > step;
                if adds_up { F32_ROUNDING * distance / (LOST_MOTION * motion) } else { 0.0 }
            }
            (Hazard::StepTooLong, Some(step)) if body.mass.min(partner.mass) < WATCHED_MASS * total_mass => {
                step / (LONGEST_STEP * turning_time(encounter, stars))
            }
            _ => 0.0,
        }
    }

    /// How uncertain the pair's separation is. A velocity in one float adds its error over the time that they take
    /// to pass.
    fn blur(&self, encounter: &Encounter, stars: &[Star]) -> f64 {
        let of_position = self.engine.float_precision().map_or(0.0, position_rounding) / 2.0;
        let has_low_words =
            self.engine.state_precision(self.integrator, stars.len()) == Some(Precision::DoubleSingle);
        let of_velocity = if has_low_words { of_position } else { F32_ROUNDING };
        let [a, b] = encounter.pair.map(|index| &stars[index]);
        let passage = turning_time(encounter, stars).min(encounter.closest / a.velocity.distance(b.velocity));
        let blur = |star: &Star| {
            of_position * star.position.length() + of_velocity * star.velocity.length() * passage
        };
        blur(a) + blur(b)
    }

    fn describe(&self, hazard: Hazard, encounter: &Encounter, stars: &[Star]) -> String {
        let (units, time) = (self.engine.units, self.time);
        let [body, partner] = encounter.pair.map(|index| index + 1);
        let (first, second, closest) =
            (body.min(partner), body.max(partner), encounter.closest * units.length);
        let meeting = format!("from t = {time}, bodies {first} and {second} come within {closest:.1e}");
        let step = self.fixed_step.unwrap_or(0.0) * units.time;
        let finer = match (self.engine.is_tuned(), self.engine.precision) {
            (true, Precision::Single) => "`Precision::DoubleSingle`",
            (true, Precision::DoubleSingle) => "`Backend::Cpu`",
            (false, _) => "`Variant::Tuned`",
        };
        match hazard {
            Hazard::Blurred => format!(
                "{meeting}, and this precision blurs their places by {:.1e}, so their orbit may be wrong; use {finer}",
                self.blur(encounter, stars) * units.length
            ),
            Hazard::TooClose => format!(
                "{meeting}, and the tuned kernel softens every force by at least {:.1e}, so theirs is too weak; use \
                 `Backend::Cpu`, or give `Settings::softening`",
                f64::from(LEAST_SOFTENING2).sqrt() * units.length
            ),
            Hazard::TooWeak => format!(
                "at t = {time}, the pull on body {body} is too weak for a float, and may count as zero; use \
                 `Backend::Cpu`"
            ),
            Hazard::StepTooShort => format!(
                "at t = {time}, a step of {step:.1e} moves body {body} so little that single precision rounds much \
                 of it away; use a longer `Settings::dt`, or {finer}"
            ),
            Hazard::StepTooLong => format!(
                "{meeting}, and the step of {step:.1e} is too long for that orbit, though the energy will not show \
                 it; use `Settings::dt` below {:.1e}, Hermite's own steps, or `Settings::softening`",
                LONGEST_STEP * turning_time(encounter, stars) * units.time
            ),
        }
    }
}

/// The time in which the pair would turn a radian at its closest.
fn turning_time(encounter: &Encounter, stars: &[Star]) -> f64 {
    (encounter.closest.powi(3) / encounter.pair.iter().map(|&index| stars[index].mass).sum::<f64>()).sqrt()
}

fn encounters(stars: &[Star], softening: f64, horizon: f64) -> Vec<Encounter> {
    let mut heaviest: Vec<usize> = (0..stars.len()).filter(|&index| stars[index].mass > 0.0).collect();
    let tree = Tree::new(heaviest.iter().map(|&index| (stars[index].position, index)));
    heaviest.sort_by(|&a, &b| stars[b].mass.total_cmp(&stars[a].mass));
    heaviest.truncate(HEAVIEST);
    let encounter = |(index, body): (usize, &Star)| {
        let nearest = tree.nearest(body.position, index, NEAREST).into_iter().map(|(_, other)| other);
        let others = nearest.filter(|other| !heaviest.contains(other)).chain(heaviest.iter().copied());
        let tide = |other: usize| {
            let r = stars[other].position.distance(body.position).hypot(softening);
            (stars[other].mass / (r * r * r), other)
        };
        let mut tides: Vec<(f64, usize)> = others.filter(|&other| other != index).map(tide).collect();
        tides.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some(&(strongest, partner)) = tides.first() else {
            return Encounter { pair: [index; 2], closest: f64::INFINITY, is_bound: false };
        };
        let (pericentre, is_bound) = closest_approach(body, &stars[partner], horizon);
        // The next strongest tide turns them aside, by the square of its share.
        let share = tides.get(1).map_or(0.0, |next| next.0 / strongest);
        let closest = pericentre.max(share * share * body.position.distance(stars[partner].position));
        Encounter { pair: [index, partner], closest: closest.hypot(softening), is_bound }
    };
    stars.par_iter().enumerate().with_min_len(256).map(encounter).collect()
}

/// The least distance of two bodies on their own within `horizon`, or their present one if they pass no
/// pericentre, and whether they are bound.
fn closest_approach(a: &Star, b: &Star, horizon: f64) -> (f64, bool) {
    let (x, v, mass) = (b.position - a.position, b.velocity - a.velocity, a.mass + b.mass);
    let r = x.length();
    // The inverse of the semi-major axis. A parabola is taken as a very long ellipse.
    let inverse_axis =
        Some(2.0 / r - v.length_squared() / mass).filter(|k| k.abs() * r > 1e-6).unwrap_or(1e-6 / r);
    let latus = x.cross(v).length_squared() / mass;
    let eccentricity = (1.0 - latus * inverse_axis).max(0.0).sqrt();
    // Kepler's equation gives the mean anomaly that is left, from e sin E or e sinh H.
    let sine = x.dot(v) * (inverse_axis.abs() / mass).sqrt();
    let anomaly = match inverse_axis > 0.0 {
        true => (sine - sine.atan2(1.0 - r * inverse_axis)).rem_euclid(TAU),
        false => (sine / eccentricity).asinh() - sine,
    };
    let wait = anomaly / (mass * inverse_axis.abs().powi(3)).sqrt();
    let passes = horizon > 0.0 && (0.0..=horizon).contains(&wait);
    (if passes { r.min(latus / (1.0 + eccentricity)) } else { r }, inverse_axis > 0.0)
}
