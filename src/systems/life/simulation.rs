//! Runs a pattern on any path: grows the unbounded plane, and watches the border of a bounded one.

use glam::{BVec2, I64Vec2};

use super::bitmap::{MAX_CELLS, MAX_SIDE};
use super::board::{Board, Census};
use super::classic_board::{self, ClassicBoard};
use super::cpu::{self, CpuBoard};
use super::grid::{Grid, Topology};
use super::pattern::Pattern;
use super::rect::Rect;
use super::rule::Rule;
use super::tuned::{TunedBoard, Tuning};
use super::window::{self, Capacity};
use crate::error::{Error, Result, refuse};
use crate::render::picture::Cells;
use crate::stream::{Backend, Variant};
use crate::systems::Stepping;

/// A pattern that is being run. Its cells stay on the GPU until [`pattern`](Self::pattern) asks for them.
pub struct Life {
    board: Box<dyn Board>,
    rule: Rule,
    grid: Grid,
    generation: u64,
    capacity: Capacity,
    /// Generations that can pass before the window may have to grow.
    until_growth: u64,
    /// Generations that can pass before a cell may touch the border for the first time.
    until_border: u64,
    touched_border: Option<u64>,
}

impl Life {
    /// Puts a pattern on a backend. A grid that the backend cannot hold is refused.
    pub fn new(backend: &Backend, pattern: &Pattern) -> Result<Self> {
        Self::within(backend, pattern, MAX_CELLS)
    }

    /// As [`new`](Self::new), but the grid never has more than `max_cells`.
    pub fn within(backend: &Backend, pattern: &Pattern, max_cells: u64) -> Result<Self> {
        let (grid, live) = (pattern.grid, pattern.cells.rect());
        let capacity = capacity(backend, max_cells);
        check_holds(backend, pattern.extent(), max_cells)?;
        // A pattern that fills the largest grid can still be counted and written.
        let window = window::choose(grid, live, capacity).unwrap_or_else(|| {
            let cell = Rect::new(live.start, I64Vec2::ONE);
            grid.extent(live.union(cell))
        });
        let board: Box<dyn Board> = match backend {
            Backend::Gl(gpu, Variant::Classic) => Box::new(ClassicBoard::new(gpu, pattern, window)?),
            Backend::Gl(gpu, Variant::Tuned) => {
                Box::new(TunedBoard::new(gpu, pattern, window, Tuning::of(gpu))?)
            }
            Backend::Cpu => Box::new(CpuBoard::new(pattern, window)),
        };
        let (rule, generation) = (pattern.rule, pattern.generation);
        let mut life = Self {
            board,
            rule,
            grid,
            generation,
            capacity,
            until_growth: 0,
            until_border: 0,
            touched_border: None,
        };
        life.until_growth = life.distance_to_edge(live, !grid.bounded());
        life.watch_border(live);
        Ok(life)
    }

    /// Runs more generations.
    ///
    /// A pattern that outgrows the largest grid gives [`Error::Numerics`]. The state is then that of the
    /// last generation that fitted, and is exact.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_about(generations, generations)
    }

    /// Runs `generations`, but returns after `enough` where that cuts no pass in two. So the passes of a run do
    /// not depend on how it is paced.
    pub(super) fn advance_about(&mut self, mut generations: u64, mut enough: u64) -> Result<()> {
        if self.generation.checked_add(generations).is_none() {
            refuse!("{generations} more generations are more than can be counted");
        }
        while generations > 0 && enough > 0 {
            if self.until_growth == 0 {
                self.make_room()?;
            }
            let whole_passes = enough.div_ceil(Self::BATCH).saturating_mul(Self::BATCH);
            let stride = generations.min(self.until_growth).min(self.until_border).min(whole_passes);
            enough = enough.saturating_sub(stride);
            self.board.advance(stride)?;
            self.generation += stride;
            generations -= stride;
            self.until_growth -= stride;
            self.until_border -= stride;
            if self.until_border == 0 {
                let live = self.board.census()?.bounds;
                self.watch_border(live);
            }
        }
        Ok(())
    }

    /// The pattern's own generation, plus those that were run.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// How many cells are alive. On the GL paths they are counted by a reduction on the GPU.
    pub fn population(&mut self) -> Result<u64> {
        Ok(self.census()?.population)
    }

    /// The first generation, if any, at which a live cell lay against the dead border of a bounded
    /// plane. From then on the pattern may differ from what the unbounded plane would give.
    pub fn touched_border(&self) -> Option<u64> {
        self.touched_border
    }

    /// Reads the present state back.
    pub fn pattern(&mut self) -> Result<Pattern> {
        let live = self.census()?.bounds;
        let cells = self.board.download(live)?.trimmed()?;
        Ok(Pattern { rule: self.rule, grid: self.grid, generation: self.generation, cells })
    }

    pub(crate) fn census(&mut self) -> Result<Census> {
        self.board.census()
    }

    /// A picture that frames the live cells.
    pub(crate) fn picture(&mut self) -> Result<Cells<'_>> {
        let (live, window) = (self.census()?.bounds, self.window());
        let figures = |rect: Rect| [rect.start.x, rect.start.y, rect.size().x, rect.size().y];
        Ok(Cells {
            content: figures(if live.is_empty() { window } else { live }),
            board: (self.grid != Grid::UNBOUNDED).then(|| figures(window)),
            draw: Box::new(|view, shares| self.board.draw(view, shares)),
        })
    }

    /// The cells that each generation computes.
    pub(crate) fn window(&self) -> Rect {
        self.board.window()
    }

    fn make_room(&mut self) -> Result<()> {
        let live = self.census()?.bounds;
        if !live.is_empty() && !window::still_suits(self.window(), self.grid, live) {
            let Some(window) = window::choose(self.grid, live, self.capacity) else {
                let Capacity { size, cells } = self.capacity;
                return Err(Error::Numerics(format!(
                    "stopped at generation {}: the pattern is {live}, and could outgrow the largest grid \
                     ({cells} cells, and at most {}x{}) in the next step",
                    self.generation, size.x, size.y
                )));
            };
            if window != self.window() {
                self.board.move_to(window)?;
            }
        }
        self.until_growth = self.distance_to_edge(live, !self.grid.bounded());
        Ok(())
    }

    fn watch_border(&mut self, live: Rect) {
        let walls = self.grid.bounded() & BVec2::splat(self.grid.topology() == Topology::Plane);
        self.until_border = self.distance_to_edge(live, walls);
        if self.until_border == 0 {
            self.touched_border = Some(self.generation);
            self.until_border = u64::MAX;
        } else if walls.any() && self.rule.is_b0() {
            // Under B0 a cell can be born at any distance from the others.
            self.until_border = 1;
        }
    }

    /// The fewest dead cells between the `live` ones and the window's edges, along the chosen `axes`.
    fn distance_to_edge(&self, live: Rect, axes: BVec2) -> u64 {
        if live.is_empty() || !axes.any() {
            return u64::MAX;
        }
        I64Vec2::select(axes, self.window().gap_to(live), I64Vec2::MAX).min_element() as u64
    }
}

impl std::fmt::Debug for Life {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Life({}{} at generation {})", self.rule, self.grid, self.generation)
    }
}

/// Refuses a grid that `backend` cannot hold, or that has more than `max_cells`.
pub(crate) fn check_holds(backend: &Backend, grid: Rect, max_cells: u64) -> Result<()> {
    let capacity = capacity(backend, max_cells);
    if capacity.holds(grid) {
        return Ok(());
    }
    let remedy = match backend {
        _ if grid.area() > max_cells => "raise the `max_cells` of `Life::within`",
        Backend::Gl(_, Variant::Tuned) => "use a smaller size",
        _ => "the tuned GL path holds more",
    };
    let Capacity { size, cells } = capacity;
    refuse!(
        "{grid} is past the largest grid here ({cells} cells, and at most {}x{}); {remedy}",
        size.x,
        size.y
    )
}

/// The side of the largest square that `backend` holds.
pub(super) fn largest_side(backend: &Backend) -> u32 {
    let Capacity { size, cells } = capacity(backend, MAX_CELLS);
    size.min_element().min(cells.isqrt() as i64) as u32
}

fn capacity(backend: &Backend, max_cells: u64) -> Capacity {
    let (size, cells) = match backend {
        Backend::Gl(gpu, Variant::Classic) => (ClassicBoard::largest(gpu), classic_board::MAX_CELLS),
        Backend::Gl(gpu, Variant::Tuned) => (TunedBoard::largest(gpu), MAX_CELLS),
        Backend::Cpu => (I64Vec2::MAX, cpu::MAX_CELLS),
    };
    Capacity { size: size.min(I64Vec2::splat(MAX_SIDE)), cells: cells.min(max_cells) }
}
