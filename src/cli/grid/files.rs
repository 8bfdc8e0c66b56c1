//! Fields from and to .npy arrays and PNG images.

use std::path::Path;

use crate::cli::destination::Destination;
use crate::cli::report::notice;
use crate::error::{Result, refuse};
use crate::formats::{self, Input, image, npy};
use crate::systems::grid::Field;

/// What a file holds: a field for each channel.
pub(super) struct Layers {
    /// Grey, or red, green and blue.
    pub(super) colours: Vec<Field>,
    pub(super) alpha: Option<Field>,
}

impl Layers {
    pub(super) fn read(path: &Path) -> Result<Self> {
        formats::load(path, image::MAX_BYTES, Self::from_input)
    }

    fn from_input(input: Input) -> Result<Self> {
        let [rows, columns, channels] = shape(input.start())?;
        let bytes = &*input.bytes()?;
        if image::is_png(bytes) {
            let image = image::parse(bytes)?;
            return Self::split(columns, rows, image.channels, &image.values);
        }
        let values = npy::parse(bytes)?.values;
        match channels {
            1 => Ok(Field::new(columns, rows, values)?.into()),
            _ => Self::split(columns, rows, channels, &values),
        }
    }

    fn split(columns: usize, rows: usize, channels: usize, values: &[impl Copy + Into<f64>]) -> Result<Self> {
        crate::host::require_memory(8 * values.len() as u64, "the image")?;
        let channel = |n| {
            Field::new(columns, rows, values.iter().skip(n).step_by(channels).map(|&v| v.into()).collect())
        };
        let mut colours = (0..channels).map(channel).collect::<Result<Vec<_>>>()?;
        let alpha = if channels.is_multiple_of(2) { colours.pop() } else { None };
        Ok(Self { colours, alpha })
    }
}

/// The rows and columns that the start of a file states, and an array's channels.
fn shape(start: &[u8]) -> Result<[usize; 3]> {
    let shape = if image::is_png(start) {
        image::size(start)?.into_iter().rev().collect()
    } else if npy::is_npy(start) {
        npy::shape(start)?
    } else {
        refuse!("this is neither a .npy array nor a PNG image; convert it to one");
    };
    let (rows, columns, channels) = match shape[..] {
        [rows, columns] => (rows, columns, 1),
        [rows, columns, channels @ 1..=4] => (rows, columns, channels),
        _ => refuse!("the array has the shape {}; a grid is (rows, columns)", npy::describe_shape(&shape)),
    };
    Field::check_shape(columns, rows)?;
    Ok([rows, columns, channels])
}

impl From<Field> for Layers {
    fn from(field: Field) -> Self {
        Self { colours: vec![field], alpha: None }
    }
}

/// Reads one value for each node. A grey image may have been saved with three equal colours.
pub(super) fn read_field(path: &Path) -> Result<Field> {
    formats::load(path, image::MAX_BYTES, |input| {
        let is_png = image::is_png(input.start());
        let Layers { mut colours, alpha } = Layers::from_input(input)?;
        let is_grey = colours.iter().all(|colour| *colour == colours[0]);
        if !is_grey || (alpha.is_some() && !is_png) {
            refuse!(
                "this has several values for each node; give a grey image, or an array of (rows, columns)"
            );
        }
        Ok(colours.swap_remove(0))
    })
}

pub(super) fn write(path: &Destination, channels: &[&Field]) -> Result<()> {
    let (columns, rows) = (channels[0].columns(), channels[0].rows());
    let values =
        (0..columns * rows).flat_map(|node| channels.iter().map(move |channel| channel.values()[node]));
    if !path.has_extension("png") {
        let rank = if channels.len() == 1 { 2 } else { 3 };
        return npy::write(path, &[rows, columns, channels.len()][..rank], values);
    }
    if values.clone().any(|value| !(-0.5..=255.5).contains(&(255.0 * value))) {
        notice(format!("{}: values outside 0 to 1 were clipped; .npy keeps them", path.display()));
    }
    let samples: Vec<u8> = values.map(|value| image::to_byte(value as f32)).collect();
    image::write(path, columns, rows, channels.len(), &samples)
}
