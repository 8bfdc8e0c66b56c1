//! Snapshots as text: plain rows, named columns, and the headers of ACS, ph4 and NEMO.

use std::io::{self, Write};

use super::columns::{Columns, NAMES};
use super::{Body, MAX_BODIES, Snapshot, check_count};
use crate::error::{Result, refuse};
use crate::formats::Input;
use crate::formats::number_table::{self, NumberTable};

/// G in parsecs, solar masses and kilometres a second, the units that McLuster's header announces.
const GRAVITY_PC_MSUN_KMS: f64 = 4.300_917_27e-3;

pub(super) fn read(input: Input, columns: Option<&Columns>) -> Result<Snapshot> {
    let table = NumberTable::read(input, MAX_BODIES)?;
    let lone = (0..table.len()).take_while(|&index| table.row(index).len() == 1).count();
    let header: Vec<f64> = (0..lone.min(4)).map(|index| table.row(index)[0]).collect();
    let rows_follow = lone < table.len() && table.row(lone).len() > 3;
    let (declared, time) = match header[..] {
        [count, 3.0, time, ..] if count >= 1.0 && (lone > 3 || is_nemo_length(&table, count)) => {
            return parse_nemo(&table, count, time);
        }
        [] => (None, time_in_comment(&table)),
        [count] if lone < table.len() => (Some(count), 0.0),
        [count, time] | [_, count, time] if rows_follow => (Some(count), time),
        _ => refuse!(
            "line {}: a line of one number is neither a row of `m x y z vx vy vz` nor part of a header that \
             quadpass knows (N and t; 0, N and t; NEMO's N, 3 and t); is the file cut short?",
            table.line(lone - 1)
        ),
    };
    if let Some(index) = header.iter().position(|value| value.is_nan()) {
        refuse!("line {}: the header holds something that is not a finite number", table.line(index));
    }
    let count = table.len() - lone;
    if let Some(declared) = declared.filter(|&declared| declared != count as f64) {
        let cause =
            if declared > count as f64 { "is the file cut short?" } else { "keep one snapshot to a file" };
        let last = table.line(table.len() - 1);
        refuse!("the header promises {declared} bodies, but {count} follow, up to line {last}; {cause}");
    }
    let mut snapshot = Snapshot::new(time, parse_rows(&table, lone, columns)?);
    let in_astronomical_units =
        |line: &str| ["[Msun]", "[pc]", "[km/s]"].iter().all(|unit| line.contains(unit));
    snapshot.gravity = table.preamble().any(in_astronomical_units).then_some(GRAVITY_PC_MSUN_KMS);
    Ok(snapshot)
}

fn parse_rows(table: &NumberTable, first: usize, columns: Option<&Columns>) -> Result<Vec<Body>> {
    let rows = first..table.len();
    check_count(rows.len())?;
    let width = table.width_from(first)?;
    let layout = || match table.headers().find_map(|names| Columns::by_header(&names, width).transpose()) {
        Some(named) => named,
        None => Columns::by_width(width, rows.clone().map(|index| table.row(index)[0])),
    };
    let columns = match columns {
        Some(given) => given.clone(),
        None => layout().or_else(|cause| refuse!("line {}: {cause}", table.line(first)))?,
    };
    table.require_numbers(columns.used(width)?)?;
    let body = |index| {
        let body = columns.body(table.row(index), rows.len());
        body.checked(|| format!("line {}", table.line(index)))
    };
    rows.clone().map(body).collect()
}

/// Whether the numbers are as many as NEMO's layout has for `count` bodies, however they are put on lines.
fn is_nemo_length(table: &NumberTable, count: f64) -> bool {
    (0..table.len()).map(|index| table.row(index).len()).sum::<usize>() as f64 == 3.0 + 7.0 * count
}

/// NEMO's `atos` layout: N, 3 and t, then all masses, all positions and all velocities.
fn parse_nemo(table: &NumberTable, count: f64, time: f64) -> Result<Snapshot> {
    table.require_numbers(0..number_table::MAX_COLUMNS)?;
    let values: Vec<f64> = (3..table.len()).flat_map(|index| table.row(index)).copied().collect();
    if count.fract() != 0.0 || values.len() as f64 != 7.0 * count {
        refuse!(
            "NEMO's header promises {count} bodies, which is {} numbers, but {} follow, up to line {}; the file \
             is cut short, or holds more than one snapshot",
            7.0 * count,
            values.len(),
            table.line(table.len() - 1)
        );
    }
    let count = values.len() / 7;
    check_count(count)?;
    let vector = |start: usize| [values[start], values[start + 1], values[start + 2]];
    let mut mass_lines =
        (3..table.len()).flat_map(|index| table.row(index).iter().map(move |_| table.line(index)));
    let body = |i: usize| {
        let line = mass_lines.next().unwrap_or(0);
        Body { mass: values[i], position: vector(count + 3 * i), velocity: vector(4 * count + 3 * i) }
            .checked(|| format!("line {line}"))
    };
    Ok(Snapshot::new(time, (0..count).map(body).collect::<Result<_>>()?))
}

/// The time in the comment that [`write_plain`] leaves.
fn time_in_comment(table: &NumberTable) -> f64 {
    let time = |line: &str| {
        number_table::number(line.strip_prefix("time =")?.trim()).filter(|time| time.is_finite())
    };
    table.preamble().find_map(time).unwrap_or(0.0)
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
