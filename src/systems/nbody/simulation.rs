//! A run: an integrator, its time in the user's units, and its diagnostics.

mod amend;
mod check;
mod control;
mod guard;

pub(crate) use check::Beginning;

use super::checkpoint::{Checkpoint, Run};
use super::diagnostics::{self, Diagnostics, HOST_ENERGY_BODIES};
use super::forces::{Force, Star};
use super::hazards::Warning;
use super::method::{Method, Stop, Work};
use super::settings::Settings;
use super::start::Plan;
use super::structure::Structure;
use super::units::Units;
use crate::error::{Error, Result, refuse};
use crate::formats::snapshot::{self, Snapshot};
use crate::stream::Backend;

/// The longest run, in fixed steps or in the longest steps.
const MAX_STEPS: f64 = (1_u64 << 32) as f64;

/// Bodies moving under their own gravity.
///
/// Output between two steps is computed from a copy, so the trajectory depends on the input and the settings
/// alone.
pub struct Simulation {
    run: Run,
    plan: Plan,
    masses: Vec<f64>,
    method: Box<dyn Method>,
    cache: Cache,
    /// The work and the elapsed time at the last inspection.
    inspected: (Work, f64),
    /// The blocks that had been taken at the last search for hazards.
    surveyed: u64,
    warnings: Vec<Warning>,
}

/// What is known of the bodies at the time reached, each part found when it is first wanted.
#[derive(Default)]
struct Cache {
    stars: Option<Vec<Star>>,
    forces: Option<Vec<Force>>,
    diagnostics: Option<Diagnostics>,
}

impl Simulation {
    /// Starts a run at the snapshot's time.
    pub fn new(backend: &Backend, snapshot: &Snapshot, settings: &Settings) -> Result<Self> {
        let mut simulation = Self::unmeasured(backend, snapshot, settings, snapshot.time)?;
        simulation.measure_start()?;
        Ok(simulation)
    }

    /// Refuses what is wrong with a run from `time` to `goal`, whatever its bodies are.
    pub(crate) fn check_start(settings: &Settings, time: f64, goal: f64) -> Result<()> {
        settings.validate()?;
        if !time.is_finite() {
            refuse!("the starting time is {time}; it must be a finite number");
        }
        check_goal(goal, [time; 2], f64::INFINITY)
    }

    /// The part of [`Self::new`] that runs on the backend, and so belongs in a timing. It refuses a bad
    /// `goal` before any force sum.
    pub(crate) fn unmeasured(
        backend: &Backend,
        snapshot: &Snapshot,
        settings: &Settings,
        goal: f64,
    ) -> Result<Self> {
        let Snapshot { time, ref bodies, .. } = *snapshot;
        Self::check_start(settings, time, goal)?;
        snapshot::check_bodies(bodies)?;
        let units = Units::of(bodies, settings)?;
        let plan = Plan::new(backend, settings, units)?;
        check_goal(goal, [time; 2], plan.step * units.time)?;
        let stars: Vec<Star> = bodies.iter().map(|body| units.star(body, settings.gravity)).collect();
        let (method, forces) = plan.begin(&stars, time, Work::default())?;
        let run = Run {
            settings: settings.clone(),
            units,
            path: plan.engine.name(),
            start: time,
            time,
            elapsed: 0.0,
            goal,
            work: method.work(),
            initial: Diagnostics::default(),
            history: Vec::new(),
            snapshot_interval: None,
        };
        let mut simulation = Self::assemble(run, plan, bodies.iter().map(|body| body.mass).collect(), method);
        simulation.cache = Cache { stars: Some(stars), forces, diagnostics: None };
        Ok(simulation)
    }

    /// The rest of [`Self::new`]: measures the initial diagnostics on the host.
    pub(crate) fn measure_start(&mut self) -> Result<()> {
        self.run.initial = self.diagnostics()?;
        self.survey()
    }

    /// Goes on from a checkpoint. On the path and driver that wrote it, the bits are those of an unbroken run.
    pub fn resume(backend: &Backend, checkpoint: Checkpoint) -> Result<Self> {
        let Checkpoint { run, masses, state } = checkpoint;
        let plan = Plan::new(backend, &run.settings, run.units)?;
        let method = plan.resume(state, run.work)?;
        Ok(Self::assemble(Run { path: plan.engine.name(), ..run }, plan, masses, method))
    }

    fn assemble(run: Run, plan: Plan, masses: Vec<f64>, method: Box<dyn Method>) -> Self {
        let (inspected, surveyed) = ((run.work, run.elapsed), run.work.blocks);
        Self { run, plan, masses, method, cache: Cache::default(), inspected, surveyed, warnings: Vec::new() }
    }

    /// Integrates to exactly `until`, and checks the energy there.
    ///
    /// After a collision, or an energy error past the limit, the error says so and the state so far is kept.
    pub fn advance_to(&mut self, until: f64) -> Result<()> {
        self.aim_at(until)?;
        while !self.step_towards(until)? {}
        self.check_energy()
    }

    /// The time reached.
    pub fn time(&self) -> f64 {
        self.run.time
    }

    /// The steps taken, each by one block of bodies.
    pub fn blocks(&self) -> u64 {
        self.run.work.blocks
    }

    /// The pulls of one body on another that the trajectory has needed.
    pub fn interactions(&self) -> u64 {
        self.run.work.interactions
    }

    /// Why the result may be wrong though the energy is kept: a pair too close for this path's floats, say, or
    /// an orbit too quick for the fixed step. Each names its cause and a remedy, and later ones are appended.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(|warning| warning.text.as_str())
    }

    /// The bodies at the time reached, in the order of the input.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        let Run { units, time, elapsed, .. } = self.run;
        self.stars()?;
        let stars = self.cache.stars.iter().flatten();
        Ok(Snapshot::new(
            time,
            stars.zip(&self.masses).map(|(star, &mass)| units.body(star, mass, elapsed)).collect(),
        ))
    }

    /// A row `ax ay az jx jy jz potential` for each body at the time reached.
    pub fn forces(&mut self) -> Result<Vec<[f64; 7]>> {
        let units = self.run.units;
        Ok(self.internal_forces()?.iter().map(|force| units.force_row(force)).collect())
    }

    /// Measures the bodies at the time reached.
    pub fn diagnostics(&mut self) -> Result<Diagnostics> {
        if let Some(known) = self.cache.diagnostics {
            return Ok(known);
        }
        let snapshot = self.snapshot()?;
        let forces = if self.masses.len() > HOST_ENERGY_BODIES { Some(self.forces()?) } else { None };
        let potential = match forces {
            Some(rows) => {
                rows.iter().zip(&self.masses).map(|([.., potential], mass)| mass * potential / 2.0).sum()
            }
            None => diagnostics::pair_energy(
                &snapshot.bodies,
                self.run.settings.gravity,
                self.run.settings.softening,
            ),
        };
        let measured = Diagnostics::of(&snapshot, potential);
        if !measured.is_finite() {
            let (time, pair) = (self.run.time, self.tightest_pair()?);
            return Err(Error::Numerics(format!(
                "the energy at t = {time} is not a finite number{pair}; give `Settings::softening`, or use \
                 other units"
            )));
        }
        Ok(*self.cache.diagnostics.insert(measured))
    }

    /// Measures the core, the hardest binary and the escapers at the time reached. It takes a force sum.
    pub fn structure(&mut self) -> Result<Structure> {
        let potentials: Vec<f64> = self.forces()?.iter().map(|&[.., potential]| potential).collect();
        Ok(Structure::of(&self.snapshot()?.bodies, &potentials, &self.run.settings, self.run.units.length))
    }

    /// |ΔE/E| from the start, or from the last [`amend`](Self::amend), to the time reached.
    pub fn energy_error(&mut self) -> Result<f64> {
        Ok(self.diagnostics()?.energy_error(&self.run.initial))
    }

    /// The run as it stands, with each body at its own last step.
    pub fn checkpoint(&mut self) -> Result<Checkpoint> {
        let state = self.method.state().map_err(|stop| self.explain(stop))?;
        Ok(Checkpoint { run: self.run.clone(), masses: self.masses.clone(), state })
    }

    fn stars(&mut self) -> Result<&[Star]> {
        let stars = match self.cache.stars.take() {
            Some(known) => known,
            None => self.method.copy_at(self.run.elapsed).map_err(|stop| self.explain(stop))?,
        };
        Ok(self.cache.stars.insert(stars))
    }

    fn internal_forces(&mut self) -> Result<&[Force]> {
        let forces = match self.cache.forces.take() {
            Some(known) => known,
            None => {
                let stars = self.stars()?.to_vec();
                self.method.forces_on(&stars)?
            }
        };
        if let Some(body) = forces.iter().position(|force| !force.is_finite()) {
            return Err(self.explain(Stop::NotFinite(body)));
        }
        Ok(self.cache.forces.insert(forces))
    }

    fn internal_time(&self, time: f64) -> f64 {
        (time - self.run.start) / self.run.units.time
    }

    /// Sets the clock to the end of the integrator's last step.
    fn update_clock(&mut self) {
        self.run.elapsed = self.method.time();
        self.run.time = self.run.start + self.run.elapsed * self.run.units.time;
        self.run.work = self.method.work();
        self.cache = Cache::default();
    }
}

/// Refuses an end time that is before `now`, or too many of the longest `step` after `start`.
fn check_goal(until: f64, [start, now]: [f64; 2], step: f64) -> Result<()> {
    if !until.is_finite() {
        refuse!("`Simulation::advance_to`'s goal is {until}; it must be a finite time");
    }
    if until < now {
        refuse!(
            "`Simulation::advance_to`'s goal is the absolute end time, and {until:?} is before the start at \
             t = {now:?}; give a later time or an earlier `Snapshot::time`, or reverse the velocities to go \
             backwards"
        );
    }
    let steps = (until - start) / step;
    if steps > MAX_STEPS {
        refuse!(
            "`Simulation::advance_to`'s goal {until:?} is {steps:.1e} steps of {step:.1e} away, and the \
             limit is {MAX_STEPS:.1e}; check the units, `Settings::gravity` and `Snapshot::time`"
        );
    }
    Ok(())
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Simulation({} bodies at t = {}, {})", self.masses.len(), self.run.time, self.run.path)
    }
}
