//! Named columns of numbers, written as CSV.

use std::io;
use std::path::Path;

use super::atomic;
use crate::error::Result;

/// Writes a header of the columns' names, then their values without loss. A column that is shorter than
/// the others ends in empty cells.
pub(crate) fn write_csv(path: &Path, columns: &[(&str, &[f64])]) -> Result<()> {
    atomic::write(path, |out| encode(out, columns))
}

/// Writes a table by rows. A row that ends early leaves its last cells empty.
pub(crate) fn write_rows<'a>(
    path: &Path,
    names: impl Iterator<Item = &'a str>,
    rows: impl Iterator<Item = Vec<f64>>,
) -> Result<()> {
    let names: Vec<&str> = names.collect();
    atomic::write(path, |out| {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(&names)?;
        for row in rows {
            writer.write_record(
                (0..names.len()).map(|at| row.get(at).copied().map(cell).unwrap_or_default()),
            )?;
        }
        writer.flush()
    })
}

pub(crate) fn encode(out: &mut dyn io::Write, columns: &[(&str, &[f64])]) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(columns.iter().map(|(name, _)| name))?;
    for row in 0..columns.iter().map(|(_, values)| values.len()).max().unwrap_or(0) {
        let cells = columns.iter().map(|(_, values)| values.get(row).copied().map(cell).unwrap_or_default());
        writer.write_record(cells)?;
    }
    writer.flush()
}

/// The fewest digits that read back as `value`, with an exponent only where zeros would pile up.
fn cell(value: f64) -> String {
    if value == 0.0 || (1e-4..1e16).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_quoted_and_numbers_are_short_and_exact() {
        let mut bytes = Vec::new();
        encode(&mut bytes, &[("n", &[0.0, 1024.0, 3.0]), ("a, b", &[0.1 + 0.2, -1e-30])]).unwrap();
        assert_eq!(String::from_utf8(bytes).unwrap(), "n,\"a, b\"\n0,0.30000000000000004\n1024,-1e-30\n3,\n");
    }
}
