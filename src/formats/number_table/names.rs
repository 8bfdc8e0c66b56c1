//! The names of columns.

use super::record::{Kind, Record};
use super::split::{Separator, Splitter, bare, filled};
use super::{MAX_COLUMNS, number};
use crate::error::{Result, refuse};

/// The seven quantities of a body, in the order that quadpass writes them.
pub(crate) const NAMES: [&str; 7] = ["m", "x", "y", "z", "vx", "vy", "vz"];
/// Names of a column that numbers or labels the rows.
pub(crate) const LABELS: [&str; 7] = ["id", "i", "index", "name", "label", "skip", "_"];

/// The column of each of [`NAMES`].
pub(crate) type Places = [Option<usize>; 7];

/// The names of the columns up to the last that is read, with `_` for the others.
pub(crate) fn describe(places: &Places) -> String {
    let name =
        |column| places.iter().position(|&place| place == Some(column)).map_or("_", |known| NAMES[known]);
    Vec::from_iter((0..places.iter().flatten().max().map_or(0, |last| last + 1)).map(name)).join(",")
}

/// A line that names the columns, or should.
pub(crate) struct Header {
    /// In lower case, and without units in brackets.
    names: Vec<String>,
    /// Of the rows.
    width: usize,
}

impl Header {
    /// A line of words as wide as the rows is a header, and so is any that is mostly the names of quantities. A
    /// comment must name one at least, since prose too can have as many words as there are columns.
    pub(super) fn of(record: &Record, splitters: &mut [Splitter], width: usize) -> Option<Self> {
        let text = without_brackets(&record.text).to_lowercase().replace('\n', " ");
        // A comment need not use the separator that the rows do, and extra tabs may line the names up.
        let split = |splitter: &mut Splitter| {
            let cells = splitter.split(&text);
            let names = cells
                .iter()
                .take(filled(&cells).min(MAX_COLUMNS))
                .map(|name| bare(name).trim_matches('_').to_owned());
            (splitter.separator(), Self { names: names.collect(), width })
        };
        let rank = |(_, header): &(_, Self)| {
            (header.quantities() >= 3, header.names.len() == width, header.quantities())
        };
        let (separator, header) = splitters.iter_mut().rev().map(split).max_by_key(rank)?;

        let (known, count) = (header.quantities(), header.names.len());
        let has_numbers = header.names.iter().any(|name| number(name).is_some());
        let is_as_wide = count == width && !has_numbers;
        let is_header = match record.kind {
            Kind::Content => is_as_wide || record.filled() == width && record.numbers() == 0,
            _ => is_as_wide && (known > 0 || record.kind == Kind::Marked && separator != Separator::Spaces),
        };
        let names_them_all =
            (0..NAMES.len()).all(|wanted| header.names.iter().any(|name| quantity(name) == Some(wanted)));
        (is_header || names_them_all || known >= 3 && 2 * known > count).then_some(header)
    }

    /// How many quantities are named just once. In a line of units, `m` comes many times.
    fn quantities(&self) -> usize {
        let known: Vec<usize> = self.names.iter().filter_map(|name| quantity(name)).collect();
        (0..NAMES.len()).filter(|wanted| known.iter().filter(|&known| known == wanted).count() == 1).count()
    }

    /// Where each quantity is. Those that are not `wanted` may be named any number of times.
    pub(crate) fn places(&self, wanted: std::ops::Range<usize>) -> Result<Places> {
        let Self { names, width } = self;
        let known: Vec<_> =
            names.iter().map(|name| quantity(name).filter(|known| wanted.contains(known))).collect();
        // McLuster's further columns repeat `Mass` and `Z`, and its header need not name them all.
        if *width > 8 && known.iter().copied().take(7).eq((0..7).map(Some)) {
            return Ok(std::array::from_fn(Some));
        }
        // Words may lead up to the names, as in `# columns: id m x y z vx vy vz`.
        let is_name =
            |name: &String| name.is_empty() || quantity(name).is_some() || LABELS.contains(&name.as_str());
        let lead =
            names.iter().take_while(|name| !is_name(name)).count().min(names.len().saturating_sub(*width));
        let known = &known[lead..];
        if known.len() < *width || known[*width..].iter().any(Option::is_some) {
            refuse!("names {} columns, but the rows have {width}", known.len());
        }
        let mut places = [None; 7];
        for (column, quantity) in
            known.iter().enumerate().filter_map(|(column, known)| Some((column, (*known)?)))
        {
            if places[quantity].replace(column).is_some() {
                refuse!("has two columns that could be `{}`", NAMES[quantity]);
            }
        }
        Ok(places)
    }
}

/// Refuses `places` that lack one of the `needed` quantities.
pub(crate) fn require(places: Places, needed: std::ops::Range<usize>) -> Result<Places> {
    let missing: Vec<&str> =
        needed.filter(|&known| places[known].is_none()).map(|known| NAMES[known]).collect();
    if !missing.is_empty() {
        refuse!("has no column `{}`", missing.join("`, `"));
    }
    Ok(places)
}

/// Which of [`NAMES`] a lower-case column name means. Its number may come before it, as in `2:x`, and a unit
/// after it, as in `mass_kg` or `x / pc`.
pub(crate) fn quantity(name: &str) -> Option<usize> {
    let words = name.split(|c: char| !c.is_alphanumeric());
    let words = words.skip_while(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).take(2).collect();
    (1..=words.len()).rev().find_map(|count| plain_quantity(&words[..count].concat()))
}

fn plain_quantity(name: &str) -> Option<usize> {
    // Initial values, as in `x0`.
    let name = name.strip_suffix('0').unwrap_or(name);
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

fn without_brackets(line: &str) -> String {
    let mut depth = 0_usize;
    let outside = |c: &char| {
        let (opens, closes) = ("([{（［".contains(*c), ")]}）］".contains(*c));
        depth = (depth + usize::from(opens)).saturating_sub(usize::from(closes));
        depth == 0 && !closes
    };
    line.chars().filter(outside).collect()
}
