//! The header of a `.npy` file, which states the array's shape and so the file's length.

use npyz::{NpyHeader, TypeStr};

use super::text::{LINE, WORD, excerpt};
use crate::error::{Error, Result, refuse};

/// The most values in an array: as many as the largest texture of any driver has texels.
const MAX_VALUES: u64 = 1 << 30;
/// NumPy's own limits.
const MAX_HEADER_BYTES: usize = 10_000;
const MAX_AXES: usize = 64;
/// NumPy's names of dtypes that have the same size on every machine.
const SHORT_NAMES: [(&str, &str); 13] = [
    ("?", "b1"),
    ("bool", "b1"),
    ("e", "f2"),
    ("f", "f4"),
    ("d", "f8"),
    ("b", "i1"),
    ("h", "i2"),
    ("i", "i4"),
    ("q", "i8"),
    ("B", "u1"),
    ("H", "u2"),
    ("I", "u4"),
    ("Q", "u8"),
];
pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

pub(crate) fn is_npy(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// The shape of the array in a file that starts with these bytes. Judge it before parsing: a value that
/// takes one byte in the file takes eight in memory.
pub(crate) fn shape(start: &[u8]) -> Result<Vec<usize>> {
    Ok(shape_of(&split_header(start)?.0))
}

/// A shape as NumPy prints it: `(3, 4)`, `(5,)`.
pub(crate) fn describe_shape(shape: &[usize]) -> String {
    let axes: Vec<_> = shape.iter().map(usize::to_string).collect();
    format!("({}{})", axes.join(", "), if shape.len() == 1 { "," } else { "" })
}

/// The length of the file that starts with these bytes, if they hold a sound header.
pub(super) fn stated_length(start: &[u8]) -> Option<u64> {
    let (header, data) = split_header(start).ok()?;
    let values = header.len().checked_mul(header.dtype().num_bytes()? as u64)?;
    values.checked_add((start.len() - data.len()) as u64)
}

pub(super) fn check_length(start: &[u8], length: u64) -> Result<()> {
    let Some(stated) = stated_length(start).filter(|&stated| stated != length) else { return Ok(()) };
    let cause = if stated > length { "is cut short" } else { "has something after the array" };
    refuse!(
        "the file {cause}: an array of the shape {} ends at byte {stated}, and the file at {length}; save the \
         array again, alone in its file",
        describe_shape(&shape(start)?)
    )
}

/// The header, and the bytes after it. npyz is shown only a header that has been checked and respelled. It
/// allocates the stated length, parses nested brackets in exponential time, and multiplies the axes unchecked.
pub(super) fn split_header(bytes: &[u8]) -> Result<(NpyHeader, &[u8])> {
    let (length, rest) = match bytes.strip_prefix(MAGIC) {
        Some([1, _, a, b, rest @ ..]) => (u32::from_le_bytes([*a, *b, 0, 0]) as usize, rest),
        Some([2 | 3, _, a, b, c, d, rest @ ..]) => (u32::from_le_bytes([*a, *b, *c, *d]) as usize, rest),
        Some([major @ 4..=255, ..]) => {
            refuse!("version {major} of .npy is unknown; versions 1 to 3 are read")
        }
        Some(_) => return Err(damaged_header("it is cut short")),
        None if bytes.is_empty() => refuse!("the file is empty; save an array in it with numpy.save"),
        None if bytes.starts_with(b"PK") => {
            refuse!("this is a zip archive, such as .npz; save the one array with numpy.save")
        }
        None => refuse!("this is not a NumPy .npy file; save the array with numpy.save"),
    };
    if length > MAX_HEADER_BYTES {
        refuse!(
            "the .npy header has {length} bytes, and the limit is {MAX_HEADER_BYTES}; save a plain array of numbers"
        );
    }
    let (text, data) = rest.split_at_checked(length).ok_or_else(|| damaged_header("it is cut short"))?;
    let text = String::from_utf8_lossy(text);
    if text.contains("[(") {
        return Err(records());
    }
    let flat = text.matches('{').count() == 1 && text.matches('(').count() == 1;
    let axes = text.split_once('(').and_then(|(_, rest)| rest.split_once(')'));
    // Only a unit of time, as in '<M8[s]', has reason to be in square brackets.
    let listed = text.matches('[').count() > text.matches("8[").count().min(1);
    let Some((axes, _)) = axes.filter(|_| flat && !listed) else {
        return Err(damaged_header("it is not a dictionary with one shape"));
    };
    // Python 2 wrote some integers as `3L`, and some strings as `u'shape'`.
    let lengths =
        axes.split(',').map(|axis| axis.trim().trim_end_matches('L')).filter(|axis| !axis.is_empty());
    if lengths.clone().count() > MAX_AXES {
        return Err(damaged_header(format!("the shape has more than {MAX_AXES} axes")));
    }
    let mut count = 1_u64;
    for axis in lengths {
        let unreadable = |_| damaged_header(format!("an axis is {:?} long", excerpt(axis, WORD)));
        count = count.saturating_mul(axis.parse::<u64>().map_err(unreadable)?.max(1));
    }
    if count > MAX_VALUES {
        refuse!(
            "the shape ({}) is past the limit of {MAX_VALUES} values; split the array",
            excerpt(axes, LINE)
        );
    }
    let text = text.replace(&format!("({axes})"), &format!("({})", axes.replace('L', "")));
    let text = with_plain_dtype(
        text.replace('"', "'").replace("u'", "'").trim_end_matches([' ', '\n', '\r', '\0']),
    )? + "\n";
    let header = [MAGIC, &[2, 0], &(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
    Ok((NpyHeader::from_reader(&header[..]).map_err(damaged_header)?, data))
}

/// NumPy takes any name of a dtype, and npyz only such as `<f8`.
fn with_plain_dtype(header: &str) -> Result<String> {
    let Some((before, (dtype, after))) = header.split_once("'descr'").and_then(|(before, rest)| {
        Some((before, rest.trim_start_matches([' ', ':']).strip_prefix('\'')?.split_once('\'')?))
    }) else {
        return Err(damaged_header("it states no dtype"));
    };
    let native = if cfg!(target_endian = "big") { ">" } else { "<" };
    let has_no_order = dtype.starts_with('|') && dtype.parse::<TypeStr>().is_ok();
    let order = if dtype.starts_with(['<', '>']) || has_no_order { &dtype[..1] } else { native };
    let name = dtype.trim_start_matches(['<', '>', '=', '|']);
    let sized = |(word, letter): (&str, char)| {
        Some(format!("{letter}{}", name.strip_prefix(word)?.parse::<u8>().ok()? / 8))
    };
    let code = [("float", 'f'), ("int", 'i'), ("uint", 'u')].into_iter().find_map(sized);
    let short = SHORT_NAMES.iter().find(|(short, _)| *short == name).map(|(_, code)| *code);
    let plain = format!("{order}{}", code.as_deref().or(short).unwrap_or(name));
    if plain.parse::<TypeStr>().is_err() {
        refuse!(
            "the dtype {:?} does not hold real numbers of a stated size; save a.astype(float) instead",
            excerpt(dtype, WORD)
        );
    }
    Ok(format!("{before}'descr': '{plain}'{after}"))
}

pub(super) fn damaged_header(cause: impl ToString) -> Error {
    let first_line = excerpt(cause.to_string().lines().next().unwrap_or_default(), LINE);
    Error::Input(format!("the .npy header is damaged ({first_line}); save the array again"))
}

pub(super) fn records() -> Error {
    Error::Input("the array holds records; save one field, or numpy.column_stack of several".to_owned())
}

pub(super) fn shape_of(header: &NpyHeader) -> Vec<usize> {
    header.shape().iter().map(|&axis| axis as usize).collect()
}

/// The start of a file that holds an array of `u8`.
#[cfg(test)]
pub(crate) fn of_bytes(shape: &[usize]) -> Vec<u8> {
    let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {}}}\n", describe_shape(shape));
    [MAGIC, &[1, 0], &(header.len() as u16).to_le_bytes(), header.as_bytes()].concat()
}
