//! Cells on the host, a bit each, so that the largest grid takes 512 MiB.

use glam::I64Vec2;
use rayon::prelude::*;

use super::rect::Rect;
use crate::error::{Result, refuse};

/// The longest side of a pattern or a grid.
pub(crate) const MAX_SIDE: i64 = 1 << 20;
/// No cell lies farther from the origin, so that sums of coordinates cannot overflow.
pub(crate) const MAX_COORDINATE: i64 = 1 << 60;
/// The most cells of a pattern or a grid: 65536².
pub(crate) const MAX_CELLS: u64 = 1 << 32;

/// Fewer words than this are not worth handing to another thread.
const WORDS_PER_TASK: usize = 1 << 14;

/// Refuses a pattern or a grid, called `what`, that is past the limits.
pub(crate) fn check_size(what: &str, rect: Rect) -> Result<()> {
    if rect.size().max_element() > MAX_SIDE || rect.area() > MAX_CELLS {
        refuse!("{what} is {rect}, past the limit of {MAX_SIDE} cells a side and 65536x65536 in all");
    }
    Ok(())
}

/// A rectangle of cells at a place on the plane. All outside it is dead.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Bitmap {
    rect: Rect,
    /// Row by row, 32 cells a word, the leftmost in the lowest bit. Bits past the end of a row are 0.
    words: Vec<u32>,
}

impl Bitmap {
    /// All dead.
    pub(crate) fn new(rect: Rect) -> Result<Self> {
        if rect.is_empty() {
            return Ok(Self::default());
        }
        check_size("the pattern", rect)?;
        let Ok(words) = bytemuck::allocation::try_zeroed_vec(rect.width().div_ceil(32) * rect.height())
        else {
            refuse!("there is not enough memory for {rect} cells; use a smaller size");
        };
        Ok(Self { rect, words })
    }

    /// Asks `alive(x, y)` about every cell.
    pub(crate) fn from_fn(rect: Rect, alive: impl Fn(i64, i64) -> bool + Sync) -> Result<Self> {
        let mut bitmap = Self::new(rect)?;
        bitmap.fill_rows(|y, words| {
            for (column, x) in rect.columns().enumerate() {
                words[column / 32] |= u32::from(alive(x, y)) << (column % 32);
            }
        });
        Ok(bitmap)
    }

    /// Lets `fill(y, words)` change each row, in parallel. Bits that it sets past the end are dropped.
    pub(crate) fn fill_rows(&mut self, fill: impl Fn(i64, &mut [u32]) + Sync) {
        let (top, stride) = (self.rect.start.y, self.stride());
        let padding = 32 * stride - self.rect.width();
        self.words.par_chunks_mut(stride).enumerate().with_min_len(WORDS_PER_TASK / stride).for_each(
            |(row, words)| {
                fill(top + row as i64, words);
                words[stride - 1] &= u32::MAX >> padding;
            },
        );
    }

    /// Brings to life `length` cells, from (x, y) eastwards. They must lie inside.
    pub(crate) fn set_run(&mut self, x: i64, y: i64, length: i64) {
        let row = (y - self.rect.start.y) as usize * self.stride();
        let mut column = (x - self.rect.start.x) as usize;
        let end = column + length as usize;
        while column < end {
            let count = (32 - column % 32).min(end - column);
            self.words[row + column / 32] |= (u32::MAX >> (32 - count)) << (column % 32);
            column += count;
        }
    }

    pub(crate) fn rect(&self) -> Rect {
        self.rect
    }

    pub(crate) fn moved(self, by: I64Vec2) -> Self {
        Self { rect: self.rect.moved(by), ..self }
    }

    /// Any row of the plane.
    pub(crate) fn row(&self, y: i64) -> BitRow<'_> {
        let words = match self.rect.rows().contains(&y) {
            true => &self.words[(y - self.rect.start.y) as usize * self.stride()..][..self.stride()],
            false => &[],
        };
        BitRow { start: self.rect.start.x, words }
    }

    pub(crate) fn population(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The same live cells in the smallest rectangle, so that equal patterns compare equal.
    pub(crate) fn trimmed(self) -> Result<Self> {
        let bounds = self.rect.rows().map(|y| self.row(y).bounds(y)).fold(Rect::default(), Rect::union);
        if bounds == self.rect {
            return Ok(self);
        }
        let mut trimmed = Self::new(bounds)?;
        trimmed.fill_rows(|y, words| self.row(y).copy_to(bounds.start.x, words));
        Ok(trimmed)
    }

    /// How many cells differ, and the first of them in reading order.
    pub(crate) fn difference(&self, other: &Self) -> Option<(u64, I64Vec2)> {
        let both = self.rect.union(other.rect);
        let mut found = None;
        for y in both.rows() {
            let (ours, theirs) = (self.row(y), other.row(y));
            for x in both.columns().step_by(32) {
                let differing = ours.word_at(x) ^ theirs.word_at(x);
                if differing != 0 {
                    let first = I64Vec2::new(x + i64::from(differing.trailing_zeros()), y);
                    found.get_or_insert((0, first)).0 += u64::from(differing.count_ones());
                }
            }
        }
        found
    }

    /// Words a row. Never 0, so that it can cut even an empty bitmap into rows.
    fn stride(&self) -> usize {
        self.rect.width().div_ceil(32).max(1)
    }
}

/// A row of packed cells, dead beyond both ends.
#[derive(Clone, Copy)]
pub(crate) struct BitRow<'a> {
    /// The x of the first word's lowest bit.
    pub(crate) start: i64,
    pub(crate) words: &'a [u32],
}

impl BitRow<'_> {
    #[inline]
    pub(crate) fn is_alive(self, x: i64) -> bool {
        self.word_at(x) & 1 == 1
    }

    /// The 32 cells from x eastwards.
    #[inline]
    pub(crate) fn word_at(self, x: i64) -> u32 {
        let column = x - self.start;
        // A negative index becomes a huge one, which is just as far outside.
        let word = |index: i64| self.words.get(index as usize).map_or(0, |&word| u64::from(word));
        (((word((column >> 5) + 1) << 32) | word(column >> 5)) >> (column & 31)) as u32
    }

    /// Fills `words` with the cells from x eastwards.
    pub(crate) fn copy_to(self, x: i64, words: &mut [u32]) {
        for (index, word) in words.iter_mut().enumerate() {
            *word = self.word_at(x + 32 * index as i64);
        }
    }

    /// The first x and the length of each run of live cells.
    pub(crate) fn runs(self) -> impl Iterator<Item = (i64, i64)> {
        let end = self.start + 32 * self.words.len() as i64;
        let skip = move |mut x: i64, alive: bool| loop {
            let word = self.word_at(x);
            let same = if alive { word.trailing_ones() } else { word.trailing_zeros() };
            x += i64::from(same);
            if same < 32 || x >= end {
                return x;
            }
        };
        let mut x = self.start;
        std::iter::from_fn(move || {
            let first = skip(x, false);
            x = skip(first, true);
            (first < end).then_some((first, x - first))
        })
    }

    fn bounds(self, y: i64) -> Rect {
        let occupied = || self.words.iter().enumerate().filter(|(_, word)| **word != 0);
        let x = |index: usize, bit: u32| self.start + 32 * index as i64 + i64::from(bit);
        match (occupied().next(), occupied().next_back()) {
            (Some((first, west)), Some((last, east))) => Rect {
                start: I64Vec2::new(x(first, west.trailing_zeros()), y),
                end: I64Vec2::new(x(last, 32 - east.leading_zeros()), y + 1),
            },
            _ => Rect::default(),
        }
    }
}
