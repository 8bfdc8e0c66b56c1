//! Captions and legends, painted onto a frame in a bitmap font.

use font8x8::legacy::BASIC_LEGACY;

use super::{BACKGROUND, Frame, palette};
use crate::render::picture::Palette;

/// The width and height of a letter, in dots.
pub(super) const LETTER: usize = 8;
/// The height of the strip along the top that holds the caption and the legend, in dots.
pub(super) const STRIP: usize = 3 * LETTER;
pub(super) const INK: [f32; 3] = [0.78, 0.82, 0.90];

impl Frame {
    /// Says in the top left corner what moment this is.
    pub(crate) fn caption(&mut self, text: &str) {
        self.label([LETTER * self.dot; 2], text);
    }

    /// Says in the top right corner what the colours mean, as far as there is room beside a caption.
    pub(super) fn legend(&mut self, name: &str, palette: Palette, range: [f32; 2]) {
        const CAPTION_LETTERS: usize = 20;
        let letter = LETTER * self.dot;
        let [low, high] = range.map(|value| brief(value.into()));
        let bar = 8 * letter;
        let fitting = [format!("{name}  {low}"), low].into_iter().find_map(|before| {
            let left = self.size[0].checked_sub((before.len() + high.len() + 3) * letter + bar)?;
            (left >= CAPTION_LETTERS * letter).then_some((left, before))
        });
        let Some((left, before)) = fitting else { return };
        let bar_left = left + (before.len() + 1) * letter;
        self.label([left, letter], &before);
        for x in 0..bar {
            self.fill(
                [bar_left + x, letter, 1, letter],
                palette::colour(palette, x as f32 / bar as f32),
                1.0,
            );
        }
        self.label([bar_left + bar + letter, letter], &high);
    }

    /// Text on a dark ground, so that it can be read over anything.
    pub(super) fn label(&mut self, [x, y]: [usize; 2], text: &str) {
        let (letter, rim) = (LETTER * self.dot, 3 * self.dot);
        if !text.is_empty() {
            let ground = [
                x.saturating_sub(rim),
                y.saturating_sub(rim),
                text.len() * letter + 2 * rim,
                letter + 2 * rim,
            ];
            self.fill(ground, BACKGROUND, 0.6);
        }
        self.write([x, y], text, INK);
    }

    pub(super) fn write(&mut self, [left, top]: [usize; 2], text: &str, ink: [f32; 3]) {
        let dot = self.dot;
        for (place, character) in text.chars().enumerate() {
            let glyph = BASIC_LEGACY.get(character as usize).unwrap_or(&BASIC_LEGACY[usize::from(b'?')]);
            for (y, row) in glyph.iter().enumerate() {
                for x in (0..LETTER).filter(|x| row >> x & 1 == 1) {
                    self.fill([left + (place * LETTER + x) * dot, top + y * dot, dot, dot], ink, 1.0);
                }
            }
        }
    }
}

/// A number to three significant digits.
pub(super) fn brief(value: f64) -> String {
    let scientific = format!("{value:.2e}");
    match scientific.parse::<f64>() {
        Ok(0.0) => "0".to_owned(),
        Ok(rounded) if (1e-3..1e5).contains(&rounded.abs()) => rounded.to_string(),
        _ => scientific,
    }
}
