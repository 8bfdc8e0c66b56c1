//! Tables of numbers as people really save them.
//!
//! Cells are separated by spaces, tabs, commas or semicolons, and may be quoted. The reader takes byte-order
//! marks, UTF-16, any line ending, comments, blank lines, titles, a header, decimal commas and Fortran
//! exponents. A cell that is no finite number is an error only when its column is asked for, so a table
//! may carry labels.

mod dialect;
mod marks;

use std::collections::VecDeque;

pub(super) use self::dialect::number;
use self::dialect::{Line, Separator};
use self::marks::DecimalMarks;
use super::text::{LINE, WORD, excerpt};
use super::{Input, Lines};
use crate::error::{Result, refuse};

/// The most cells in a row.
pub(crate) const MAX_COLUMNS: usize = 4096;
/// How much of the start of a file decides its separator.
const SAMPLE_BYTES: usize = 256 << 10;
/// The most lines of titles and comments above the numbers that are kept, counting from the numbers up.
const MAX_PREAMBLE: usize = 256;

/// The rows of a text file, which need not be of one length, and the lines above them.
#[derive(Debug)]
pub(crate) struct NumberTable {
    separator: Separator,
    /// Titles, comments and headers, the nearest to the numbers last.
    preamble: VecDeque<String>,
    /// Every row's cells; NaN stands for one that is no finite number.
    cells: Vec<f64>,
    /// Each row's line number, and where it ends in `cells`.
    rows: Vec<(usize, usize)>,
    /// For each column, the line and text of its first cell that is no finite number.
    faults: Vec<Option<(usize, String)>>,
}

impl NumberTable {
    /// Reads a table of 1 to `most_rows` rows. Errors name the line.
    pub(crate) fn read(input: Input, most_rows: usize) -> Result<Self> {
        let mut lines = Lines::new(input)?;
        let (mut sample, mut length) = (Vec::new(), 0);
        while length < SAMPLE_BYTES
            && let Some((number, text)) = lines.next().transpose()?
        {
            length += text.len() + 1;
            sample.push((number, text));
        }
        let separator = Separator::of(sample.iter().map(|(_, text)| text.as_str()));
        let mut table = Self {
            separator,
            preamble: VecDeque::new(),
            cells: Vec::new(),
            rows: Vec::new(),
            faults: Vec::new(),
        };
        let mut marks = DecimalMarks::default();
        let mut full_rows = 0;
        for next in sample.into_iter().map(Ok).chain(lines) {
            let (line, text) = next?;
            match Line::of(&text) {
                Line::Comment(comment) if table.rows.is_empty() => table.keep_in_preamble(comment),
                Line::Content(content) if table.rows.is_empty() && !is_data(separator, content) => {
                    table.keep_in_preamble(content);
                }
                Line::Content(content) => {
                    table.push_row(line, content, &mut marks)?;
                    // A line of one number may be part of a header.
                    full_rows += usize::from(table.row(table.len() - 1).len() > 1);
                    if full_rows > most_rows {
                        refuse!("line {line}: the table is past the limit of {most_rows} rows");
                    }
                }
                Line::Comment(_) | Line::Blank => {}
            }
        }
        marks.require_plain(separator)?;
        match table.preamble.back() {
            _ if !table.rows.is_empty() => Ok(table),
            Some(last) => {
                refuse!("no line is a row of numbers; the last one reads `{}`", excerpt(last, LINE))
            }
            None => refuse!("the file is empty (line 1 has nothing on it)"),
        }
    }

    /// The number of rows.
    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    /// One row's cells, with NaN for any that is no finite number: see [`Self::require_numbers`].
    pub(crate) fn row(&self, index: usize) -> &[f64] {
        let start = index.checked_sub(1).map_or(0, |previous| self.rows[previous].1);
        &self.cells[start..self.rows[index].1]
    }

    /// The line of the file, counted from 1, that a row came from.
    pub(crate) fn line(&self, index: usize) -> usize {
        self.rows[index].0
    }

    /// The length that all rows from `first` on share, or an error at the first that differs.
    pub(crate) fn width_from(&self, first: usize) -> Result<usize> {
        let width = self.row(first).len();
        let Some(odd) = (first..self.len()).find(|&index| self.row(index).len() != width) else {
            return Ok(width);
        };
        let (line, found) = (self.line(odd), self.row(odd).len());
        let hint = if odd + 1 == self.len() && found < width { "; is the file cut short?" } else { "" };
        refuse!("line {line} has {found} columns, but line {} has {width}{hint}", self.line(first))
    }

    /// Refuses the table if one of `columns`, counted from 0, holds anything but finite numbers.
    pub(crate) fn require_numbers(&self, columns: impl IntoIterator<Item = usize>) -> Result<()> {
        let faults =
            columns.into_iter().filter_map(|column| Some((self.faults.get(column)?.as_ref()?, column)));
        match faults.min() {
            Some(((line, cell), column)) if cell.is_empty() => {
                refuse!("line {line}, column {}: the cell is empty; give it a number", column + 1)
            }
            Some(((line, cell), column)) => {
                refuse!("line {line}, column {}: `{cell}` is not a finite number", column + 1)
            }
            None => Ok(()),
        }
    }

    /// The titles, comments and headers above the numbers, the nearest first.
    pub(crate) fn preamble(&self) -> impl Iterator<Item = &str> {
        self.preamble.iter().rev().map(String::as_str)
    }

    /// Each line of the preamble read as column names: in lower case, and without units in brackets.
    pub(crate) fn headers(&self) -> impl Iterator<Item = Vec<String>> {
        self.preamble().map(|line| {
            let line = without_brackets(line).to_lowercase();
            // A comment need not use the separator that the numbers do.
            let separator = match self.separator {
                Separator::Character(mark) if line.contains(mark) => self.separator,
                _ if line.contains(',') => Separator::Character(','),
                _ => Separator::Spaces,
            };
            separator.split(&line).take(MAX_COLUMNS).map(|name| name.trim_matches('_').to_owned()).collect()
        })
    }

    fn keep_in_preamble(&mut self, text: &str) {
        if self.preamble.len() == MAX_PREAMBLE {
            self.preamble.pop_front();
        }
        self.preamble.push_back(text.to_owned());
    }

    fn push_row(&mut self, line: usize, content: &str, marks: &mut DecimalMarks) -> Result<()> {
        for (column, cell) in self.separator.split(content).enumerate() {
            check_width(line, column + 1)?;
            if column == self.faults.len() {
                self.faults.push(None);
            }
            let value = number(cell).filter(|value| value.is_finite());
            if value.is_some() {
                marks.note(line, cell)?;
            } else {
                self.faults[column].get_or_insert_with(|| (line, excerpt(cell, WORD)));
            }
            self.cells.push(value.unwrap_or(f64::NAN));
        }
        self.rows.push((line, self.cells.len()));
        Ok(())
    }
}

fn check_width(line: usize, columns: usize) -> Result<()> {
    if columns > MAX_COLUMNS {
        refuse!("line {line} has more than {MAX_COLUMNS} columns, which is the limit");
    }
    Ok(())
}

/// Whether a line above the first row is itself a row: a title may hold a number, but not mostly numbers.
fn is_data(separator: Separator, content: &str) -> bool {
    let cells = separator.split(content).filter(|cell| !cell.is_empty()).take(MAX_COLUMNS);
    let (numbers, words) = cells.fold((0, 0), |(numbers, words), cell| match number(cell) {
        Some(_) => (numbers + 1, words),
        None => (numbers, words + 1),
    });
    // A row with one broken cell must be an error, never a skipped title.
    numbers > words || numbers >= 3
}

fn without_brackets(line: &str) -> String {
    let mut depth = 0_usize;
    let outside = |c: &char| {
        let (opens, closes) = ("([{（［".contains(*c), ")]}）］".contains(*c));
        depth = (depth + usize::from(opens)).saturating_sub(usize::from(closes));
        depth == 0 && !closes
    };
    line.chars().filter(outside).collect()
}
