//! The flags that decide the trajectory.

use clap::{Args, ValueEnum};
use serde_json::json;

use super::input::Start;
use crate::cli::report::notice;
use crate::cli::{ignored, values};
use crate::error::{Result, refuse};
use crate::stream::{Backend, Variant};
use crate::systems::nbody::{Checkpoint, Criterion, Integrator, Precision, Scheme, Settings};

#[derive(Args)]
#[command(next_help_heading = "Physics and numerics")]
pub(super) struct Numerics {
    /// The constant of gravity, in the input's units [default: 1]
    #[arg(long, value_name = "G", value_parser = values::positive)]
    gravity: Option<f64>,
    /// The Plummer softening length [default: 1/256 for a built-in model, 0 for a file]
    #[arg(long, value_name = "X", value_parser = values::not_negative)]
    softening: Option<f64>,
    /// The rule that advances the bodies [default: hermite]
    #[arg(long, value_enum)]
    integrator: Option<IntegratorName>,
    /// Which bodies take a Hermite step together [default: block]
    #[arg(long, value_enum)]
    scheme: Option<SchemeName>,
    /// How a Hermite step is chosen [default: aarseth]
    #[arg(long, value_enum)]
    criterion: Option<CriterionName>,
    /// The criterion's accuracy parameter; smaller is slower and better [default: 0.01]
    #[arg(long, value_name = "X", value_parser = values::positive)]
    eta: Option<f64>,
    /// The longest step that the criterion may choose [default: 0.125 in N-body units]
    #[arg(long, value_name = "DT", value_parser = values::positive)]
    max_step: Option<f64>,
    /// One fixed step for all bodies [default: none for hermite, else 1/1024 in N-body units]
    #[arg(long, value_name = "X", value_parser = values::positive)]
    dt: Option<f64>,
    /// How the tuned path holds positions and adds forces [default: double-single]
    #[arg(long, value_enum)]
    precision: Option<PrecisionName>,
    /// Exit 1 if |dE/E| passes this [default: 1e-3]
    #[arg(long, value_name = "X", value_parser = values::positive)]
    max_energy_error: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum IntegratorName {
    /// Fourth order, with steps that each body chooses
    Hermite,
    /// The midpoint rule: second order, with a fixed step
    Rk2,
    /// Second order and symplectic, with a fixed step
    Leapfrog,
}

#[derive(Clone, Copy, ValueEnum)]
enum SchemeName {
    /// Steps are powers of two, so that many bodies fall due at once
    Block,
    /// All take the shortest step that any needs
    Shared,
    /// Each takes its own step, alone
    Individual,
}

#[derive(Clone, Copy, ValueEnum)]
enum CriterionName {
    /// From the acceleration and three derivatives, with eta under the root
    Aarseth,
    /// dt = eta |a| / |j|
    Jerk,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum PrecisionName {
    /// Positions in two floats, and compensated sums
    DoubleSingle,
    /// One float: faster, and less exact far from the origin
    Single,
}

impl Numerics {
    /// Overwrites the settings that a flag was given for.
    pub(super) fn apply(&self, settings: &mut Settings) {
        settings.gravity = self.gravity.unwrap_or(settings.gravity);
        settings.softening = self.softening.unwrap_or(settings.softening);
        settings.eta = self.eta.unwrap_or(settings.eta);
        settings.max_step = self.max_step.or(settings.max_step);
        settings.dt = self.dt.or(settings.dt);
        settings.max_energy_error = self.max_energy_error.unwrap_or(settings.max_energy_error);
        settings.integrator = self.integrator.map_or(settings.integrator, |name| match name {
            IntegratorName::Hermite => Integrator::Hermite,
            IntegratorName::Rk2 => Integrator::Rk2,
            IntegratorName::Leapfrog => Integrator::Leapfrog,
        });
        settings.scheme = self.scheme.map_or(settings.scheme, |name| match name {
            SchemeName::Block => Scheme::Block,
            SchemeName::Shared => Scheme::Shared,
            SchemeName::Individual => Scheme::Individual,
        });
        settings.criterion = self.criterion.map_or(settings.criterion, |name| match name {
            CriterionName::Aarseth => Criterion::Aarseth,
            CriterionName::Jerk => Criterion::Jerk,
        });
        settings.precision = self.precision.map_or(settings.precision, |name| match name {
            PrecisionName::DoubleSingle => Precision::DoubleSingle,
            PrecisionName::Single => Precision::Single,
        });
    }

    /// The settings of a resumed run. It may repeat its flags, and of those that decide its trajectory it may
    /// change --eta and --softening.
    pub(super) fn reconcile(&self, checkpoint: &mut Checkpoint) -> Result<Settings> {
        let mut settings = checkpoint.settings().clone();
        self.apply(&mut settings);
        checkpoint.set_max_energy_error(settings.max_energy_error);
        let mut allowed = checkpoint.settings().clone();
        if !is_adaptive(&allowed) {
            settings.eta = allowed.eta;
        }
        (allowed.eta, allowed.softening) = (settings.eta, settings.softening);
        let (asked, kept) = (json!(settings), json!(allowed));
        if let Some((key, kept)) =
            kept.as_object().into_iter().flatten().find(|&(key, kept)| asked[key] != *kept)
        {
            refuse!(
                "the run began with --{} {}, and goes on with it; leave the flag out, or start a new run from a snapshot",
                key.replace('_', "-"),
                if kept.is_null() { "unset".to_owned() } else { kept.to_string().replace('"', "") }
            );
        }
        Ok(settings)
    }

    /// Says which flags have no effect on this run, and returns the name of the precision that it has.
    pub(super) fn explain(&self, start: &Start, backend: &Backend, will_step: bool) -> &'static str {
        let settings = start.settings();
        let (path, precision) = match (backend, settings.precision) {
            (Backend::Cpu, _) => ("cpu", "double"),
            (Backend::Gl(_, Variant::Classic), _) => ("classic", "single"),
            (Backend::Gl(_, Variant::Tuned), Precision::Single) => ("tuned", "single"),
            (Backend::Gl(_, Variant::Tuned), _) => ("tuned", "double-single"),
        };
        if self
            .precision
            .and_then(|name| name.to_possible_value())
            .is_some_and(|asked| asked.get_name() != precision)
        {
            ignored::note(&["--precision"], &format!("the {path} path is always {precision}"));
        }
        let adaptive = ["--scheme", "--criterion", "--eta", "--max-step"];
        if !will_step {
            ignored::note(&[&adaptive[..], &["--dt"]].concat(), "this run takes no step");
        } else if !is_adaptive(settings) {
            ignored::note(&adaptive, "the step is fixed");
        }
        if let Start::Resumed(checkpoint, _) = start
            && checkpoint.path() != path
        {
            notice(format!(
                "the run was on the {} path, so on this one its last digits will differ",
                checkpoint.path()
            ));
        }
        precision
    }
}

fn is_adaptive(settings: &Settings) -> bool {
    settings.integrator == Integrator::Hermite && settings.dt.is_none()
}
