//! Lattice QCD: Dirac operators and their solvers, after Egri, Fodor, Hoelbling, Katz, Nógrádi and Szabó,
//! "Lattice QCD as a video game" (2007).
//!
//! Space and time are a four-dimensional grid, folded into a texture with x and y along one side and z and t
//! along the other. A quark is a few complex numbers on each site, and a gluon field, or [`Gauge`]
//! configuration, is a 3×3 matrix on each link between sites. The Dirac operator M is a stencil: it gathers
//! a quark from eight neighbours, each turned by its link. Nearly all the work of the field is solving
//! M x = b, and conjugate gradients needs only that stencil, sums of vectors and scalar products. Each is a
//! pass, so no vector leaves the GPU during a solve. What f32 leaves undone, a few more solves for the f64
//! defect put right.
//!
//! ```
//! use quadpass::systems::qcd::{Chain, Ensemble, Fermion, Gauge, Lattice, Quarks, pion};
//! use quadpass::{Backend, Gpu, Variant};
//!
//! let backend = Backend::Gl(Gpu::headless()?, Variant::Tuned);
//! let free_field = Gauge::unit(Lattice::new([4, 4, 4, 8])?)?;
//! let mut chain = Chain::new(&backend, &free_field, Ensemble::new(5.7, 1))?;
//! for _ in 0..10 {
//!     chain.sweep()?;
//! }
//!
//! let pions = pion(&backend, &chain.gauge()?, &Quarks::new(Fermion::Staggered, &[0.2, 0.5]))?;
//! assert!(pions.iter().all(|pion| pion.residual <= 1e-10));
//! assert!(pions[0].effective_mass()[2] < pions[1].effective_mass()[2]);
//! # Ok::<(), quadpass::Error>(())
//! ```

mod atlas;
mod chain;
mod checks;
mod classic;
pub(crate) mod compare;
mod cpu;
mod dirac;
mod experiments;
pub(crate) mod formats;
mod free;
mod gauge;
mod lattice;
mod measure;
mod normal;
mod pion;
mod samples;
mod solver;
mod su3;
#[cfg(test)]
mod tests;
mod textures;
mod tuned;
mod workloads;

pub(crate) use atlas::check_fits;
pub use chain::{Chain, Ensemble};
pub(crate) use chain::{MAX_BETA, MAX_OVERRELAXATIONS};
pub use dirac::Fermion;
pub use formats::{Format, Storage};
pub use gauge::{Gauge, Observables};
pub use lattice::Lattice;
pub use num_complex::Complex64;
pub(crate) use pion::{KAPPAS, MASSES, MAX_ITERATIONS, pion_with_progress};
pub use pion::{Pion, Quarks, pion};
pub use solver::Precision;

use crate::bench::Experiment;
use crate::systems::System;

pub(crate) const SYSTEM: System = System {
    checks: checks::checks,
    workloads: workloads::workloads,
    experiments: &[Experiment { name: "qcd", run: experiments::speed_against_volume }],
};
