//! Snapshots as text: plain rows, named columns, and the headers of ACS, ph4 and NEMO.

use std::io::{self, Write};

use super::columns::{Columns, Ids};
use super::{Body, MAX_BODIES, Snapshot, check_count};
use crate::error::{Result, refuse};
use crate::formats::number_table::names::{self, NAMES};
use crate::formats::number_table::{NumberTable, number};
use crate::formats::text::{LINE, excerpt};
use crate::formats::{Input, Reading};

/// G in parsecs, solar masses and kilometres a second, the units that McLuster's header announces.
const GRAVITY_PC_MSUN_KMS: f64 = 4.300_917_27e-3;
const BY_DEFAULT: &str = " (by default)";

pub(super) fn read(input: Input, given: Option<&Columns>) -> Result<Reading<Snapshot>> {
    let mut table = NumberTable::open(input)?;
    if is_nemo(&table) {
        return read_nemo(table);
    }
    let leading = table.leading_numbers();
    if let Some((line, _)) = leading.iter().find(|(_, value)| !value.is_finite()) {
        refuse!("line {line}: the header holds something that is not a finite number");
    }
    let (count, time) = match leading[..] {
        [count, time] | [_, count, time] => (Some(count), Some(time)),
        _ => (leading.first().copied(), None),
    };
    let in_astronomical_units =
        |line: &str| ["[Msun]", "[pc]", "[km/s]"].iter().all(|unit| line.contains(unit));
    let gravity = table.preamble().any(in_astronomical_units).then_some(GRAVITY_PC_MSUN_KMS);
    let start = time.map_or_else(|| time_in_comment(&table), |(_, time)| time);

    let (columns, source, mut ids) = columns_of(&mut table, given)?;
    if let Some(ids) = &mut ids {
        // ph4 begins with three numbers, and each of its rows with an id.
        ids.are_certain = leading.len() == 3 || table.has_index();
    }
    let doubt = table.preamble().find(|line| source == BY_DEFAULT && puts_mass_late(line)).map(|line| {
        format!("{:?} is no header of {} columns, so the mass is taken to come first; if it does not, give `Columns`", excerpt(line, LINE), table.width())
    });
    let Reading { value: mut bodies, mut layout, mut notes } =
        table.rows(&columns.places, MAX_BODIES, |record, row| {
            let place = || format!("line {}", record.line);
            if let Some(ids) = &mut ids {
                ids.check(number(record.cell(0))).or_else(|cause| refuse!("{}: {cause}", place()))?;
            }
            Body::from_row(row).checked(place)
        })?;
    columns.share_mass(&mut bodies);
    layout += &source;
    notes.extend(doubt);
    notes.extend(ids.and_then(|ids| ids.note()));
    if let Some((line, count)) = count {
        let found = bodies.len();
        if count != found as f64 {
            let cause =
                if count > found as f64 { "is the file cut short?" } else { "keep one snapshot to a file" };
            refuse!("line {line}, taken for a header, promises {count} bodies, but {found} follow; {cause}");
        }
        layout += &format!("; N on line {line}");
    }
    if let Some((line, time)) = time {
        layout += &format!(", t on line {line}");
        if time != 0.0 {
            notes.push(format!(
                "the {time:?} on line {line} is taken for the time of the snapshot, as ACS and ph4 write it"
            ));
        }
    }
    Ok(Reading { value: Snapshot { time: start, bodies, gravity }, layout, notes })
}

/// The columns, where that is known from, and the check of the ids if it rests on that.
fn columns_of(table: &mut NumberTable, given: Option<&Columns>) -> Result<(Columns, String, Option<Ids>)> {
    let (width, first) = (table.width(), table.first_line());
    match (given, table.header(|header| names::require(header.places(0..7)?, 0..7))) {
        _ if width == 1 => refuse!(
            "line {first}: a line of one number is neither a row of `m x y z vx vy vz` nor part of a header that \
             quadpass knows (N and t; 0, N and t; NEMO's N, 3 and t); is the file cut short?"
        ),
        (Some(given), _) => given.check_width(width).map(|()| (given.clone(), " (as given)".into(), None)),
        (None, Some((line, Ok(places)))) => {
            Ok((Columns { places }, format!(" (named on line {line})"), None))
        }
        (None, Some((line, Err(cause)))) => refuse!(
            "line {line}: the header {cause}; name the columns m, x, y, z, vx, vy and vz, or give `Columns`"
        ),
        (None, None) => {
            let columns = Columns::by_width(width).or_else(|cause| refuse!("line {first}: {cause}"))?;
            Ok((columns, BY_DEFAULT.into(), (width == 8).then(Ids::default)))
        }
    }
}

/// Whether a title or a comment lists the mass after the position or the velocity, as `pos(3) vel(3) mass` does.
fn puts_mass_late(line: &str) -> bool {
    let line = line.to_lowercase();
    let first =
        |names: &[&str]| line.split(|c: char| !c.is_alphabetic()).position(|word| names.contains(&word));
    let vector = first(&["pos", "position", "positions", "xyz", "vel", "velocity", "velocities"]);
    vector.is_some() && vector < first(&["mass", "masses"])
}

/// Whether the table begins with NEMO's N, 3 and t, on three lines or on one.
fn is_nemo(table: &NumberTable) -> bool {
    let lines: Vec<Vec<f64>> = table.first_numbers().take(7).collect();
    let widths: Vec<usize> = lines.iter().map(Vec::len).collect();
    let below = match widths[..] {
        [1, 1, 1, ..] => &widths[3..],
        // If the next line has three numbers too, these are rows of `x y z`.
        [3, next, ..] if next != 3 => &widths[1..],
        _ => return false,
    };
    // ph4's header is alike, when three bodies follow it.
    let is_ph4 = matches!(*below, [first, second, third] if first > 1 && first == second && first == third);
    matches!(lines.concat()[..], [count, 3.0, ..] if count >= 1.0 && count.fract() == 0.0) && !is_ph4
}

/// NEMO's `atos` layout: N, 3 and t, then all masses, all positions and all velocities. All potentials, and all
/// accelerations, may follow.
fn read_nemo(table: NumberTable) -> Result<Reading<Snapshot>> {
    let (mut snapshot, mut count) = (Snapshot::new(0.0, Vec::new()), 0);
    let (mut seen, mut last_line) = (0_usize, 0);
    table.each_number(|line, value| {
        match (seen, seen.checked_sub(3)) {
            (0, _) => {
                count = value as usize;
                check_count(count)?;
            }
            (2, _) => snapshot.time = value,
            (_, Some(at)) if at < count => {
                snapshot
                    .bodies
                    .push(Body { mass: value, ..Body::default() }.checked(|| format!("line {line}"))?);
            }
            (_, Some(at)) if at < 4 * count => {
                snapshot.bodies[(at - count) / 3].position[(at - count) % 3] = value
            }
            (_, Some(at)) if at < 7 * count => {
                snapshot.bodies[(at - 4 * count) / 3].velocity[(at - count) % 3] = value
            }
            (_, Some(at)) if at >= 11 * count => {
                refuse!("line {line} is past NEMO's {count} bodies; keep one snapshot to a file")
            }
            _ => {}
        }
        (seen, last_line) = (seen + 1, line);
        Ok(())
    })?;
    let numbers = seen.saturating_sub(3);
    if ![7, 8, 10, 11].iter().any(|each| numbers == each * count) {
        refuse!(
            "NEMO's header promises {count} bodies, which is {} numbers, but {numbers} follow, up to line {last_line}; \
             the file is cut short, or holds more than one snapshot",
            7 * count
        );
    }
    Ok(Reading::new(snapshot, "NEMO"))
}

/// The time in the comment that [`write_plain`] leaves.
fn time_in_comment(table: &NumberTable) -> f64 {
    let time = |line: &str| number(line.strip_prefix("time =")?.trim()).filter(|time| time.is_finite());
    table.preamble().filter_map(time).last().unwrap_or(0.0)
}

/// Rows separated by spaces, under comments that give the time and the names.
pub(super) fn write_plain(snapshot: &Snapshot, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "# time = {:?}\n# ", snapshot.time)?;
    write_rows(snapshot, " ", out)
}

/// The names, then a row a body. `{:?}` prints the shortest digits that read back as the same `f64`.
pub(super) fn write_rows(snapshot: &Snapshot, separator: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", NAMES.join(separator))?;
    for body in &snapshot.bodies {
        let [mass, rest @ ..] = body.to_row();
        write!(out, "{mass:?}")?;
        rest.iter().try_for_each(|value| write!(out, "{separator}{value:?}"))?;
        writeln!(out)?;
    }
    Ok(())
}
