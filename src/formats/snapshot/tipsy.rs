//! Tipsy, the binary snapshot of PKDGRAV, Gasoline, ChaNGa and Bonsai.
//!
//! The header is an `f64` time, five `i32` (bodies, dimensions, and the counts of gas, dark and star
//! particles) and four bytes of padding. Each record is `f32` and starts with mass, position and velocity.

use std::io::{self, Write};

use super::{Body, Snapshot, check_count};
use crate::error::{Result, refuse};
use crate::formats::Input;

const HEADER_BYTES: usize = 32;
const PADDING_BYTES: usize = 4;
const DIMENSIONS_AT: usize = 12;
/// The size of a gas, a dark and a star record, in the order that they are stored.
const RECORD_BYTES: [usize; 3] = [48, 36, 44];

/// The byte order is the one in which the file has three dimensions.
pub(super) fn is_tipsy(bytes: &[u8]) -> bool {
    matches!(bytes.get(DIMENSIONS_AT..DIMENSIONS_AT + 4), Some([3, 0, 0, 0] | [0, 0, 0, 3]))
}

/// The `N` bytes at `offset`, most significant first.
fn big_endian<const N: usize>(bytes: &[u8], offset: usize) -> [u8; N] {
    let little = bytes[DIMENSIONS_AT] == 3;
    std::array::from_fn(|i| bytes[offset + if little { N - 1 - i } else { i }])
}

/// The time, and the count of each kind of particle.
fn header(bytes: &[u8]) -> Result<(f64, [i64; 3])> {
    if bytes.len() < HEADER_BYTES {
        refuse!("the tipsy file ends at offset {}, inside its header", bytes.len());
    }
    let time = f64::from_be_bytes(big_endian(bytes, 0));
    let [total, gas, dark, star] =
        [8, 16, 20, 24].map(|offset| i32::from_be_bytes(big_endian(bytes, offset)));
    let kinds = [gas, dark, star].map(i64::from);
    if kinds.iter().any(|&count| count < 0) || kinds.iter().sum::<i64>() != i64::from(total) {
        refuse!("offset 8: the tipsy header has {total} bodies, but {gas} gas, {dark} dark and {star} stars");
    }
    if !time.is_finite() {
        refuse!("offset 0: the tipsy header's time is {time}");
    }
    check_count(total as usize)?;
    Ok((time, kinds))
}

/// Where the records begin in a file of this `length`, if it holds just those that its header counts.
fn first_record(start: &[u8], length: u64) -> Result<usize> {
    let (_, kinds) = header(start)?;
    let records: u64 = kinds.iter().zip(RECORD_BYTES).map(|(&count, size)| count as u64 * size as u64).sum();
    let (total, expected) = (kinds.iter().sum::<i64>(), HEADER_BYTES as u64 + records);
    // Codes built for 32-bit machines wrote no padding. Such a file is told from one cut short by its first mass.
    if length + PADDING_BYTES as u64 == expected && starts_with_a_mass(start) {
        return Ok(HEADER_BYTES - PADDING_BYTES);
    }
    if length != expected {
        let cause = if length < expected { "it is cut short" } else { "its records are not standard ones" };
        refuse!("the tipsy file ends at offset {length}, but its {total} bodies end at {expected}: {cause}");
    }
    Ok(HEADER_BYTES)
}

pub(super) fn read(input: Input) -> Result<Snapshot> {
    let (time, kinds) = header(input.start())?;
    if let Some(length) = input.length() {
        first_record(input.start(), length)?;
    }
    let bytes = &*input.bytes()?;
    let sizes = kinds.iter().zip(RECORD_BYTES).flat_map(|(&count, size)| (0..count).map(move |_| size));
    let mut offset = first_record(bytes, bytes.len() as u64)?;
    let body = |size: usize| {
        let start = offset;
        offset += size;
        let row = std::array::from_fn(|i| f64::from(f32::from_be_bytes(big_endian(bytes, start + 4 * i))));
        Body::from_row(row).checked(|| format!("offset {start}"))
    };
    Ok(Snapshot::new(time, sizes.map(body).collect::<Result<_>>()?))
}

/// Padding is zero or a small integer left over in memory, neither of which is a normal positive float.
fn starts_with_a_mass(bytes: &[u8]) -> bool {
    let first = f32::from_be_bytes(big_endian(bytes, HEADER_BYTES - PADDING_BYTES));
    first.is_normal() && first > 0.0
}

/// Refuses a snapshot that `f32` cannot hold.
pub(super) fn check_range(snapshot: &Snapshot) -> Result<()> {
    let overflows = |body: &Body| body.to_row().iter().any(|&value| !(value as f32).is_finite());
    match snapshot.bodies.iter().position(overflows) {
        Some(index) => {
            refuse!("body {} is too large for tipsy's 32-bit numbers; write text or .npy", index + 1)
        }
        None => Ok(()),
    }
}

/// Standard (big-endian) tipsy, with every body a dark particle whose softening and potential are zero.
pub(super) fn write(snapshot: &Snapshot, out: &mut dyn Write) -> io::Result<()> {
    let count = i32::try_from(snapshot.bodies.len()).map_err(io::Error::other)?;
    out.write_all(&snapshot.time.to_be_bytes())?;
    [count, 3, 0, count, 0, 0].iter().try_for_each(|field| out.write_all(&field.to_be_bytes()))?;
    let mut values = snapshot.bodies.iter().flat_map(|body| body.to_row().into_iter().chain([0.0; 2]));
    values.try_for_each(|value| out.write_all(&(value as f32).to_be_bytes()))
}
