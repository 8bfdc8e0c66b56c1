//! Moving a large grid between the host and the GPU, a band of rows at a time.
//!
//! While this thread is in the driver with one band, the others pack or unpack the next. So that work takes
//! no time, and needs no second copy of the grid, whose fresh pages would cost more than the transfer.

use std::mem::swap;

use super::super::field::each_row;
use super::packing::Packed;
use crate::error::Result;
use crate::stream::{Array, Region, Texel};

const BAND_TEXELS: usize = 1 << 17;

/// The width of `array`, and the first row and the height of each of its bands.
fn bands<T: Texel>(array: &Array<T>) -> (usize, Vec<(usize, usize)>) {
    let [width, height, _] = array.shape().extents();
    let rows = BAND_TEXELS.div_ceil(width);
    // The last band takes the rows that are left over. By themselves they would be a small upload, which goes
    // to the driver another way, and after large ones NVIDIA's takes 13 ms for that.
    let count = (height / rows).max(1);
    (width, (0..count).map(|n| (n * rows, if n + 1 < count { rows } else { height - n * rows })).collect())
}

/// Has `row` fill in each row of a plane.
pub(super) fn send<T: Texel + Send>(
    array: &mut Array<T>,
    row: impl Fn(usize, &mut [T]) + Sync,
) -> Result<()> {
    let (width, bands) = bands(array);
    let pack = |texels: &mut Vec<T>, (first, rows): (usize, usize)| {
        texels.resize(width * rows, T::zeroed());
        each_row(texels, width, 4, |y, texels| row(first + y, texels));
    };
    let (mut ready, mut next) = (Vec::new(), Vec::new());
    pack(&mut ready, bands[0]);
    for (n, &(first, rows)) in bands.iter().enumerate() {
        rayon::in_place_scope(|scope| {
            if let Some(&band) = bands.get(n + 1) {
                let (pack, next) = (&pack, &mut next);
                scope.spawn(move |_| pack(next, band));
            }
            array.upload_region(Region::rectangle(0, first, width, rows), &ready)
        })?;
        swap(&mut ready, &mut next);
    }
    Ok(())
}

/// Hands `unpack` each band of two arrays of one shape, with the row at which it starts.
pub(super) fn receive(
    arrays: [&Packed; 2],
    mut unpack: impl FnMut(usize, &[Vec<[f32; 4]>; 2]) + Send,
) -> Result<()> {
    let (width, bands) = bands(arrays[0]);
    let read = |parts: &mut [Vec<[f32; 4]>; 2], (first, rows): (usize, usize)| {
        arrays.iter().zip(parts).try_for_each(|(array, texels)| {
            texels.resize(width * rows, [0.0; 4]);
            array.download_region(Region::rectangle(0, first, width, rows), texels)
        })
    };
    let (mut ready, mut next) = Default::default();
    read(&mut ready, bands[0])?;
    for pair in bands.windows(2) {
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| unpack(pair[0].0, &ready));
            read(&mut next, pair[1])
        })?;
        swap(&mut ready, &mut next);
    }
    unpack(bands[bands.len() - 1].0, &ready);
    Ok(())
}
