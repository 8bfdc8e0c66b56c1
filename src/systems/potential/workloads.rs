//! Workloads: the direct sum on a dense grid, the paper's largest grid by FFT, and the FFT alone.

use super::convolution::{Convolution, Pair, shape_in_pairs};
use super::grid::cube;
use super::masses::Masses;
use super::tuned::{CELLS_PER_RUN, CELLS_PER_TEXEL, INSTRUCTIONS_PER_RUN, ROOTS_PER_RUN};
use super::{Density, Grid, Method, Model};
use crate::bench::{Path, Scale, Trial, Work, Workload};
use crate::error::Result;
use crate::stream::fft::{self, ComplexArray, Fft};
use crate::stream::{Backend, Shape, Variant};
use crate::verify::{Comparison, sample};

/// The pairs that the CPU path sums to check a result: a twentieth of a second.
pub(super) const CHECKED_PAIRS: usize = 1 << 24;

pub(super) fn workloads() -> Vec<Workload> {
    const NO_CLASSIC: &[Path] = &[Path::Tuned, Path::Cpu];
    let fast = |length| fft::fast_length(length).unwrap_or(fft::MAX_LENGTH);
    let line = move |backend: &Backend, scale: Scale| {
        transform(
            backend,
            Shape::line(fast(scale.count(1 << 8, 1 << 18, full_size(backend, 1 << 22, 1 << 20)))),
        )
    };
    let volume = move |backend: &Backend, scale: Scale| {
        transform(backend, cube(fast(scale.side(3, 8, 64, full_size(backend, 256, 128)))))
    };
    vec![
        Workload::new("potential/direct", "Gpair/s", direct),
        Workload::new("potential/fft", "Mcell/s", convolution).only(NO_CLASSIC),
        Workload::new("stream/fft/line", "GFLOP/s", line).only(NO_CLASSIC),
        Workload::new("stream/fft/volume", "GFLOP/s", volume).only(NO_CLASSIC),
    ]
}

/// The CPU path would take seconds over a GPU's size.
fn full_size(backend: &Backend, on_gpu: usize, on_cpu: usize) -> usize {
    if backend.gpu().is_some() { on_gpu } else { on_cpu }
}

/// A trial of the whole computation, from the density on the host to the potential on the host.
fn whole_run(backend: &Backend, density: Density, method: Method, work: Work) -> Trial {
    let (backend, shape) = (backend.clone(), density.shape());
    let run = move |(density, potential): &mut (Density, Grid)| {
        *potential = density.potential(&backend, method)?;
        Ok(work)
    };
    let state = (density, Grid::of(shape, vec![0.0; shape.len()]));
    Trial::new(shape, state, run, |(density, potential)| {
        Ok(density.compare_within(CHECKED_PAIRS, potential).0)
    })
}

fn direct(backend: &Backend, scale: Scale) -> Result<Trial> {
    let shape = cube(match backend {
        Backend::Gl(_, Variant::Tuned) => scale.side(3, 8, 24, 64),
        Backend::Gl(_, Variant::Classic) => scale.side(3, 4, 10, 24),
        Backend::Cpu => scale.side(3, 8, 16, 24),
    });
    let values = sample::floats(1, shape.len(), 0.5..1.5).into_iter().map(f64::from).collect();
    let pairs = (shape.len() as f64).powi(2);
    let work = match backend {
        Backend::Gl(_, Variant::Tuned) => {
            let runs = pairs / (CELLS_PER_RUN * CELLS_PER_TEXEL) as f64;
            let flops = 2.0 * INSTRUCTIONS_PER_RUN as f64 * runs;
            Work { flops, roots: ROOTS_PER_RUN as f64 * runs, ..Work::default() }
        }
        _ => Work { roots: pairs, ..Work::fetching(0.0, pairs, 4.0) },
    };
    let density = Density::grid(Grid::new(shape, values)?, 1.0)?;
    Ok(whole_run(backend, density, Method::Direct, Work { amount: pairs / 1e9, ..work }))
}

/// On the GPU this times the passes, those for the spectrum of −1/r included, but no transfer.
fn convolution(backend: &Backend, scale: Scale) -> Result<Trial> {
    let density = Density::model(
        Model::Uniform { radius: 10.0 },
        scale.side(3, 8, 48, full_size(backend, 201, 121)),
        1.0,
    )?;
    let shape = density.shape();
    let amount = shape.len() as f64 / 1e6;
    let Some(gpu) = backend.gpu() else {
        return Ok(whole_run(backend, density, Method::Fft, Work { amount, ..Work::default() }));
    };
    let (masses, convolution) = (Masses::new(gpu, &density)?, Convolution::new(gpu, shape)?);
    // The other passes are green.frag, packing, four products, three joins and unpacking: about two fetches each.
    let work = Work {
        amount,
        ..work_of_passes::<Pair>(shape_in_pairs(shape), convolution.radices().chain([1; 10]))
    };
    let run =
        move |convolution: &mut Convolution| convolution.potential(&masses.array, &mut ()).map(|_| work);
    Ok(Trial::new(shape, convolution, run, move |convolution| {
        let values =
            convolution.result().download()?.into_iter().map(|value| f64::from(value) * masses.scale);
        Ok(density.compare_within(CHECKED_PAIRS, &Grid::of(shape, values.collect())).0)
    }))
}

/// Each pass of an FFT fetches a twiddle factor and as many values as its radix, for every element.
fn work_of_passes<T>(shape: Shape, radices: impl Iterator<Item = usize>) -> Work {
    let [values, twiddles] = radices.fold([0, 0], |[values, twiddles], radix| [values + radix, twiddles + 1]);
    let read = values * size_of::<T>() + twiddles * size_of::<[f32; 2]>();
    let each = Work { read: read as f64, fetches: (values + twiddles) as f64, ..Work::default() };
    each.repeated(shape.len() as f64, 0.0)
}

/// The rate counts the customary 5 N log₂ N operations, whatever the passes really do.
fn transform(backend: &Backend, shape: Shape) -> Result<Trial> {
    let values = sample::complex(3, shape.len());
    let amount = 5.0 * shape.len() as f64 * (shape.len() as f64).log2() / 1e9;
    let Some(gpu) = backend.gpu() else {
        let run = move |(values, spectrum): &mut (Vec<[f32; 2]>, Vec<[f64; 2]>)| {
            *spectrum = fft::cpu::forward(shape, values)?;
            Ok(Work { amount, ..Work::default() })
        };
        return Ok(Trial::new(shape, (values, Vec::new()), run, move |(values, spectrum)| {
            let again = fft::cpu::inverse(shape, spectrum)?.into_flattened();
            Ok(Comparison::within(again, values.as_flattened().iter().copied(), |_| 1e-12))
        }));
    };
    let (fft, signal) = (Fft::new(gpu, shape)?, gpu.upload("signal", shape, &values)?);
    let work =
        Work { amount, ..work_of_passes::<[f32; 2]>(shape, fft.steps().iter().map(|step| step.radix)) };
    // The rounding errors of noise add up as its values do: like the square root of their number.
    let bound = fft.error_bound(&values) / (shape.len() as f64).sqrt();
    let run = move |(fft, spectrum): &mut (Fft, ComplexArray)| fft.forward(&signal, spectrum).map(|()| work);
    Ok(Trial::new(shape, (fft, gpu.zeros("spectrum", shape)?), run, move |(_, spectrum)| {
        let expected = fft::cpu::forward(shape, &values)?.into_flattened();
        Ok(Comparison::within(spectrum.download()?.into_flattened(), expected, |_| bound))
    }))
}
