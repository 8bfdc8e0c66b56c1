//! The gravitational potential of a density grid (Miočić, *Gravitational potential modelling using a graphic
//! processing unit with CUDA*, 2011).
//!
//! With cells of side H and G = 1, the potential of cell p is the sum over all other cells q,
//!
//! φ(p) = −Σ ρ(q) H³ / (H |p − q|).
//!
//! The classic path draws one pass for each source q. The tuned direct sum loops over the sources in the
//! shader. Both take a time that grows as the square of the number of cells; but the sum is a convolution,
//! and [`Method::Fft`] gets the very same one from a few dozen passes.
//!
//! The GL paths work in cells, with masses scaled to about 1, so that f32 suits any units.
//!
//! ```
//! use quadpass::systems::potential::{Density, Grid, Method};
//! use quadpass::{Backend, Gpu, Shape, Variant};
//!
//! let backend = Backend::Gl(Gpu::headless()?, Variant::Tuned);
//! let mut values = vec![0.0; 5 * 6 * 7];
//! values[0] = 10.0; // a mass in a corner
//! let density = Density::grid(Grid::new(Shape::volume(5, 6, 7), values)?, 1.0)?;
//! let potential = density.potential(&backend, Method::Fft)?;
//! assert!((potential.at([3, 4, 0]) + 10.0 / 5.0).abs() < 1e-5);
//! # Ok::<(), quadpass::Error>(())
//! ```

mod capacity;
mod checks;
mod classic;
mod cloud;
mod compare;
mod convolution;
mod cpu;
mod density;
mod experiments;
mod grid;
mod masses;
mod method;
mod model;
mod picture;
mod profile;
#[cfg(test)]
mod tests;
mod tuned;
mod workloads;

pub use density::Density;
pub(crate) use density::LENGTHS;
pub use grid::Grid;
pub(crate) use grid::{MAX_CELLS, MAX_SIDE};
pub use method::Method;
pub(crate) use method::ProgressCallback;
pub use model::Model;
pub(crate) use profile::Profile;

use crate::systems::System;

pub(crate) const SYSTEM: System =
    System { checks: checks::checks, workloads: workloads::workloads, experiments: &experiments::ALL };
