//! A check: one small run of a GL path, judged by the CPU path or by a known answer.

use super::Comparison;
use crate::error::Result;
use crate::stream::{Gpu, Variant};

type Run = dyn Fn(&Gpu) -> Result<Comparison>;

/// One small run on a GPU, and its comparison with the right answer.
pub struct Check {
    /// Starts with its system, as in `life/torus`.
    pub(crate) name: String,
    pub(crate) variant: Variant,
    pub(crate) run: Box<Run>,
}

impl std::fmt::Debug for Check {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Check({}, {})", self.name, self.variant)
    }
}

impl Check {
    /// `name` starts with the system, as in `life/torus`; `variant` is the path that `run` takes.
    pub fn new(
        name: impl Into<String>,
        variant: Variant,
        run: impl Fn(&Gpu) -> Result<Comparison> + 'static,
    ) -> Self {
        Self { name: name.into(), variant, run: Box::new(run) }
    }

    /// Its name, which two checks share if they differ only in their path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The path that it takes.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// Runs it. It has passed if the comparison is [`ok`](Comparison::ok).
    pub fn run(&self, gpu: &Gpu) -> Result<Comparison> {
        (self.run)(gpu)
    }

    /// The first part of its name.
    pub(crate) fn system(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    /// The same check on the classic and on the tuned path.
    pub fn both(
        name: impl Into<String>,
        run: impl Fn(&Gpu, Variant) -> Result<Comparison> + Clone + 'static,
    ) -> [Self; 2] {
        let name = name.into();
        Variant::BOTH.map(|variant| {
            let run = run.clone();
            Self::new(name.clone(), variant, move |gpu| run(gpu, variant))
        })
    }
}
