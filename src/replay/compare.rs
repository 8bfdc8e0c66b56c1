//! A repeated pass's outputs against the recorded ones.

use quadpass_core::check::Comparison;

use super::file::Recording;
use super::records::{ArrayRecord, Step, TargetRecord};
use crate::program::OURS;
use crate::stream::{Blend, Format, Scalar};
use crate::trace::Trace;

/// About 170 roundings of the largest number in a pass.
pub(crate) const USUAL_RTOL: f64 = 1e-5;

/// The first output of a pass that is not as recorded.
pub(crate) struct Difference {
    /// Of the pass in the recording, and of the output in the pass.
    pub(crate) place: usize,
    pub(super) output_place: usize,
    /// As its shader's author calls it.
    pub(crate) output: String,
    /// The row, the column and the channel of the number that is furthest off. A line is one row, and a volume's
    /// rows run on through its slices.
    pub(crate) element: [usize; 3],
    pub(crate) worst: Comparison,
    /// How many of its `values` are past the bound.
    pub(crate) misses: usize,
    pub(crate) values: usize,
    /// The bound of each output.
    pub(super) bounds: Vec<f64>,
    index: usize,
    actual: Vec<u8>,
}

impl Difference {
    /// Makes the `trace` open on it.
    pub(crate) fn show_in(&self, trace: &Trace, recording: &Recording, subject: &str) {
        let Some(target) = recording.steps[self.place].outputs().nth(self.output_place) else { return };
        let [actual, expected] = [&self.actual[..], recording.bytes(target.after)]
            .map(|bytes| Vec::from_iter(defined(target, bytes)));
        trace.note_mismatch(subject, &self.worst, self.index, target.before.shape, [&actual, &expected]);
    }
}

pub(super) fn first_difference(
    recording: &Recording,
    place: usize,
    outputs: Vec<Vec<u8>>,
    rtol: f64,
) -> Option<Difference> {
    let step = &recording.steps[place];
    if step.outputs().zip(&outputs).all(|(target, actual)| recording.bytes(target.after) == actual) {
        return None;
    }
    let float_bound = (rtol * largest_magnitude(recording, step)).min(f64::MAX);
    let bounds = Vec::from_iter(step.outputs().map(|target| match target.before.format {
        // OpenGL may round a colour to either of its neighbours.
        Format::Colour => (rtol * 255.0).ceil().min(255.0),
        format if format.scalar() == Scalar::Float => float_bound,
        _ => 0.0,
    }));
    step.outputs().zip(outputs).enumerate().find_map(|(output_place, (target, actual))| {
        let pairs = defined(target, &actual).zip(defined(target, recording.bytes(target.after)));
        let compared =
            pairs.map(|(actual, expected)| Comparison::scalar("", actual, expected, bounds[output_place]));
        let mut misses = 0;
        let wrong = compared.enumerate().filter(|(_, each)| !each.ok()).inspect(|_| misses += 1);
        let (index, worst) =
            wrong.reduce(|worst, next| if next.1.error() > worst.1.error() { next } else { worst })?;
        let (ArrayRecord { variable, shape, .. }, channels) = (&target.before, target.channels);
        let (texel, width) = (index / channels, shape.extents()[0]);
        let element @ [row, column, channel] = [texel / width, texel % width, index % channels];
        let mut words = if shape.rank() == 1 {
            format!("element {column}")
        } else {
            format!("row {row}, column {column}")
        };
        if channels > 1 {
            words += &format!(", channel {channel}");
        }
        let (output, worst) = (variable.replace(OURS, ""), Comparison { element: words, ..worst });
        let (values, bounds) = (shape.len() * channels, bounds.clone());
        Some(Difference {
            place,
            output_place,
            output,
            element,
            worst,
            misses,
            values,
            bounds,
            index,
            actual,
        })
    })
}

/// Of the finite floats that the pass read, blended with, and wrote.
fn largest_magnitude(recording: &Recording, step: &Step) -> f64 {
    let holds_floats =
        |array: &ArrayRecord| matches!(array.format, Format::Words(Scalar::Float, _) | Format::Depth);
    let blended = step.targets.iter().filter(|_| step.blend != Blend::Replace).map(|target| &target.before);
    let read = step.inputs.iter().chain(blended).filter(|array| holds_floats(array));
    let written = step.outputs().filter(|target| holds_floats(&target.before));
    let all = read
        .flat_map(|array| numbers(array.format, recording.bytes(array.data)))
        .chain(written.flat_map(|target| defined(target, recording.bytes(target.after))));
    all.filter(|number| number.is_finite()).fold(0.0, |largest, number| number.abs().max(largest))
}

/// The numbers in the channels that an output fills.
fn defined<'a>(target: &TargetRecord, bytes: &'a [u8]) -> impl Iterator<Item = f64> + use<'a> {
    let (format, channels) = (target.before.format, target.channels);
    bytes.chunks_exact(format.bytes()).flat_map(move |texel| numbers(format, texel).take(channels))
}

/// A colour's go from 0 to 255.
fn numbers(format: Format, bytes: &[u8]) -> impl Iterator<Item = f64> {
    bytes.chunks_exact(format.bytes() / format.channels()).map(move |number| {
        match (number.try_into().map(u32::from_le_bytes), format.scalar()) {
            (Err(_), _) => number[0].into(),
            (Ok(word), Scalar::Float) => f32::from_bits(word).into(),
            (Ok(word), Scalar::Int) => word.cast_signed().into(),
            (Ok(word), _) => word.into(),
        }
    })
}
