//! Life and the other two-state B/S automata, after Geldof, *Generic Computing on a Graphics Processing
//! Unit* (2007), chapter 3.
//!
//! A cell's next state depends only on its own and on how many of its eight neighbours are alive. That is
//! the fragment pipeline's ideal work: every cell runs the same program, reads only near itself, and the
//! host need not see the grid between generations.
//!
//! A [`Pattern`] is a state: read from any of Golly's two-state files, and placed where Golly places it.
//! [`Life`] runs one on a bounded plane, a torus or the unbounded plane. All paths give the same cells.
//!
//! ```
//! use quadpass::systems::life::{Life, Pattern};
//! use quadpass::{Backend, Gpu, Variant};
//!
//! let glider = Pattern::parse(b"x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!")?;
//! let mut life = Life::new(&Backend::Gl(Gpu::headless()?, Variant::Classic), &glider)?;
//! life.advance(400)?;
//!
//! // A glider moves one cell down and to the right in four generations.
//! let cells: Vec<_> = life.pattern()?.live_cells().collect();
//! assert_eq!(cells, [[101, 100], [102, 101], [100, 102], [101, 102], [102, 102]]);
//! # Ok::<(), quadpass::Error>(())
//! ```

mod bitmap;
mod board;
mod census;
mod checks;
mod classic;
mod classic_board;
mod compare;
mod cpu;
mod experiments;
mod formats;
mod grid;
mod history;
mod lazy;
mod packing;
mod pattern;
mod picture;
mod rect;
mod rule;
mod simulation;
mod soup;
mod stepping;
#[cfg(test)]
mod tests;
mod tuned;
mod window;
mod workloads;

pub(crate) use bitmap::{MAX_CELLS, MAX_SIDE};
pub(crate) use compare::compare;
pub(crate) use formats::check_extension;
pub use grid::Topology;
pub(crate) use history::{History, MAX_SAMPLES};
pub use pattern::{Overrides, Pattern};
pub(crate) use rect::Rect;
pub use simulation::Life;
pub(crate) use simulation::check_holds;

use crate::bench::Experiment;
use crate::systems::System;

pub(crate) const SYSTEM: System = System {
    checks: checks::checks,
    workloads: workloads::workloads,
    experiments: &[Experiment { name: "life", run: experiments::figure_3_1 }],
};
