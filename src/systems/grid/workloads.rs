//! The grid's workloads for `bench`.

use super::denoise::{Denoise, DenoiseSettings};
use super::heat::{Heat, HeatSettings};
use super::medium::{Medium, Stencil};
use super::poisson::{Poisson, Solution};
use super::solver::Accuracy;
use super::{compare, examples};
use crate::bench::{Path, Scale, Trial, Work, Workload};
use crate::error::Result;
use crate::stream::{Array, Backend, Gpu, PingPong, Region, Shape, Source, Texel, Variant};
use crate::verify::{Comparison, sample};

const TEXEL_BYTES: f64 = 16.0;

pub(super) fn workloads() -> Vec<Workload> {
    let mut workloads = vec![Workload::new("grid/copy", "Gnode/s", copy).only(&[Path::Classic, Path::Tuned])];
    let media = [
        ("", Stencil::FivePoint, false),
        ("-varying", Stencil::FivePoint, true),
        ("-varying-9", Stencil::NinePoint, true),
    ];
    for (suffix, stencil, varying) in media {
        let problem = Problem { stencil, varying };
        workloads.push(Workload::new(format!("grid/heat{suffix}"), "Gnode/s", move |backend, scale| {
            problem.heat(backend, scale)
        }));
        workloads.push(Workload::new(format!("grid/poisson{suffix}"), "Mnode/s", move |backend, scale| {
            problem.poisson(backend, scale)
        }));
    }
    workloads.push(Workload::new("grid/denoise", "Gpixel/s", denoise));
    workloads
}

/// The grid's side and the steps in a run, for the explicit schemes and for the copy that is their ceiling.
fn explicit_size(backend: &Backend, scale: Scale) -> (usize, u32) {
    (scale.side(2, 17, 513, 2049), scale.pick(3, 4, if is_tuned(backend) { 100 } else { 10 }))
}

fn is_tuned(backend: &Backend) -> bool {
    matches!(backend, Backend::Gl(_, Variant::Tuned))
}

/// The work of passes over a grid. A classic fragment is a node, and fetches so many whole texels and so many
/// floats. A tuned one is four nodes, and fetches only whole texels.
fn passes(backend: &Backend, nodes: f64, classic: [f64; 2], tuned: f64) -> Work {
    let [texels, floats] = if is_tuned(backend) { [tuned / 4.0, 0.0] } else { classic };
    let each =
        Work { fetches: texels + floats, read: TEXEL_BYTES * texels + 4.0 * floats, ..Work::default() };
    each.repeated(nodes, nodes / 1e9)
}

#[derive(Clone, Copy)]
struct Problem {
    stencil: Stencil,
    varying: bool,
}

impl Problem {
    fn medium(self, side: usize) -> Result<Medium> {
        match self.varying {
            true => Medium::varying(self.stencil, examples::coefficient(side, side)?),
            false => Ok(Medium::uniform(self.stencil)),
        }
    }

    fn heat(self, backend: &Backend, scale: Scale) -> Result<Trial> {
        let (side, steps) = explicit_size(backend, scale);
        let settings = HeatSettings { medium: self.medium(side)?, ..HeatSettings::default() };
        let initial = examples::temperature(side, side)?;
        let heat = Heat::new(backend, &initial, &settings)?;
        let classic = [0.0, 2.0 * f64::from(self.stencil.points())];
        let tuned = if self.varying { 8.0 } else { 4.0 };
        let work = passes(backend, (side * side) as f64 * f64::from(steps), classic, tuned);
        let run = move |heat: &mut Heat| heat.advance(steps.into()).map(|()| work);
        let backend = backend.clone();
        let check = move |heat: &mut Heat| {
            *heat = Heat::new(&backend, &initial, &settings)?;
            heat.advance(compare::FEW_STEPS)?;
            Ok(compare::strictly(&compare::heat(heat, &backend, &initial, &settings)?))
        };
        Ok(Trial::new(format!("{side}x{side}"), heat, run, check))
    }

    /// A whole solve to 10⁻⁸, as the command times it: setting up, every transfer and the f64 defects too.
    fn poisson(self, backend: &Backend, scale: Scale) -> Result<Trial> {
        const TOLERANCE: f64 = 1e-8;
        let side = match backend {
            // Its time grows with the cube of the side.
            Backend::Gl(_, Variant::Classic) => scale.side(2, 9, 33, 129),
            Backend::Gl(_, Variant::Tuned) => scale.side(2, 9, 129, 2049),
            Backend::Cpu => scale.side(2, 9, 129, 513),
        };
        let (backend, medium, f) = (backend.clone(), self.medium(side)?, examples::source(side, side)?);
        let accuracy = Accuracy { tolerance: Some(TOLERANCE), max_iterations: None };
        let run = move |last: &mut Option<Solution>| {
            let solution = last.insert(Poisson::new(&backend, &medium, side, side, accuracy)?.solve(&f)?);
            Ok(self.solver_work(&backend, (side * side) as f64, solution.convergence.iterations as f64))
        };
        // The residual is the CPU path's own, in f64.
        let check = |last: &mut Option<Solution>| {
            let residual = last.as_ref().map_or(f64::NAN, |solution| solution.convergence.residual);
            Ok(Comparison::scalar("the true residual", residual, 0.0, TOLERANCE))
        };
        Ok(Trial::new(format!("{side}x{side}"), None, run, check))
    }

    fn solver_work(self, backend: &Backend, nodes: f64, iterations: f64) -> Work {
        let points = f64::from(self.stencil.points());
        // The bands and their vector, three updates and two products for the sums.
        let classic = [(points / 4.0).ceil(), points + 10.0];
        // Four sweeps, a residual and the two transfers on each level; the coarse ones add up to a third.
        let cycle = |window: f64| 4.0 * (2.0 * window + 2.0) + (window + 2.0) + 8.0 + 7.0;
        let tuned = cycle(points) + cycle(9.0) / 3.0 + 2.0 * points + 13.0;
        Work { amount: nodes / 1e6, ..passes(backend, nodes * iterations, classic, tuned) }
    }
}

fn denoise(backend: &Backend, scale: Scale) -> Result<Trial> {
    let (side, steps) = explicit_size(backend, scale);
    let steps = steps / 2;
    let image = examples::noisy_image(side, side)?;
    let denoise = Denoise::new(backend, &image, DenoiseSettings::default())?;
    let work = passes(backend, (side * side) as f64 * f64::from(steps), [9.0, 5.0], 35.0);
    let run = move |denoise: &mut Denoise| denoise.advance(steps.into()).map(|()| work);
    let backend = backend.clone();
    let check = move |denoise: &mut Denoise| {
        *denoise = Denoise::new(&backend, &image, denoise.settings())?;
        denoise.advance(1)?;
        Ok(compare::strictly(&compare::denoise(denoise, &backend, &image)?))
    };
    Ok(Trial::new(format!("{side}x{side} RGB"), denoise, run, check))
}

/// A plain copy of a grid in each path's layout: the most that an explicit step could reach.
fn copy(backend: &Backend, scale: Scale) -> Result<Trial> {
    let (side, steps) = explicit_size(backend, scale);
    let work = passes(backend, (side * side) as f64 * f64::from(steps), [0.0, 1.0], 1.0);
    match backend {
        Backend::Gl(gpu, Variant::Classic) => copy_texels::<f32>(gpu, "float", side, side, steps, work),
        Backend::Gl(gpu, Variant::Tuned) => {
            copy_texels::<[f32; 4]>(gpu, "vec4", side, side / 2 + 1, steps, work)
        }
        Backend::Cpu => crate::error::refuse!("the copy is a measure for the GL paths only"),
    }
}

fn copy_texels<T: Texel>(
    gpu: &Gpu,
    glsl: &str,
    nodes: usize,
    texels: usize,
    steps: u32,
    work: Work,
) -> Result<Trial> {
    let kernel = gpu.kernel(Source::library("grid/copy.frag").define("VALUE", glsl))?;
    let values = sample::floats(0, texels * texels * size_of::<T>() / size_of::<f32>(), 0.0..1.0);
    let array = PingPong::with_twin(gpu.upload::<T>(
        "u",
        Shape::plane(texels, texels),
        bytemuck::cast_slice(&values),
    )?)?;
    let check_kernel = kernel.clone();
    let run = move |array: &mut PingPong<_>| {
        (0..steps).try_for_each(|_| array.advance(|old, new| kernel.pass().read("u", old).write(new)))?;
        Ok(work)
    };
    // A whole copy looks like the upload, which even an idle driver may hand back. So the last is of one half.
    let check = move |array: &mut PingPong<Array<T>>| {
        let mut expected = vec![-1.0; values.len()];
        let half = texels * texels / 2;
        array.advance(|old, new| {
            new.upload(bytemuck::cast_slice(&expected))?;
            check_kernel.pass().read("u", old).region(Region::first(half)).write(new)
        })?;
        let copied = half * size_of::<T>() / size_of::<f32>();
        expected[..copied].copy_from_slice(&values[..copied]);
        let actual = array.current().download()?;
        Ok(Comparison::exact(bytemuck::cast_slice::<T, f32>(&actual).iter().copied(), expected))
    };
    Ok(Trial::new(format!("{nodes}x{nodes}"), array, run, check))
}

pub(super) fn check_copy(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    copy(&Backend::Gl(gpu.clone(), variant), Scale::SMOKE)?.check()
}
