//! A potential as pictures of its z slices.

use std::path::Path;

use super::Grid;
use crate::error::Result;
use crate::formats::image;
use crate::render::picture::{Heatmap, Palette, Picture, Values};

impl Grid {
    pub(crate) fn picture(&self) -> Picture<'static> {
        // Pictures are drawn in f32, which the user's units need not suit.
        let (name, unit) = match self.largest_magnitude() {
            0.0 | 1e-30..1e30 => ("potential", 1.0),
            largest => ("potential / largest", largest),
        };
        let values = self.values().iter().map(|value| (value / unit) as f32).collect();
        Heatmap::new(name, Values::Host(self.shape(), values), Palette::Viridis).into()
    }

    /// Writes the middle z slice in grey, a pixel for each cell, from its least value in black to its greatest.
    pub(crate) fn write_middle_slice(&self, path: &Path) -> Result<()> {
        let [width, height, depth] = self.shape().extents();
        let slice = &self.values()[depth / 2 * width * height..][..width * height];
        let (least, greatest) =
            slice.iter().fold((f64::MAX, f64::MIN), |(a, b), &value| (a.min(value), b.max(value)));
        let grey = |value: &f64| image::to_byte(((value - least) / (greatest - least)) as f32);
        image::write(path, width, height, 1, &slice.iter().map(grey).collect::<Vec<_>>())
    }
}
