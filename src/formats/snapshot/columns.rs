//! Which column of a table holds which quantity.

use std::str::FromStr;

use super::Body;
use crate::error::{Error, Result, refuse};

/// The seven quantities of a body, in the order that quadpass writes them.
pub(super) const NAMES: [&str; 7] = ["m", "x", "y", "z", "vx", "vy", "vz"];
/// Names of a column that numbers or labels the bodies.
const LABELS: [&str; 7] = ["id", "i", "index", "name", "label", "skip", "_"];

/// The meaning of a table's columns, parsed from a list such as `id,x,y,z,vx,vy,vz,m`.
///
/// `_` or `id` skips a column, and columns past the end of the list are skipped too. A coordinate or
/// velocity that is left out is zero; with no `m`, the bodies share a total mass of 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    /// The column of each of [`NAMES`].
    places: [Option<usize>; 7],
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
    /// `m x y z vx vy vz`, starting at column `first`.
    pub(super) fn standard(first: usize) -> Self {
        Self { places: std::array::from_fn(|quantity| Some(first + quantity)) }
    }

    /// The layout of a table with no header. `first_column` tells an id from a mass.
    pub(super) fn by_width(width: usize, mut first_column: impl Iterator<Item = f64>) -> Result<Self> {
        match width {
            7 => Ok(Self::standard(0)),
            // A label has been read as NaN.
            8 if first_column.all(|id| id.is_nan() || id.fract() == 0.0) => Ok(Self::standard(1)),
            8 => refuse!(
                "there are 8 columns and the first is not an id; say what they hold, like `Columns` \
                 m,x,y,z,vx,vy,vz,_"
            ),
            _ => refuse!(
                "there are {width} columns, not the 7 of `m x y z vx vy vz` or 8 with an id first; name them in \
                 a header, or with `Columns`"
            ),
        }
    }

    /// The layout that a line of `names` gives to `width` columns, or `None` if it is no header.
    pub(super) fn by_header(names: &[String], width: usize) -> Result<Option<Self>> {
        let known: Vec<Option<usize>> = names.iter().map(|name| quantity(name)).collect();
        let missing: Vec<&str> = (0..7).filter(|&q| !known.contains(&Some(q))).map(|q| NAMES[q]).collect();
        if !missing.is_empty() {
            if names.len() == width && missing.len() <= 4 {
                refuse!("the header has no column `{}`; rename it, or give `Columns`", missing.join("`, `"));
            }
            return Ok(None);
        }
        // McLuster's further columns repeat `Mass` and `Z`, and its header need not name them all.
        if width != 8 && width >= 7 && known.iter().copied().take(7).eq((0..7).map(Some)) {
            return Ok(Some(Self::standard(0)));
        }
        // Words may lead up to the names, as in `# columns: id m x y z vx vy vz`.
        let first_name = |at: &usize| known[*at].is_some() || LABELS.contains(&names[*at].as_str());
        let lead = if names.len() > width { (0..names.len()).find(first_name).unwrap_or(0) } else { 0 };
        let known = &known[lead..];
        if known.len() < width || known[width..].iter().any(Option::is_some) {
            refuse!("the header names {} columns, but the rows have {width}; give `Columns`", known.len());
        }
        let mut places = [None; 7];
        for (column, quantity) in known.iter().enumerate().filter_map(|(column, q)| Some((column, (*q)?))) {
            if places[quantity].replace(column).is_some() {
                refuse!("the header has two columns that could be `{}`; give `Columns`", NAMES[quantity]);
            }
        }
        Ok(Some(Self { places }))
    }

    /// The columns that are read, or an error if a row of `width` cells lacks one.
    pub(super) fn used(&self, width: usize) -> Result<Vec<usize>> {
        let used: Vec<usize> = self.places.iter().flatten().copied().collect();
        match used.iter().max() {
            Some(&last) if last >= width => {
                refuse!("`Columns` names {} columns, but there are {width}", last + 1)
            }
            _ => Ok(used),
        }
    }

    /// The body in `row`, one of `count`.
    pub(super) fn body(&self, row: &[f64], count: usize) -> Body {
        let mut values = self.places.map(|place| place.map_or(0.0, |column| row[column]));
        if self.places[0].is_none() {
            values[0] = 1.0 / count as f64;
        }
        Body::from_row(values)
    }
}

/// Which of [`NAMES`] a lower-case column name means. A unit may follow, as in `mass_kg` or `x / pc`.
pub(crate) fn quantity(name: &str) -> Option<usize> {
    let words: Vec<&str> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    (1..=words.len().min(2)).rev().find_map(|count| plain_quantity(&words[..count].concat()))
}

fn plain_quantity(name: &str) -> Option<usize> {
    if matches!(name, "m" | "mass" | "masses") {
        return Some(0);
    }
    let stems = [(1, ["", "r", "pos", "position"]), (4, ["v", "v", "vel", "velocity"])];
    (0..3).find_map(|axis| {
        let letter = NAMES[1 + axis];
        let stem =
            name.strip_suffix(letter).or_else(|| name.strip_prefix(letter).filter(|stem| stem.len() > 1))?;
        stems.iter().find(|(_, spellings)| spellings.contains(&stem)).map(|(first, _)| first + axis)
    })
}
