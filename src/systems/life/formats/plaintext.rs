//! Plaintext: a character a cell, `.` for dead and `O` or `*` for alive, after `!` comments.

use std::io::{self, Write};

use glam::I64Vec2;

use super::contents::{Cells, Heading, Placement, States};
use super::line::{Line, Lines};
use crate::error::Result;
use crate::systems::life::pattern::Pattern;

pub(super) fn is_comment(line: &Line) -> bool {
    line.rest().starts_with(b"!")
}

pub(super) struct Rows<'a> {
    lines: Lines<'a>,
    /// As in Golly, a space is a dead cell in a bare drawing, and nothing in a file with `!` comments.
    spaces_are_cells: bool,
}

pub(super) fn open(lines: Lines<'_>) -> (Heading<'_>, Rows<'_>) {
    let spaces_are_cells = !lines.clone().next().is_some_and(|line| is_comment(&line));
    let body = Rows { lines, spaces_are_cells };
    let size = body.rows().fold(I64Vec2::ZERO, |size, row| {
        let width = body.cells(row).last().map_or(0, |(x, _)| x + 1);
        I64Vec2::new(size.x.max(width), size.y + 1)
    });
    (Heading { placement: Placement::Centred(size), ..Heading::default() }, body)
}

impl<'a> Rows<'a> {
    /// A blank line is a row too.
    fn rows(&self) -> impl Iterator<Item = Line<'a>> {
        self.lines.clone().filter(|line| !matches!(line.rest(), [b'!' | b'#', ..]))
    }

    /// The x of each character of a row that is no space, and its index in the row.
    fn cells(&self, row: Line<'a>) -> impl Iterator<Item = (i64, usize)> {
        let marks = (0..row.rest().len()).filter(move |&index| !row.rest()[index].is_ascii_whitespace());
        marks.enumerate().map(move |(count, index)| {
            (if self.spaces_are_cells { row.offset() + index } else { count } as i64, index)
        })
    }
}

impl Cells for Rows<'_> {
    fn runs(&self, _: States, visit: &mut dyn FnMut(i64, i64, i64)) -> Result<()> {
        for (y, row) in (0..).zip(self.rows()) {
            for (x, index) in self.cells(row) {
                match row.rest()[index] {
                    b'.' => {}
                    b'O' | b'*' | b'o' => visit(x, y, 1),
                    _ => {
                        return Err(row
                            .after(index)
                            .unexpected("a Life pattern: RLE, or rows of `.` and `O`"));
                    }
                }
            }
        }
        Ok(())
    }
}

/// Writes the whole of a bounded grid, so that the cells return to their place on a grid of that size.
pub(super) fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "!Generation {} of rule {}", pattern.generation, pattern.rule())?;
    let extent = pattern.extent();
    for y in extent.rows() {
        let mut text = vec![b'.'; extent.width()];
        for (x, length) in pattern.cells.row(y).runs() {
            text[(x - extent.start.x) as usize..][..length as usize].fill(b'O');
        }
        text.push(b'\n');
        out.write_all(&text)?;
    }
    Ok(())
}
