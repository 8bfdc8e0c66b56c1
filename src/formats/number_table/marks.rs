//! Whether the points and commas in a table's numbers mark decimals, or might group thousands.

use super::number;
use super::record::Record;
use super::split::Separator;
use crate::error::{Result, refuse};
use crate::formats::text::{WORD, excerpt};

#[derive(Default)]
pub(super) struct DecimalMarks {
    /// The line and text of the first number with a point, and of the first with a comma.
    first: [Option<(usize, String)>; 2],
    /// Whether some number, such as `0,125` or `1,5`, shows that its mark groups nothing.
    proven: bool,
}

impl DecimalMarks {
    /// Refuses a second kind of mark.
    pub(super) fn note(&mut self, record: &Record) -> Result<()> {
        for cell in record.cells() {
            let is_new =
                |(first, mark): (&Option<_>, char)| (first.is_none() || !self.proven) && cell.contains(mark);
            if self.first.iter().zip(['.', ',']).any(is_new) && number(cell).is_some() {
                self.note_number(record.line, cell)?;
            }
        }
        Ok(())
    }

    fn note_number(&mut self, line: usize, cell: &str) -> Result<()> {
        for (first, mark) in self.first.iter_mut().zip(['.', ',']) {
            if first.is_none() && cell.contains(mark) {
                *first = Some((line, excerpt(cell, WORD)));
            }
        }
        self.proven = self.proven || !may_be_grouped(cell);
        if let [Some((point_line, point)), Some((comma_line, comma))] = &self.first {
            refuse!(
                "line {comma_line} has `{comma}` and line {point_line} has `{point}`, so a comma could mark \
                 decimals or thousands; save the numbers with one decimal mark and no grouping"
            );
        }
        Ok(())
    }

    /// Refuses a table in which every mark may group thousands. A point is doubted only between semicolons,
    /// which spreadsheets write where a comma marks the decimals.
    pub(super) fn require_plain(&self, separator: Separator) -> Result<()> {
        let [point, comma] = &self.first;
        let doubted = comma.as_ref().or(point.as_ref().filter(|_| separator == Separator::Character(b';')));
        match doubted {
            Some((line, cell)) if !self.proven => refuse!(
                "line {line}: the mark in `{cell}` could be for decimals or thousands, and no other number \
                 shows which; save the numbers with no grouping, or write `{cell}0` if it has decimals"
            ),
            _ => Ok(()),
        }
    }
}

fn may_be_grouped(cell: &str) -> bool {
    let digits = cell.trim_start_matches(['+', '-', '\u{2212}']);
    digits.split_once(['.', ',']).is_some_and(|(thousands, rest)| {
        (1..=3).contains(&thousands.len())
            && !thousands.starts_with('0')
            && rest.len() == 3
            && rest.bytes().all(|byte| byte.is_ascii_digit())
    })
}
