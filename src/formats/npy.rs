//! NumPy's `.npy` arrays. Any real dtype, byte order and memory order is read; C order is written.

use std::io;
use std::path::Path;

use npyz::half::f16;
use npyz::{AutoSerialize, DType, Deserialize, NpyFile, Order, TypeChar, WriterBuilder};
use num_complex::Complex64;

use super::atomic;
#[cfg(test)]
pub(crate) use super::npy_header::of_bytes as header_of_bytes;
use super::npy_header::{check_length, damaged_header, records, shape_of, split_header};
pub(crate) use super::npy_header::{describe_shape, is_npy, shape};
use crate::error::{Error, Result, refuse};

/// The largest file that is read.
pub(crate) const MAX_BYTES: u64 = 8 << 30;

/// An array whose values are in C order: the last axis runs fastest.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Npy<T = f64> {
    /// Empty for a scalar. An axis may be 0.
    pub(crate) shape: Vec<usize>,
    pub(crate) values: Vec<T>,
    /// Whether some value is not exactly the one in the file.
    pub(crate) rounded: bool,
}

/// Reads a file, or `-`, as f32, and also as f64 if f32 cannot hold it exactly. A finite value too large for f32
/// is refused, and a long file is held only if `admit` accepts its number of values.
pub(crate) fn read_f32(
    path: &Path,
    admit: impl FnOnce(usize) -> Result<()>,
) -> Result<(Npy<f32>, Option<Npy>)> {
    super::load(path, MAX_BYTES, |input| {
        if !input.is_held() {
            admit(shape(input.start())?.iter().product())?;
        }
        let bytes = input.bytes()?;
        let array = parse_f32(&bytes)?;
        let unrounded = array.rounded.then(|| parse(&bytes)).transpose()?;
        Ok((array, unrounded))
    })
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Npy> {
    parse_as(bytes)
}

pub(crate) fn parse_f32(bytes: &[u8]) -> Result<Npy<f32>> {
    parse_as(bytes)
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
    if dtype.type_char() == TypeChar::Bool {
        // To NumPy any byte but 0 is true, and Pillow stores 255.
        let bools: Vec<u8> = data.iter().map(|&byte| u8::from(byte != 0)).collect();
        return decode(NpyFile::with_header(header, &bools[..]));
    }
    decode(NpyFile::with_header(header, data))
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
    let mut array = Npy {
        values: crate::host::filled(file.len() as usize, T::default(), "the array")?,
        shape,
        rounded: false,
    };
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
pub(super) fn from_fortran(mut position: usize, shape: &[usize]) -> usize {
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
