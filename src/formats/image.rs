//! PNG images. Samples are numbers from 0 to 1, with no gamma; the top row is row 0.

use std::io::{self, Cursor, Write};
use std::path::Path;

use png::{BitDepth, ColorType, Transformations};

use super::atomic;
use super::text::{LINE, excerpt};
use crate::error::{Error, Result, refuse};

/// The largest file that is read.
pub(crate) const MAX_BYTES: u64 = 1 << 30;
/// The most pixels in an image that is read: 16384 x 16384.
const MAX_PIXELS: u64 = 1 << 28;
/// No deflate stream expands by more than this.
const MAX_EXPANSION: u64 = 1032;

/// A decoded image, row by row, with the channels of a pixel side by side.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Image {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// 1 for grey, 2 for grey and alpha, 3 for RGB, 4 for RGBA. A palette is expanded to 3 or 4.
    pub(crate) channels: usize,
    pub(crate) values: Vec<f32>,
}

pub(crate) fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG\r\n\x1a\n")
}

/// The width and height of the PNG that starts with these bytes. Judge them before parsing: a small file
/// may unpack to gigabytes.
pub(crate) fn size(start: &[u8]) -> Result<[usize; 2]> {
    let mut decoder = png::Decoder::new(Cursor::new(start));
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        refuse!("the image is {width}x{height}, past the limit of {MAX_PIXELS} pixels; scale it down");
    }
    Ok([width as usize, height as usize])
}

/// Decodes a PNG of any colour type and depth.
pub(crate) fn parse(bytes: &[u8]) -> Result<Image> {
    if !is_png(bytes) {
        refuse!("this is not a PNG image; convert it to one");
    }
    let [width, height] = size(bytes)?;
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let bits = decoder.read_header_info().map_err(damaged)?.bits_per_pixel() as u64;
    if (width * height) as u64 * bits / 8 > bytes.len() as u64 * MAX_EXPANSION {
        refuse!("the PNG is cut short: {} bytes cannot hold {width}x{height} pixels", bytes.len());
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let length = reader.output_buffer_size().unwrap_or_default();
    // The samples, and a float for each.
    crate::host::require_memory(5 * length as u64, "the image")?;
    let mut samples = vec![0; length];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    samples.truncate(frame.buffer_size());
    let values = if frame.bit_depth == BitDepth::Sixteen {
        samples.as_chunks().0.iter().map(|&pair| f32::from(u16::from_be_bytes(pair)) / 65535.0).collect()
    } else {
        samples.iter().map(|&sample| f32::from(sample) / 255.0).collect()
    };
    if [frame.width, frame.height].map(|side| side as usize) != [width, height] {
        refuse!("the PNG is an animation whose first frame does not fill it; save it as a still image");
    }
    Ok(Image { width, height, channels: frame.color_type.samples(), values })
}

fn damaged(cause: png::DecodingError) -> Error {
    Error::Input(format!("the PNG is damaged ({}); save it again", excerpt(&cause.to_string(), LINE)))
}

/// The nearest 8-bit sample. Values outside 0 to 1 are clamped, and NaN is 0.
pub(crate) fn to_byte(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

/// Writes 8-bit samples laid out as in an [`Image`], with 1 to 4 channels.
pub(crate) fn write(path: &Path, width: usize, height: usize, channels: usize, samples: &[u8]) -> Result<()> {
    let colour = match channels {
        1 => ColorType::Grayscale,
        2 => ColorType::GrayscaleAlpha,
        3 => ColorType::Rgb,
        4 => ColorType::Rgba,
        _ => refuse!("{}: a PNG has 1 to 4 channels, not {channels}", path.display()),
    };
    atomic::write(path, |out| {
        let mut writer = begin(out, width, height, colour, BitDepth::Eight)?;
        writer.write_image_data(samples)?;
        Ok(writer.finish()?)
    })
}

/// Writes a black and white image, holding one row at a time. `fill_row(y, row)` is called from the top
/// down with a zeroed row; pixel x is the bit `0x80 >> (x % 8)` of byte `x / 8`, and 1 is white.
pub(crate) fn write_bits(
    path: &Path,
    width: usize,
    height: usize,
    mut fill_row: impl FnMut(usize, &mut [u8]),
) -> Result<()> {
    atomic::write(path, |out| {
        let mut writer = begin(out, width, height, ColorType::Grayscale, BitDepth::One)?;
        let mut stream = writer.stream_writer()?;
        let mut row = vec![0; width.div_ceil(8)];
        for y in 0..height {
            row.fill(0);
            fill_row(y, &mut row);
            stream.write_all(&row)?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    })
}

fn begin<W: Write>(
    out: W,
    width: usize,
    height: usize,
    colour: ColorType,
    depth: BitDepth,
) -> io::Result<png::Writer<W>> {
    if [width, height].iter().any(|&side| side == 0 || side > i32::MAX as usize) {
        return Err(io::Error::other(format!("a PNG cannot be {width}x{height}; choose another format")));
    }
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    Ok(encoder.write_header()?)
}

#[cfg(test)]
mod tests;
