//! NumPy's `.npy` arrays. Any real dtype, byte order and memory order is read; C order is written.

use std::io;
use std::path::Path;

use npyz::half::f16;
use npyz::{AutoSerialize, DType, Deserialize, NpyFile, NpyHeader, Order, TypeChar, WriterBuilder};
use num_complex::Complex64;

use super::atomic;
use super::text::{LINE, WORD, excerpt};
use crate::error::{Error, Result, refuse};

/// The largest file that is read.
pub(crate) const MAX_BYTES: u64 = 8 << 30;
/// The most values in an array: as many as the largest texture of any driver has texels.
const MAX_VALUES: u64 = 1 << 30;
/// NumPy's own limits.
const MAX_HEADER_BYTES: usize = 10_000;
const MAX_AXES: usize = 64;
const MAGIC: &[u8] = b"\x93NUMPY";

/// An array whose values are in C order: the last axis runs fastest.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Npy<T = f64> {
    /// Empty for a scalar. An axis may be 0.
    pub(crate) shape: Vec<usize>,
    pub(crate) values: Vec<T>,
    /// Whether some value is not exactly the one in the file.
    pub(crate) rounded: bool,
}

pub(crate) fn is_npy(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// Reads a file, or `-`, as f32. A finite value too large for f32 is refused, and a long file is held only if
/// `admit` accepts its number of values.
pub(crate) fn read_f32(path: &Path, admit: impl FnOnce(usize) -> Result<()>) -> Result<Npy<f32>> {
    super::load(path, MAX_BYTES, |preview| admit(shape(preview.start)?.iter().product()), parse_f32)
}

/// The shape of the array in a file that starts with these bytes. Judge it before parsing: a value that
/// takes one byte in the file takes eight in memory.
pub(crate) fn shape(start: &[u8]) -> Result<Vec<usize>> {
    Ok(shape_of(&split_header(start)?.0))
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Npy> {
    parse_as(bytes)
}

pub(crate) fn parse_f32(bytes: &[u8]) -> Result<Npy<f32>> {
    parse_as(bytes)
}

/// A shape as NumPy prints it: `(3, 4)`, `(5,)`.
pub(crate) fn describe_shape(shape: &[usize]) -> String {
    let axes: Vec<_> = shape.iter().map(usize::to_string).collect();
    format!("({}{})", axes.join(", "), if shape.len() == 1 { "," } else { "" })
}

/// A type that [`write`] stores.
pub(crate) trait Element: AutoSerialize {}
impl Element for u8 {}
impl Element for u32 {}
impl Element for i32 {}
impl Element for f32 {}
impl Element for f64 {}
impl Element for Complex64 {}

/// Streams `values`, in C order, to a new file. They must fill `shape` exactly.
pub(crate) fn write<T: Element>(
    path: &Path,
    shape: &[usize],
    values: impl IntoIterator<Item = T>,
) -> Result<()> {
    atomic::write(path, |out| encode(out, shape, values))
}

/// As [`write`], to any writer.
pub(crate) fn encode<T: Element>(
    out: &mut dyn io::Write,
    shape: &[usize],
    values: impl IntoIterator<Item = T>,
) -> io::Result<()> {
    let shape: Vec<u64> = shape.iter().map(|&axis| axis as u64).collect();
    let mut writer = npyz::WriteOptions::<T>::new().default_dtype().shape(&shape).writer(out).begin_nd()?;
    writer.extend(values)?;
    writer.finish()
}

/// The start of a file that holds an array of `u8`.
#[cfg(test)]
pub(crate) fn header_of_bytes(shape: &[usize]) -> Vec<u8> {
    let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {}}}\n", describe_shape(shape));
    [MAGIC, &[1, 0], &(header.len() as u16).to_le_bytes(), header.as_bytes()].concat()
}

fn parse_as<T: Float>(bytes: &[u8]) -> Result<Npy<T>> {
    let (header, data) = split_header(bytes)?;
    let DType::Plain(dtype) = header.dtype() else { return Err(records()) };
    let decode: fn(NpyFile<&[u8]>) -> Result<Npy<T>> = match (dtype.type_char(), dtype.size_field()) {
        (TypeChar::Float, 2) => |file| decode(file, |x: f16| T::from_float(x.to_f64())),
        (TypeChar::Float, 4) => |file| decode(file, |x: f32| T::from_float(x.into())),
        (TypeChar::Float, 8) => |file| decode(file, T::from_float),
        (TypeChar::Bool, 1) => decode_integers::<bool, T>,
        (TypeChar::Int, 1) => decode_integers::<i8, T>,
        (TypeChar::Int, 2) => decode_integers::<i16, T>,
        (TypeChar::Int, 4) => decode_integers::<i32, T>,
        (TypeChar::Int, 8) => decode_integers::<i64, T>,
        (TypeChar::Uint, 1) => decode_integers::<u8, T>,
        (TypeChar::Uint, 2) => decode_integers::<u16, T>,
        (TypeChar::Uint, 4) => decode_integers::<u32, T>,
        (TypeChar::Uint, 8) => decode_integers::<u64, T>,
        (TypeChar::Complex, _) => refuse!("the array is complex ('{dtype}'); save a.real or abs(a) instead"),
        (TypeChar::Float, _) => {
            refuse!("long double ('{dtype}') differs from machine to machine; save a.astype(float) instead")
        }
        _ => refuse!("the dtype '{dtype}' does not hold real numbers; save a.astype(float) instead"),
    };
    check_length(bytes, bytes.len() as u64)?;
    decode(NpyFile::with_header(header, data))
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

fn split_header(mut bytes: &[u8]) -> Result<(NpyHeader, &[u8])> {
    vet_header(bytes)?;
    Ok((NpyHeader::from_reader(&mut bytes).map_err(damaged_header)?, bytes))
}

/// Refuses what npyz would take on trust: it allocates the header's stated length, parses nested
/// brackets in exponential time, and multiplies the axes unchecked.
fn vet_header(bytes: &[u8]) -> Result<()> {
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
        return Err(damaged_header(format!("it claims {length} bytes, and the limit is {MAX_HEADER_BYTES}")));
    }
    let text = String::from_utf8_lossy(rest.get(..length).ok_or_else(|| damaged_header("it is cut short"))?);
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
    let lengths = axes.split(',').map(str::trim).filter(|axis| !axis.is_empty());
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
    Ok(())
}

fn damaged_header(cause: impl ToString) -> Error {
    let first_line = excerpt(cause.to_string().lines().next().unwrap_or_default(), LINE);
    Error::Input(format!("the .npy header is damaged ({first_line}); save the array again"))
}

fn records() -> Error {
    Error::Input("the array holds records; save one field, or numpy.column_stack of several".to_owned())
}

fn shape_of(header: &NpyHeader) -> Vec<usize> {
    header.shape().iter().map(|&axis| axis as usize).collect()
}

fn decode_integers<S: Deserialize + Into<i128>, T: Float>(file: NpyFile<&[u8]>) -> Result<Npy<T>> {
    decode(file, |integer: S| Ok(T::from_integer(integer.into())))
}

/// Converts the stored values one by one, each straight into its place in C order.
fn decode<S: Deserialize, T: Float>(
    file: NpyFile<&[u8]>,
    convert: impl Fn(S) -> Result<Nearest<T>, Overflow>,
) -> Result<Npy<T>> {
    let (shape, order) = (shape_of(&file), file.order());
    let mut array = Npy { values: vec![T::default(); file.len() as usize], shape, rounded: false };
    for (position, stored) in file.data::<S>().map_err(damaged_header)?.enumerate() {
        let index = if order == Order::C { position } else { from_fortran(position, &array.shape) };
        let stored = stored.map_err(|cause| Error::Input(format!("element {index} is damaged: {cause}")))?;
        let nearest = convert(stored).map_err(|Overflow(value)| {
            Error::Input(format!(
                "element {index} is {value:e}, which overflows f32 (at most {:e}); scale the array down",
                f32::MAX
            ))
        })?;
        array.values[index] = nearest.value;
        array.rounded |= !nearest.exact;
    }
    Ok(array)
}

/// The index in C order of what Fortran order, whose first axis runs fastest, keeps at `position`.
fn from_fortran(mut position: usize, shape: &[usize]) -> usize {
    let mut index = 0;
    for axis in shape {
        index = index * axis + position % axis;
        position /= axis;
    }
    index
}

struct Nearest<T> {
    value: T,
    exact: bool,
}

struct Overflow(f64);

/// A type that arrays are read as.
trait Float: Copy + Default {
    fn from_float(stored: f64) -> Result<Nearest<Self>, Overflow>;
    fn from_integer(stored: i128) -> Nearest<Self>;
}

impl Float for f64 {
    fn from_float(stored: f64) -> Result<Nearest<Self>, Overflow> {
        Ok(Nearest { value: stored, exact: true })
    }

    fn from_integer(stored: i128) -> Nearest<Self> {
        let value = stored as f64;
        Nearest { value, exact: value as i128 == stored }
    }
}

impl Float for f32 {
    fn from_float(stored: f64) -> Result<Nearest<Self>, Overflow> {
        let value = stored as f32;
        if value.is_infinite() && stored.is_finite() {
            return Err(Overflow(stored));
        }
        Ok(Nearest { value, exact: f64::from(value) == stored || stored.is_nan() })
    }

    fn from_integer(stored: i128) -> Nearest<Self> {
        let value = stored as f32;
        Nearest { value, exact: value as i128 == stored }
    }
}

#[cfg(test)]
mod tests;
