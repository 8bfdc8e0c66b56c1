//! Particle states in files: `.npy` and tables of text to read; those and PLY to write.

use std::io::{self, Write};
use std::path::Path;

use super::scene::MAX_COUNT;
use crate::error::{Result, refuse};
use crate::formats::number_table::NumberTable;
use crate::formats::{self, Input, atomic, npy, snapshot, table};

const NAMES: [&str; 6] = ["x", "y", "z", "vx", "vy", "vz"];
const FLUID_NAMES: [&str; 2] = ["density", "pressure"];
/// Enough for the most particles, with every digit.
const MAX_BYTES: u64 = 2 << 30;

/// Reads rows of `x y z vx vy vz` from a file, or from standard input for `-`. See [`parse_state`].
pub fn read_state(path: &Path) -> Result<Vec<[f64; 6]>> {
    formats::load(path, MAX_BYTES, from_input)
}

/// Parses a NumPy array or a table of text whose columns are `x y z vx vy vz`, or `x y z` for particles
/// at rest. A table with a header may have them in any order, among others.
pub fn parse_state(bytes: &[u8]) -> Result<Vec<[f64; 6]>> {
    from_input(Input::of(bytes))
}

fn from_input(input: Input) -> Result<Vec<[f64; 6]>> {
    if input.start().starts_with(b"ply") {
        refuse!("PLY is written for viewers, and not read; save the state as .npy or .csv");
    }
    if npy::is_npy(input.start()) { from_array(input) } else { from_text(input) }
}

fn check_count(count: usize) -> Result<()> {
    if count > MAX_COUNT {
        refuse!("there are {count} particles, and the limit is {MAX_COUNT}");
    }
    Ok(())
}

fn from_array(input: Input) -> Result<Vec<[f64; 6]>> {
    let shape = npy::shape(input.start())?;
    let [count @ (1..), width @ (3 | 6)] = shape[..] else {
        let shape = npy::describe_shape(&shape);
        refuse!("the shape is {shape}; a state is (N, 6), with the columns x y z vx vy vz, or (N, 3)");
    };
    check_count(count)?;
    let array = npy::parse(&input.bytes()?)?;
    if let Some(at) = array.values.iter().position(|value| !value.is_finite()) {
        refuse!("the value at [{}, {}] is {}; give it a number", at / width, at % width, array.values[at]);
    }
    Ok(array.values.chunks(width).map(|row| pick(row, 0..width)).collect())
}

fn from_text(input: Input) -> Result<Vec<[f64; 6]>> {
    let table = NumberTable::read(input, MAX_COUNT)?;
    check_count(table.len())?;
    let width = table.width_from(0)?;
    let columns = match table.headers().find_map(|names| named_columns(&names, width).transpose()) {
        Some(columns) => columns?,
        None if width == 3 || width == 6 => (0..width).collect(),
        None => refuse!("there are {width} columns, not `x y z vx vy vz` or `x y z`; name them in a header"),
    };
    table.require_numbers(columns.iter().copied())?;
    Ok((0..table.len()).map(|row| pick(table.row(row), columns.iter().copied())).collect())
}

/// The columns that a line of `names` gives to the position and perhaps the velocity, if it is a header.
fn named_columns(names: &[String], width: usize) -> Result<Option<Vec<usize>>> {
    // A snapshot's quantities begin with the mass, which a particle here does not have.
    let known: Vec<_> = names.iter().map(|name| snapshot::quantity(name)?.checked_sub(1)).collect();
    let named = known.iter().flatten().count();
    if names.len() != width || named < 2 {
        return Ok(None);
    }
    let wanted = if known.iter().flatten().all(|&quantity| quantity < 3) { 3 } else { 6 };
    if wanted == 3 && width == 6 {
        refuse!("the header names no velocity; call those columns vx, vy and vz, or remove them");
    }
    let column = |quantity| {
        let mut columns = (0..width).filter(|&column| known[column] == Some(quantity));
        match (columns.next(), columns.next()) {
            (Some(column), None) => Ok(column),
            _ => refuse!("the header must have exactly one column `{}`; rename them", NAMES[quantity]),
        }
    };
    (0..wanted).map(column).collect::<Result<_>>().map(Some)
}

fn pick(row: &[f64], columns: impl Iterator<Item = usize>) -> [f64; 6] {
    let mut picked = [0.0; 6];
    picked.iter_mut().zip(columns).for_each(|(value, column)| *value = row[column]);
    picked
}

#[derive(Clone, Copy)]
enum Format {
    Npy,
    Csv,
    Ply,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        formats::by_extension(path, &[("npy", Self::Npy), ("csv", Self::Csv), ("ply", Self::Ply)])
    }
}

/// Proves that [`write_state`] knows the extension.
pub(crate) fn check_extension(path: &Path) -> Result<()> {
    Format::of(path).map(drop)
}

/// Writes rows of `x y z vx vy vz` as `.npy` or `.csv` without loss, or as `.ply` in f32. PLY also takes
/// a `fluid`'s rows of `density pressure`, for a viewer to colour by.
pub fn write_state(path: &Path, rows: &[[f64; 6]], fluid: Option<&[[f64; 2]]>) -> Result<()> {
    if fluid.is_some_and(|fluid| fluid.len() != rows.len()) {
        refuse!("{}: the state and its densities differ in length", path.display());
    }
    match Format::of(path)? {
        Format::Npy => npy::write(path, &[rows.len(), 6], rows.as_flattened().iter().copied()),
        Format::Csv => {
            let columns: [Vec<f64>; 6] = std::array::from_fn(|c| rows.iter().map(|row| row[c]).collect());
            let named: Vec<_> = NAMES.into_iter().zip(columns.iter().map(Vec::as_slice)).collect();
            table::write_csv(path, &named)
        }
        Format::Ply => atomic::write(path, |out| encode_ply(out, rows, fluid)),
    }
}

fn encode_ply(out: &mut dyn Write, rows: &[[f64; 6]], fluid: Option<&[[f64; 2]]>) -> io::Result<()> {
    writeln!(out, "ply\nformat binary_little_endian 1.0\nelement vertex {}", rows.len())?;
    for name in NAMES.iter().chain(fluid.map_or(&[][..], |_| &FLUID_NAMES)) {
        writeln!(out, "property float {name}")?;
    }
    // Some readers insist on a list of faces, even an empty one.
    writeln!(out, "element face 0\nproperty list uchar int vertex_indices\nend_header")?;
    for (index, row) in rows.iter().enumerate() {
        for &value in row.iter().chain(fluid.map_or(&[][..], |fluid| &fluid[index])) {
            out.write_all(&(value as f32).to_le_bytes())?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn a_header_may_reorder_the_columns_and_add_others() {
        let text = "Run 7\nid;vx (m/s);vy;vz;X;Y;Z\na;4;5;6;1,5;2;3\n";
        assert_eq!(parse_state(text.as_bytes()).unwrap(), [[1.5, 2.0, 3.0, 4.0, 5.0, 6.0]]);
        assert_eq!(parse_state(b"1 2 3\n").unwrap(), [[1.0, 2.0, 3.0, 0.0, 0.0, 0.0]]);
    }

    #[test]
    fn faults_are_named() {
        for (text, cause) in [
            ("1 2 3 4\n", "there are 4 columns"),
            ("x,y,z,vx,vy,speed\n1,2,3,4,5,6\n", "one column `vz`"),
            ("x,y,z,red,green,blue\n1,2,3,4,5,6\n", "names no velocity"),
            ("1 2 3\n1 nan 3\n", "line 2, column 2"),
            ("ply\nformat ascii 1.0\n", "PLY"),
        ] {
            let error = parse_state(text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn ply_has_its_header_and_then_little_endian_floats() {
        let mut bytes = Vec::new();
        encode_ply(&mut bytes, &[[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]], Some(&[[7.0, 8.0]])).unwrap();
        let (header, body) = bytes.split_at(bytes.len() - 32);
        let header = std::str::from_utf8(header).unwrap();
        assert!(
            header.starts_with("ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty float x\n")
        );
        assert!(header.contains("float vz\nproperty float density\n") && header.ends_with("end_header\n"));
        assert_eq!(body, (1..=8u8).flat_map(|n| f32::from(n).to_le_bytes()).collect::<Vec<_>>());
    }

    proptest! {
        #![proptest_config(seeded(64))]
        #[test]
        fn npy_and_csv_lose_nothing(rows in prop::collection::vec(prop::array::uniform6(-1e15..1e15), 1..4)) {
            let folder = tempfile::tempdir().unwrap();
            for name in ["state.npy", "state.csv"] {
                write_state(&folder.path().join(name), &rows, None).unwrap();
                prop_assert_eq!(&read_state(&folder.path().join(name)).unwrap(), &rows);
            }
        }

        #[test]
        fn any_table_gives_an_error_or_finite_rows(
            text in "((x|y|z|vx|vy|vz|1|-2.5|nan|)[, ]){0,7}\n([1-3 ,]{0,12}\n){0,3}"
        ) {
            if let Ok(rows) = parse_state(text.as_bytes()) {
                prop_assert!(!rows.is_empty() && rows.as_flattened().iter().all(|value| value.is_finite()));
            }
        }
    }
}
