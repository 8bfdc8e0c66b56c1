//! A `.npy` array whose values are only moved, and so keep their dtype and their bits.

use std::path::Path;

use npyz::{DType, Order};

use super::npy_header::{MAGIC, check_length, describe_shape, records, shape_of, split_header};
use super::{atomic, npy};
use crate::error::{Result, refuse};

pub(crate) struct Rows {
    /// The first axis runs over the rows.
    shape: Vec<usize>,
    /// As a header spells it.
    dtype: String,
    /// In C order.
    bytes: Vec<u8>,
}

impl Rows {
    /// Reads `count` rows: those along the first axis, or else single values in an array of any shape.
    pub(crate) fn read(path: &Path, count: usize) -> Result<Self> {
        super::load(path, npy::MAX_BYTES, |input| {
            let header = split_header(input.start())?.0;
            let (DType::Plain(dtype), Some(size)) = (header.dtype(), header.dtype().num_bytes()) else {
                return Err(records());
            };
            let stored = shape_of(&header);
            let shape = match stored.first() {
                Some(&first) if first == count => stored.clone(),
                _ if stored.iter().product::<usize>() == count => vec![count],
                _ => refuse!(
                    "its shape is {}; give one number or one row for each of the {count} keys",
                    describe_shape(&stored)
                ),
            };
            let file = input.bytes()?;
            check_length(&file, file.len() as u64)?;
            let data = split_header(&file)?.1;
            let mut bytes = crate::host::filled(data.len(), 0, "the array")?;
            for (position, value) in data.chunks(size.max(1)).enumerate() {
                let index =
                    if header.order() == Order::C { position } else { npy::from_fortran(position, &stored) };
                bytes[index * size..][..size].copy_from_slice(value);
            }
            Ok(Self { shape, dtype: dtype.to_string(), bytes })
        })
    }

    /// Writes the rows with the indices `order`, which has one for each.
    pub(crate) fn write(&self, path: &Path, order: &[u32]) -> Result<()> {
        let (shape, row) = (describe_shape(&self.shape), self.bytes.len() / self.shape[0].max(1));
        // npyz writes a header only for a Rust type. The values begin at a multiple of 64 bytes.
        let header = format!("{{'descr': '{}', 'fortran_order': False, 'shape': {shape}, }}", self.dtype);
        let before = MAGIC.len() + 4;
        let length = (before + header.len() + 1).next_multiple_of(64) - before;
        atomic::write(path, |out| {
            out.write_all(&[MAGIC, &[1, 0], &(length as u16).to_le_bytes()].concat())?;
            writeln!(out, "{header:0$}", length - 1)?;
            let mut rows =
                order.iter().filter_map(|&index| self.bytes.get(index as usize * row..)?.get(..row));
            rows.try_for_each(|row| out.write_all(row))
        })
    }
}
