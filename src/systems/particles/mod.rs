//! Particle systems, after Strzodka, Doggett and Kolb, *Scientific Computation for Simulations on
//! Programmable Graphics Hardware* (2005).
//!
//! A particle is one texel in a pair of ping-ponged arrays, and a time step is a pass over them. What
//! makes a system hard for a fragment program is how much each particle must know of the others:
//!
//! - **Uncoupled** particles know nothing of one another. They feel gravity, point forces and a field, and
//!   bounce off planes, spheres, boxes and the distance maps of a mesh.
//! - **Statically coupled** ones have neighbours that never change, and gather from them: cloth.
//! - **Dynamically coupled** ones must first find their neighbours. Colliding balls sort themselves by
//!   cell. So does SPH water on the tuned path; on the classic one it scatters footprints into a grid.
//!
//! ```
//! use quadpass::systems::particles::{SceneFile, Simulation};
//! use quadpass::{Backend, Gpu, Variant};
//!
//! let scene = SceneFile::built_in("balls")?.with_count(200)?.scene()?;
//! let mut balls = Simulation::new(&Backend::Gl(Gpu::headless()?, Variant::Tuned), scene)?;
//! balls.advance(20)?;
//! // The scene's box is 1 high.
//! assert!(balls.state()?.iter().all(|&[_x, y, _z, _vx, _vy, _vz]| 0.0 < y && y < 1.0));
//! assert!(balls.contacts()?.is_some_and(|pairs| pairs < 200));
//! # Ok::<(), quadpass::Error>(())
//! ```

mod checks;
mod classic;
mod compare;
mod cpu;
mod experiments;
mod field;
mod judge;
mod maps;
pub(crate) mod mesh;
mod passes;
mod picture;
mod precision;
mod rounding;
mod scene;
mod simulation;
mod states;
mod stepping;
#[cfg(test)]
mod tests;
mod tuned;
mod workloads;

pub(crate) use scene::{MAX_COUNT, MAX_STEPS};
pub use scene::{Scene, SceneBuilder, SceneFile};
pub use simulation::Simulation;
pub(crate) use states::{check_extension, state_reading};
pub use states::{parse_state, read_state, write_state};

use crate::bench::Experiment;
use crate::systems::System;

pub(crate) const SYSTEM: System = System {
    checks: checks::checks,
    workloads: workloads::workloads,
    experiments: &[Experiment { name: "particles", run: experiments::speed_against_count }],
};

/// The least of `values` that is no smaller than this `share` of them; 0 if there are none.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    match (share * values.len() as f64).ceil() as usize {
        0 => 0.0,
        rank => *values.select_nth_unstable_by(rank - 1, f64::total_cmp).1,
    }
}
