//! Run-length encoding, with Golly's `#CXRLE` line for the place and the generation.

use std::io::{self, Write};

use glam::I64Vec2;

use super::contents::{Cells, Heading, Placement, States};
use super::line::{Line, Lines};
use super::plaintext;
use crate::error::Result;
use crate::formats::text::{WORD, excerpt};
use crate::systems::life::bitmap::MAX_SIDE;
use crate::systems::life::pattern::Pattern;

/// The longest line that is written, by the format's custom.
const LINE_LENGTH: usize = 70;
const MOST_NOTED_KEYS: usize = 4;

/// Whether a file is RLE, given its first line that is no comment. Plaintext has none of these marks.
pub(super) fn starts_with(line: Line) -> bool {
    is_header(&line) || line.rest().iter().any(|byte| matches!(byte, b'0'..=b'9' | b'b' | b'$' | b'!'))
}

fn is_header(line: &Line) -> bool {
    let mut line = *line;
    line.take_key("x")
}

pub(super) struct Runs<'a> {
    lines: Lines<'a>,
    /// What the header states, if there is one.
    pub(super) size: Option<I64Vec2>,
}

pub(super) fn open(mut lines: Lines<'_>) -> Result<(Heading<'_>, Runs<'_>)> {
    let mut heading = Heading::default();
    let mut position = None;
    // Golly heeds these lines only at the very top, and takes them for comments further down.
    while let Some(mut line) = lines.next_if(|line| line.rest().starts_with(b"#CXRLE")) {
        while !line.is_blank() {
            if line.take_key("Pos") {
                let x = line.coordinate()?;
                line.expect(",")?;
                position = Some(I64Vec2::new(x, line.coordinate()?));
            } else if line.take_key("Gen") {
                heading.generation = line.generation()?;
            } else {
                line.skip_word();
            }
        }
    }
    while let Some(mut line) = lines.next_if(|line| line.is_comment() || plaintext::is_comment(line)) {
        if line.take("#r ") {
            heading.rule = Some(line);
        }
    }
    let header = lines.next_if(is_header);
    let size = header.map(|line| parse_header(line, &mut heading)).transpose()?;
    let unplaced = size.map_or(Placement::Centred(I64Vec2::ZERO), Placement::Stated);
    heading.placement = position.map_or(unplaced, Placement::At);
    if !lines.clone().any(|line| !line.is_comment() && line.rest().contains(&b'!')) {
        heading.notes.push("the RLE does not end in `!`, so it may be cut short".to_owned());
    }
    Ok((heading, Runs { lines, size }))
}

/// Reads `x = 3, y = 3, rule = B3/S23`, and returns the size. It may be overstated, so the cells are what counts.
fn parse_header<'a>(mut line: Line<'a>, heading: &mut Heading<'a>) -> Result<I64Vec2> {
    let mut side = |key, what| -> Result<i64> {
        line.expect(key)?;
        line.expect("=")?;
        let length = line.number(what, i32::MAX.into())?;
        line.take(",");
        Ok(length)
    };
    let size = I64Vec2::new(side("x", "a width")?, side("y", "a height")?);
    while !line.is_blank() {
        let length = line.rest().iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let key = excerpt(&String::from_utf8_lossy(&line.rest()[..length]), WORD);
        line = line.after(length);
        line.expect("=")?;
        let (value, rest) = line.split_at_next_key();
        if key.eq_ignore_ascii_case("rule") {
            heading.rule = Some(value);
        } else if heading.notes.len() < MOST_NOTED_KEYS {
            heading.notes.push(format!("the header's key {key:?} is ignored, as in Golly"));
        }
        line = rest;
    }
    Ok(size)
}

impl Cells for Runs<'_> {
    fn runs(&self, states: States, visit: &mut dyn FnMut(i64, i64, i64)) -> Result<()> {
        let (mut x, mut y) = (0, 0);
        // Kept from line to line: some programs wrap in the middle of a count.
        let mut count = None;
        let mut last_line = None;
        for line in self.lines.clone().filter(|line| !line.is_comment()) {
            last_line = Some(line);
            for (index, &byte) in line.rest().iter().enumerate() {
                let here = || line.after(index);
                let too_large = |what| {
                    here().error(format!(
                        "{what} is past the limit of {MAX_SIDE} cells a side and 65536x65536 in all"
                    ))
                };
                let state = match byte {
                    b' ' | b'\t' => continue,
                    b'!' => return Ok(()),
                    b'0'..=b'9' => {
                        let longer = 10 * count.unwrap_or(0) + i64::from(byte - b'0');
                        if longer > MAX_SIDE {
                            return Err(too_large("a run count"));
                        }
                        count = Some(longer);
                        continue;
                    }
                    b'b' | b'.' | b'$' => 0,
                    b'o' => 1,
                    b'A'..=b'X' => i64::from(byte - b'A') + 1,
                    // Old collections mark some live cells with these, and Golly obliges.
                    b'p'..=b'y' if self.size.is_some() => match line.rest().get(index + 1) {
                        Some(&low @ b'A'..=b'X') => 24 * i64::from(byte - b'o') + i64::from(low - b'A') + 1,
                        _ => 1,
                    },
                    _ => return Err(here().unexpected("RLE: a count, `b`, `o`, `$` or `!`")),
                };
                let length = count.take().unwrap_or(1);
                if length == 0 {
                    return Err(here().error("a run has a count of 0; leave the run out"));
                }
                if states.is_alive(state).map_err(|cause| here().error(cause))? {
                    visit(x, y, length);
                }
                (x, y) = if byte == b'$' { (0, y + length) } else { (x + length, y) };
                if x > MAX_SIDE || y > MAX_SIDE {
                    return Err(too_large("the pattern"));
                }
            }
        }
        match (count, last_line) {
            (Some(_), Some(line)) => Err(line.after(line.rest().len()).error("the file ends after a count")),
            _ => Ok(()),
        }
    }
}

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    let rect = pattern.cells.rect();
    writeln!(out, "#CXRLE Pos={},{} Gen={}", rect.start.x, rect.start.y, pattern.generation)?;
    writeln!(out, "x = {}, y = {}, rule = {}", rect.width(), rect.height(), pattern.rule())?;
    let mut wrapper = Wrapper { out, line: Vec::new() };
    let mut at = rect.start;
    for y in rect.rows() {
        for (x, length) in pattern.cells.row(y).runs() {
            if y > at.y {
                wrapper.run(y - at.y, b'$')?;
                at.x = rect.start.x;
            }
            wrapper.run(x - at.x, b'b')?;
            wrapper.run(length, b'o')?;
            at = I64Vec2::new(x + length, y);
        }
    }
    wrapper.run(1, b'!')?;
    wrapper.end_line(wrapper.line.len())
}

/// Fills lines with runs, and never splits one.
struct Wrapper<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl Wrapper<'_> {
    fn run(&mut self, length: i64, tag: u8) -> io::Result<()> {
        let before = self.line.len();
        match length {
            0 => {}
            1 => self.line.push(tag),
            // Nearly every run of a soup, and far quicker than formatting.
            2..=9 => self.line.extend([b'0' + length as u8, tag]),
            _ => write!(self.line, "{length}{}", char::from(tag))?,
        }
        if self.line.len() > LINE_LENGTH { self.end_line(before) } else { Ok(()) }
    }

    fn end_line(&mut self, length: usize) -> io::Result<()> {
        self.out.write_all(self.line.drain(..length).as_slice())?;
        self.out.write_all(b"\n")
    }
}
