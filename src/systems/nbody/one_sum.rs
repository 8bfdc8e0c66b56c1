//! One force sum, with no run around it.

use super::forces::{Star, all_indices};
use super::hazards::Survey;
use super::settings::Settings;
use super::start::{Plan, check_finite};
use super::units::Units;
use crate::error::Result;
use crate::formats::snapshot::{self, Body};
use crate::stream::Backend;

/// The CPU path's work between two questions whether to go on: about a tenth of a second for each thread.
const INTERACTIONS_IN_A_PART: usize = 1 << 24;

/// What [`sum_forces`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forces {
    /// A row `ax ay az jx jy jz potential` for each body.
    pub rows: Vec<[f64; 7]>,
    /// Why some may be wrong, such as a pair that is too close for this path's floats.
    pub warnings: Vec<String>,
}

/// The forces with which a [`Simulation`](super::Simulation) of these `bodies` would start.
///
/// The CPU path asks `go_on` between parts of the sum, and ends with its error. On the GL paths an
/// [`Observer`](crate::trace::Observer) can do the same between passes.
///
/// ```
/// use quadpass::Backend;
/// use quadpass::systems::nbody::{Settings, Simulation, plummer, sum_forces};
///
/// let (cluster, settings) = (plummer(64, 1)?, Settings::default());
/// let forces = sum_forces(&Backend::Cpu, &cluster.bodies, &settings, || Ok(()))?;
/// assert_eq!(forces.rows, Simulation::new(&Backend::Cpu, &cluster, &settings)?.forces()?);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn sum_forces(
    backend: &Backend,
    bodies: &[Body],
    settings: &Settings,
    mut go_on: impl FnMut() -> Result<()>,
) -> Result<Forces> {
    settings.validate()?;
    snapshot::check_bodies(bodies)?;
    let units = Units::of(bodies, settings)?;
    let plan = Plan::new(backend, settings, units)?;
    let stars: Vec<Star> = bodies.iter().map(|body| units.star(body, settings.gravity)).collect();
    plan.check_apart(&stars, 0.0)?;
    let mut solver = plan.engine.solver(stars.len())?;
    let (mut forces, mut warnings) = (Vec::new(), Vec::new());
    if backend.gpu().is_some() {
        forces = solver.forces_on_all(&stars)?;
        let (engine, integrator) = (&plan.engine, settings.integrator);
        warnings = Survey { engine, integrator, fixed_step: None, horizon: 0.0, time: 0.0 }.of(&stars);
    } else {
        let part = INTERACTIONS_IN_A_PART.div_ceil(stars.len()) * rayon::current_num_threads();
        for block in all_indices(&stars).chunks(part) {
            go_on()?;
            forces.extend(solver.forces(&stars, 0.0, block)?);
        }
    }
    check_finite(&stars, &forces, 0.0)?;
    Ok(Forces {
        rows: forces.iter().map(|force| units.force_row(force)).collect(),
        warnings: warnings.into_iter().map(|warning| warning.text).collect(),
    })
}
