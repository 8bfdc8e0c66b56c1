//! Checks of the FFT.

use crate::error::Result;
use crate::stream::fft::{self, Fft};
use crate::stream::{Gpu, Shape, Variant};
use crate::verify::{Check, Comparison, sample};

pub(super) fn checks() -> Vec<Check> {
    let check =
        |name, shapes: Vec<Shape>| Check::new(name, Variant::Tuned, move |gpu| transforms(gpu, &shapes));
    vec![
        check("stream/fft/line", [1, 2, 31, 420].map(Shape::line).into()),
        check("stream/fft/plane", vec![Shape::plane(30, 7), Shape::plane(4, 6)]),
        check("stream/fft/volume", vec![Shape::volume(7, 30, 2)]),
    ]
}

fn transforms(gpu: &Gpu, shapes: &[Shape]) -> Result<Comparison> {
    Comparison::worst_of(shapes.iter().map(|&shape| {
        let values = sample::complex(3, shape.len());
        let (input, mut output) = (gpu.upload("input", shape, &values)?, gpu.zeros("output", shape)?);
        let mut fft = Fft::new(gpu, shape)?;
        let bound = fft.error_bound(&values);
        let compare = |actual: Vec<[f32; 2]>, expected: Vec<[f64; 2]>, bound| {
            Comparison::within(actual.into_flattened(), expected.into_flattened(), |_| bound)
        };
        fft.forward(&input, &mut output)?;
        let forward = compare(output.download()?, fft::cpu::forward(shape, &values)?, bound);
        fft.inverse(&input, &mut output)?;
        let inverse =
            compare(output.download()?, fft::cpu::inverse(shape, &values)?, bound / shape.len() as f64);
        Ok(forward
            .of(format!("the transform of {shape}"))
            .or_worse(inverse.of(format!("the inverse of {shape}"))))
    }))
}
