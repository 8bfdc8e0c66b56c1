//! What the reader of each format finds in a file.

use glam::I64Vec2;

use super::line::Line;
use crate::error::Result;
use crate::systems::life::rect::Rect;

/// What a file says besides its cells.
#[derive(Default)]
pub(super) struct Heading<'a> {
    /// The line that states the rule, from the rule's first character on.
    pub(super) rule: Option<Line<'a>>,
    pub(super) generation: u64,
    pub(super) placement: Placement,
    /// What the user should hear.
    pub(super) notes: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Placement {
    /// The cell that the file calls (0, 0) lies here.
    At(I64Vec2),
    /// A box of this size, or as much larger as the cells need, lies in the middle of a bounded grid.
    /// On the unbounded plane it starts at the origin.
    Centred(I64Vec2),
    /// An RLE header states this size. Golly centres it too, unless a side is 0 or longer than the grid's: the
    /// cells then start at the grid's top left.
    Stated(I64Vec2),
}

impl Default for Placement {
    fn default() -> Self {
        Self::At(I64Vec2::ZERO)
    }
}

/// What the cell states of a file mean.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum States {
    Two,
    LifeHistory,
}

impl States {
    pub(super) fn is_alive(self, state: i64) -> Result<bool, String> {
        match (self, state) {
            (_, 0 | 1) | (Self::LifeHistory, 2..=5) => Ok(state % 2 == 1),
            (Self::LifeHistory, 6) => {
                Err("LifeHistory's state 6 kills its neighbours, which no two-state rule does; erase it"
                    .into())
            }
            _ => Err(format!("a cell has state {state}, but quadpass runs only two states: dead and alive")),
        }
    }
}

/// The cells of a file, in the file's own coordinates.
pub(super) trait Cells {
    /// Calls `visit(x, y, length)` for each run of live cells.
    fn runs(&self, states: States, visit: &mut dyn FnMut(i64, i64, i64)) -> Result<()>;

    /// Checks the cells, and finds the smallest rectangle that holds the live ones.
    fn measure(&mut self, states: States) -> Result<Rect> {
        let mut bounds = Rect::default();
        self.runs(states, &mut |x, y, length| {
            bounds = bounds.union(Rect::new(I64Vec2::new(x, y), I64Vec2::new(length, 1)));
        })?;
        Ok(bounds)
    }
}
