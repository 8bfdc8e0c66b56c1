//! What a run may be told. Lengths and times are in the units of the input.

use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};

/// The rule that advances the bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Integrator {
    /// The fourth-order predictor and corrector of Makino and Aarseth, from acceleration and jerk.
    #[default]
    Hermite,
    /// The second-order midpoint rule, with a fixed step.
    Rk2,
    /// Drift, kick, drift: second order and symplectic, with a fixed step.
    Leapfrog,
}

/// Which bodies take a Hermite step together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Scheme {
    /// Steps are powers of two, so that many bodies fall due at once.
    #[default]
    Block,
    /// All bodies take the shortest step that any needs.
    Shared,
    /// Each body takes its own step, alone.
    Individual,
}

/// How a body's Hermite step is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Criterion {
    /// dt² = η (|a||s| + |j|²) / (|j||c| + |s|²), where s and c are the jerk's first two derivatives.
    #[default]
    Aarseth,
    /// dt = η |a| / |j|.
    Jerk,
}

/// How the tuned path holds positions and adds forces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Precision {
    /// A position is the sum of two floats, and long sums are compensated.
    #[default]
    DoubleSingle,
    /// One float each, as on the classic path.
    Single,
}

/// The physics and the numerics of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// The constant of gravity, which sets the units. Default 1.
    pub gravity: f64,
    /// The Plummer softening length ε. Default 0.
    pub softening: f64,
    /// The rule that advances the bodies.
    pub integrator: Integrator,
    /// Which bodies take a Hermite step together.
    pub scheme: Scheme,
    /// How a body's Hermite step is chosen.
    pub criterion: Criterion,
    /// The accuracy parameter η of the criterion. Default 0.01.
    pub eta: f64,
    /// One fixed step for all bodies. Without it Hermite follows its criterion, and the other integrators
    /// take 1/1024 of an N-body unit of time.
    pub dt: Option<f64>,
    /// The longest step that the criterion may choose. Default 1/8 of an N-body unit of time.
    pub max_step: Option<f64>,
    /// Used by the tuned path alone: the classic path is single, and the CPU path double.
    pub precision: Precision,
    /// The |ΔE/E| past which the run is an error. Default 10⁻³.
    pub max_energy_error: f64,
    /// Round the host's state to floats too, which only the experiment on precision wants.
    #[serde(skip)]
    pub(super) single_state: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: 1.0,
            softening: 0.0,
            integrator: Integrator::default(),
            scheme: Scheme::default(),
            criterion: Criterion::default(),
            eta: 0.01,
            dt: None,
            max_step: None,
            precision: Precision::default(),
            max_energy_error: 1e-3,
            single_state: false,
        }
    }
}

/// Below this, rounding outweighs the error of the steps on every path.
const MIN_ETA: f64 = 1e-6;

impl Settings {
    pub(super) fn validate(&self) -> Result<()> {
        let positive = [
            ("`Settings::gravity`", Some(self.gravity)),
            ("`Settings::dt`", self.dt),
            ("`Settings::max_step`", self.max_step),
            ("`Settings::max_energy_error`", Some(self.max_energy_error)),
        ];
        for (name, value) in positive {
            if let Some(value) = value.filter(|value| !(value.is_finite() && *value > 0.0)) {
                refuse!("{name} is {value:?}; it must be a finite number above zero");
            }
        }
        if !(self.softening.is_finite() && self.softening >= 0.0) {
            refuse!("`Settings::softening` is {:?}; it must be a finite length, or zero", self.softening);
        }
        if !(MIN_ETA..=1.0).contains(&self.eta) {
            refuse!("`Settings::eta` is {:?}; it must lie between {MIN_ETA:e} and 1", self.eta);
        }
        Ok(())
    }
}
