//! The four sides of a grid, and which nodes they leave to be computed.

use super::field::{Field, range_of};

/// What holds on one side of the grid. A corner is fixed if either of its sides is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Side {
    /// The outer nodes have given values.
    #[default]
    Fixed,
    /// Nothing flows across the line of the outer nodes.
    Insulated,
}

/// A grid, and the rectangle of its nodes that are computed. The others, at most one deep, are fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unknowns {
    /// Columns and rows of the whole grid.
    pub(super) nodes: [usize; 2],
    pub(super) first: [usize; 2],
    pub(super) last: [usize; 2],
}

impl Unknowns {
    /// `sides` are the first and last column, then the first and last row.
    pub(super) fn new(columns: usize, rows: usize, sides: [Side; 4]) -> Self {
        let [west, east, south, north] = sides.map(|side| usize::from(side == Side::Fixed));
        Self { nodes: [columns, rows], first: [west, south], last: [columns - 1 - east, rows - 1 - north] }
    }

    pub(super) fn all(columns: usize, rows: usize) -> Self {
        Self::new(columns, rows, [Side::Insulated; 4])
    }

    #[inline(always)]
    pub(super) fn contains(self, x: usize, y: usize) -> bool {
        self.first[0] <= x && x <= self.last[0] && self.first[1] <= y && y <= self.last[1]
    }

    /// Each as (column, row), row by row.
    pub(super) fn each(self) -> impl Iterator<Item = (usize, usize)> {
        self.spread(usize::MAX)
    }

    /// No more than `most` x `most` of them, evenly spread.
    pub(super) fn spread(self, most: usize) -> impl Iterator<Item = (usize, usize)> {
        let along = move |axis: usize| {
            (self.first[axis]..=self.last[axis]).step_by(self.extents()[axis].div_ceil(most))
        };
        along(1).flat_map(move |y| along(0).map(move |x| (x, y)))
    }

    /// How many there are along each axis.
    pub(super) fn extents(self) -> [usize; 2] {
        [0, 1].map(|axis| self.last[axis] + 1 - self.first[axis])
    }

    /// The uniform `free_sides`: 1 where the outer nodes are computed, in the order of [`new`](Self::new).
    pub(super) fn free_sides(self) -> [i32; 4] {
        let is_last = |axis: usize| self.last[axis] + 1 == self.nodes[axis];
        [self.first[0] == 0, is_last(0), self.first[1] == 0, is_last(1)].map(i32::from)
    }

    /// The next grid of a multigrid, unless it would have no unknown or no fewer. It keeps the even nodes,
    /// and a fixed one beyond the edge if the last was odd.
    pub(super) fn coarser(self) -> Option<Self> {
        let last = self.last.map(|last| last / 2);
        let is_useful = last != self.last && last[0] >= self.first[0] && last[1] >= self.first[1];
        is_useful.then(|| Self { nodes: self.nodes.map(|nodes| nodes / 2 + 1), first: self.first, last })
    }

    /// The smallest and the largest value on the fixed nodes, if there are any.
    pub(super) fn range_of_fixed(self, field: &Field) -> Option<(f64, f64)> {
        let [columns, rows] = self.nodes;
        let outer_rows = (0..columns).flat_map(|x| [(x, 0), (x, rows - 1)]);
        let outer = outer_rows.chain((0..rows).flat_map(|y| [(0, y), (columns - 1, y)]));
        let (low, high) = range_of(outer.filter(|&(x, y)| !self.contains(x, y)).map(|(x, y)| field.at(x, y)));
        (low <= high).then_some((low, high))
    }
}
