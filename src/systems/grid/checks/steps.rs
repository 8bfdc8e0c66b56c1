//! Checks of the explicit schemes.

use std::slice;

use super::super::compare::{self, FEW_STEPS, strictly};
use super::super::examples::noise;
use super::super::explicit::{Diffusion, Rule};
use super::super::twin::{self, Image};
use super::super::{Denoise, DenoiseSettings, Field, Heat, HeatSettings, paths};
use super::Case;
use crate::error::Result;
use crate::render::picture::Picture;
use crate::stream::{Backend, Gpu, Variant};
use crate::verify::{Comparison, F32_ROUNDING};

/// After each step, since the tuned layout alternates.
pub(super) fn heat(case: &Case) -> Result<Vec<Comparison>> {
    let settings = HeatSettings { medium: case.medium.clone(), ..HeatSettings::default() };
    heat_steps(&case.backend, &case.field, &settings)
}

fn heat_steps(backend: &Backend, initial: &Field, settings: &HeatSettings) -> Result<Vec<Comparison>> {
    let mut heat = Heat::new(backend, initial, settings)?;
    let step = |_| {
        heat.advance(1)?;
        Ok(strictly(&compare::heat(&heat, backend, initial, settings)?))
    };
    (0..FEW_STEPS).map(step).collect()
}

/// A row that fills the least texture that OpenGL promises has no texel to spare.
pub(super) fn widest(gpu: &Gpu) -> Result<Comparison> {
    let backend = Backend::Gl(gpu.clone(), Variant::Tuned);
    let steps = heat_steps(&backend, &noise(1, 2047, 3, -1.0..1.0)?, &HeatSettings::default())?;
    Comparison::worst_of(steps.into_iter().map(Ok))
}

/// A grey image and a coloured one of the case's shape. The medium gives only the stencil, so one will do.
fn images(case: &Case) -> Result<Vec<Vec<Field>>> {
    let image = |channels| {
        (0..channels).map(|seed| noise(seed, case.field.columns, case.field.rows, 0.0..1.0)).collect()
    };
    [1, 3].into_iter().filter(|_| case.medium.field().is_none()).map(image).collect()
}

pub(super) fn denoise(case: &Case) -> Result<Vec<Comparison>> {
    let settings = DenoiseSettings { stencil: case.medium.stencil, lambda: Some(0.2), dt: None };
    let mut comparisons = Vec::new();
    for image in images(case)? {
        let mut denoise = Denoise::new(&case.backend, &image, settings)?;
        for _ in 0..2 {
            denoise.advance(1)?;
            comparisons.push(strictly(&compare::denoise(&mut denoise, &case.backend, &image)?));
        }
    }
    Ok(comparisons)
}

/// A ripple as small as the rounding of its level, so that the high and the low parts weigh alike.
pub(super) fn two_floats(case: &Case) -> Result<Vec<Comparison>> {
    const RIPPLE: f64 = 2.0 * F32_ROUNDING;
    const ROUNDING: f64 = F32_ROUNDING * F32_ROUNDING;
    let on_a_level = |field: &Field| field.map(|value| 0.75 + RIPPLE * value);
    let run = |rule: &Rule, channels: &[Field]| {
        let mut stepper = paths::stepper(&case.backend, rule, channels.to_vec(), true)?;
        (0..FEW_STEPS).try_for_each(|_| stepper.step())?;
        stepper.read()
    };

    let (matrix, initial) = (case.matrix(0.0, 0.2)?, on_a_level(&case.field));
    let actual = run(&Rule::Heat(matrix.clone()), slice::from_ref(&initial))?;
    let (expected, bound) = twin::heat(&matrix, initial, FEW_STEPS, |_| ROUNDING)?;
    let mut comparisons = vec![compare::fields(&actual[0], &expected[0], bound).of("heat")];

    let diffusion = Diffusion { stencil: case.medium.stencil, lambda: 0.3 * RIPPLE, dt: 0.2 };
    for image in images(case)? {
        let image: Vec<Field> = image.iter().map(on_a_level).collect();
        let actual = run(&Rule::Denoise(diffusion), &image)?;
        let expected = (0..FEW_STEPS)
            .try_fold(Image::new(image, ROUNDING), |image, _| image.step(diffusion, ROUNDING))?;
        let channel = |(a, e)| compare::nodes(a, e, |at| expected.bounds.values[at]).of("an image");
        comparisons.extend(actual.iter().zip(&expected.channels).map(channel));
    }
    Ok(comparisons)
}

/// What is drawn after a step is the CPU path's state, in the user's units.
pub(super) fn picture(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    let image = (0..3).map(|seed| noise(seed, 14, 11, 0.5..0.9)).collect::<Result<Vec<_>>>()?;
    let after_a_step = |backend: &Backend| -> Result<(Heat, Denoise)> {
        let mut heat = Heat::new(backend, &image[0], &HeatSettings::default())?;
        let mut denoise = Denoise::new(backend, &image, DenoiseSettings::default())?;
        heat.advance(1)?;
        denoise.advance(1)?;
        Ok((heat, denoise))
    };
    let (heat, denoise) = after_a_step(&Backend::Gl(gpu.clone(), variant))?;
    let mut drawn = Vec::new();
    if let (Picture::Heatmap(field), Picture::Photo(photo)) = (heat.picture()?, denoise.picture()?) {
        drawn = field.values.on(gpu, "field")?.download()?;
        let pixels = photo.on(gpu, "photo")?.download()?;
        drawn.extend((0..3).flat_map(|colour| pixels.iter().map(move |pixel| pixel[colour])));
    }
    let (heat, denoise) = after_a_step(&Backend::Cpu)?;
    let state = [heat.field()?].into_iter().chain(denoise.channels()?).flat_map(|field| field.values);
    // The flows are below a third, and take 33 roundings; the values and their conversions take 5.
    Ok(Comparison::within(drawn, state, |_| 16.0 * F32_ROUNDING))
}
