//! The integrators with one fixed step: midpoint RK2 and leapfrog.
//!
//! Both are a few stages of one form, which a shader can run as well as the host can:
//! x' = x₀ + drift · v and v' = v₀ + kick · a(x), where (x₀, v₀) is this state or the one before it.

use glam::DVec3;

use super::forces::{Force, ForceSolver, Star};
use super::method::{Method, State, Stop, Work};
use super::settings::Integrator;
use crate::error::Result;
use crate::render::picture::Scene;

/// A step that ends within this share of the time asked for ends at it: ten steps of 0.1 make 1.
const TIME_SLACK: f64 = 4.0 * f64::EPSILON;

/// A body's position and velocity. Each is a high and a low part, so that double-single is held exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Phase {
    pub(super) mass: f64,
    pub(super) position: [DVec3; 2],
    pub(super) velocity: [DVec3; 2],
}

impl Phase {
    pub(super) fn of(star: &Star) -> Self {
        Self {
            mass: star.mass,
            position: [star.position, DVec3::ZERO],
            velocity: [star.velocity, DVec3::ZERO],
        }
    }

    pub(super) fn star(&self) -> Star {
        let whole = |[high, low]: [DVec3; 2]| if low == DVec3::ZERO { high } else { high + low };
        Star {
            mass: self.mass,
            position: whole(self.position),
            velocity: whole(self.velocity),
            ..Star::default()
        }
    }
}

/// The state to which a stage adds its changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Base {
    Current,
    /// The state before the last stage.
    Previous,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    pub(super) base: Base,
    pub(super) drift: f64,
    /// If this is zero, no forces are summed.
    pub(super) kick: f64,
}

/// The last, shorter step that goes from `now` to `time`. It is zero where only rounding parts them.
pub(super) fn rest(now: f64, time: f64) -> f64 {
    if time - now <= time * TIME_SLACK { 0.0 } else { time - now }
}

pub(super) fn stages(integrator: Integrator, dt: f64) -> Vec<Stage> {
    let stage = |base, drift, kick| Stage { base, drift, kick };
    let drift = stage(Base::Current, dt / 2.0, 0.0);
    match integrator {
        Integrator::Rk2 => vec![stage(Base::Current, dt / 2.0, dt / 2.0), stage(Base::Previous, dt, dt)],
        _ => vec![drift, stage(Base::Current, 0.0, dt), drift],
    }
}

/// Holds the bodies between outputs, on the host or the GPU, and applies stages to them.
pub(super) trait Stepper {
    fn load(&mut self, phases: &[Phase]) -> Result<()>;
    fn stage(&mut self, stage: Stage) -> Result<()>;
    /// What `load` would need to restore the current state exactly.
    fn read(&mut self) -> Result<Vec<Phase>>;
    /// The current state, to be drawn.
    fn scene(&mut self) -> Result<Scene<'_>>;
    /// One whole force sum, with jerks and potentials, for output.
    fn forces_on(&mut self, copy: &[Star]) -> Result<Vec<Force>>;
}

pub(super) struct FixedStep {
    stepper: Box<dyn Stepper>,
    integrator: Integrator,
    dt: f64,
    work: Work,
    /// The last state that was read back and found finite, and the work that had led to it.
    last_finite: (Vec<Phase>, Work),
}

impl FixedStep {
    pub(super) fn new(
        mut stepper: Box<dyn Stepper>,
        integrator: Integrator,
        dt: f64,
        phases: Vec<Phase>,
        work: Work,
    ) -> Result<Self> {
        stepper.load(&phases)?;
        Ok(Self { stepper, integrator, dt, work, last_finite: (phases, work) })
    }

    /// Reads the state back. If it is no longer finite, the last finite one is restored.
    fn read_finite(&mut self) -> Result<Vec<Phase>, Stop> {
        let phases = self.stepper.read()?;
        let broken =
            |phase: &Phase| !phase.position.iter().chain(&phase.velocity).all(|part| part.is_finite());
        let Some(body) = phases.iter().position(broken) else { return Ok(phases) };
        self.work = self.last_finite.1;
        self.stepper.load(&self.last_finite.0)?;
        Err(Stop::NotFinite(body))
    }

    fn catch_up(&mut self) -> Result<(), Stop> {
        if self.last_finite.1 != self.work {
            self.last_finite = (self.read_finite()?, self.work);
        }
        Ok(())
    }
}

impl Method for FixedStep {
    fn time(&self) -> f64 {
        self.work.blocks as f64 * self.dt
    }

    fn is_due(&self, until: f64) -> bool {
        (self.work.blocks + 1) as f64 * self.dt <= until * (1.0 + TIME_SLACK)
    }

    fn step(&mut self) -> Result<(), Stop> {
        let bodies = self.last_finite.0.len();
        for stage in stages(self.integrator, self.dt) {
            self.stepper.stage(stage)?;
            self.work.add_sum(if stage.kick == 0.0 { 0 } else { bodies }, bodies);
        }
        self.work.blocks += 1;
        Ok(())
    }

    fn copy_at(&mut self, time: f64) -> Result<Vec<Star>, Stop> {
        self.catch_up()?;
        let rest = rest(self.time(), time);
        if rest == 0.0 {
            return Ok(self.last_finite.0.iter().map(Phase::star).collect());
        }
        stages(self.integrator, rest).into_iter().try_for_each(|stage| self.stepper.stage(stage))?;
        let copy = self.read_finite()?;
        self.stepper.load(&self.last_finite.0)?;
        Ok(copy.iter().map(Phase::star).collect())
    }

    fn forces_on(&mut self, copy: &[Star]) -> Result<Vec<Force>> {
        self.stepper.forces_on(copy)
    }

    fn state(&mut self) -> Result<State, Stop> {
        self.catch_up()?;
        Ok(State::Fixed(self.last_finite.0.clone()))
    }

    fn scene(&mut self, _time: f64) -> Result<Scene<'_>> {
        self.stepper.scene()
    }

    fn work(&self) -> Work {
        self.work
    }
}

/// The stages in `f64` on the host, for the paths that offer only a force sum.
pub(super) struct HostStepper {
    solver: Box<dyn ForceSolver>,
    current: Vec<Star>,
    previous: Vec<Star>,
}

impl HostStepper {
    pub(super) fn new(solver: Box<dyn ForceSolver>) -> Self {
        Self { solver, current: Vec::new(), previous: Vec::new() }
    }
}

impl Stepper for HostStepper {
    fn load(&mut self, phases: &[Phase]) -> Result<()> {
        self.current = phases.iter().map(Phase::star).collect();
        Ok(())
    }

    fn stage(&mut self, Stage { base, drift, kick }: Stage) -> Result<()> {
        if base == Base::Current {
            self.previous.clone_from(&self.current);
        }
        let accelerations =
            if kick == 0.0 { Vec::new() } else { self.solver.accelerations(&self.current)? };
        for (next, now) in self.previous.iter_mut().zip(&self.current) {
            next.position += drift * now.velocity;
        }
        for (next, acceleration) in self.previous.iter_mut().zip(accelerations) {
            next.velocity += kick * acceleration;
        }
        std::mem::swap(&mut self.current, &mut self.previous);
        Ok(())
    }

    fn read(&mut self) -> Result<Vec<Phase>> {
        Ok(self.current.iter().map(Phase::of).collect())
    }

    fn scene(&mut self) -> Result<Scene<'_>> {
        self.solver.scene(&self.current, 0.0)
    }

    fn forces_on(&mut self, copy: &[Star]) -> Result<Vec<Force>> {
        self.solver.forces_on_all(copy)
    }
}
