//! Changes the settings of a run that is under way.

use super::super::settings::{Integrator, Settings};
use super::super::start::Plan;
use super::{Cache, Simulation};
use crate::error::Result;

impl Simulation {
    /// Goes on with another η and softening, and measures the energy error afresh from the time reached.
    ///
    /// Under Hermite every body is brought to that time, and starts again with a short step.
    pub fn amend(&mut self, eta: f64, softening: f64) -> Result<()> {
        let settings = Settings { eta, softening, ..self.run.settings.clone() };
        settings.validate()?;
        let plan = Plan::new(&self.plan.engine.backend, &settings, self.run.units)?;
        self.method = if settings.integrator == Integrator::Hermite {
            let (time, work) = (self.run.time, self.run.work);
            plan.begin(self.stars()?, time, work)?.0
        } else {
            let state = self.method.state().map_err(|stop| self.explain(stop))?;
            plan.resume(state, self.run.work)?
        };
        (self.run.settings, self.run.work) = (settings, self.method.work());
        (self.plan, self.cache) = (plan, Cache::default());
        self.measure_start()
    }
}
