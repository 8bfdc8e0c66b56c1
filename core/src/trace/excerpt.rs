//! The texels that a trace keeps, bit for bit: all of a small texture, and the busiest part of a large one.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use crate::error::Result;
use crate::gl::Rectangle;
use crate::model::AnyArray;

/// The most numbers that are kept of one texture: 128x128 texels of one channel, or 64x64 of four. In a browser a
/// trace never becomes a file, and keeps four times as many.
const MAX_NUMBERS: usize = if cfg!(target_family = "wasm") { 256 * 256 } else { 128 * 128 };
/// The busiest part is looked for in this many places across and down.
const PLACES: usize = 9;

#[derive(Default)]
pub(super) struct Excerpts {
    /// Each excerpt's bytes and its number. One pass's output is the next one's input, and is kept once.
    numbers: HashMap<Vec<u8>, usize>,
    bytes: usize,
    /// The part chosen for each width, height and number of channels, so that inputs and outputs line up.
    areas: HashMap<[usize; 3], Rectangle>,
}

impl Excerpts {
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Keeps a part of `array`. Returns that part, and its place in [`encoded`](Self::encoded).
    pub(super) fn take(&mut self, array: &AnyArray) -> Result<(Rectangle, usize)> {
        let area = self.area_of(array)?;
        Ok((area, self.keep(read(array, area)?)))
    }

    /// Returns the place of these bytes in [`encoded`](Self::encoded).
    pub(super) fn keep(&mut self, bytes: Vec<u8>) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(bytes).or_insert_with_key(|bytes| {
            self.bytes += bytes.len();
            next
        })
    }

    /// Every excerpt, in base64.
    pub(super) fn encoded(&self) -> Vec<String> {
        let mut encoded = vec![String::new(); self.numbers.len()];
        self.numbers
            .iter()
            .for_each(|(bytes, &number)| encoded[number] = BASE64_STANDARD_NO_PAD.encode(bytes));
        encoded
    }

    fn area_of(&mut self, array: &AnyArray) -> Result<Rectangle> {
        let (whole, channels) = (array.texture.whole(), array.texture.format.channels());
        let (key, [width, height]) =
            ([whole.width, whole.height, channels], size_kept(array.texture_size(), channels));
        if width * height == whole.area() {
            return Ok(whole);
        }
        if let Some(&known) = self.areas.get(&key) {
            return Ok(known);
        }
        let at = |[column, row]: [usize; 2]| Rectangle {
            x: (whole.width - width) * column / (PLACES - 1),
            y: (whole.height - height) * row / (PLACES - 1),
            width,
            height,
        };
        let others = (0..PLACES * PLACES).map(|place| at([place % PLACES, place / PLACES]));
        let mut busiest = (0, at([PLACES / 2; 2]));
        for area in [busiest.1].into_iter().chain(others) {
            let not_zero = read(array, area)?.chunks(4).filter(|word| *word != [0; 4]).count();
            if not_zero > busiest.0 {
                busiest = (not_zero, area);
            }
        }
        // A blank texture says nothing about where to look later.
        if busiest.0 > 0 {
            self.areas.insert(key, busiest.1);
        }
        Ok(busiest.1)
    }
}

/// The width and height of what is kept of a texture.
pub(super) fn size_kept([width, height]: [usize; 2], channels: usize) -> [usize; 2] {
    let texels = MAX_NUMBERS / channels;
    let width = width.min(texels.isqrt().max(texels / height));
    [width, height.min(texels / width)]
}

fn read(array: &AnyArray, area: Rectangle) -> Result<Vec<u8>> {
    let mut bytes = vec![0; area.area() * array.texture.format.bytes()];
    array.texture.read(area, &mut bytes, array)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shape;

    #[test]
    fn a_large_texture_is_cut_to_where_its_values_are_and_kept_once() {
        let mut values = vec![0.0f32; 600 * 500];
        values[470 * 600 + 30] = 7.0;
        let array = crate::testing::gpu().upload("sparse", Shape::plane(600, 500), &values).unwrap();
        let mut excerpts = Excerpts::default();
        let (area, number) = excerpts.take(&array.raw).unwrap();
        assert!((area.x..area.x + 128).contains(&30) && (area.y..area.y + 128).contains(&470), "{area:?}");
        assert_eq!(excerpts.take(&array.raw).unwrap(), (area, number));
        assert_eq!(excerpts.bytes(), 4 * MAX_NUMBERS);
    }
}
