//! The CPU path, the reference for the other two: a byte a cell, and the rule as it is stated.

use glam::I64Vec2;
use rayon::prelude::*;

use super::bitmap::Bitmap;
use super::board::{Board, Census};
use super::grid::Topology;
use super::pattern::Pattern;
use super::picture;
use super::rect::Rect;
use super::rule::Rule;
use crate::error::Result;
use crate::render::picture::CellView;
use crate::stream::Array;

/// The most cells: 32768², which takes 2 GiB.
pub(super) const MAX_CELLS: u64 = 1 << 30;
/// Less work than this is not worth handing to another thread.
const CELLS_PER_TASK: usize = 1 << 16;

pub(super) struct CpuBoard {
    rule: Rule,
    torus: bool,
    window: Rect,
    /// Row by row, 1 for alive.
    cells: Vec<u8>,
    next: Vec<u8>,
}

impl CpuBoard {
    pub(super) fn new(pattern: &Pattern, window: Rect) -> Self {
        let cells = fill(window, |x, y| pattern.cells.row(y).is_alive(x));
        let torus = pattern.grid.topology() == Topology::Torus;
        Self { rule: pattern.rule, torus, window, next: vec![0; cells.len()], cells }
    }

    fn is_alive(&self, x: i64, y: i64) -> bool {
        let place = I64Vec2::new(x, y) - self.window.start;
        self.window.columns().contains(&x)
            && self.window.rows().contains(&y)
            && self.cells[place.y as usize * self.window.width() + place.x as usize] == 1
    }

    fn step(&mut self) {
        let (width, height, rule, torus) = (self.window.width(), self.window.height(), self.rule, self.torus);
        let dead = vec![0; width];
        let row = |y: usize| &self.cells[y * width..][..width];
        let row_beyond = |y: usize| if torus { row(y) } else { &dead };

        let step_row = |(y, next): (usize, &mut [u8])| {
            let above = if y > 0 { row(y - 1) } else { row_beyond(height - 1) };
            let below = if y + 1 < height { row(y + 1) } else { row_beyond(0) };
            let here = row(y);
            let column = |x: usize| above[x] + here[x] + below[x];
            let column_beyond = |x: usize| if torus { column(x) } else { 0 };

            let (mut west, mut middle) = (column_beyond(width - 1), column(0));
            for x in 0..width {
                let east = if x + 1 < width { column(x + 1) } else { column_beyond(0) };
                next[x] = rule.next(here[x] == 1, west + middle + east - here[x]).into();
                (west, middle) = (middle, east);
            }
        };
        self.next.par_chunks_mut(width).enumerate().with_min_len(CELLS_PER_TASK / width).for_each(step_row);
        std::mem::swap(&mut self.cells, &mut self.next);
    }
}

impl Board for CpuBoard {
    fn window(&self) -> Rect {
        self.window
    }

    fn advance(&mut self, generations: u64) -> Result<()> {
        (0..generations).for_each(|_| self.step());
        Ok(())
    }

    fn census(&mut self) -> Result<Census> {
        let rows = self.cells.par_chunks(self.window.width()).enumerate().filter_map(|(y, row)| {
            let first = I64Vec2::new(row.iter().position(|&cell| cell == 1)? as i64, y as i64);
            let last = I64Vec2::new(row.iter().rposition(|&cell| cell == 1)? as i64, y as i64);
            let bounds = Rect { start: first, end: last + 1 }.moved(self.window.start);
            Some(Census { population: row.iter().map(|&cell| u64::from(cell)).sum(), bounds })
        });
        Ok(rows.reduce(Census::default, Census::merged))
    }

    fn move_to(&mut self, window: Rect) -> Result<()> {
        self.next = Vec::new();
        self.cells = fill(window, |x, y| self.is_alive(x, y));
        self.next = vec![0; self.cells.len()];
        self.window = window;
        Ok(())
    }

    fn draw(&self, view: CellView, shares: &mut Array<f32>) -> Result<()> {
        let live_in = |part: Rect| {
            part.rows().map(|y| part.columns().filter(|&x| self.is_alive(x, y)).count() as u64).sum()
        };
        shares.upload(&picture::shares_on_host(live_in, self.window, view, shares.shape()))
    }

    fn download(&self, part: Rect) -> Result<Bitmap> {
        Bitmap::from_fn(part, |x, y| self.is_alive(x, y))
    }
}

fn fill(window: Rect, alive: impl Fn(i64, i64) -> bool + Sync) -> Vec<u8> {
    let mut cells = vec![0; window.area() as usize];
    cells.par_chunks_mut(window.width()).enumerate().for_each(|(y, row)| {
        for (x, cell) in window.columns().zip(row) {
            *cell = alive(x, window.start.y + y as i64).into();
        }
    });
    cells
}
