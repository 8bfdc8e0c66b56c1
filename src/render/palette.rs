//! The colours of each palette.

use glam::Vec3;

use crate::render::picture::Palette;

/// As many colours as palette.glsl takes.
pub(super) type Stops = [[f32; 3]; 32];

/// Bright at both ends, unlike the usual diverging palettes, since it is seen against the night.
const TEMPERATURE: [[f32; 3]; 5] =
    [[0.16, 0.36, 1.0], [0.36, 0.68, 1.0], [1.0, 0.94, 0.80], [1.0, 0.58, 0.20], [1.0, 0.16, 0.12]];
const WATER: [[f32; 3]; 3] = [[0.08, 0.36, 0.86], [0.25, 0.75, 0.98], [0.96, 1.0, 1.0]];

pub(super) fn stops(palette: Palette) -> Stops {
    std::array::from_fn(|stop| colour(palette, stop as f32 / 31.0))
}

/// The colour at `share` of the way from the low end to the high one.
pub(super) fn colour(palette: Palette, share: f32) -> [f32; 3] {
    let published = |gradient: colorous::Gradient| {
        gradient.eval_continuous(share.into()).into_array().map(|byte| f32::from(byte) / 255.0)
    };
    match palette {
        Palette::Temperature => between(&TEMPERATURE, share),
        Palette::Water => between(&WATER, share),
        Palette::Heat => published(colorous::INFERNO),
        Palette::Viridis => published(colorous::VIRIDIS),
        Palette::Grey => [share; 3],
    }
}

fn between(colours: &[[f32; 3]], share: f32) -> [f32; 3] {
    let place = share * (colours.len() - 1) as f32;
    let below = (place as usize).min(colours.len() - 2);
    Vec3::from(colours[below]).lerp(colours[below + 1].into(), place - below as f32).into()
}
