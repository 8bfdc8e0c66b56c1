//! A state of Life: its cells, its rule, its grid and its generation.

use glam::I64Vec2;

use super::bitmap::{Bitmap, MAX_COORDINATE};
use super::grid::{Grid, Topology};
use super::rect::Rect;
use super::rule::Rule;
use super::soup;
use crate::error::{Result, refuse};

/// The grid of the thesis's largest run, and of ours when nothing names one.
const DEFAULT_SIDE: i64 = 1024;

/// Settings that replace a pattern's own. The default replaces none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overrides {
    /// A rule in Golly's notation, such as `B36/S23`. With a grid, as in `B36/S23:T64,64`, it
    /// replaces the pattern's grid too.
    pub rule: Option<String>,
    /// The width and height of a bounded grid.
    pub size: Option<[u32; 2]>,
    /// What lies beyond the grid's edges. A plane with no size from anywhere is unbounded.
    pub topology: Option<Topology>,
}

impl Overrides {
    /// The rule and the grid to run, given those that a pattern states, such as `B3/S23:P64,64`.
    pub(super) fn apply(&self, stated: &str) -> Result<(Rule, Grid)> {
        let (mut rule, mut grid) = stated.split_once(':').unwrap_or((stated, ""));
        if let Some(wanted) = self.rule.as_deref().map(str::trim) {
            (rule, grid) = wanted.split_once(':').unwrap_or((wanted, grid));
        }
        if let Some([width, height]) = self.size.filter(|size| size.contains(&0)) {
            refuse!("a grid of {width}x{height} has no cells; give a size of at least 1x1");
        }
        let size = self.size.map(|sides| I64Vec2::from(sides.map(i64::from)));
        let (rule, grid) = (Rule::parse(rule)?, Grid::parse(grid, self.topology, size)?);
        if rule.is_b0() && !grid.bounded().all() {
            refuse!(
                "{rule} is a B0 rule, which would fill an unbounded grid in one step; give it a bounded \
                 one with `Overrides::size`"
            );
        }
        Ok((rule, grid))
    }

    /// As [`apply`](Self::apply), for a pattern that no file states.
    pub(super) fn apply_to_default(&self) -> Result<(Rule, Grid)> {
        self.apply(&format!("Life:P{DEFAULT_SIDE}"))
    }

    /// The cells that a soup fills: the grid, or on the unbounded plane the size alone.
    pub(crate) fn soup_area(&self) -> Result<Rect> {
        let (_, grid) = Self { topology: Some(Topology::Plane), ..self.clone() }.apply_to_default()?;
        Ok(grid.extent(Rect::centred(I64Vec2::splat(DEFAULT_SIDE))))
    }
}

/// A state of Life: live cells at Golly's coordinates, with their rule, grid and generation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pattern {
    pub(crate) rule: Rule,
    pub(crate) grid: Grid,
    pub(crate) generation: u64,
    /// Trimmed to the live cells, and inside the grid.
    pub(crate) cells: Bitmap,
}

impl Pattern {
    /// A grid on which each cell is alive with probability `density`: Conway's rule on a 1024x1024
    /// plane, unless overridden. A seed gives the same cells on every machine.
    pub fn soup(density: f64, seed: u64, overrides: &Overrides) -> Result<Self> {
        let (rule, grid) = overrides.apply_to_default()?;
        Ok(Self { rule, grid, generation: 0, cells: soup::soup(overrides.soup_area()?, density, seed)? })
    }

    /// The rule and the grid in Golly's notation, such as `B3/S23:T64,64`.
    pub fn rule(&self) -> String {
        format!("{}{}", self.rule, self.grid)
    }

    /// How many generations lie behind this state.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// How many cells are alive.
    pub fn population(&self) -> u64 {
        self.cells.population()
    }

    /// The `[x, y]` of each live cell, in reading order. As in Golly, y grows downwards, and a
    /// bounded grid of W by H cells starts at (−⌊W/2⌋, −⌊H/2⌋).
    pub fn live_cells(&self) -> impl Iterator<Item = [i64; 2]> {
        self.cells.rect().rows().flat_map(|y| {
            self.cells
                .row(y)
                .runs()
                .flat_map(move |(first, length)| (first..first + length).map(move |x| [x, y]))
        })
    }

    /// The pattern with these live cells, at the coordinates that [`live_cells`](Self::live_cells) gives. It has
    /// Conway's rule on the unbounded plane, unless overridden. A cell may be listed more than once.
    ///
    /// ```
    /// use quadpass::systems::life::{Overrides, Pattern};
    ///
    /// let glider = Pattern::from_cells(&[[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]], &Overrides::default())?;
    /// assert_eq!(glider, Pattern::parse(b"x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!")?);
    /// # Ok::<(), quadpass::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell lies outside a bounded grid, or the pattern is past the limits that a file has.
    pub fn from_cells(live: &[[i64; 2]], overrides: &Overrides) -> Result<Self> {
        let (rule, grid) = overrides.apply("")?;
        let mut bounds = Rect::default();
        for &[x, y] in live {
            if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE.unsigned_abs() {
                refuse!("the cell ({x}, {y}) is past the limit of {MAX_COORDINATE} cells from the origin");
            }
            bounds = bounds.union(Rect::new(I64Vec2::new(x, y), I64Vec2::ONE));
        }
        grid.check_holds(bounds)?;
        let mut cells = Bitmap::new(bounds)?;
        live.iter().for_each(|&[x, y]| cells.set_run(x, y, 1));
        Ok(Self { rule, grid, generation: 0, cells })
    }

    /// As [`soup`](Self::soup), but `alive(column, row)` tells each cell, counted from the top left.
    pub fn from_fn(alive: impl Fn(usize, usize) -> bool + Sync, overrides: &Overrides) -> Result<Self> {
        let ((rule, grid), area) = (overrides.apply_to_default()?, overrides.soup_area()?);
        let cells =
            Bitmap::from_fn(area, |x, y| alive((x - area.start.x) as usize, (y - area.start.y) as usize))?;
        Ok(Self { rule, grid, generation: 0, cells: cells.trimmed()? })
    }

    /// The whole of a bounded grid, or the live cells' bounding box on the unbounded plane.
    pub(crate) fn extent(&self) -> Rect {
        self.grid.extent(self.cells.rect())
    }
}
