//! The heat equation u' = div(k grad u), with the fixed sides held as given.

use super::boundary::Unknowns;
use super::explicit::{Rule, SHARE_OF_STABLE_STEP, checked_step, explicit_step};
use super::field::Field;
use super::medium::Medium;
use super::paths;
use super::picture::View;
use super::solver::{Accuracy, Convergence, Solved, Solver};
use super::state::{Explicit, origin_for_f64};
use crate::error::{Result, refuse};
use crate::render::picture::Picture;
use crate::stream::{Backend, Variant};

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
    /// The coefficient, the stencil and the sides.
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
    /// What the fixed nodes keep.
    initial: Field,
    unknowns: Unknowns,
    /// The range of the initial values. All later ones lie within it.
    range: (f64, f64),
    dt: f64,
    steps: u64,
    state: State,
}

enum State {
    Explicit(Box<Explicit>),
    Implicit(Box<Implicit>),
}

/// (1 + dt · L) u' = u, divided so that the larger of its two terms is of order 1.
struct Implicit {
    solver: Solver,
    origin: f64,
    /// Measured from `origin`, and zero on the fixed nodes, whose values enter through `inflow`.
    u: Field,
    inflow: Field,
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
        let state = match settings.scheme {
            Scheme::Explicit => {
                let rule = Rule::Heat(medium.matrix(columns, rows, 0.0, dt / h2)?);
                State::Explicit(Box::new(Explicit::new(backend, rule, std::slice::from_ref(initial))?))
            }
            Scheme::Implicit => {
                State::Implicit(Box::new(Implicit::new(backend, initial, dt / h2, settings)?))
            }
        };
        let unknowns = Unknowns::new(columns, rows, medium.sides);
        Ok(Self { initial: initial.clone(), unknowns, range: initial.range(), dt, steps: 0, state })
    }

    /// The time step in use.
    pub fn dt(&self) -> f64 {
        self.dt
    }

    /// Takes `steps` steps. Explicit ones read the state back only after 1024, 2048, 4096 and so on.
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
        let mut field = self.initial.clone();
        match &self.state {
            State::Explicit(explicit) => {
                let inner = explicit.read()?;
                field.update(self.unknowns, |x, y, _| inner[0].at(x, y));
            }
            State::Implicit(implicit) => {
                field.update(self.unknowns, |x, y, _| implicit.origin + implicit.u.at(x, y))
            }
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

    /// Says, with a remedy, if explicit steps were too small for the path's precision to keep.
    pub fn rounding_warning(&self) -> Option<String> {
        self.explicit()?.warning("`HeatSettings::dt`")
    }

    pub(crate) fn picture(&self) -> Result<Picture<'static>> {
        match &self.state {
            State::Explicit(explicit) => explicit.view().field(self.range, false),
            State::Implicit(_) => View::of(&self.field()?).field(self.range, false),
        }
    }

    pub(super) fn explicit(&self) -> Option<&Explicit> {
        match &self.state {
            State::Explicit(explicit) => Some(explicit),
            State::Implicit(_) => None,
        }
    }

    /// The most by which a value can differ from that of exact solves. A step does not magnify earlier
    /// errors, so those of the steps add up.
    pub(super) fn error_of_solves(&self) -> f64 {
        match &self.state {
            State::Explicit(_) => 0.0,
            State::Implicit(implicit) => implicit.error_bound,
        }
    }
}

impl std::fmt::Debug for Heat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Heat({}x{} after {} steps)", self.initial.columns, self.initial.rows, self.steps)
    }
}

impl Implicit {
    /// `ratio` is dt / h².
    fn new(backend: &Backend, initial: &Field, ratio: f64, settings: &HeatSettings) -> Result<Self> {
        let strongest = ratio * settings.medium.range().1;
        let mass = 1.0 / strongest.max(1.0);
        let matrix = settings.medium.matrix(initial.columns, initial.rows, mass, mass * ratio)?;
        let unknowns = matrix.unknowns;
        let origin = match unknowns.range_of_fixed(initial) {
            Some(settle) => origin_for_f64(initial.range(), settle),
            // The mean is kept, and is what the solver finds hardest to see.
            None => {
                check_insulated_step(backend, strongest, ratio * Field::spacing_of(initial.columns).powi(2))?;
                let heat: f64 = unknowns.each().map(|(x, y)| matrix.area(x, y) * initial.at(x, y)).sum();
                heat / ((initial.columns - 1) * (initial.rows - 1)) as f64
            }
        };
        let corrector = paths::corrector(backend, &matrix)?;
        Ok(Self {
            origin,
            u: Field::on(unknowns, |x, y| initial.at(x, y) - origin),
            inflow: matrix.inflow(initial, origin),
            solver: Solver::new(matrix, settings.accuracy, corrector),
            convergence: Convergence::before_any_solve(settings.accuracy),
            error_bound: 0.0,
        })
    }

    fn step(&mut self) -> Result<()> {
        let (matrix, old, inflow) = (self.solver.matrix().clone(), &self.u, &self.inflow);
        let rhs = |y, b: &mut [f64]| matrix.weigh_row(matrix.mass, old, Some(inflow), y, b);
        let Solved { u, convergence, defect_bound } =
            self.solver.solve(&rhs, Some(old.clone()), &mut |_, _| Ok(()))?;
        self.u = u;
        self.convergence.include(convergence);
        self.error_bound += defect_bound / matrix.lowest_eigenvalue();
        Ok(())
    }
}

/// With no side fixed, only the mass keeps the matrix from being singular, and f32 must be able to see it.
/// `strongest` is the largest dt · k / h².
fn check_insulated_step(backend: &Backend, strongest: f64, dt: f64) -> Result<()> {
    // Stored bands add the mass to the links.
    let most = if matches!(backend, Backend::Gl(_, Variant::Classic)) { 1e6 } else { 1e10 };
    if strongest > most {
        refuse!(
            "the step is too long for a grid that is insulated all round; use a `HeatSettings::dt` of at most \
             {:.1e}, and more steps",
            0.9 * dt * most / strongest
        );
    }
    Ok(())
}
