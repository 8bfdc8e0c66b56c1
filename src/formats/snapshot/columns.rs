//! Which column of a table holds which quantity.

use std::str::FromStr;

use super::Body;
use crate::error::{Error, Result, refuse};
use crate::formats::number_table::names::{LABELS, Places, quantity};

/// The meaning of a table's columns, parsed from a list such as `id,x,y,z,vx,vy,vz,m`.
///
/// `_` or `id` skips a column, and columns past the end of the list are skipped too. A coordinate or
/// velocity that is left out is zero; with no `m`, the bodies share a total mass of 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    pub(super) places: Places,
}

impl FromStr for Columns {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self> {
        let mut places = [None; 7];
        let list = list.to_lowercase();
        for (column, name) in list.split([',', ' ']).filter(|name| !name.is_empty()).enumerate() {
            match quantity(name) {
                Some(known) if places[known].replace(column).is_some() => refuse!("`{name}` is listed twice"),
                None if !LABELS.contains(&name) => {
                    refuse!(
                        "`{name}` is no column name; use m, x, y, z, vx, vy and vz, and _ to skip a column"
                    )
                }
                _ => {}
            }
        }
        if places[1].is_none() {
            refuse!("the list of columns has no `x`; write it like id,m,x,y,z,vx,vy,vz");
        }
        Ok(Self { places })
    }
}

impl Columns {
    /// The layout of a table with no header. With 8 columns, [`Ids`] must approve the first.
    pub(super) fn by_width(width: usize) -> Result<Self> {
        if !matches!(width, 7 | 8) {
            refuse!(
                "there are {width} columns, not the 7 of `m x y z vx vy vz` or 8 with an id first; name them in \
                 a header, or with `Columns`"
            );
        }
        Ok(Self { places: std::array::from_fn(|quantity| Some(width - 7 + quantity)) })
    }

    pub(super) fn check_width(&self, width: usize) -> Result<()> {
        match self.places.iter().flatten().max() {
            Some(&last) if last >= width => {
                refuse!("`Columns` names {} columns, but there are {width}", last + 1)
            }
            _ => Ok(()),
        }
    }

    /// Shares a mass of 1 among the bodies, if no column gives theirs.
    pub(super) fn share_mass(&self, bodies: &mut [Body]) {
        if self.places[0].is_none() {
            let mass = 1.0 / bodies.len() as f64;
            bodies.iter_mut().for_each(|body| body.mass = mass);
        }
    }
}

/// Tells whether the first of 8 unnamed columns holds ids. It could hold masses, with radii or the like last.
#[derive(Default)]
pub(super) struct Ids {
    /// Whether any whole number is an id: the column holds a name too, or the format always has ids.
    pub(super) are_certain: bool,
    rows: usize,
    first: Option<f64>,
}

impl Ids {
    /// Takes the next cell, with `None` for a name. No mass is negative, and ids count up from 0 or 1.
    pub(super) fn check(&mut self, cell: Option<f64>) -> Result<()> {
        self.are_certain |= cell.is_none();
        let (id, rows) = (cell.unwrap_or(0.0), self.rows as f64);
        let first = *self.first.get_or_insert(id);
        let counts_up = (first == 0.0 || first == 1.0) && id == first + rows;
        self.rows += 1;
        if id.fract() != 0.0 || !(self.are_certain || counts_up || id < 0.0) {
            refuse!(
                "there are 8 columns, and the first is not an id that counts up from 0 or 1; say what they hold, like \
                 `Columns` m,x,y,z,vx,vy,vz,_ or id,m,x,y,z,vx,vy,vz"
            );
        }
        Ok(())
    }

    /// Masses too can be 1, 2, 3.
    pub(super) fn note(&self) -> Option<String> {
        let note =
            "the first of the 8 columns counts up, and is taken for ids; if it holds masses, give `Columns`";
        (!self.are_certain && self.first == Some(1.0)).then(|| note.to_owned())
    }
}
