//! Looking at a runner's arrays: on the GPU, on the host, in files and as pictures.

use std::path::Path;

use super::Runner;
use crate::error::{Result, refuse};
use crate::program::data::{Data, Numbers, is_png};
use crate::program::expect::{Expectation, Judgement};
use crate::program::plan::Plan;
use crate::render::picture::{Heatmap, Palette, Picture, Values};
use crate::stream::{AnyArray, Array, Scalar, Shape, Source, Texel, ValueType};

impl Plan {
    /// The array and the channel that a name such as `velocity.x` stands for.
    pub(in crate::program) fn view(&self, name: &str) -> Result<(usize, Option<usize>)> {
        let channel = |letter: &str| {
            ["r", "g", "b", "a", "x", "y", "z", "w", "0", "1", "2", "3"]
                .iter()
                .position(|&each| each == letter)
        };
        let split = name.rsplit_once('.').and_then(|(array, letter)| Some((array, channel(letter)? % 4)));
        let Some((array, channel)) = split.filter(|_| self.find(name).is_err()) else {
            return Ok((self.find(name)?, None));
        };
        let (index, layout) = (self.find(array)?, self.array(array)?.layout);
        if channel >= layout.channels {
            refuse!(
                "'{array}' has no such channel; it has {}",
                Vec::from_iter("rgba".split("").skip(1).take(layout.channels)).join(", ")
            );
        }
        Ok((index, Some(channel)))
    }

    /// The array behind what [`Runner::picture`] takes, or why there is none.
    pub fn array_shown_by(&self, name: &str) -> Result<&str> {
        self.view(name).map(|(index, _)| self.arrays[index].name.as_str())
    }
}

impl Runner {
    /// The array at `index`, or if it is a fed sampler, the output that has taken its place.
    fn present(&self, index: usize) -> usize {
        self.plan.arrays[index].fed_by.filter(|_| self.steps() > 0).unwrap_or(index)
    }

    /// The texture that has an array's present values.
    pub fn array(&self, name: &str) -> Result<&AnyArray> {
        Ok(self.stores[self.present(self.plan.find(name)?)].current())
    }

    /// Waits for the passes so far, and reads an array back.
    pub fn download(&self, name: &str) -> Result<Data> {
        let index = self.present(self.plan.find(name)?);
        self.plan.arrays[index].layout.download(self.stores[index].current())
    }

    /// The same into the caller's memory, which gets the bits of each number.
    pub fn download_into(&self, name: &str, words: &mut [u32]) -> Result<()> {
        let index = self.present(self.plan.find(name)?);
        self.plan.arrays[index].layout.download_into(self.stores[index].current(), words)
    }

    /// As [`download`](Self::download); but before the first step, an output that is fed back is what its sampler starts as.
    pub(crate) fn state(&self, name: &str) -> Result<Data> {
        self.download(&self.plan.arrays[self.plan.holder(self.plan.find(name)?, self.steps())].name)
    }

    /// Writes what [`download`](Self::download) gave, as [`Data::save`] does. An image is the right way up.
    pub fn save(&self, data: &Data, path: &Path) -> Result<usize> {
        if is_png(path)? { self.as_image(data.clone()).save(path) } else { data.save(path) }
    }

    fn as_image(&self, mut data: Data) -> Data {
        if self.plan.is_shadertoy() {
            data.flip();
            if let (Numbers::F32(numbers), [_, _, 4]) = (&mut data.numbers, &data.shape[..]) {
                numbers.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 1.0);
            }
        }
        data
    }

    /// Compares each array that the program has an expectation of.
    pub fn judge(&self) -> Result<Vec<Judgement>> {
        self.plan.expectations.iter().map(|each| Ok(each.judge(&self.result_for(each)?))).collect()
    }

    /// Adds to a `trace` each array that is not as expected, with what was expected and the difference.
    pub fn note_misses(&self, trace: &crate::trace::Trace) -> Result<()> {
        let result = |each| self.plan.gpu().unobserved(|| self.result_for(each));
        self.plan
            .expectations
            .iter()
            .try_for_each(|each| result(each).map(|result| each.note_miss(&result, trace)))
    }

    fn result_for(&self, expectation: &Expectation) -> Result<Data> {
        let data = self.download(&expectation.array)?;
        Ok(if expectation.is_image { self.as_image(data) } else { data })
    }

    /// An array, or one channel such as `velocity.x`, described for drawing. One channel is a heatmap, two are one of
    /// their length, and more are a colour image. A volume shows its middle slice, and a line its folded texture.
    pub fn picture<'a>(&self, name: &'a str) -> Result<Picture<'a>> {
        let (index, channel) = self.plan.view(name)?;
        let index = self.plan.holder(index, self.steps());
        let shown = match (channel, self.plan.arrays[index].layout.channels) {
            (None, 3..) => return Ok(Picture::Photo(Values::Made(self.unpack(index, "value")?))),
            (None, 2) => "length(value.xy)".to_owned(),
            _ => format!("value[{}]", channel.unwrap_or(0)),
        };
        let heatmap = Heatmap::new(name, Values::Made(self.unpack(index, &shown)?), Palette::Viridis);
        // The array need be no smooth field, and whoever debugs it wants to see its texels.
        Ok(Heatmap { is_sharp: true, ..heatmap }.into())
    }

    /// A plane of what `shown` makes of each `value` of an array.
    fn unpack<T: Texel>(&self, index: usize, shown: &str) -> Result<Array<T>> {
        let (gpu, array) = (&self.plan.gpu, self.stores[index].current());
        let ([width, height, depth], rank) = (array.shape().extents(), array.shape().rank());
        let [width, height] = if rank == 1 { array.texture_size() } else { [width, height] };
        let source = Source::library("render/unpack.frag")
            .define("SAMPLER", format!("{}sampler2D", array.format().scalar().prefix()))
            .define("TEXEL", ValueType::vector(Scalar::Float, T::FORMAT.channels()))
            .define("SHOWN", shown);
        let mut plane = gpu.zeros("shown", Shape::plane(width, height))?;
        let first = if rank == 3 { (depth / 2 * width * height) as i32 } else { -1 };
        gpu.kernel(source)?
            .pass()
            .read_any("values", array)
            .set("first", first)
            .set("y_is_up", self.plan.is_shadertoy())
            .write(&mut plane)?;
        Ok(plane)
    }
}
