//! Marks a traced run against the CPU path, texel by texel.

use quadpass::stream::Texel;
use quadpass::trace::Trace;
use quadpass::verify::Comparison;
use quadpass::{Array, Error, Gpu, Shape};
use serde_json::json;

pub struct Marker {
    pub gpu: Gpu,
    trace: Trace,
    /// Only the first counts, since the later ones follow from it.
    failure: Option<String>,
}

impl Marker {
    /// The JSON of the `trace` of `work`, and of its `failure` if it has one.
    pub fn run(gpu: &Gpu, work: impl FnOnce(&mut Self) -> quadpass::Result<()>) -> crate::Result<String> {
        let mut marker = Self { gpu: gpu.clone(), trace: Trace::default(), failure: None };
        marker.trace.select(1..=u64::MAX);
        marker.trace.attach(gpu);
        let result = work(&mut marker);
        gpu.observe(None);
        match result {
            // A system that stops at a NaN has passes worth seeing.
            Err(Error::Numerics(cause)) => marker.failure = marker.failure.or(Some(cause)),
            other => other?,
        }
        Ok(json!({"failure": marker.failure, "trace": marker.trace.data()}).to_string())
    }

    /// Compares an array of floats with the CPU's numbers.
    pub fn compare<T: Texel>(
        &mut self,
        subject: &str,
        array: &Array<T>,
        expected: &[f64],
        bound: f64,
    ) -> quadpass::Result<()> {
        let texels = self.gpu.unobserved(|| array.download())?;
        let actual = Vec::from_iter(bytemuck::cast_slice(&texels).iter().map(|&x: &f32| f64::from(x)));
        self.compare_numbers(subject, array.shape(), [&actual, expected], bound)
    }

    /// The same for numbers on the host, which fill `shape` with one to four channels.
    pub fn compare_numbers(
        &mut self,
        subject: &str,
        shape: Shape,
        [actual, expected]: [&[f64]; 2],
        bound: f64,
    ) -> quadpass::Result<()> {
        assert_eq!(actual.len(), expected.len());
        let at = |index: usize| Comparison::scalar("", actual[index], expected[index], bound);
        let misses = Vec::from_iter((0..actual.len()).filter(|&index| !at(index).ok()));
        // Of equal errors the first is named.
        let worst = misses.iter().rev().max_by(|&&a, &&b| at(a).error().total_cmp(&at(b).error()));
        let (Some(&index), None) = (worst, &self.failure) else { return Ok(()) };

        let (channels, [width, _]) = (actual.len() / shape.len(), self.gpu.texture_size(shape)?);
        let (texel, channel) = (index / channels, ["r", "g", "b", "a"][index % channels]);
        let element = format!("Channel {channel} of texel ({}, {})", texel % width, texel / width);
        self.trace.note_mismatch(
            subject,
            &Comparison { element, ..at(index) },
            index,
            shape,
            [actual, expected],
        );
        let wrong = misses.chunk_by(|a, b| a / channels == b / channels).count();
        self.failure =
            Some(format!("In {subject}, {wrong} of {} texels are not the CPU path's.", shape.len()));
        Ok(())
    }
}
