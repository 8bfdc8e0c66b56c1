//! From settings and bodies, or from a checkpoint, to an integrator that is ready to step.

use super::encounter;
use super::engine::Engine;
use super::fixed::{FixedStep, Phase};
use super::forces::{Force, ForceSolver, Star};
use super::hermite::{Hermite, SHORTEST_STEP};
use super::method::{Method, State, Work};
use super::settings::{Integrator, Scheme, Settings};
use super::timestep::StepRule;
use super::units::{MAX_RESCALED, Units, power_of_two_below};
use crate::error::{Error, Result, refuse};
use crate::stream::Backend;

type Started = (Box<dyn Method>, Option<Vec<Force>>);

/// The thesis's longest step, in internal units.
const DEFAULT_LONGEST_STEP: f64 = 0.125;
const DEFAULT_FIXED_STEP: f64 = 1.0 / 1024.0;
/// A step that is given may be this many times shorter or longer than the system's time scale.
const STEP_RANGE: f64 = 1.0 / (1024.0 * SHORTEST_STEP);

/// The settings in internal units, and the path that will carry them out.
pub(super) struct Plan {
    pub(super) engine: Engine,
    /// The fixed step, or else the longest.
    pub(super) step: f64,
    settings: Settings,
}

impl Plan {
    pub(super) fn new(backend: &Backend, settings: &Settings, units: Units) -> Result<Self> {
        let (name, given, default) = match (settings.integrator, settings.dt) {
            (Integrator::Hermite, None) => ("`Settings::max_step`", settings.max_step, DEFAULT_LONGEST_STEP),
            _ => ("`Settings::dt`", settings.dt, DEFAULT_FIXED_STEP),
        };
        let step = given.map_or(default, |step| step / units.time);
        if !(1.0 / STEP_RANGE..=STEP_RANGE).contains(&step) {
            refuse!(
                "{name} is {:.1e} times the system's own time scale of {:.1e}; keep it within a factor of \
                 {STEP_RANGE:.0e}",
                step,
                units.time
            );
        }
        let softening = settings.softening / units.length;
        if softening > MAX_RESCALED {
            refuse!(
                "`Settings::softening` is over {MAX_RESCALED:.0e} times the system's size; check its units"
            );
        }
        let engine = Engine { units, ..Engine::new(backend.clone(), settings.precision, softening) };
        Ok(Self { engine, step, settings: settings.clone() })
    }

    /// Whether the bodies choose their own steps.
    pub(super) fn is_adaptive(&self) -> bool {
        self.settings.integrator == Integrator::Hermite && self.settings.dt.is_none()
    }

    /// The integrator for `stars`, which share one time and have cost `work`, with their forces if it had to sum
    /// them. `time` is that time in the units of the input.
    pub(super) fn begin(&self, stars: &[Star], time: f64, work: Work) -> Result<Started> {
        self.check_apart(stars, time)?;
        if self.settings.integrator != Integrator::Hermite {
            return Ok((self.resume(State::Fixed(stars.iter().map(Phase::of).collect()), work)?, None));
        }
        let mut solver = self.engine.solver(stars.len())?;
        let forces = solver.forces_on_all(stars)?;
        check_finite(stars, &forces, time)?;
        let rule = self.rule(&*solver, stars);
        Ok((Box::new(Hermite::start(solver, rule, stars.to_vec(), &forces, work)?), Some(forces)))
    }

    /// Refuses two `stars` that this path sees at one place, unless they are softened.
    pub(super) fn check_apart(&self, stars: &[Star], time: f64) -> Result<()> {
        if (self.engine.softening as f32).powi(2) == 0.0
            && let Some(pair @ [a, b]) =
                encounter::coincident_pair(stars, |position| self.engine.rounded(position))
        {
            let exactly = stars[a].position == stars[b].position;
            let place = if exactly { "at the same place" } else { "closer than this precision resolves" };
            return Err(collision(pair, place, time));
        }
        Ok(())
    }

    pub(super) fn resume(&self, state: State, work: Work) -> Result<Box<dyn Method>> {
        Ok(match state {
            State::Hermite(stars) => {
                let solver = self.engine.solver(stars.len())?;
                let rule = self.rule(&*solver, &stars);
                Box::new(Hermite::resume(solver, rule, stars, work)?)
            }
            State::Fixed(phases) => {
                let stepper = self.engine.stepper(self.settings.integrator, phases.len())?;
                Box::new(FixedStep::new(stepper, self.settings.integrator, self.step, phases, work)?)
            }
        })
    }

    fn rule(&self, solver: &dyn ForceSolver, stars: &[Star]) -> StepRule {
        let Settings { scheme, criterion, eta, dt, single_state, .. } = self.settings;
        StepRule {
            scheme,
            criterion,
            eta,
            longest: if scheme == Scheme::Block { power_of_two_below(self.step) } else { self.step },
            fixed: dt.map(|_| self.step),
            total_mass: stars.iter().map(|star| star.mass).sum(),
            rounding: solver.rounding(),
            single_state,
        }
    }
}

/// Refuses first `forces` that are past any float.
pub(super) fn check_finite(stars: &[Star], forces: &[Force], time: f64) -> Result<()> {
    let Some(body) = forces.iter().position(|force| !force.is_finite()) else { return Ok(()) };
    Err(collision(encounter::with_partner(stars, body).unwrap_or([body; 2]), "all but touching", time))
}

fn collision([a, b]: [usize; 2], place: &str, time: f64) -> Error {
    let (a, b) = (a + 1, b + 1);
    Error::Numerics(format!(
        "bodies {a} and {b} are {place} at t = {time}, so their force is infinite; move one, or give \
         `Settings::softening`"
    ))
}
