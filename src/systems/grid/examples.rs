//! The built-in inputs. Each is laid out over the whole grid, whatever its shape.

use std::f64::consts::TAU;
use std::ops::Range;

use super::field::Field;
use crate::error::Result;
use crate::verify::sample;

/// The standard deviation of the noise in [`noisy_image`].
const NOISE: f64 = 0.08;

/// `function` gets coordinates from the grid's middle, in which its shorter side runs from −1 to 1.
fn centred(columns: usize, rows: usize, function: impl Fn(f64, f64) -> f64 + Sync) -> Result<Field> {
    Field::check_shape(columns, rows)?;
    let half_side = (columns.min(rows).max(2) - 1) as f64 / 2.0;
    let from_middle = |at: usize, nodes: usize| (at as f64 - (nodes - 1) as f64 / 2.0) / half_side;
    Ok(Field::tabulate(columns, rows, |x, y| function(from_middle(x, columns), from_middle(y, rows))))
}

/// A hot three-armed spiral on a cold plate.
pub(crate) fn temperature(columns: usize, rows: usize) -> Result<Field> {
    centred(columns, rows, |x, y| {
        let radius = x.hypot(y);
        let on_arm = (3.0 * y.atan2(x) - 9.0 * radius).cos() > 0.2;
        f64::from(radius < 0.15 || (radius < 0.8 && on_arm))
    })
}

/// Three sources and three weaker sinks on a ring.
pub(crate) fn source(columns: usize, rows: usize) -> Result<Field> {
    let pole = |n: u8| {
        let (sin, cos) = (TAU * (f64::from(n) + 0.25) / 6.0).sin_cos();
        (0.5 * cos, 0.5 * sin, if n.is_multiple_of(2) { 1000.0 } else { -800.0 })
    };
    let poles = [0, 1, 2, 3, 4, 5].map(pole);
    centred(columns, rows, |x, y| {
        let bump = |&(at_x, at_y, strength): &(f64, f64, f64)| {
            strength * (1.0 - ((x - at_x).powi(2) + (y - at_y).powi(2)) / 0.04).max(0.0).powi(2)
        };
        poles.iter().map(bump).sum()
    })
}

/// A smooth coefficient that varies about fifty-fold.
pub(crate) fn coefficient(columns: usize, rows: usize) -> Result<Field> {
    centred(columns, rows, |x, y| (2.0 * (3.0 * x + 0.5).sin() * (2.0 * y).cos()).exp())
}

/// Values spread evenly over `range`, each of which f32 holds exactly.
pub(super) fn noise(seed: u64, columns: usize, rows: usize, range: Range<f32>) -> Result<Field> {
    Field::new(
        columns,
        rows,
        sample::floats(seed, columns * rows, range).into_iter().map(f64::from).collect(),
    )
}

/// Red, green and blue of three overlapping discs, under noise.
pub(crate) fn noisy_image(columns: usize, rows: usize) -> Result<Vec<Field>> {
    let channel = |n: u8| {
        let (sin, cos) = (TAU * (f64::from(n) / 3.0 - 0.25)).sin_cos();
        let lit = |x: f64, y: f64| (x - 0.32 * cos).hypot(y - 0.08 - 0.32 * sin) < 0.55;
        let mut field = centred(columns, rows, |x, y| if lit(x, y) { 0.85 } else { 0.17 + 0.03 * y.tanh() })?;
        let reach = (NOISE * 3f64.sqrt()) as f32;
        let noise = sample::floats(n.into(), field.values.len(), -reach..reach);
        field.values.iter_mut().zip(noise).for_each(|(value, noise)| *value += f64::from(noise));
        Ok(field)
    };
    (0..3).map(channel).collect()
}
