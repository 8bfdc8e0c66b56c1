//! A spreadsheet's row of totals, which must not become a body.

use super::number;
use super::record::Record;
use crate::error::{Result, refuse};
use crate::formats::text::{WORD, excerpt};

const LABELS: [&str; 16] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "mean",
    "average",
    "avg",
    "totale",
    "totaal",
    "summe",
    "gesamt",
    "somme",
    "suma",
    "итого",
    "合计",
    "合計",
];
const ADVICE: &str = "remove it, or if it is a row like the others";

/// Adds the rows up as they come.
#[derive(Default)]
pub(super) struct Totals {
    sums: [f64; 7],
    magnitudes: [f64; 7],
    rows: usize,
    /// The line of the latest row if it is the sum of those above, and whether it has a cell that is no number.
    last_is_sum: Option<(usize, bool)>,
}

impl Totals {
    /// Refuses a row whose label says that it sums up others.
    pub(super) fn add(&mut self, record: &Record, row: &[f64; 7]) -> Result<()> {
        let has_label = || record.cells().take(record.filled()).any(|cell| number(cell).is_none());
        let is_total = |label: &&str| {
            let label = label.trim_end_matches(':').to_lowercase();
            LABELS.contains(&label.as_str()) || label.starts_with("total ") || label.ends_with(" total")
        };
        if let Some(label) =
            record.cells().filter(|cell| cell.starts_with(char::is_alphabetic)).find(is_total)
        {
            let (line, label) = (record.line, excerpt(label, WORD));
            refuse!("line {line} is called {label:?}, like a row of totals; {ADVICE}, rename it");
        }
        // A spreadsheet may save its sums rounded.
        let agrees = |at: usize| {
            (row[at] - self.sums[at]).abs() <= 1e-4 * self.sums[at].abs() + 1e-12 * self.magnitudes[at]
        };
        let is_sum =
            self.rows >= 2 && (0..7).all(agrees) && row.iter().filter(|&&value| value != 0.0).count() >= 2;
        self.last_is_sum = is_sum.then(|| (record.line, has_label()));
        for (at, value) in row.iter().enumerate() {
            self.sums[at] += value;
            self.magnitudes[at] += value.abs();
        }
        self.rows += 1;
        Ok(())
    }

    /// Refuses a last row that is the sum of the others. A few bare rows can be so by chance, and get a note.
    pub(super) fn finish(self) -> Result<Option<String>> {
        match self.last_is_sum {
            Some((line, has_label)) if has_label || self.rows > 4 => {
                refuse!("line {line} is the sum of the rows above it; {ADVICE}, move it up")
            }
            last => Ok(last.map(|(line, _)| {
                format!("line {line} is the sum of the rows above it, and is read as a row")
            })),
        }
    }
}
