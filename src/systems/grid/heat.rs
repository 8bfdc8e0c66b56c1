//! The heat equation u' = div(k grad u), with the outer nodes held as given.

use super::explicit::{SHARE_OF_STABLE_STEP, checked_step, explicit_step};
use super::field::{Field, range_of};
use super::medium::Medium;
use super::paths::{self, Explicit};
use super::picture::View;
use super::solver::{Accuracy, Convergence, Solver};
use crate::error::Result;
use crate::render::picture::Picture;
use crate::stream::Backend;

/// The default implicit step, in default explicit steps.
const IMPLICIT_STRIDE: f64 = 50.0;

/// How a time step is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scheme {
    /// Forward Euler: one pass a step, stable only for small steps.
    #[default]
    Explicit,
    /// Backward Euler: a solve a step, stable for any step.
    Implicit,
}

/// The settings of [`Heat`]. Start from `default()` and set the fields that matter.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HeatSettings {
    /// The coefficient and the stencil.
    pub medium: Medium,
    /// Explicit or implicit.
    pub scheme: Scheme,
    /// The time step. `None` means 0.8 of the largest stable explicit step, and 50 times that if implicit.
    pub dt: Option<f64>,
    /// When the solve of each implicit step stops.
    pub accuracy: Accuracy,
}

/// A temperature field on its way through time.
pub struct Heat {
    /// The outer nodes as given, and zero inside.
    edges: Field,
    /// The range of the initial values. All later ones lie within it.
    range: (f64, f64),
    dt: f64,
    steps: u64,
    state: State,
}

enum State {
    Explicit(Explicit),
    Implicit(Box<Implicit>),
}

/// (1 + dt · L) u' = u, divided so that the larger of its two terms is of order 1.
struct Implicit {
    solver: Solver,
    /// Zero on the outer nodes. The boundary values enter through `inflow`.
    u: Field,
    inflow: Field,
    rhs: Field,
    convergence: Convergence,
    error_bound: f64,
}

impl Heat {
    /// Starts from `initial`, of at least 3 x 3 nodes. An explicit step that may be unstable is refused.
    pub fn new(backend: &Backend, initial: &Field, settings: &HeatSettings) -> Result<Self> {
        settings.accuracy.validate()?;
        let (columns, rows, medium) = (initial.columns, initial.rows, &settings.medium);
        let h2 = Field::spacing_of(columns).powi(2);
        let stable = h2 * medium.matrix(columns, rows, 0.0, 1.0)?.largest_stable_step();
        let dt = match settings.scheme {
            Scheme::Explicit => {
                let remedy = "use a `HeatSettings::dt` of that or less, or the implicit scheme";
                explicit_step(settings.dt, stable, remedy)?
            }
            Scheme::Implicit => {
                checked_step(settings.dt.unwrap_or(IMPLICIT_STRIDE * SHARE_OF_STABLE_STEP * stable))?
            }
        };
        let mut edges = initial.clone();
        edges.update(|_, _, _| 0.0);
        let state = match settings.scheme {
            Scheme::Explicit => {
                let matrix = medium.matrix(columns, rows, 0.0, dt / h2)?;
                State::Explicit(paths::heat(backend, &matrix, initial, range_of(edges.outer_values()))?)
            }
            Scheme::Implicit => {
                State::Implicit(Box::new(Implicit::new(backend, initial, &edges, dt / h2, settings)?))
            }
        };
        Ok(Self { edges, range: initial.range(), dt, steps: 0, state })
    }

    /// The time step in use.
    pub fn dt(&self) -> f64 {
        self.dt
    }

    /// Takes `steps` steps. Explicit ones read nothing back.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        for _ in 0..steps {
            match &mut self.state {
                State::Explicit(explicit) => explicit.step()?,
                State::Implicit(implicit) => implicit.step()?,
            }
            self.steps += 1;
        }
        Ok(())
    }

    /// The steps taken so far.
    pub fn steps_done(&self) -> u64 {
        self.steps
    }

    /// The temperatures now.
    pub fn field(&self) -> Result<Field> {
        let mut field = self.edges.clone();
        match &self.state {
            State::Explicit(explicit) => {
                let inner = explicit.read()?;
                field.update(|x, y, _| inner[0].at(x, y));
            }
            State::Implicit(implicit) => field.update(|x, y, _| implicit.u.at(x, y)),
        }
        Ok(field)
    }

    /// How the solves of all implicit steps so far ended. A missed tolerance is no error, so look at
    /// [`Convergence::converged`].
    pub fn convergence(&self) -> Option<Convergence> {
        match &self.state {
            State::Explicit(_) => None,
            State::Implicit(implicit) => Some(implicit.convergence),
        }
    }

    pub(crate) fn picture(&self) -> Result<Picture<'static>> {
        match &self.state {
            State::Explicit(explicit) => explicit.view().field(self.range, false),
            State::Implicit(_) => View::of(&self.field()?).field(self.range, false),
        }
    }

    /// The most by which a value can differ from the same steps in exact arithmetic. A stable step does not
    /// magnify earlier errors, so those of the steps add up.
    pub(crate) fn error_bound(&self) -> f64 {
        match &self.state {
            State::Explicit(explicit) => explicit.error_bound(self.steps),
            State::Implicit(implicit) => implicit.error_bound,
        }
    }
}

impl std::fmt::Debug for Heat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Heat({}x{} after {} steps)", self.edges.columns, self.edges.rows, self.steps)
    }
}

impl Implicit {
    /// `ratio` is dt / h².
    fn new(
        backend: &Backend,
        initial: &Field,
        edges: &Field,
        ratio: f64,
        settings: &HeatSettings,
    ) -> Result<Self> {
        let mass = 1.0 / (ratio * settings.medium.range().1).max(1.0);
        let matrix = settings.medium.matrix(initial.columns, initial.rows, mass, mass * ratio)?;
        let mut inflow = initial.zeros_like();
        inflow.update(|x, y, _| -matrix.row_times(edges, x, y).0);
        let corrector = paths::corrector(backend, &matrix)?;
        Ok(Self {
            solver: Solver::new(matrix, settings.accuracy, corrector),
            u: initial.inner(),
            inflow,
            rhs: initial.zeros_like(),
            convergence: Convergence::before_any_solve(settings.accuracy),
            error_bound: 0.0,
        })
    }

    fn step(&mut self) -> Result<()> {
        let mass = self.solver.matrix().mass;
        self.rhs.update(|x, y, _| mass * self.u.at(x, y) + self.inflow.at(x, y));
        let (convergence, error_bound) = self.solver.solve(&self.rhs, &mut self.u, &mut |_, _| Ok(()))?;
        self.convergence.include(convergence);
        self.error_bound += error_bound;
        Ok(())
    }
}
