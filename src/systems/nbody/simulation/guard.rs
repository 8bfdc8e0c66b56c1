//! Stops a run that collides, stalls or loses its energy, and explains why. Warns of what the energy misses.

use super::super::encounter;
use super::super::forces::Star;
use super::super::hazards::Survey;
use super::super::method::Stop;
use super::super::settings::{Integrator, Precision};
use super::Simulation;
use crate::error::{Error, Result};

/// A run that goes wrong can take tiny steps for ever, so it is inspected after this many blocks.
const INSPECTION_BLOCKS: u64 = 1 << 15;
/// An inspection costs a force sum, so it also waits until the run has done the work of this many.
const INSPECTION_SUMS: u64 = 64;
/// Blocks that average less than η times this would take a billion to cover a crossing time.
const STALLED_STEP: f64 = 1.0 / (1 << 24) as f64;
/// A survey costs about a step for each body, and a readback. It waits for that many steps and these more.
const SURVEY_STEPS: u64 = 64;
/// Where each step is a whole force sum, it need never wait longer than this.
const LONGEST_SURVEY_STEPS: u64 = 1024;

impl Simulation {
    fn steps_between_surveys(&self) -> u64 {
        let steps = SURVEY_STEPS + self.masses.len() as u64;
        if self.plan.is_adaptive() { steps } else { steps.min(LONGEST_SURVEY_STEPS) }
    }

    /// Looks for hazards from now until the next survey, and keeps the first warning of each kind.
    pub(super) fn survey(&mut self) -> Result<()> {
        self.surveyed = self.run.work.blocks;
        let fixed_step = (!self.plan.is_adaptive()).then_some(self.plan.step);
        if fixed_step.is_none() && self.plan.engine.float_precision().is_none() {
            return Ok(());
        }
        let mut stars = self.method.state().map_err(|stop| self.explain(stop))?.into_stars();
        let integrator = self.run.settings.integrator;
        for star in stars.iter_mut().filter(|_| integrator == Integrator::Hermite) {
            let (position, velocity) = star.predict(self.run.elapsed);
            *star = Star { position, velocity, ..*star };
        }
        let left = (self.internal_time(self.run.goal) - self.run.elapsed).max(0.0);
        let horizon = fixed_step.map_or(left, |step| left.min(step * self.steps_between_surveys() as f64));
        let fixed_step = fixed_step.filter(|_| horizon > 0.0).map(|step| step.min(horizon));
        let survey =
            Survey { engine: &self.plan.engine, integrator, fixed_step, horizon, time: self.run.time };
        for warning in survey.of(&stars) {
            if self.warnings.iter().all(|known| known.hazard != warning.hazard) {
                self.warnings.push(warning);
            }
        }
        Ok(())
    }

    /// Fails if the energy error at the time reached is past the limit.
    pub(crate) fn check_energy(&mut self) -> Result<()> {
        let (error, limit) = (self.energy_error()?, self.run.settings.max_energy_error);
        self.survey()?;
        if error <= limit {
            return Ok(());
        }
        let (time, pair) = (self.run.time, self.tightest_pair()?);
        let step = if self.plan.is_adaptive() { "`Settings::eta`" } else { "`Settings::dt`" };
        Err(Error::Numerics(format!(
            "the energy error |dE/E| is {error:.1e} at t = {time}, past the limit of {limit:e}{pair}; use a \
             smaller {step}, give `Settings::softening`, or raise `Settings::max_energy_error`"
        )))
    }

    pub(super) fn inspect(&mut self) -> Result<()> {
        // Two floats and a step that adapts leave too little to find to be worth the time.
        let is_at_risk =
            !self.plan.is_adaptive() || self.plan.engine.float_precision() == Some(Precision::Single);
        if is_at_risk && self.run.work.blocks - self.surveyed >= self.steps_between_surveys() {
            self.survey()?;
        }
        let ((then, elapsed_then), now) = (self.inspected, self.run.work);
        let blocks = now.blocks - then.blocks;
        let sums = (now.interactions - then.interactions) / (self.masses.len() as u64).pow(2);
        if !self.plan.is_adaptive()
            || blocks < INSPECTION_BLOCKS
            || (sums < INSPECTION_SUMS && self.masses.len() > 1)
        {
            return Ok(());
        }
        self.inspected = (now, self.run.elapsed);
        let mean_step = (self.run.elapsed - elapsed_then) / blocks as f64;
        if mean_step < STALLED_STEP * self.run.settings.eta {
            let (time, step, pair) = (self.run.time, mean_step * self.run.units.time, self.tightest_pair()?);
            return Err(Error::Numerics(format!(
                "the run has stalled at t = {time}, in steps of {step:.1e}{pair}; give `Settings::softening`"
            )));
        }
        self.check_energy()
    }

    /// A clause for a message, or nothing if no pair can be named.
    pub(super) fn tightest_pair(&mut self) -> Result<String> {
        let pair = encounter::tightest_pair(self.stars()?);
        Ok(pair
            .map(|[a, b]| format!(" (bodies {} and {} are the tightest pair)", a + 1, b + 1))
            .unwrap_or_default())
    }

    /// Falls back to the last valid state, and explains why the integrator could not go on from it.
    pub(super) fn explain(&mut self, stop: Stop) -> Error {
        let (body, cause) = match stop {
            Stop::Failed(error) => return error,
            Stop::NotFinite(body) => (body, "their force is no longer finite"),
            Stop::Collapse(body) => (body, "their time step has collapsed"),
        };
        self.update_clock();
        let stars = self.method.copy_at(self.run.elapsed).unwrap_or_default();
        let pair = stars.get(body).and_then(|_| encounter::with_partner(&stars, body));
        let [a, b] = pair.unwrap_or([body; 2]).map(|index| index + 1);
        Error::Numerics(format!(
            "bodies {a} and {b} collide just after t = {}: {cause}; give `Settings::softening` to let \
             them pass",
            self.run.time
        ))
    }
}
