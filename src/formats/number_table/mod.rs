//! Tables of numbers as people really save them. No line is dropped or adopted on a guess.
//!
//! Cells are separated by spaces, tabs, commas or semicolons, and may be quoted. Above the first row there may be
//! titles, comments, a few numbers such as N and t, and a [`Header`]. Below a header or a row, each line is a
//! row, a comment or an error. A cell need be a number only if its column is read, so rows may carry labels.

mod marks;
pub(crate) mod names;
mod number;
mod numbering;
mod record;
mod split;
mod totals;

use self::marks::DecimalMarks;
use self::names::{Header, Places};
pub(super) use self::number::number;
pub(crate) use self::record::Record;
use self::record::{Kind, Records, TOP_LINES};
use self::split::{Separator, Splitter};
use self::totals::Totals;
use super::text::{LINE, WORD, excerpt};
use super::{Input, Reading};
use crate::error::{Error, Result, refuse};

/// The most cells in a row.
pub(crate) const MAX_COLUMNS: usize = 4096;
const AS_A_COMMENT: &str = "if the line is no row, begin it with `# `";

/// A table of which only the top has been read.
pub(crate) struct NumberTable<'a> {
    top: Vec<Record>,
    rest: Records<'a>,
    /// The places in `top` of the short lines of numbers that come before the rows.
    leading: Vec<usize>,
    /// The place of the first line after those that is mostly numbers.
    first: usize,
    /// The place of the header.
    header: Option<usize>,
    shape: Shape,
    notes: Vec<String>,
}

/// What the rows are like.
struct Shape {
    /// The number of columns, up to the last that is not empty.
    width: usize,
    /// The first row's line, and its number of cells with any empty ones at the end.
    line: usize,
    cells: usize,
    starts_with_name: bool,
    separator: Separator,
}

impl Shape {
    fn fits(&self, record: &Record) -> bool {
        record.filled() == self.width || record.len() == self.cells
    }
}

impl<'a> NumberTable<'a> {
    pub(crate) fn open(input: Input<'a>) -> Result<Self> {
        let (top, rest) = Records::open(input)?;
        let of_kind = |kind| {
            Vec::from_iter((0..top.len()).filter(|&at| top[at].kind == kind && top[at].is_mostly_numbers()))
        };
        let numeric = Some(of_kind(Kind::Content))
            .filter(|lines| !lines.is_empty())
            .unwrap_or_else(|| of_kind(Kind::Marked));
        match (numeric.first(), top.last()) {
            (Some(_), _) => {}
            (None, Some(last)) if last.line >= TOP_LINES => {
                refuse!("none of the first {TOP_LINES} lines is a row of numbers")
            }
            (None, Some(last)) => {
                refuse!(
                    "no line is a row of numbers; line {} reads {:?}",
                    last.line,
                    excerpt(&last.text, LINE)
                )
            }
            (None, None) => refuse!("the file is empty (line 1 has nothing on it)"),
        }
        // Up to three numbers may lead, on lines that are narrower than the next.
        let leads = |&count: &usize| {
            let (lines, next) = (numeric[..count].iter().map(|&at| &top[at]), &top[numeric[count]]);
            lines.clone().map(Record::len).sum::<usize>() <= 3
                && lines.clone().all(|line| line.numbers() == line.len() && line.len() < next.filled())
        };
        let (leading, rows) = numeric.split_at((0..numeric.len().min(4)).rfind(leads).unwrap_or(0));
        let (first, row) = (rows[0], &top[rows[0]]);
        let alike = rows.iter().map(|&at| &top[at]).filter(|other| other.len() == row.len());
        let shape = Shape {
            width: alike.map(Record::filled).max().unwrap_or(0),
            line: row.line,
            cells: row.len(),
            starts_with_name: number(row.cell(0)).is_none(),
            separator: rest.splitter.separator(),
        };
        Ok(Self { leading: leading.to_vec(), first, header: None, shape, notes: Vec::new(), top, rest })
    }

    pub(crate) fn width(&self) -> usize {
        self.shape.width
    }

    pub(crate) fn first_line(&self) -> usize {
        self.shape.line
    }

    /// The numbers on short lines above the rows, such as N and t, each with its line.
    pub(crate) fn leading_numbers(&self) -> Vec<(usize, f64)> {
        let records = self.leading.iter().map(|&at| &self.top[at]);
        records
            .flat_map(|record| record.cells().filter_map(number).map(|value| (record.line, value)))
            .collect()
    }

    /// The lines above the first row, without the marks of comments.
    pub(crate) fn preamble(&self) -> impl Iterator<Item = &str> {
        self.top[..self.first].iter().map(|record| record.text.trim())
    }

    /// The first lines of numbers, of any width.
    pub(super) fn first_numbers(&self) -> impl Iterator<Item = Vec<f64>> {
        let start = self.leading.first().unwrap_or(&self.first);
        let content = self.top[*start..].iter().filter(|record| record.kind == Kind::Content);
        content.map(|record| record.cells().filter_map(number).collect())
    }

    /// Finds the header, and returns its line and what `understand` makes of it. pandas' default header, which
    /// numbers the columns from 0, is skipped with a note.
    pub(crate) fn header(
        &mut self,
        understand: impl Fn(&Header) -> Result<Places>,
    ) -> Option<(usize, Result<Places>)> {
        let separators = [self.shape.separator, Separator::Character(b','), Separator::Spaces];
        let mut splitters = separators.map(Splitter::new);
        let headers = self.top[..self.first].iter().enumerate().filter_map(|(at, record)| {
            Some((at, understand(&Header::of(record, &mut splitters, self.shape.width)?)))
        });
        // Of those that are not understood, a lower one could be a broken row, which must not be skipped.
        let rank = |(at, places): &(usize, Result<Places>)| match places {
            Ok(_) => (2, *at),
            Err(_) if self.top[*at].kind == Kind::Content => (1, self.first - at),
            Err(_) => (0, *at),
        };
        if let Some((at, places)) = headers.max_by_key(rank) {
            self.header = Some(at);
            return Some((self.top[at].line, places));
        }
        let row = &self.top[self.first];
        let rows_follow = self.top[self.first + 1..].iter().any(|record| record.kind == Kind::Content);
        if !rows_follow || !self.leading.is_empty() {
            return None;
        }
        if numbering::index_columns(row).is_some() {
            self.header = Some(self.first);
            self.notes.push(format!(
                "line {} numbers the columns, and is skipped as a header; if it is a row, write its 0 as 0.0",
                row.line
            ));
        } else {
            self.notes.extend(numbering::doubt(row));
        }
        None
    }

    /// Whether a header that numbers the columns leaves out the first, which is then pandas' index.
    pub(crate) fn has_index(&self) -> bool {
        self.header == Some(self.first) && numbering::index_columns(&self.top[self.first]) == Some(1)
    }

    /// Reads 1 to `most` rows, as `convert` makes them of each record and its values at `places`. A quantity
    /// with no place is zero. Call [`header`](Self::header) first.
    pub(crate) fn rows<T>(
        self,
        places: &Places,
        most: usize,
        mut convert: impl FnMut(&Record, [f64; 7]) -> Result<T>,
    ) -> Result<Reading<Vec<T>>> {
        let Self { top, mut rest, leading, first, header, shape, mut notes } = self;
        let start = header.map_or(0, |at| at + 1);
        let too_many =
            |line| Error::Input(format!("line {line}: the table is past the limit of {most} rows"));
        let in_top = top[start.max(first)..].iter().filter(|record| record.kind == Kind::Content).count();
        if in_top <= most
            && let Some(line) = rest.find_row(most - in_top)?
        {
            return Err(too_many(line));
        }
        let numbered = (header == Some(first)).then(|| top[first].text.clone());
        let may_lead = header.is_none_or(|at| top[at].kind != Kind::Content);
        let first_is_number: Vec<bool> = top[first].cells().map(|cell| number(cell).is_some()).collect();
        let (mut rows, mut left_out) = (Vec::new(), None);
        let (mut marks, mut totals) = (DecimalMarks::default(), Totals::default());
        for (at, record) in top.into_iter().map(Ok).chain(rest).enumerate().skip(start) {
            let record = record?;
            let may_be_title = at < first && header.is_none() && rows.is_empty();
            match record.kind {
                Kind::Content if may_lead && leading.contains(&at) => continue,
                Kind::Content if may_be_title && is_title(&record, &shape, &first_is_number) => continue,
                Kind::Content => {}
                _ if is_named_like_a_comment(&record, &shape, places)? => {}
                _ => {
                    if left_out.is_none() && shape.fits(&record) && record.is_mostly_numbers() {
                        left_out = Some(record.line);
                    }
                    continue;
                }
            }
            if rows.len() == most {
                return Err(too_many(record.line));
            }
            if numbered.as_deref() == Some(record.text.trim_start_matches('\u{feff}')) {
                refuse!(
                    "line {} repeats the header; remove it, or if it is a row, write its 0 as 0.0",
                    record.line
                );
            }
            let values = values(&record, &shape, places)?;
            marks.note(&record)?;
            totals.add(&record, &values)?;
            if rows.len() == rows.capacity() {
                // The list is about to double.
                crate::host::require_memory(2 * size_of_val(&rows[..]) as u64, "the rest of the table")?;
            }
            rows.push(convert(&record, values)?);
        }
        marks.require_plain(shape.separator)?;
        if rows.is_empty() {
            refuse!("no line is a row of numbers; line {} is a comment", shape.line);
        }
        notes.extend(
            left_out.map(|line| format!("line {line} is like a row, but is a comment, and is left out")),
        );
        notes.extend(totals.finish()?);
        Ok(Reading { value: rows, layout: names::describe(places), notes })
    }

    /// Shows `visit` each number with its line, for a format that is no grid of rows and columns.
    pub(super) fn each_number(self, mut visit: impl FnMut(usize, f64) -> Result<()>) -> Result<()> {
        let (start, mut marks) = (*self.leading.first().unwrap_or(&self.first), DecimalMarks::default());
        for record in self.top.into_iter().map(Ok).chain(self.rest).skip(start) {
            let record = record?;
            if record.kind == Kind::Content {
                marks.note(&record)?;
                (0..record.filled()).try_for_each(|column| visit(record.line, value(&record, column)?))?;
            }
        }
        marks.require_plain(self.shape.separator)
    }
}

/// Whether a line above the first row, in a table with no header, cannot be a row that has lost some cells.
fn is_title(record: &Record, shape: &Shape, first_is_number: &[bool]) -> bool {
    // A spreadsheet pads a title with empty cells.
    let is_padded_title = record.filled() == 1 && !shape.starts_with_name;
    let is_alike = |(cell, &is_number): (&str, &bool)| cell.is_empty() || number(cell).is_some() == is_number;
    let starts_like_a_row = record.numbers() > 0 && record.cells().zip(first_is_number).all(is_alike);
    is_padded_title || !(shape.fits(record) || starts_like_a_row)
}

/// Whether a line that starts with a comment's mark is a row with a name such as `#2`. It is refused if it could
/// as well be that as a row that has been commented out.
fn is_named_like_a_comment(record: &Record, shape: &Shape, places: &Places) -> Result<bool> {
    let (name, is_csv) = (record.cell(0), shape.separator != Separator::Spaces);
    let is_numbered = name.strip_prefix('#').is_some_and(|digits| digits.parse::<u64>().is_ok());
    let is_like_a_row = match (is_numbered, is_csv) {
        (true, true) => record.len() > 1,
        (true, false) => record.is_mostly_numbers(),
        (false, _) => is_csv && shape.fits(record) && record.numbers() > 0,
    };
    if record.kind != Kind::Marked || !is_like_a_row || places.contains(&Some(0)) {
        return Ok(false);
    }
    if !(is_numbered && shape.starts_with_name) {
        refuse!(
            "line {} could be a comment, or a row named {:?}; put a space after its mark to leave it out, or put the \
             name in quotes",
            record.line,
            excerpt(name, WORD)
        );
    }
    Ok(true)
}

fn values(record: &Record, shape: &Shape, places: &Places) -> Result<[f64; 7]> {
    let advised = |error: Error| match error {
        Error::Input(cause) if !record.is_mostly_numbers() => {
            Error::Input(format!("{cause}; {AS_A_COMMENT}"))
        }
        other => other,
    };
    if !shape.fits(record) {
        let (line, found, Shape { width, line: first, .. }) = (record.line, record.filled(), shape);
        let hint = if found < *width && record.is_mostly_numbers() { "; is it cut short?" } else { "" };
        let cause = format!("line {line} has {found} columns, but line {first} has {width}{hint}");
        return Err(advised(Error::Input(cause)));
    }
    let mut values = [0.0; 7];
    for (slot, place) in values.iter_mut().zip(places) {
        *slot = place.map_or(Ok(0.0), |column| value(record, column)).map_err(advised)?;
    }
    Ok(values)
}

fn value(record: &Record, column: usize) -> Result<f64> {
    let (cell, line, column) = (record.cell(column), record.line, column + 1);
    match number(cell) {
        Some(value) if value.is_finite() => Ok(value),
        _ if cell.is_empty() => refuse!("line {line}, column {column}: the cell is empty; give it a number"),
        _ => refuse!("line {line}, column {column}: `{}` is not a finite number", excerpt(cell, WORD)),
    }
}
