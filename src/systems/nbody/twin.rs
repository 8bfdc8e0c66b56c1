//! The CPU path in step with a GL run, and beside it a bound on how far rounding can have parted the two.
//!
//! The twin takes the steps that the run chose, so only rounding parts them. Each step carries the bound
//! forward as it carries the bodies. Chaos magnifies it, so a stretch ends when it nears a thousandth of some
//! separation, and the next starts from the run's own state. Of many bodies the twin follows a sample, in the
//! field of the run's other bodies.

use glam::DVec3;

use super::compare;
use super::cpu::CpuSolver;
use super::engine::Engine;
use super::fixed::{self, Base, Stage};
use super::forces::{Force, Star};
use super::hermite;
use super::rounding::{self, ForceBound, Seen, Uncertainty};
use super::settings::{Integrator, Precision};
use crate::verify::{Comparison, F32_ROUNDING};

/// The twin follows as many bodies as this many interactions in a whole step allow.
const FOLLOWED_INTERACTIONS: usize = 1 << 22;
/// A stretch ends once this share of a separation is uncertain.
const MOST_BLUR: f64 = 1.0 / 1024.0;
/// The host's own roundings in an update, on both sides.
const HOST_ROUNDING: f64 = 4.0 * f64::EPSILON;

/// What the comparisons so far have shown of one vector, in the units of the input.
pub(super) struct Finding {
    pub(super) worst: Comparison,
    /// The largest bound.
    pub(super) bound: f64,
}

impl Finding {
    /// Compares a body's vector with the one that is expected. Both, and their bound, are in multiples of `unit`.
    fn note(&mut self, name: &str, body: usize, vectors: [DVec3; 2], bound: f64, unit: f64) {
        for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
            let [found, expected] = vectors.map(|vector| vector[axis] * unit);
            let this = Comparison::scalar("", found, expected, bound * unit);
            // Naming every element would cost more than comparing it.
            let may_be_worse = this.error() * self.worst.bound >= self.worst.error() * this.bound;
            if !this.ok() || (this.error() > 0.0 && may_be_worse) {
                let element = format!("{name}{letter} of body {}", body + 1);
                self.worst = self.worst.clone().or_worse(Comparison { element, ..this });
            }
        }
    }
}

pub(super) struct Twin {
    engine: Engine,
    integrator: Integrator,
    followed: Vec<u32>,
    stars: Vec<Star>,
    errors: Vec<Uncertainty>,
    /// Where the bodies were when this stretch began, and its steps and greatest blur since.
    origins: Vec<DVec3>,
    steps: u64,
    blur: f64,
    /// The pulls summed so far.
    pub(super) interactions: u64,
    pub(super) positions: Finding,
    pub(super) velocities: Finding,
    /// The furthest that a body has moved in a stretch, in the units of the input.
    pub(super) change: f64,
    /// A body whose step rounding leaves open, so that it could not be judged.
    pub(super) unjudged: Option<usize>,
}

impl Twin {
    pub(super) fn new(engine: &Engine, integrator: Integrator, start: Vec<Star>) -> Self {
        let nothing = || Finding { worst: Comparison::scalar("nothing", 0.0, 0.0, 0.0), bound: 0.0 };
        let mut twin = Self {
            engine: engine.clone(),
            integrator,
            followed: Vec::new(),
            stars: Vec::new(),
            errors: Vec::new(),
            origins: Vec::new(),
            steps: 0,
            blur: 0.0,
            interactions: 0,
            positions: nothing(),
            velocities: nothing(),
            change: 0.0,
            unjudged: None,
        };
        twin.begin_stretch(start);
        twin.followed = compare::sample(twin.stars.len(), FOLLOWED_INTERACTIONS);
        twin
    }

    pub(super) fn followed(&self) -> usize {
        self.followed.len()
    }

    pub(super) fn begin_stretch(&mut self, stars: Vec<Star>) {
        self.stars = stars;
        self.errors = self.stars.iter().map(|star| self.loading_error(star)).collect();
        self.origins = self.stars.iter().map(|star| star.position).collect();
        (self.steps, self.blur) = (0, 0.0);
    }

    pub(super) fn stretch_is_over(&self) -> bool {
        self.blur > MOST_BLUR
    }

    /// Sums the forces with which Hermite starts, in place of those that the run found.
    pub(super) fn sum_first_forces(&mut self) {
        let (found, block) = (self.stars.clone(), self.followed.clone());
        self.step_block(&block, found[0].time);
        self.judge(&found, &block);
    }

    /// Takes the step that has brought the run to `found`. It ends at `time`, and if it is fixed, is `dt` long.
    pub(super) fn follow(&mut self, found: &[Star], time: f64, dt: f64) {
        let mut block = self.followed.clone();
        if self.integrator == Integrator::Hermite {
            block.retain(|&index| found[index as usize].time != self.stars[index as usize].time);
            self.step_block(&block, time);
        } else if dt > 0.0 {
            self.step_all(dt);
        }
        self.judge(found, &block);
        self.steps += 1;
        let mut followed = self.followed.iter().map(|&index| index as usize).peekable();
        for (index, star) in
            found.iter().enumerate().filter(|(index, _)| followed.next_if_eq(index).is_none())
        {
            (self.stars[index], self.errors[index]) = (*star, self.loading_error(star));
        }
    }

    fn forces(&mut self, block: &[u32], time: f64) -> Vec<(Force, ForceBound)> {
        if block.is_empty() {
            return Vec::new();
        }
        let seen = |(star, error)| Seen::predicted(&self.engine, star, error, time);
        let seen: Vec<Seen> = self.stars.iter().zip(&self.errors).map(seen).collect();
        let bounds = rounding::force_bounds(&self.engine, &seen, block);
        for (&index, bound) in block.iter().zip(&bounds) {
            self.blur = self.blur.max(bound.blur);
            if !bound.blur.is_finite() || (self.steps == 0 && bound.blur > MOST_BLUR) {
                self.unjudged.get_or_insert(index as usize);
            }
        }
        self.interactions += (block.len() * self.stars.len()) as u64;
        CpuSolver::new(self.engine.softening)
            .sum::<true>(&self.stars, time, block)
            .into_iter()
            .zip(bounds)
            .collect()
    }

    /// The corrector is linear, so its weights carry the errors too.
    fn step_block(&mut self, block: &[u32], time: f64) {
        for (&index, (force, new)) in block.iter().zip(self.forces(block, time)) {
            let (star, error) = (&mut self.stars[index as usize], &mut self.errors[index as usize]);
            let (dt, old, before) = (time - star.time, *error, *star);
            *star = hermite::correct(star, &force, time);
            let dv = (old.acceleration + new.acceleration) / 2.0 + dt * (old.jerk + new.jerk) / 12.0;
            let dx = (7.0 * old.acceleration + 3.0 * new.acceleration) / 20.0
                + dt * (3.0 * old.jerk + 2.0 * new.jerk) / 60.0;
            let host = |old: DVec3, new: DVec3| HOST_ROUNDING * (old.length() + new.length());
            *error = Uncertainty {
                position: old.position + dt * (old.velocity + dt * dx) + host(before.position, star.position),
                velocity: old.velocity + dt * dv + host(before.velocity, star.velocity),
                acceleration: new.acceleration,
                jerk: new.jerk,
            };
        }
    }

    /// Only the followed bodies are kicked. No force sum sees the others' kicks before the step is over.
    fn step_all(&mut self, dt: f64) {
        let [of_value, of_change] = self.state_rounding();
        let mut previous = (Vec::new(), Vec::new());
        for Stage { base, drift, kick } in fixed::stages(self.integrator, dt) {
            let block = if kick == 0.0 { Vec::new() } else { self.followed.clone() };
            let forces = self.forces(&block, 0.0);
            let (mut stars, mut errors) =
                if base == Base::Current { (self.stars.clone(), self.errors.clone()) } else { previous };
            let add = |value: &mut DVec3, error: &mut f64, step: f64, rate: DVec3, rate_error: f64| {
                *value += step * rate;
                *error += step * (rate_error + of_change * rate.length()) + of_value * value.length();
            };
            for index in (0..stars.len()).filter(|_| drift != 0.0) {
                let (velocity, error) = (self.stars[index].velocity, self.errors[index].velocity);
                add(&mut stars[index].position, &mut errors[index].position, drift, velocity, error);
            }
            for (index, (force, bound)) in block.iter().map(|&index| index as usize).zip(forces) {
                let (velocity, error) = (&mut stars[index].velocity, &mut errors[index].velocity);
                add(velocity, error, kick, force.acceleration, bound.acceleration);
            }
            previous =
                (std::mem::replace(&mut self.stars, stars), std::mem::replace(&mut self.errors, errors));
        }
    }

    /// The relative errors that a stage gives to a value and to its change.
    fn state_rounding(&self) -> [f64; 2] {
        const U: f64 = F32_ROUNDING;
        match self.engine.state_precision(self.integrator, self.stars.len()) {
            Some(Precision::Single) => [U, 3.0 * U],
            // Of a product, stage.frag rounds only what lies past the leading 12 bits, and that ten times.
            Some(Precision::DoubleSingle) => [4.0 * U * U, 10.0 * U / 2048.0],
            None => [HOST_ROUNDING; 2],
        }
    }

    fn loading_error(&self, star: &Star) -> Uncertainty {
        let [of_value, _] = self.state_rounding();
        let [position, velocity] = [star.position, star.velocity].map(|vector| of_value * vector.length());
        Uncertainty { position, velocity, ..Uncertainty::default() }
    }

    fn judge(&mut self, found: &[Star], block: &[u32]) {
        let (length, speed, time) =
            (self.engine.units.length, self.engine.units.speed(), self.engine.units.time);
        for index in block.iter().map(|&index| index as usize) {
            let (found, star, error) = (&found[index], &self.stars[index], &self.errors[index]);
            if !(error.position + error.velocity + error.jerk).is_finite() {
                continue;
            }
            self.positions.note("", index, [found.position, star.position], error.position, length);
            self.velocities.note("v", index, [found.velocity, star.velocity], error.velocity, speed);
            // Hermite keeps these too, and an error shows in them first.
            let (pull, accelerations) = (speed / time, [found.acceleration, star.acceleration]);
            self.velocities.note("a", index, accelerations, error.acceleration, pull);
            self.velocities.note("j", index, [found.jerk, star.jerk], error.jerk, pull / time);
            self.positions.bound = self.positions.bound.max(error.position * length);
            self.velocities.bound = self.velocities.bound.max(error.velocity * speed);
            self.change = self.change.max(star.position.distance(self.origins[index]) * length);
        }
    }
}
