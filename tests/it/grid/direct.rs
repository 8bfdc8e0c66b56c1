//! The grid's equations assembled face by face or element by element, and solved by banded elimination.
//! It shares nothing with the product.

use super::Grid;

/// The bilinear element's stiffness matrix times six, with its corners in order around it.
const ELEMENT: [[f64; 4]; 4] =
    [[4.0, -1.0, -2.0, -1.0], [-1.0, 4.0, -1.0, -2.0], [-2.0, -1.0, 4.0, -1.0], [-1.0, -2.0, -1.0, 4.0]];

/// −div(k grad u) as (row, column, value), with a row for each node that is not fixed.
pub(super) struct Operator {
    grid: Grid,
    is_fixed: Vec<bool>,
    entries: Vec<(usize, usize, f64)>,
}

impl Operator {
    pub(super) fn new(grid: Grid, stencil: u32, k: &[f64]) -> Self {
        Self::with(grid, stencil, k, [true; 4], false)
    }

    /// `fixed` are the first and last column, and the first and last row.
    pub(super) fn with(grid: Grid, stencil: u32, k: &[f64], fixed: [bool; 4], harmonic: bool) -> Self {
        let (columns, mut entries, mut areas) = (grid.columns, Vec::new(), vec![0.0; k.len()]);
        for node in (0..columns * (grid.rows - 1)).filter(|node| node % columns != columns - 1) {
            let corners = [node, node + 1, node + columns + 1, node + columns];
            let mean = corners.iter().map(|&corner| k[corner]).sum::<f64>() / 4.0;
            for (n, a) in corners.into_iter().enumerate() {
                areas[a] += grid.spacing().powi(2) / 4.0;
                if stencil == 5 {
                    let b = corners[(n + 1) % 4];
                    let half = if harmonic { 1.0 / (1.0 / k[a] + 1.0 / k[b]) } else { (k[a] + k[b]) / 4.0 };
                    entries.extend([(a, a, half), (b, b, half), (a, b, -half), (b, a, -half)]);
                } else {
                    entries.extend(
                        corners.into_iter().zip(ELEMENT[n]).map(|(b, value)| (a, b, mean * value / 6.0)),
                    );
                }
            }
        }
        let on_sides = |x, y| [x == 0, x == columns - 1, y == 0, y == grid.rows - 1];
        let is_fixed: Vec<bool> = (0..k.len())
            .map(|node| {
                on_sides(node % columns, node / columns).into_iter().zip(fixed).any(|(on, fixed)| on && fixed)
            })
            .collect();
        entries.retain(|&(row, _, _)| !is_fixed[row]);
        entries.iter_mut().for_each(|entry| entry.2 /= areas[entry.0]);
        Self { grid, is_fixed, entries }
    }

    /// `source`, but `values` on the fixed nodes.
    pub(super) fn rhs(&self, source: &[f64], values: &[f64]) -> Vec<f64> {
        (0..source.len()).map(|node| if self.is_fixed[node] { values[node] } else { source[node] }).collect()
    }

    pub(super) fn times(&self, u: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; u.len()];
        self.entries.iter().for_each(|&(row, column, value)| product[row] += value * u[column]);
        product
    }

    /// Solves (`mass` + `factor` · this) u = rhs with u = rhs on the fixed nodes.
    pub(super) fn solve(&self, mass: f64, factor: f64, rhs: &[f64]) -> Vec<f64> {
        let (count, reach) = (rhs.len(), self.grid.columns + 1);
        let place = |row: usize, column: usize| row * (2 * reach + 1) + reach + column - row;
        let below = |pivot: usize| pivot + 1..count.min(pivot + reach + 1);
        let mut band = vec![0.0; count * (2 * reach + 1)];
        (0..count).for_each(|node| band[place(node, node)] = if self.is_fixed[node] { 1.0 } else { mass });
        self.entries.iter().for_each(|&(row, column, value)| band[place(row, column)] += factor * value);

        let mut u = rhs.to_vec();
        for pivot in 0..count {
            for row in below(pivot) {
                let multiple = band[place(row, pivot)] / band[place(pivot, pivot)];
                below(pivot)
                    .for_each(|column| band[place(row, column)] -= multiple * band[place(pivot, column)]);
                u[row] -= multiple * u[pivot];
            }
        }
        for row in (0..count).rev() {
            let known: f64 = below(row).map(|column| band[place(row, column)] * u[column]).sum();
            u[row] = (u[row] - known) / band[place(row, row)];
        }
        u
    }
}

pub(super) fn is_inner(grid: Grid, node: usize) -> bool {
    (1..grid.columns - 1).contains(&(node % grid.columns))
        && (1..grid.rows - 1).contains(&(node / grid.columns))
}
