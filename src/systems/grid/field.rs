//! Values on the nodes of a tensor grid, on the host.

use rayon::prelude::*;

use super::boundary::Unknowns;
use crate::error::{Result, refuse};

/// The most nodes along a side.
pub(crate) const MAX_SIDE: usize = 1 << 16;
/// The most nodes in a grid: a little over 8193².
const MAX_NODES: usize = 70_000_000;
/// The largest magnitude of a value, which leaves f64 room for every product that the solvers form.
const MAX_MAGNITUDE: f64 = 1e100;
/// Less work than this is not worth another thread.
const NODES_PER_TASK: usize = 1 << 14;
/// Enough to leave most threads free for other work.
const NODES_TOUCHED_TOGETHER: usize = 1 << 20;

/// The 3 x 3 values around a node, as `[row][column]`.
pub(super) type Window = [[f64; 3]; 3];

/// A finite value on each node of a grid, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub(super) columns: usize,
    pub(super) rows: usize,
    pub(super) values: Vec<f64>,
}

impl Field {
    /// Takes `values` row by row. Each must be finite, and at most 10¹⁰⁰ in magnitude.
    pub fn new(columns: usize, rows: usize, values: Vec<f64>) -> Result<Self> {
        Self::check_shape(columns, rows)?;
        if values.len() != columns * rows {
            refuse!("{} values do not fill a grid of {columns} columns and {rows} rows", values.len());
        }
        if let Some(at) = values.iter().position(|value| value.is_nan() || value.abs() > MAX_MAGNITUDE) {
            let (row, column, value) = (at / columns, at % columns, values[at]);
            refuse!(
                "row {row}, column {column} is {value:e}; values must be finite and at most \
                 {MAX_MAGNITUDE:e} in magnitude"
            );
        }
        Ok(Self { columns, rows, values })
    }

    /// Samples `function(x, y)` at the nodes: x runs from 0 to 1 along a row, and y has the same spacing.
    pub fn sample(columns: usize, rows: usize, function: impl Fn(f64, f64) -> f64 + Sync) -> Result<Self> {
        Self::check_shape(columns, rows)?;
        let h = Self::spacing_of(columns);
        let values = Self::tabulate(columns, rows, |x, y| function(x as f64 * h, y as f64 * h)).values;
        Self::new(columns, rows, values)
    }

    /// The number of nodes along x.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of nodes along y.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The values, row by row.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Refuses a shape past the limits, before anything of that size is made.
    pub(crate) fn check_shape(columns: usize, rows: usize) -> Result<()> {
        let side = 1..=MAX_SIDE;
        if !side.contains(&columns) || !side.contains(&rows) || columns.saturating_mul(rows) > MAX_NODES {
            refuse!(
                "a grid of {columns} columns and {rows} rows is out of range; a side has 1 to {MAX_SIDE} \
                 nodes, and the whole at most {MAX_NODES}"
            );
        }
        Ok(())
    }

    /// The smallest and the largest value.
    pub(crate) fn range(&self) -> (f64, f64) {
        range_of(self.values.iter().copied())
    }

    pub(crate) fn range_of_all(fields: &[Self]) -> (f64, f64) {
        range_of(fields.iter().flat_map(|field| field.values.iter().copied()))
    }

    pub(super) fn spacing_of(columns: usize) -> f64 {
        1.0 / (columns.max(2) - 1) as f64
    }

    pub(super) fn zeros(columns: usize, rows: usize) -> Self {
        Self { columns, rows, values: vec![0.0; columns * rows] }
    }

    /// Has other threads write to a large field of fresh zeros during `work`. Its pages are made only when it is
    /// first written, which takes as long as a small solve, and far longer if it is read first.
    pub(super) fn touch_during<T>(&mut self, work: impl FnOnce() -> T) -> T {
        rayon::in_place_scope(|scope| {
            for part in self.values.chunks_exact_mut(NODES_TOUCHED_TOGETHER) {
                scope.spawn(|_| part.fill(0.0));
            }
            work()
        })
    }

    pub(super) fn zeros_like(&self) -> Self {
        Self::zeros(self.columns, self.rows)
    }

    pub(super) fn map(&self, new: impl Fn(f64) -> f64 + Sync) -> Self {
        Self::tabulate(self.columns, self.rows, |x, y| new(self.at(x, y)))
    }

    /// `value(column, row)` on the unknown nodes, and zero on the rest, as the solvers' vectors are.
    pub(super) fn on(unknowns: Unknowns, value: impl Fn(usize, usize) -> f64 + Sync) -> Self {
        let [columns, rows] = unknowns.nodes;
        Self::tabulate(columns, rows, |x, y| if unknowns.contains(x, y) { value(x, y) } else { 0.0 })
    }

    /// The largest `value(column, row)` on the unknown nodes, or 0.
    pub(super) fn largest(unknowns: Unknowns, value: impl Fn(usize, usize) -> f64 + Sync) -> f64 {
        let Unknowns { first, last, nodes } = unknowns;
        let in_row = |y| (first[0]..last[0] + 1).map(|x| value(x, y)).fold(0.0, f64::max);
        let rows = (first[1]..last[1] + 1).into_par_iter().with_min_len(rows_per_task(nodes[0]));
        rows.map(in_row).reduce(|| 0.0, f64::max)
    }

    /// The 2-norms of vectors on the unknown nodes, right even where the squares would over- or underflow, and
    /// the same bits on any number of threads. `rows` fills in one row of each.
    pub(super) fn norms<const N: usize>(
        Unknowns { first, last, nodes }: Unknowns,
        rows: impl Fn(usize, &mut [Vec<f64>; N]) + Sync,
    ) -> [f64; N] {
        let scaled_by = |scale: f64| -> [f64; N] {
            let in_row = |scratch: &mut [Vec<f64>; N], y| {
                rows(y, scratch);
                scratch
                    .each_ref()
                    .map(|row| row[first[0]..=last[0]].iter().map(|value| (value * scale).powi(2)).sum())
            };
            let ys = (first[1]..last[1] + 1).into_par_iter().with_min_len(rows_per_task(nodes[0]));
            let sums: Vec<[f64; N]> =
                ys.map_init(|| std::array::from_fn(|_| vec![0.0; nodes[0]]), in_row).collect();
            std::array::from_fn(|n| sums.iter().map(|sums| sums[n]).sum::<f64>().sqrt() / scale)
        };
        let plain = scaled_by(1.0);
        std::array::from_fn(|n| match plain[n] {
            norm if norm > 1e140 => scaled_by(2f64.powi(-600))[n],
            norm if norm < 1e-140 => scaled_by(2f64.powi(600))[n],
            norm => norm,
        })
    }

    pub(super) fn row(&self, y: usize) -> &[f64] {
        &self.values[y * self.columns..][..self.columns]
    }

    /// A row and its two neighbours, with the grid mirrored beyond its edge. See [`window_in`].
    pub(super) fn rows_around(&self, y: usize) -> [&[f64]; 3] {
        mirrored(y, self.rows).map(|y| self.row(y))
    }

    /// The field of `value(column, row)`.
    pub(super) fn tabulate(columns: usize, rows: usize, value: impl Fn(usize, usize) -> f64 + Sync) -> Self {
        Self { columns, rows, values: tabulate(columns, rows, value) }
    }

    #[inline(always)]
    pub(super) fn at(&self, x: usize, y: usize) -> f64 {
        self.values[y * self.columns + x]
    }

    /// Beyond the edge, the outer nodes repeat: nothing flows between pixels there.
    #[inline(always)]
    pub(super) fn window(&self, x: usize, y: usize) -> Window {
        let around = |at: usize, nodes: usize| [at.saturating_sub(1), at, (at + 1).min(nodes - 1)];
        self.gather(around(x, self.columns), around(y, self.rows))
    }

    /// Beyond the edge lies the grid's mirror image: nothing flows across the line of the outer nodes.
    #[inline(always)]
    pub(super) fn mirrored_window(&self, x: usize, y: usize) -> Window {
        self.gather(mirrored(x, self.columns), mirrored(y, self.rows))
    }

    #[inline(always)]
    fn gather(&self, [west, x, east]: [usize; 3], [south, y, north]: [usize; 3]) -> Window {
        [
            [self.at(west, south), self.at(x, south), self.at(east, south)],
            [self.at(west, y), self.at(x, y), self.at(east, y)],
            [self.at(west, north), self.at(x, north), self.at(east, north)],
        ]
    }

    /// Replaces each unknown value by `next(column, row, value)`.
    pub(super) fn update(&mut self, unknowns: Unknowns, next: impl Fn(usize, usize, f64) -> f64 + Sync) {
        self.update_and_sum(unknowns, |x, y, value| (next(x, y, value), 0.0));
    }

    /// As [`update`](Self::update), also summing a second result, in an order that threads do not change.
    pub(super) fn update_and_sum(
        &mut self,
        Unknowns { first, last, .. }: Unknowns,
        next: impl Fn(usize, usize, f64) -> (f64, f64) + Sync,
    ) -> f64 {
        let columns = self.columns;
        let update_row = |(y, row): (usize, &mut [f64])| {
            let (mut sum, mut x) = (0.0, first[0]);
            for value in &mut row[first[0]..=last[0]] {
                let (new, term) = next(x, first[1] + y, *value);
                *value = new;
                sum += term;
                x += 1;
            }
            sum
        };
        let rows = self.values[columns * first[1]..columns * (last[1] + 1)].par_chunks_mut(columns);
        let sums: Vec<f64> = rows.with_min_len(rows_per_task(columns)).enumerate().map(update_row).collect();
        sums.iter().sum()
    }
}

/// The window of a node that is neither first nor last in its row.
#[inline(always)]
pub(super) fn window_in([south, own, north]: [&[f64]; 3], x: usize) -> Window {
    [
        [south[x - 1], south[x], south[x + 1]],
        [own[x - 1], own[x], own[x + 1]],
        [north[x - 1], north[x], north[x + 1]],
    ]
}

/// A place along a side and its two neighbours, of which one beyond the edge is the other.
#[inline(always)]
fn mirrored(at: usize, nodes: usize) -> [usize; 3] {
    [at.abs_diff(1), at, if at + 1 < nodes { at + 1 } else { at - 1 }]
}

/// `value(column, row)` for each node, row by row.
pub(super) fn tabulate<T: Clone + Default + Send>(
    columns: usize,
    rows: usize,
    value: impl Fn(usize, usize) -> T + Sync,
) -> Vec<T> {
    let mut values = vec![T::default(); columns * rows];
    each_row(&mut values, columns, 1, |y, row| fill_row(row, |x| value(x, y)));
    values
}

#[inline(always)]
pub(super) fn fill_row<T>(row: &mut [T], value: impl Fn(usize) -> T) {
    for (x, slot) in row.iter_mut().enumerate() {
        *slot = value(x);
    }
}

/// Calls `visit` with the number and the elements of each row, on several threads. An element is so many `nodes`.
pub(super) fn each_row<T: Send>(
    values: &mut [T],
    width: usize,
    nodes: usize,
    visit: impl Fn(usize, &mut [T]) + Sync,
) {
    let rows = values.par_chunks_mut(width).with_min_len(rows_per_task(width * nodes));
    rows.enumerate().for_each(|(y, row)| visit(y, row));
}

pub(super) fn range_of(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}

fn rows_per_task(columns: usize) -> usize {
    NODES_PER_TASK.div_ceil(columns)
}
