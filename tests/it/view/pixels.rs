//! Looking at a picture.

use std::io::Cursor;

#[derive(Clone, PartialEq)]
pub struct Pixels {
    pub size: [usize; 2],
    /// Red, green and blue, from the top row down.
    pub colours: Vec<[u8; 3]>,
}

impl Pixels {
    pub fn of_png(bytes: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
        let mut samples = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut samples).unwrap();
        assert!(matches!(frame.color_type, png::ColorType::Rgb | png::ColorType::Rgba));
        let colours = samples.chunks(frame.color_type.samples()).map(|pixel| [pixel[0], pixel[1], pixel[2]]);
        Self { size: [frame.width as usize, frame.height as usize], colours: colours.collect() }
    }

    pub fn of_gif(bytes: &[u8]) -> Vec<Self> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let pixels = |frame: gif::Frame<'_>| Self {
            size: [frame.width.into(), frame.height.into()],
            colours: frame.buffer.chunks(4).map(|rgba| [rgba[0], rgba[1], rgba[2]]).collect(),
        };
        options.read_info(bytes).unwrap().into_iter().map(|frame| pixels(frame.unwrap())).collect()
    }

    /// The centres of the bright pixels, outside the `margin` rows at the top and at the bottom.
    pub fn bright(&self, margin: usize) -> Vec<[f64; 2]> {
        let [width, height] = self.size;
        let indices = margin * width..(height - margin) * width;
        let lit = indices.filter(|&index| self.colours[index].iter().any(|&channel| channel > 120));
        lit.map(|index| [(index % width) as f64 + 0.5, (index / width) as f64 + 0.5]).collect()
    }

    /// The left, top, right and bottom of those pixels.
    pub fn extent(&self, margin: usize) -> [f64; 4] {
        let widen = |[left, top, right, bottom]: [f64; 4], [x, y]: [f64; 2]| {
            [left.min(x), top.min(y), right.max(x), bottom.max(y)]
        };
        self.bright(margin).into_iter().fold([f64::MAX, f64::MAX, 0.0, 0.0], widen)
    }
}
