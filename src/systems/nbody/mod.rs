//! The gravitational N-body problem by direct summation.
//!
//! Every body pulls on every other, so a force sum is N² interactions over N numbers: much arithmetic on
//! little data, which is what a GPU is for. A fragment is a body, and multiple render targets carry its
//! acceleration, its jerk and its potential out of one pass.
//!
//! The integrator is the one that star clusters need. Bodies in the core turn thousands of times faster than
//! those outside, so each has its own step, rounded to a power of two so that many fall due together. All are
//! predicted to that time, the forces on the block are summed, and the fourth-order Hermite scheme corrects
//! it. That loop is written once, over a trait that the three paths implement:
//!
//! - **classic** follows Geldof's *Generic Computing on a Graphics Processing Unit* (2007): a pass for each
//!   source, and every body uploaded for every block. Its RK2 is that of Playne, Johnson and Hawick's
//!   *Benchmarking GPU Devices with N-Body Simulations* (2009): two passes a step.
//! - **tuned** keeps the bodies on the GPU, loops over the sources in the shader, and holds each position
//!   in two floats. It also runs leapfrog and RK2 wholly in shaders.
//! - **cpu** sums in `f64`, and is the reference for the other two.
//!
//! ```
//! use quadpass::systems::nbody::{Settings, Simulation, plummer};
//! use quadpass::{Backend, Gpu, Variant};
//!
//! let mut settings = Settings::default();
//! settings.softening = 1.0 / 256.0;
//! let backend = Backend::Gl(Gpu::headless()?, Variant::Tuned);
//! let mut cluster = Simulation::new(&backend, &plummer(64, 1)?, &settings)?;
//! cluster.advance_to(0.25)?;
//! assert_eq!(cluster.snapshot()?.time, 0.25);
//! assert!(cluster.energy_error()? < 1e-6);
//! # Ok::<(), quadpass::Error>(())
//! ```

mod checkpoint;
mod checks;
mod classic;
mod classic_rk2;
mod classic_solver;
mod compare;
mod cpu;
mod diagnostics;
mod encounter;
mod engine;
mod experiments;
mod fixed;
mod forces;
mod hazards;
mod hermite;
pub(crate) mod history;
mod method;
mod models;
mod neighbours;
mod one_sum;
mod rounding;
mod settings;
mod simulation;
mod start;
mod stepping;
mod structure;
#[cfg(test)]
mod tests;
mod timestep;
mod tuned;
mod twin;
mod units;
mod workloads;

pub use checkpoint::Checkpoint;
pub use diagnostics::Diagnostics;
pub use models::{plummer, two_clusters};
pub use one_sum::{Forces, sum_forces};
pub use settings::{Criterion, Integrator, Precision, Scheme, Settings};
pub(crate) use simulation::Beginning;
pub use simulation::Simulation;
pub use structure::{Binary, Structure};

use crate::systems::System;

pub(crate) const SYSTEM: System =
    System { checks: checks::checks, workloads: workloads::workloads, experiments: &experiments::ALL };
