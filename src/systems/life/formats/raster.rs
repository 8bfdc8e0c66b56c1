//! The cells as a picture or a NumPy array: 1 is alive, and row 0 is the top.

use std::path::Path;

use glam::I64Vec2;

use super::contents::{Cells, Heading, Placement, States};
use crate::error::{Result, refuse};
use crate::formats::{Input, image, npy};
use crate::systems::life::bitmap::check_size;
use crate::systems::life::pattern::Pattern;
use crate::systems::life::rect::Rect;

pub(super) struct Matrix {
    width: usize,
    values: Vec<f32>,
}

/// An array is placed as plaintext is.
pub(super) fn open(input: Input) -> Result<(Heading<'static>, Matrix)> {
    let shape = npy::shape(input.start())?;
    let [height, width] = shape[..] else {
        refuse!("the array has the shape {}; a grid has rows and columns", npy::describe_shape(&shape));
    };
    let size = if shape.contains(&0) { I64Vec2::ZERO } else { I64Vec2::new(width as i64, height as i64) };
    check_size("the array", Rect::centred(size))?;
    let heading = Heading { placement: Placement::Centred(size), ..Heading::default() };
    Ok((heading, Matrix { width: size.x as usize, values: npy::parse_f32(&input.bytes()?)?.values }))
}

impl Cells for Matrix {
    fn runs(&self, _: States, visit: &mut dyn FnMut(i64, i64, i64)) -> Result<()> {
        for (index, &value) in self.values.iter().enumerate().filter(|(_, value)| **value != 0.0) {
            let (row, column) = (index / self.width, index % self.width);
            if value != 1.0 {
                refuse!("element [{row}][{column}] is {value}; a cell is 0 or 1");
            }
            visit(column as i64, row as i64, 1);
        }
        Ok(())
    }
}

pub(super) fn write_npy(pattern: &Pattern, path: &Path) -> Result<()> {
    let extent = pattern.extent();
    let cells = extent.rows().flat_map(|y| {
        let row = pattern.cells.row(y);
        extent.columns().map(move |x| u8::from(row.is_alive(x)))
    });
    npy::write(path, &[extent.height(), extent.width()], cells)
}

/// `dead` is the byte of eight dead cells: 0 for black, or 255 for white.
pub(super) fn write_png(pattern: &Pattern, path: &Path, dead: u8) -> Result<()> {
    let extent = pattern.extent();
    // A PNG cannot be empty, so a pattern that has died out is one dead cell.
    image::write_bits(path, extent.width().max(1), extent.height().max(1), |y, bytes| {
        let row = pattern.cells.row(extent.start.y + y as i64);
        bytes.fill(dead);
        for (x, byte) in extent.columns().step_by(8).zip(bytes) {
            *byte ^= (row.word_at(x) as u8).reverse_bits();
        }
    })
}
