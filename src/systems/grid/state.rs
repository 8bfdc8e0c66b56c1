//! The state of an explicit scheme, held so that f32 does not lose its steps.
//!
//! Values are shifted and scaled to at most 1. Even so, a step may change them by less than their rounding,
//! and they would then stand still. So the host looks at the size of the steps, at the start and then ever
//! more rarely. If they are that small, the tuned path goes on with two floats a value, and the classic path
//! has a warning.

use super::cpu;
use super::explicit::{Rule, Stepper};
use super::field::Field;
use super::medium::{outflow, total};
use super::paths;
use super::picture::View;
use crate::error::Result;
use crate::stream::{Backend, Variant};
use crate::verify::F32_ROUNDING;

/// A node is stalling if a step moves it by fewer of its roundings than this.
const FEWEST_ROUNDINGS: f64 = 64.0;
/// Across a weaker link, neighbours must differ by over a thousand roundings before anything flows.
const WEAKEST_LINK: f64 = 1.0 / 1024.0;
/// The step of the second look. Each further one comes after twice as many steps.
const SECOND_LOOK: u64 = 1024;
/// A look takes in this many nodes each way.
const NODES_LOOKED_AT: usize = 64;
/// f64 subtracts an offset only if it is this many times the values' range.
const LARGE_OFFSET: f64 = 1024.0;

/// A value is `origin` + `unit` times what the path holds, which is at most 1 in magnitude.
#[derive(Clone, Copy)]
pub(super) struct Units {
    pub(super) origin: f64,
    pub(super) unit: f64,
}

/// Diffusion is unchanged by adding a constant, so one may be subtracted to save digits: the value nearest
/// to zero in the range where the field will `settle`. In f64 only a large one is worth it.
pub(super) fn origin_for_f64((low, high): (f64, f64), settle: (f64, f64)) -> f64 {
    let origin = 0f64.clamp(settle.0, settle.1);
    if origin.abs() > LARGE_OFFSET * (high - low) { origin } else { 0.0 }
}

impl Units {
    fn new(backend: &Backend, (low, high): (f64, f64), settle: (f64, f64)) -> Self {
        let origin = match backend {
            Backend::Gl(..) => 0f64.clamp(settle.0, settle.1),
            Backend::Cpu => origin_for_f64((low, high), settle),
        };
        // A power of two divides without rounding.
        let largest = (high - origin).max(origin - low).max(1e-200);
        Self { origin, unit: 2f64.powi(largest.log2().ceil() as i32) }
    }

    pub(super) fn inward(self, channels: &[Field]) -> Vec<Field> {
        channels.iter().map(|field| field.map(|value| (value - self.origin) / self.unit)).collect()
    }

    pub(super) fn outward(self, mut channels: Vec<Field>) -> Vec<Field> {
        for value in channels.iter_mut().flat_map(|channel| &mut channel.values) {
            *value = self.origin + self.unit * *value;
        }
        channels
    }
}

/// A stepper on any path, with the units and the precision in which it holds its values.
pub(super) struct Explicit {
    backend: Backend,
    /// In the path's units.
    pub(super) rule: Rule,
    pub(super) units: Units,
    pub(super) stepper: Box<dyn Stepper>,
    pub(super) steps: u64,
    two_floats_since: Option<u64>,
    /// The step from which even the best that this path can do is too coarse.
    stalling_since: Option<u64>,
}

impl Explicit {
    pub(super) fn new(backend: &Backend, rule: Rule, channels: &[Field]) -> Result<Self> {
        let range = Field::range_of_all(channels);
        let settle = rule.unknowns(&channels[0]).range_of_fixed(&channels[0]).unwrap_or(range);
        let units = Units::new(backend, range, settle);
        let (rule, channels) = (rule.in_units_of(units.unit), units.inward(channels));
        let stalls_at = |rounding| is_stalling(&rule, &channels, units, rounding);
        let f32_is_coarse = || rule.weakest_link() < WEAKEST_LINK || stalls_at(F32_ROUNDING);
        let (two_floats, stalls) = match backend {
            Backend::Gl(_, Variant::Tuned) if f32_is_coarse() => (true, stalls_at(F32_ROUNDING.powi(2))),
            Backend::Gl(_, Variant::Classic) => (false, f32_is_coarse()),
            _ => (false, false),
        };
        Ok(Self {
            stepper: paths::stepper(backend, &rule, channels, two_floats)?,
            backend: backend.clone(),
            rule,
            units,
            steps: 0,
            two_floats_since: two_floats.then_some(0),
            stalling_since: stalls.then_some(0),
        })
    }

    pub(super) fn step(&mut self) -> Result<()> {
        if self.steps >= SECOND_LOOK && self.steps.is_power_of_two() {
            self.look()?;
        }
        self.stepper.step()?;
        self.steps += 1;
        Ok(())
    }

    fn look(&mut self) -> Result<()> {
        let (Backend::Gl(_, variant), None) = (&self.backend, self.two_floats_since.or(self.stalling_since))
        else {
            return Ok(());
        };
        let channels = self.stepper.read()?;
        match variant {
            _ if !is_stalling(&self.rule, &channels, self.units, F32_ROUNDING) => {}
            Variant::Classic => self.stalling_since = Some(self.steps),
            Variant::Tuned => {
                self.stepper = paths::stepper(&self.backend, &self.rule, channels, true)?;
                self.two_floats_since = Some(self.steps);
            }
        }
        Ok(())
    }

    pub(super) fn read(&self) -> Result<Vec<Field>> {
        Ok(self.units.outward(self.stepper.read()?))
    }

    pub(super) fn view(&self) -> View<'_> {
        View { state: self.stepper.state(), origin: self.units.origin, unit: self.units.unit }
    }

    /// The relative error with which a GL path keeps the values that it has after so many steps.
    pub(super) fn rounding_after(&self, steps: u64) -> f64 {
        let is_wide = self.two_floats_since.is_some_and(|since| since == 0 || since < steps);
        if is_wide { F32_ROUNDING.powi(2) } else { F32_ROUNDING }
    }

    /// Says that steps were lost to rounding, if they may have been. `dt` names the setting of the step.
    pub(super) fn warning(&self, dt: &str) -> Option<String> {
        let steps = self.steps - self.stalling_since.filter(|&since| since < self.steps)?;
        let error = steps as f64 * self.rounding_after(self.steps) * self.units.unit;
        let other = if self.two_floats_since.is_some() { "`Backend::Cpu`" } else { "`Variant::Tuned`" };
        Some(format!(
            "many values change by little more than their rounding in single precision, or by less, so they \
             stall, and may be off by {error:.1e}; use {other}, which keeps more digits, or a larger {dt} \
             if that is stable"
        ))
    }
}

/// Whether a quarter of the values that should move would do so by only a few roundings.
fn is_stalling(rule: &Rule, channels: &[Field], units: Units, rounding: f64) -> bool {
    let (mut moving, mut stalling) = (0, 0);
    for (x, y) in rule.unknowns(&channels[0]).spread(NODES_LOOKED_AT) {
        let links = cpu::links(rule, channels, x, y);
        for channel in channels {
            let (value, step) = (channel.at(x, y).abs(), outflow(&links, &rule.window(channel, x, y)).abs());
            // A state at rest still moves by the rounding of the user's own f64.
            if step > 8.0 * f64::EPSILON * total(&links) * (value + (units.origin / units.unit).abs()) {
                moving += 1;
                stalling += usize::from(step < FEWEST_ROUNDINGS * rounding * value);
            }
        }
    }
    4 * stalling > moving
}
