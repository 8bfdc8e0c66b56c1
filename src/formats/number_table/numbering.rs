//! Lines that number the columns, as pandas writes for a frame that has no names.

use super::number;
use super::record::Record;

/// So many columns do not count up by chance.
const TELLING_WIDTH: usize = 6;

/// If the line counts from 0, how many cells of the frame's index come first. They are empty, or name the index.
pub(super) fn index_columns(record: &Record) -> Option<usize> {
    let index = record.cells().take_while(|cell| number(cell).is_none()).count();
    let counts = record.cells().skip(index).enumerate().all(|(column, cell)| cell == column.to_string());
    let is_bare = record.cells().take(index).all(str::is_empty);
    (counts && (is_bare || record.len() - index >= TELLING_WIDTH)).then_some(index)
}

/// A note on a line that counts from 1, or out of order, as it does once a frame's columns have been picked.
pub(super) fn doubt(record: &Record) -> Option<String> {
    let cells = record.cells().skip_while(|cell| number(cell).is_none());
    let mut numbers = cells.map(|cell| cell.parse::<u16>().ok()).collect::<Option<Vec<_>>>()?;
    numbers.sort_unstable();
    let counts = numbers.len() >= TELLING_WIDTH
        && numbers[0] <= 1
        && numbers.windows(2).all(|pair| pair[1] - pair[0] == 1);
    counts.then(|| {
        format!(
            "line {} could number the columns, but is read as a row; if it is a header, put names there",
            record.line
        )
    })
}
