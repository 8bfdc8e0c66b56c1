//! The longest time step that a scene can take, from its stiffest oscillation x″ = −ω²x − γx′.

use super::tables::Integrator;
use super::{Coupling, PointForce};

/// A bound on the time step.
#[derive(Debug, Clone, Copy)]
pub(super) struct Limit {
    /// Longer steps are refused.
    pub(super) longest: f64,
    /// The step of a scene that names none.
    pub(super) advised: f64,
    /// What else the user could change.
    pub(super) remedy: &'static str,
}

/// Every bound that the scene's forces set.
pub(super) fn limits(
    integrator: Integrator,
    coupling: &Coupling,
    forces: &[PointForce],
    drag: f64,
) -> impl Iterator<Item = Limit> {
    // Past this, Euler's drag turns particles round. Leapfrog's is stable at any step.
    let drag = (integrator == Integrator::Euler && drag > 0.0).then(|| Limit {
        longest: 1.0 / drag,
        advised: 0.1 / drag,
        remedy: "lower the drag",
    });
    // A softened point force is stiffest at its centre.
    let forces = forces.iter().map(|force| {
        let longest = 2.0 / (force.strength.abs() / force.softening.powi(3)).sqrt();
        Limit { longest, advised: 0.1 * longest, remedy: "give the point forces more softening" }
    });
    coupling_limit(integrator, coupling).into_iter().chain(drag).chain(forces)
}

fn coupling_limit(integrator: Integrator, coupling: &Coupling) -> Option<Limit> {
    let (omega2, gamma, margin) = match coupling {
        Coupling::None => return None,
        Coupling::Cloth(cloth) => {
            // The largest eigenvalue of the grid's Laplacian, with the three kinds of spring.
            let springs = (4.0 + 8.0 * cloth.shear).max(8.0) + 8.0 * cloth.bend;
            (springs * cloth.stiffness, springs * cloth.damping, 0.9)
        }
        // Close packing is the stiffest case. The margin leaves about eight steps to a bounce.
        Coupling::Collisions(balls) => (8.0 * balls.stiffness, 8.0 * balls.damping, 0.5),
        // Wendland's kernel gives sound ω ≤ 2.4 c/h in a continuum; the rest allows for disorder.
        Coupling::Fluid(fluid) => {
            let per_reach = 1.0 / fluid.reach;
            ((3.6 * fluid.sound_speed * per_reach).powi(2), 28.0 * fluid.viscosity * per_reach.powi(2), 0.8)
        }
    };
    let (longest, remedy) = match integrator {
        // Forward Euler adds energy to every oscillation, so it is stable only with enough damping.
        Integrator::Euler => ((gamma / omega2).min(2.0 / gamma), "use integrator = \"leapfrog\""),
        // The root of ω²dt² + 2γ dt = 4.
        Integrator::Leapfrog => (4.0 / (gamma + (gamma * gamma + 4.0 * omega2).sqrt()), "lower sound_speed"),
    };
    Some(Limit { longest, advised: margin * longest, remedy })
}

/// The largest number of two digits that is at most `dt`.
pub(super) fn round_down(dt: f64) -> f64 {
    let exponent = dt.log10().floor() as i32 - 1;
    let digits = (dt / 10f64.powi(exponent) + 1e-9).floor();
    // Through text, to get the very number that a user would type.
    format!("{digits}e{exponent}").parse().unwrap_or(dt)
}
