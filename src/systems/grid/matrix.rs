//! The matrices of heat and of the Poisson equation, which are never stored on the host.

use std::f64::consts::PI;

use super::boundary::{Side, Unknowns};
use super::field::{Field, Window, window_in};
use super::medium::{FaceMean, Medium, Stencil, outflow, total};
use crate::error::{Result, refuse};
use crate::stream::Source;

/// A = `mass` · I + `gain` · h² · (−div k grad), with a row for each unknown node.
///
/// A node on an insulated side sees the grid's mirror image beyond it. It stands for half a cell, or a
/// quarter at a corner, and its row is multiplied by that [`area`](Self::area), which keeps A symmetric.
#[derive(Clone, Debug)]
pub(super) struct Matrix {
    pub(super) medium: Medium,
    pub(super) columns: usize,
    pub(super) rows: usize,
    pub(super) unknowns: Unknowns,
    pub(super) mass: f64,
    pub(super) gain: f64,
}

impl Matrix {
    pub(super) fn stencil(&self) -> Stencil {
        self.medium.stencil
    }

    /// A shader of the library, with the macros that choose this matrix's links.
    pub(super) fn shader(&self, path: &str) -> Source {
        let source = Source::library(path).define("STENCIL", self.stencil().points());
        let is_harmonic = self.medium.face_mean == FaceMean::Harmonic && !self.is_uniform();
        if is_harmonic { source.define("HARMONIC", 1) } else { source }
    }

    pub(super) fn check_fits(&self, field: &Field, name: &str) -> Result<()> {
        if (field.columns, field.rows) != (self.columns, self.rows) {
            refuse!(
                "the {name} has {} columns and {} rows, but the grid has {} and {}; give a value for each node",
                field.columns,
                field.rows,
                self.columns,
                self.rows
            );
        }
        Ok(())
    }

    pub(super) fn is_uniform(&self) -> bool {
        self.medium.field().is_none()
    }

    /// `gain` · k, which is all that a kernel needs to know of either.
    #[inline(always)]
    pub(super) fn conductivity(&self, x: usize, y: usize) -> f64 {
        self.gain * self.medium.field().map_or(1.0, |k| k.at(x, y))
    }

    /// The share of a whole cell that a node stands for.
    #[inline(always)]
    pub(super) fn area(&self, x: usize, y: usize) -> f64 {
        let width = |at: usize, nodes: usize| if at == 0 || at + 1 == nodes { 0.5 } else { 1.0 };
        width(x, self.columns) * width(y, self.rows)
    }

    /// Minus the entries of a row around its diagonal. A link to the mirror image goes to the node mirrored.
    pub(super) fn links(&self, x: usize, y: usize) -> Window {
        let fold = |at: usize, nodes: usize| match at {
            0 => [2, 1, 2],
            _ if at + 1 == nodes => [0, 1, 0],
            _ => [0, 1, 2],
        };
        let (weights, mut links) = (self.medium.weights(x, y), Window::default());
        for (row, to_row) in weights.iter().zip(fold(y, self.rows)) {
            for (weight, to_column) in row.iter().zip(fold(x, self.columns)) {
                links[to_row][to_column] += self.area(x, y) * self.gain * weight;
            }
        }
        links
    }

    /// One element of Au, and the diagonal entry of its row.
    #[inline(always)]
    pub(super) fn row_times(&self, u: &Field, x: usize, y: usize) -> (f64, f64) {
        self.times(&self.medium.weights(x, y), &u.mirrored_window(x, y), self.area(x, y))
    }

    #[inline(always)]
    fn times(&self, weights: &Window, u: &Window, area: f64) -> (f64, f64) {
        let product = self.mass * u[1][1] + self.gain * outflow(weights, u);
        (area * product, area * (self.mass + self.gain * total(weights)))
    }

    /// Takes a row of the grid's Au from `b`, and sets `diagonal` to that of diag(A) u. It is
    /// [`row_times`](Self::row_times) without the tests for an edge, since a large solve waits for it.
    pub(super) fn subtract_row(&self, u: &Field, y: usize, b: &mut [f64], diagonal: &mut [f64]) {
        for x in [0, self.columns - 1] {
            let (product, entry) = self.row_times(u, x, y);
            (b[x], diagonal[x]) = (b[x] - product, entry * u.at(x, y));
        }
        let (area, constant) = (self.area(1, y), self.medium.weights(1, y));
        let (u, k) = (u.rows_around(y), self.medium.field().map(|k| k.rows_around(y)));
        // Zipped iterators are not inlined here, and take several times as long.
        for x in 1..self.columns - 1 {
            let weights = match k {
                Some(k) => self.medium.weights_from(&window_in(k, x)),
                None => constant,
            };
            let (product, entry) = self.times(&weights, &window_in(u, x), area);
            (b[x], diagonal[x]) = (b[x] - product, entry * u[1][x]);
        }
    }

    /// Sets `b` to `factor` times a row of `values` and their areas, plus that of any `inflow`.
    pub(super) fn weigh_row(
        &self,
        factor: f64,
        values: &Field,
        inflow: Option<&Field>,
        y: usize,
        b: &mut [f64],
    ) {
        let factor = factor * self.area(1, y);
        b.iter_mut().zip(values.row(y)).for_each(|(b, value)| *b = factor * value);
        [0, self.columns - 1].into_iter().for_each(|x| b[x] /= 2.0);
        b.iter_mut().zip(inflow.map_or(&[][..], |inflow| inflow.row(y))).for_each(|(b, inflow)| *b += inflow);
    }

    /// What the `fixed` nodes, measured from `origin`, add to the right-hand side.
    pub(super) fn inflow(&self, fixed: &Field, origin: f64) -> Field {
        let edge = |x, y| if self.unknowns.contains(x, y) { 0.0 } else { fixed.at(x, y) - origin };
        let edges = Field::tabulate(self.columns, self.rows, edge);
        Field::on(self.unknowns, |x, y| -self.row_times(&edges, x, y).0)
    }

    /// The grids of a multigrid, the finest first. Smoothing alone solves the last: it has one row of unknowns
    /// beside a fixed side, or a single unknown, or a mass that outweighs its links.
    pub(super) fn hierarchy(&self) -> Vec<Unknowns> {
        let mut grids = vec![self.unknowns];
        let (mut mass, links) = (self.mass, 4.0 * self.gain * self.medium.range().1);
        while let Some(coarser) = grids[grids.len() - 1].coarser().filter(|_| mass < links) {
            grids.push(coarser);
            mass *= 4.0;
        }
        grids
    }

    /// The largest t for which an explicit step of t is sure to be stable: 2 over a bound on the eigenvalues.
    pub(super) fn largest_stable_step(&self) -> f64 {
        let links = match self.is_uniform() {
            true => total(&self.medium.weights(1, 1)),
            false => Field::largest(self.unknowns, |x, y| total(&self.medium.weights(x, y))),
        };
        2.0 / (self.mass + self.gain * self.stencil().spectral_ratio() * links)
    }

    /// No eigenvalue is smaller: that of the lowest mode if k and the area had their least values everywhere.
    pub(super) fn lowest_eigenvalue(&self) -> f64 {
        let along = |nodes: usize, sides: &[Side]| {
            let quarter_waves = sides.iter().filter(|&&side| side == Side::Fixed).count() as f64;
            4.0 * (quarter_waves * PI / (4 * (nodes - 1)) as f64).sin().powi(2)
        };
        let (x, y) =
            (along(self.columns, &self.medium.sides[..2]), along(self.rows, &self.medium.sides[2..]));
        let uniform = match self.stencil() {
            Stencil::FivePoint => x + y,
            Stencil::NinePoint => x + y - x * y / 3.0,
        };
        self.least_area() * (self.mass + self.gain * self.medium.range().0 * uniform)
    }

    pub(super) fn least_area(&self) -> f64 {
        let Unknowns { first, last, .. } = self.unknowns;
        let corners = [first, last, [first[0], last[1]], [last[0], first[1]]];
        corners.into_iter().map(|[x, y]| self.area(x, y)).fold(1.0, f64::min)
    }
}
