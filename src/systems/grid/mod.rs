//! Heat, Poisson and denoising on tensor grids, after Strzodka, Doggett and Kolb, *Scientific Computation
//! for Simulations on Programmable Graphics Hardware* (2005).
//!
//! A tensor grid is the fragment pipeline's home ground: a vector with a value for each node is a texture,
//! and a node's neighbours are the texels beside it. The operator −div(k grad u) is a matrix of five or nine
//! bands, and its product with a vector is one pass. An explicit time step is that product and no more. An
//! implicit step and the Poisson equation need a solve, by conjugate gradients whose vectors never leave
//! the GPU; the host only measures the defect in f64 and asks for a correction, up to about three times.
//!
//! Nodes are h = 1 / (columns − 1) apart both ways.
//!
//! ```
//! use quadpass::systems::grid::{Accuracy, Field, Medium, Poisson};
//! use quadpass::{Backend, Gpu, Variant};
//!
//! let backend = Backend::Gl(Gpu::headless()?, Variant::Tuned);
//! // Five points differentiate u = x(1 − x) y(1 − y) exactly, so it is the discrete solution too.
//! let f = Field::sample(33, 33, |x, y| 2.0 * (x * (1.0 - x) + y * (1.0 - y)))?;
//! let solution = Poisson::new(&backend, &Medium::default(), 33, 33, Accuracy::default())?.solve(&f)?;
//! assert!(solution.convergence.converged());
//! assert!((solution.field.values()[16 * 33 + 16] - 1.0 / 16.0).abs() < 1e-10);
//! # Ok::<(), quadpass::Error>(())
//! ```

mod boundary;
mod checks;
mod classic;
pub(crate) mod compare;
mod cpu;
mod denoise;
pub(crate) mod examples;
mod explicit;
mod field;
mod heat;
mod matrix;
mod medium;
mod paths;
mod picture;
mod poisson;
mod solver;
mod state;
mod stepping;
#[cfg(test)]
mod tests;
mod tuned;
mod twin;
mod workloads;

pub use boundary::Side;
pub(crate) use denoise::LAMBDA_RANGE;
pub use denoise::{Denoise, DenoiseSettings};
pub(crate) use explicit::STEP_RANGE;
pub use field::Field;
pub(crate) use field::MAX_SIDE;
pub use heat::{Heat, HeatSettings, Scheme};
pub use medium::{FaceMean, Medium, Stencil};
pub(crate) use paths::check_fits;
pub use poisson::{Poisson, Solution};
pub use solver::{Accuracy, Convergence};

use crate::systems::System;

pub(crate) const SYSTEM: System =
    System { checks: checks::checks, workloads: workloads::workloads, experiments: &[] };
