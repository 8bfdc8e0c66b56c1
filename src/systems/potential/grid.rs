//! A volume of numbers on the host: a density or a potential.

use crate::error::{Result, refuse};
use crate::stream::Shape;

/// The most cells in a grid: a cube of 645 a side, which fills a texture of 16384².
pub(crate) const MAX_CELLS: usize = 1 << 28;
/// The side of the largest cube within that.
pub(crate) const MAX_SIDE: usize = 645;

/// Finite numbers on the cells of a volume. x varies fastest, so NumPy would index it `[z, y, x]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    shape: Shape,
    values: Vec<f64>,
}

impl Grid {
    /// Takes one finite value for each cell of `shape`.
    pub fn new(shape: Shape, values: Vec<f64>) -> Result<Self> {
        check_shape(shape)?;
        if values.len() != shape.len() {
            refuse!("a grid of {shape} cells cannot take {} values", values.len());
        }
        let grid = Self::of(shape, values);
        if let Some(index) = grid.values.iter().position(|value| !value.is_finite()) {
            let ([x, y, z], value) = (cell_of(index, shape), grid.values[index]);
            refuse!("cell [{z}, {y}, {x}] is {value}; every cell must be finite, and empty space is 0");
        }
        Ok(grid)
    }

    pub(super) fn of(shape: Shape, values: Vec<f64>) -> Self {
        let [width, height, depth] = shape.extents();
        Self { shape: Shape::volume(width, height, depth), values }
    }

    /// Its extents.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Every value, row by row and slice by slice.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The value of the cell `[x, y, z]`.
    ///
    /// # Panics
    /// If there is no such cell.
    pub fn at(&self, cell: [usize; 3]) -> f64 {
        let inside = cell.iter().zip(self.shape.extents()).all(|(&place, side)| place < side);
        assert!(inside, "a grid of {} has no cell {cell:?}", self.shape);
        self.values[index_of(cell, self.shape)]
    }

    /// The middle cell: half of each side, rounded down.
    pub fn centre(&self) -> [usize; 3] {
        self.shape.extents().map(|side| side / 2)
    }

    pub(crate) fn largest_magnitude(&self) -> f64 {
        self.values.iter().fold(0.0, |largest, value| value.abs().max(largest))
    }
}

pub(super) fn cube(side: usize) -> Shape {
    Shape::volume(side, side, side)
}

pub(super) fn check_shape(shape: Shape) -> Result<()> {
    if shape.is_empty() {
        refuse!("a grid of {shape} has no cells; each side must be at least 1");
    }
    Ok(())
}

pub(super) fn cell_of(index: usize, shape: Shape) -> [usize; 3] {
    let [width, height, _] = shape.extents();
    [index % width, index / width % height, index / width / height]
}

pub(super) fn index_of([x, y, z]: [usize; 3], shape: Shape) -> usize {
    let [width, height, _] = shape.extents();
    (z * height + y) * width + x
}

/// The extents as a shader's `ivec3`.
pub(super) fn extents(shape: Shape) -> [i32; 3] {
    shape.extents().map(|side| side as i32)
}
