//! Life 1.05, which draws blocks of `.` and `*` at the places that `#P` lines give, and Life 1.06,
//! which lists the live cells. As in Golly, one reader serves both.

use glam::I64Vec2;

use super::contents::{Cells, Heading, States};
use super::line::{Line, Lines};
use crate::error::Result;

pub(super) struct Blocks<'a>(Lines<'a>);

pub(super) fn open(lines: Lines<'_>) -> (Heading<'_>, Blocks<'_>) {
    let mut heading = Heading::default();
    for mut line in lines.clone() {
        if line.take("#R") {
            heading.rule = Some(line);
        } else if line.take("#N") {
            heading.rule = None;
        }
    }
    (heading, Blocks(lines))
}

impl Cells for Blocks<'_> {
    fn runs(&self, _: States, visit: &mut dyn FnMut(i64, i64, i64)) -> Result<()> {
        let mut row_start = I64Vec2::ZERO;
        for mut line in self.0.clone() {
            if line.take("#P") && !line.is_blank() {
                row_start = place(line)?;
            } else if matches!(line.rest(), [b'-' | b'+' | b'0'..=b'9', ..]) {
                let cell = place(line)?;
                visit(cell.x, cell.y, 1);
            } else if !line.is_comment() {
                for (index, byte) in line.rest().iter().enumerate() {
                    match byte {
                        b'.' => {}
                        b'*' => visit(row_start.x + index as i64, row_start.y, 1),
                        _ => return Err(line.after(index).unexpected("`.`, `*` or a cell's x and y")),
                    }
                }
                row_start.y += 1;
            }
        }
        Ok(())
    }
}

fn place(mut line: Line) -> Result<I64Vec2> {
    let place = I64Vec2::new(line.coordinate()?, line.coordinate()?);
    line.expect_end()?;
    Ok(place)
}
