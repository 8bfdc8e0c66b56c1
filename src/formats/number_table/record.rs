//! A table's lines, each cut into cells and known as a comment or not.

use std::vec;

use csv::StringRecord;

use super::MAX_COLUMNS;
use super::number::number;
use super::split::{MAX_CELL_LINES, Separator, Splitter, bare, filled};
use crate::error::{Result, refuse};
use crate::formats::{Input, Lines};

const COMMENT_MARKS: [&str; 5] = ["#", "%", "!", "//", "```"];
/// A row that starts with one of these is broken, and no comment.
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"];
/// The top of a table, which shows its layout, ends after so many lines of numbers, lines or bytes.
const TOP_ROWS: usize = 200;
pub(super) const TOP_LINES: usize = 100_000;
const TOP_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Content,
    Comment,
    /// It starts with a comment's mark and no space, as a name such as `#2` does too.
    Marked,
}

/// A line that is not blank, or several that a quoted cell joins.
pub(crate) struct Record {
    /// The first line's number, from 1.
    pub(crate) line: usize,
    pub(super) kind: Kind,
    /// Without a comment's mark.
    pub(super) text: String,
    cells: StringRecord,
}

impl Record {
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", bare)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(bare)
    }

    /// The number of cells, with any empty ones at the end.
    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells, without those.
    pub(super) fn filled(&self) -> usize {
        filled(&self.cells)
    }

    pub(super) fn numbers(&self) -> usize {
        self.cells().filter_map(number).count()
    }

    /// A title may hold a number or two, but not mostly numbers.
    pub(super) fn is_mostly_numbers(&self) -> bool {
        let numbers = self.numbers();
        numbers >= 3 || 2 * numbers > self.cells().filter(|cell| !cell.is_empty()).count()
    }
}

type Line = Result<(usize, String)>;

pub(super) struct Records<'a> {
    /// The lines that chose the separator. None is left once the table is open.
    top: vec::IntoIter<(usize, String)>,
    lines: Lines<'a>,
    pub(super) splitter: Splitter,
}

impl<'a> Records<'a> {
    /// The records at the top of a file, and the rest.
    pub(super) fn open(input: Input<'a>) -> Result<(Vec<Record>, Self)> {
        let (mut lines, mut top) = (Lines::new(input)?, Vec::new());
        let (mut rows, mut bytes) = (0, 0);
        while rows < TOP_ROWS
            && top.len() < TOP_LINES
            && bytes < TOP_BYTES
            && let Some((line, text)) = lines.next().transpose()?
        {
            let (kind, rest) = classify(&text);
            let first_words = rest.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty()).take(8);
            rows += usize::from(kind == Kind::Content && first_words.filter_map(number).count() >= 2);
            bytes += text.len();
            top.push((line, text));
        }
        let of_kind = |wanted: Kind| {
            top.iter().map(|(_, text)| text.as_str()).filter(move |text| classify(text).0 == wanted)
        };
        let voters: Vec<&str> =
            of_kind(Kind::Content).chain(of_kind(Kind::Marked)).map(before_remark).collect();
        let (splitter, last) = (Splitter::best_for(&voters), top.len());
        let mut rest = Self { top: top.into_iter(), lines, splitter };
        let mut records: Vec<Record> = Vec::new();
        while records.last().is_none_or(|record| record.line < last)
            && let Some(record) = rest.next().transpose()?
        {
            records.push(record);
        }
        Ok((records, rest))
    }

    /// The line of a row that has `skipped` rows before it, found without converting a number. Rows that are not
    /// plainly so are not counted.
    pub(super) fn find_row(&mut self, skipped: usize) -> Result<Option<usize>> {
        let is_numeric =
            |word: &&[u8]| matches!(word, [b'0'..=b'9', ..] | [b'+' | b'-' | b'.', .., b'0'..=b'9']);
        self.lines.find_ahead(skipped, |line| {
            let words = line.as_bytes().split(|byte| matches!(byte, b' ' | b'\t' | b',' | b';' | b'"'));
            // No comment starts with a digit.
            (line.starts_with(|c: char| c.is_ascii_digit()) || classify(line).0 == Kind::Content)
                && words.filter(is_numeric).nth(1).is_some()
        })
    }

    fn next_line(&mut self) -> Option<Line> {
        self.top.next().map(Ok).or_else(|| self.lines.next())
    }

    fn record(&mut self, line: usize, mut text: String) -> Result<Record> {
        let (kind, rest) = classify(&text);
        let mut cells = self.splitter.split(if kind == Kind::Comment { rest } else { &text });
        if kind != Kind::Content {
            return Ok(Record { line, kind, text: rest.to_owned(), cells });
        }
        for joined in 1.. {
            if may_have_remark(&text) && self.remove_remark(&mut cells) || !self.splitter.is_quote_open() {
                break;
            }
            // A stray quote must not swallow the rows below it.
            let is_row = |splitter: &mut Splitter, more: &str| {
                let quoted = more.split('"').next().unwrap_or_default();
                splitter.split(quoted).iter().filter_map(|cell| number(bare(cell))).count() >= 3
            };
            match self.next_line().transpose()? {
                Some((_, more)) if joined < MAX_CELL_LINES && !is_row(&mut self.splitter, &more) => {
                    text.extend(["\n", &more]);
                }
                _ => refuse!(
                    "line {line} opens a quote that is not closed before the next row; close or remove it"
                ),
            }
            cells = self.splitter.split(&text);
            if cells.iter().any(|cell| {
                cell.contains('\n') && is_row(&mut Splitter::new(self.splitter.separator()), cell)
            }) {
                refuse!("line {line} has a row of numbers inside quotes; remove the quotes");
            }
        }
        if filled(&cells) > MAX_COLUMNS {
            refuse!("line {line} has more than {MAX_COLUMNS} columns, which is the limit");
        }
        Ok(Record { line, kind, text, cells })
    }

    /// Cuts off a `#` and what follows it, if a number comes before. So `Star #1` is a name.
    fn remove_remark(&self, cells: &mut StringRecord) -> bool {
        let mark = if self.splitter.separator() == Separator::Spaces { "#" } else { "# " };
        let mut after_a_number = false;
        let start = cells.iter().map(str::trim).enumerate().find_map(|(column, cell)| {
            if after_a_number && cell.starts_with(mark) && !SPREADSHEET_ERRORS.contains(&cell) {
                return Some((column, String::new()));
            }
            after_a_number |= number(bare(cell)).is_some();
            let (before, _) = cell.split_once(" #").or_else(|| cell.split_once("\t#"))?;
            number(bare(before)).map(|_| (column, before.to_owned()))
        });
        let Some((column, kept)) = start else { return false };
        cells.truncate(column);
        cells.extend(Some(kept).filter(|kept| !kept.is_empty()));
        true
    }
}

impl Iterator for Records<'_> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = std::iter::from_fn(|| self.next_line())
            .find(|line| !line.as_ref().is_ok_and(|(_, text)| is_blank(text)))?;
        Some(next.and_then(|(line, text)| self.record(line, text)))
    }
}

/// Whether a line holds only empty cells, or is ruled, as under a header.
fn is_blank(line: &str) -> bool {
    let only = |marks: &str| line.chars().all(|c| c.is_whitespace() || marks.contains(c));
    only(",;\"\u{feff}\x1a") && line.matches('"').count().is_multiple_of(2)
        || only("-=") && (line.contains("---") || line.contains("==="))
}

/// The kind of a line, and what follows its comment's mark.
fn classify(line: &str) -> (Kind, &str) {
    let start = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    match COMMENT_MARKS.iter().find_map(|mark| start.strip_prefix(mark)) {
        Some(_) if SPREADSHEET_ERRORS.iter().any(|error| start.starts_with(error)) => (Kind::Content, line),
        Some(rest) if !rest.starts_with(|c: char| !c.is_whitespace()) => (Kind::Comment, rest),
        // The mark is in the second cell, and the first is empty.
        Some(rest) if line.starts_with('\t') && rest.contains('\t') => (Kind::Content, line),
        Some(rest) => (Kind::Marked, rest),
        None => (Kind::Content, line),
    }
}

/// Whether a `#` follows a space or a tab, outside quotes.
fn may_have_remark(line: &str) -> bool {
    line.contains('#') && line.split('"').step_by(2).any(|part| part.contains(" #") || part.contains("\t#"))
}

/// The words of a remark have no say in the choice of a separator.
fn before_remark(line: &str) -> &str {
    line.split_once(" # ").map_or(line, |(before, _)| before)
}
