//! How long a body's next Hermite step is.

use super::forces::{Force, Star};
use super::settings::{Criterion, Scheme};
use super::units::power_of_two_below;

/// The longest first step, as a share of the longest step. Steps double, so a short start costs little.
const FIRST_STEP_SHARE: f64 = 1.0 / 128.0;
/// A first step is this share of the body's time scale, or less if η is less.
const FIRST_STEP_ETA: f64 = 0.005;
/// An acceleration counts as at least this share of the pulls that make it up. Where they cancel, steps in
/// proportion to |a| would never get past its zero.
const LEAST_ACCELERATION: f64 = 1.0 / 256.0;
/// The typical error of one acceleration, in units of the path's rounding error.
const ROUNDINGS_PER_FORCE: f64 = 2.0;
/// The crackle (the jerk's second derivative) is noisy. It may shorten a step by at most this factor,
/// compared with the step that the jerks alone give.
const CRACKLE_TRUST: f64 = 8.0;

/// The rule for steps, in internal units.
#[derive(Clone, Copy, Debug)]
pub(super) struct StepRule {
    pub(super) scheme: Scheme,
    pub(super) criterion: Criterion,
    pub(super) eta: f64,
    pub(super) longest: f64,
    /// One step for all, in place of the criterion.
    pub(super) fixed: Option<f64>,
    pub(super) total_mass: f64,
    /// The relative rounding error of one operation in the force sum.
    pub(super) rounding: f64,
    /// Whether each step ends by rounding the state to floats.
    pub(super) single_state: bool,
}

impl StepRule {
    /// The step from the initial force, which has no history to give higher derivatives.
    pub(super) fn first(&self, force: &Force) -> f64 {
        let a = self.acceleration_scale(force);
        // A cold start has no jerk, so the time to fall through the local potential bounds the step too.
        let time_scale = (a / force.jerk.length()).min(force.potential.abs().sqrt() / a);
        let wanted = (FIRST_STEP_ETA.min(self.eta / 2.0) * time_scale).min(FIRST_STEP_SHARE * self.longest);
        self.fixed.unwrap_or(if self.scheme == Scheme::Block { power_of_two_below(wanted) } else { wanted })
    }

    /// The step that follows the one which took `old` to `time`, where it felt `new`.
    pub(super) fn next(&self, old: &Star, new: &Force, time: f64) -> f64 {
        if let Some(fixed) = self.fixed {
            return fixed;
        }
        let wanted = match self.criterion {
            Criterion::Aarseth => self.aarseth(old, new, time - old.time),
            Criterion::Jerk => self.eta * self.acceleration_scale(new) / new.jerk.length(),
        };
        // For a body that feels no force the criterion is 0/0, and `min` ignores that NaN.
        let allowed = wanted.min(2.0 * old.step).min(self.longest);
        if self.scheme != Scheme::Block {
            return allowed;
        }
        // A step may double only at a multiple of the doubled step, or the blocks would drift apart.
        power_of_two_below(allowed).min(largest_divisor(time))
    }

    fn acceleration_scale(&self, force: &Force) -> f64 {
        force.acceleration.length().max(LEAST_ACCELERATION * self.gross_pull(force))
    }

    /// φ²/M, which is at most the sum of the pulls' sizes, however well they cancel.
    fn gross_pull(&self, force: &Force) -> f64 {
        force.potential * force.potential / self.total_mass
    }

    /// Aarseth's criterion, guarded. Its crackle is a difference of accelerations over dt³, so their rounding
    /// errors shorten the step, which magnifies them, which shortens the step, without end.
    fn aarseth(&self, old: &Star, new: &Force, dt: f64) -> f64 {
        let (a, j) = (new.acceleration.length(), new.jerk.length());
        let step =
            |snap: f64, crackle: f64| (self.eta * (a * snap + j * j) / (j * crackle + snap * snap)).sqrt();

        // What the jerks leave unexplained of the change in acceleration is crackle, or else rounding.
        let unexplained = old.acceleration - new.acceleration + dt / 2.0 * (old.jerk + new.jerk);
        let noise = ROUNDINGS_PER_FORCE * self.rounding * a.max(self.gross_pull(new));
        let signal = (1.0 - noise / unexplained.length()).max(0.0);
        let crackle = 12.0 * signal / (dt * dt * dt) * unexplained;
        let mean_snap = (new.jerk - old.jerk) / dt;
        let full = step((mean_snap + dt / 2.0 * crackle).length(), crackle.length());

        if full >= old.step {
            return full;
        }
        // Rounded positions add noise of unknown size to the crackle, but hardly any to the jerks.
        full.max((step(mean_snap.length(), 0.0) / CRACKLE_TRUST).min(old.step))
    }
}

/// The largest power of two of which `time`, a positive number, is a multiple.
fn largest_divisor(time: f64) -> f64 {
    let bits = time.to_bits();
    if time == power_of_two_below(time) { time } else { time - f64::from_bits(bits & (bits - 1)) }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    const RULE: StepRule = StepRule {
        scheme: Scheme::Individual,
        criterion: Criterion::Aarseth,
        eta: 0.01,
        longest: 1.0,
        fixed: None,
        total_mass: 1.0,
        rounding: 0.0,
        single_state: false,
    };

    /// The force on a circular orbit of angular speed 2, whose every derivative is twice the one before.
    fn circular(time: f64) -> Force {
        let (sin, cos) = (2.0 * time).sin_cos();
        let acceleration = DVec3::new(cos, sin, 0.0);
        Force { acceleration, jerk: 2.0 * DVec3::new(-sin, cos, 0.0), potential: -1.0 }
    }

    fn after(step: f64, time: f64) -> Star {
        let Force { acceleration, jerk, .. } = circular(time - step);
        Star { time: time - step, step, acceleration, jerk, ..Star::default() }
    }

    #[test]
    fn each_criterion_gives_its_formula_on_a_circular_orbit() {
        let next =
            |criterion, step| StepRule { criterion, ..RULE }.next(&after(step, 1.0), &circular(1.0), 1.0);
        assert!((next(Criterion::Aarseth, 0.04) - 0.1 / 2.0).abs() < 1e-4);
        assert!((next(Criterion::Jerk, 0.04) - 0.01 / 2.0).abs() < 1e-15);
        assert_eq!(next(Criterion::Aarseth, 0.001), 0.002);
    }

    #[test]
    fn a_block_step_doubles_only_at_a_multiple_of_the_doubled_step() {
        let (rule, step) = (StepRule { scheme: Scheme::Block, ..RULE }, 1.0 / 256.0);
        let next = |time| rule.next(&after(step, time), &circular(time), time);
        assert_eq!((next(3.0 * step), next(4.0 * step)), (step, 2.0 * step));
    }

    #[test]
    fn noise_in_the_acceleration_does_not_collapse_the_step() {
        let mut step = 0.05;
        for _ in 0..100 {
            let noisy = Force { acceleration: 1.01 * circular(1.0).acceleration, ..circular(1.0) };
            step = RULE.next(&after(step, 1.0), &noisy, 1.0);
        }
        assert!(step > 0.05 / CRACKLE_TRUST, "{step}");
    }
}
