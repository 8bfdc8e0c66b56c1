//! Particle states in files: `.npy` and tables of text to read; those and PLY to write.

use std::io::{self, Write};
use std::path::Path;

use super::scene::MAX_COUNT;
use crate::error::{Result, refuse};
use crate::formats::number_table::NumberTable;
use crate::formats::number_table::names::{self, Header, Places};
use crate::formats::{self, Input, Reading, atomic, npy, table};

const NAMES: [&str; 6] = ["x", "y", "z", "vx", "vy", "vz"];
const FLUID_NAMES: [&str; 2] = ["density", "pressure"];
/// Enough for the most particles, with every digit.
const MAX_BYTES: u64 = 2 << 30;

/// Reads rows of `x y z vx vy vz` from a file, or from standard input for `-`. See [`parse_state`].
pub fn read_state(path: &Path) -> Result<Vec<[f64; 6]>> {
    Ok(state_reading(path)?.value)
}

/// The same, with how the file was understood.
pub(crate) fn state_reading(path: &Path) -> Result<Reading<Vec<[f64; 6]>>> {
    formats::load(path, MAX_BYTES, from_input)
}

/// Parses a NumPy array or a table of text whose columns are `x y z vx vy vz`, or `x y z` for particles
/// at rest. A table with a header may have them in any order, among others.
pub fn parse_state(bytes: &[u8]) -> Result<Vec<[f64; 6]>> {
    Ok(from_input(Input::of(bytes))?.value)
}

fn from_input(input: Input) -> Result<Reading<Vec<[f64; 6]>>> {
    if input.start().starts_with(b"ply") {
        refuse!("PLY is written for viewers, and not read; save the state as .npy or .csv");
    }
    if npy::is_npy(input.start()) { from_array(input) } else { from_text(input) }
}

fn from_array(input: Input) -> Result<Reading<Vec<[f64; 6]>>> {
    let shape = npy::shape(input.start())?;
    let [count @ (1..), width @ (3 | 6)] = shape[..] else {
        let shape = npy::describe_shape(&shape);
        refuse!("the shape is {shape}; a state is (N, 6), with the columns x y z vx vy vz, or (N, 3)");
    };
    if count > MAX_COUNT {
        refuse!("there are {count} particles, and the limit is {MAX_COUNT}");
    }
    let array = npy::parse(&input.bytes()?)?;
    if let Some(at) = array.values.iter().position(|value| !value.is_finite()) {
        refuse!("the value at [{}, {}] is {}; give it a number", at / width, at % width, array.values[at]);
    }
    let rows = array.values.chunks(width).map(|row| std::array::from_fn(|at| *row.get(at).unwrap_or(&0.0)));
    Ok(Reading::new(rows.collect(), format!("{} (by default)", NAMES[..width].join(","))))
}

fn from_text(input: Input) -> Result<Reading<Vec<[f64; 6]>>> {
    let mut table = NumberTable::open(input)?;
    let width = table.width();
    if let Some((line, _)) = table.leading_numbers().first() {
        refuse!(
            "line {line} has fewer columns than the {width} of line {}; if it is no row, begin it with `# `",
            table.first_line()
        );
    }
    let (places, source) = match table.header(|header| named_places(header, width)) {
        Some((line, Ok(places))) => (places, format!("named on line {line}")),
        Some((line, Err(cause))) => {
            refuse!(
                "line {line}: the header {cause}; name the columns x, y and z, and any velocity vx, vy and vz"
            )
        }
        None if width == 3 || width == 6 => (
            std::array::from_fn(|quantity| quantity.checked_sub(1).filter(|&column| column < width)),
            "by default".into(),
        ),
        None => refuse!("there are {width} columns, not `x y z vx vy vz` or `x y z`; name them in a header"),
    };
    // A table's quantities begin with the mass, which a particle here does not have.
    let reading = table.rows(&places, MAX_COUNT, |_, [_, state @ ..]| Ok(state))?;
    Ok(Reading { layout: format!("{} ({source})", reading.layout), ..reading })
}

/// The columns of the position, and of the whole velocity or none of it.
fn named_places(header: &Header, width: usize) -> Result<Places> {
    let places = names::require(header.places(1..7)?, 1..4)?;
    match places[4..].iter().any(Option::is_some) {
        true => names::require(places, 4..7),
        false if width == 6 => refuse!("names no velocity, though three more columns follow"),
        false => Ok(places),
    }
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
            ("x,y,z,vx,vy,speed\n1,2,3,4,5,6\n", "no column `vz`"),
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
