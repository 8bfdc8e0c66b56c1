//! Particle snapshots: text, CSV, .npy and tipsy.
//!
//! A file is recognised by its content. Text has a row `m x y z vx vy vz` for each body, perhaps after an id,
//! or names its columns in a header; the layouts of NBabel, ACS, ph4, NEMO and McLuster are among those read.

mod columns;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod text;
mod tipsy;

use std::io::{self, Write};
use std::path::Path;

pub use columns::Columns;
use columns::Ids;

use super::number_table::{MAX_COLUMNS, names};
use super::{Input, Reading, atomic, npy};
use crate::error::{Result, refuse};

/// The most bodies in a snapshot.
pub(crate) const MAX_BODIES: usize = 1 << 22;
/// The largest file that is read: the most bodies, as text with every digit.
const MAX_BYTES: u64 = 1 << 30;

/// A point mass. With a mass of zero it is a tracer, which feels gravity and exerts none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    /// The mass.
    pub mass: f64,
    /// Where it is.
    pub position: [f64; 3],
    /// How it moves.
    pub velocity: [f64; 3],
}

impl Body {
    pub(crate) fn from_row([mass, x, y, z, vx, vy, vz]: [f64; 7]) -> Self {
        Self { mass, position: [x, y, z], velocity: [vx, vy, vz] }
    }

    pub(crate) fn to_row(self) -> [f64; 7] {
        let Self { mass, position: [x, y, z], velocity: [vx, vy, vz] } = self;
        [mass, x, y, z, vx, vy, vz]
    }

    /// The body, unless it is unphysical; `place` then says where it came from.
    pub(crate) fn checked(self, place: impl FnOnce() -> String) -> Result<Self> {
        if let Some((name, value)) = names::NAMES.iter().zip(self.to_row()).find(|(_, x)| !x.is_finite()) {
            refuse!("{}: {name} is {value}, which is not a finite number", place());
        }
        if self.mass < 0.0 {
            refuse!(
                "{}: the mass {} is negative; if the columns are in another order, give `Columns`",
                place(),
                self.mass
            );
        }
        Ok(self)
    }
}

/// Bodies at one moment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The moment; zero if the file does not say.
    pub time: f64,
    /// The bodies, in the order of the file.
    pub bodies: Vec<Body>,
    /// The constant of gravity in the file's units, if its header states them.
    pub gravity: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Text,
    Csv,
    Npy,
    Tipsy,
}

const EXTENSIONS: [(&str, Format); 7] = [
    ("txt", Format::Text),
    ("dat", Format::Text),
    ("csv", Format::Csv),
    ("npy", Format::Npy),
    ("tipsy", Format::Tipsy),
    ("tbin", Format::Tipsy),
    ("std", Format::Tipsy),
];

impl Snapshot {
    /// These bodies at this time.
    pub fn new(time: f64, bodies: Vec<Body>) -> Self {
        Self { time, bodies, gravity: None }
    }

    /// Reads a file, or standard input if `path` is `-`. `columns` overrides what a table says of itself.
    pub fn read(path: &Path, columns: Option<&Columns>) -> Result<Self> {
        Ok(Self::reading(path, columns)?.value)
    }

    /// The same, with how the file was understood.
    pub(crate) fn reading(path: &Path, columns: Option<&Columns>) -> Result<Reading<Self>> {
        super::load(path, MAX_BYTES, |input| Self::from_input(input, columns))
    }

    pub(crate) fn from_input(input: Input, columns: Option<&Columns>) -> Result<Reading<Self>> {
        if npy::is_npy(input.start()) {
            read_npy(input, columns)
        } else if !tipsy::is_tipsy(input.start()) {
            text::read(input, columns)
        } else if columns.is_none() {
            Ok(Reading::new(tipsy::read(input)?, "tipsy"))
        } else {
            refuse!("a tipsy file has a fixed layout; leave out `Columns`")
        }
    }

    /// Reads the contents of a file. There is at least one body, and all of its numbers are finite.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Ok(Self::from_input(Input::of(bytes), None)?.value)
    }

    /// Writes `.txt`, `.csv` or `.npy` without loss, or `.tipsy` in its 32-bit numbers. Text and tipsy keep
    /// the time. On failure an existing file is untouched.
    pub fn write(&self, path: &Path) -> Result<()> {
        let format = super::by_extension(path, &EXTENSIONS)?;
        if format == Format::Tipsy {
            tipsy::check_range(self).map_err(|error| error.in_file(path))?;
        }
        atomic::write(path, |out| self.encode(format, out))
    }

    fn encode(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text::write_plain(self, out),
            Format::Csv => text::write_rows(self, ",", out),
            Format::Npy => {
                npy::encode(out, &[self.bodies.len(), 7], self.bodies.iter().flat_map(|body| body.to_row()))
            }
            Format::Tipsy => tipsy::write(self, out),
        }
    }

    /// Proves, before long work, that [`Self::write`] knows the extension.
    pub(crate) fn check_extension(path: &Path) -> Result<()> {
        super::by_extension(path, &EXTENSIONS).map(drop)
    }
}

fn read_npy(input: Input, given: Option<&Columns>) -> Result<Reading<Snapshot>> {
    let shape = npy::shape(input.start())?;
    let (count, width) = match shape[..] {
        [count, width @ 1..=MAX_COLUMNS] => (count, width),
        [width @ (7 | 8)] => (1, width),
        _ => refuse!("the shape is {}, but a snapshot is (N, 7)", npy::describe_shape(&shape)),
    };
    check_count(count)?;
    let columns = given.map_or_else(|| Columns::by_width(width), |given| Ok(given.clone()))?;
    columns.check_width(width)?;
    let mut ids = (given.is_none() && width == 8).then(Ids::default);
    let body = |(number, row): (usize, &[f64])| {
        // NaN is what NumPy makes of a name.
        ids.as_mut().map_or(Ok(()), |ids| ids.check(Some(row[0]).filter(|id| !id.is_nan())))?;
        let values = columns.places.map(|place| place.map_or(0.0, |column| row[column]));
        Body::from_row(values).checked(|| format!("row {number}"))
    };
    let array = npy::parse(&input.bytes()?)?;
    let mut bodies = (1..).zip(array.values.chunks_exact(width)).map(body).collect::<Result<Vec<_>>>()?;
    columns.share_mass(&mut bodies);
    let layout = format!(
        "{} ({})",
        names::describe(&columns.places),
        if given.is_some() { "as given" } else { "by default" }
    );
    Ok(Reading {
        value: Snapshot::new(0.0, bodies),
        layout,
        notes: Vec::from_iter(ids.and_then(|ids| ids.note())),
    })
}

pub(crate) fn check_count(bodies: usize) -> Result<()> {
    match bodies {
        0 => refuse!("there are no bodies"),
        1..=MAX_BODIES => Ok(()),
        _ => refuse!("{bodies} bodies are more than the limit of {MAX_BODIES}"),
    }
}

/// Refuses too few or too many `bodies`, or one that is unphysical.
pub(crate) fn check_bodies(bodies: &[Body]) -> Result<()> {
    check_count(bodies.len())?;
    (1..).zip(bodies).try_for_each(|(number, body)| body.checked(|| format!("body {number}")).map(drop))
}

#[cfg(test)]
mod tests;
