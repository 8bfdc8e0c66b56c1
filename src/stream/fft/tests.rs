use std::f64::consts::TAU;

use num_complex::Complex64;
use proptest::prelude::*;

use super::*;
use crate::testing::{gpu, seeded};
use crate::verify::sample;

fn noise(seed: u64, shape: Shape) -> Vec<[f32; 2]> {
    sample::floats(seed, 2 * shape.len(), -1.0..1.0).as_chunks().0.to_vec()
}

/// The spectrum of `signal` on the GPU, and the inverse of that.
fn there_and_back(shape: Shape, signal: &[[f32; 2]]) -> [Vec<[f32; 2]>; 2] {
    let mut signal = gpu().upload("signal", shape, signal).unwrap();
    let mut spectrum = gpu().zeros("spectrum", shape).unwrap();
    let mut fft = Fft::new(&gpu(), shape).unwrap();
    fft.forward(&signal, &mut spectrum).unwrap();
    signal.fill([f32::NAN; 2]).unwrap();
    fft.inverse(&spectrum, &mut signal).unwrap();
    [spectrum.download().unwrap(), signal.download().unwrap()]
}

/// The length of the difference over the length of `expected`.
fn relative_error<A: Copy + Into<f64>, E: Copy + Into<f64>>(actual: &[[A; 2]], expected: &[[E; 2]]) -> f64 {
    let pairs =
        actual.as_flattened().iter().zip(expected.as_flattened()).map(|(&a, &e)| (a.into(), e.into()));
    let (error, size) =
        pairs.fold((0.0, 0.0), |(error, size), (a, e): (f64, f64)| (error + (a - e).powi(2), size + e * e));
    f64::sqrt(error / size)
}

#[test]
fn the_cpu_path_is_the_defining_sum() {
    let (shape, cell) = (Shape::volume(37, 2, 3), |i: usize| [i % 37, i / 37 % 2, i / 74]);
    let signal = noise(1, shape);
    let term = |k: usize, n: usize| {
        let turns = (0..3).map(|axis| (cell(k)[axis] * cell(n)[axis]) as f64 / shape.extents()[axis] as f64);
        Complex64::new(signal[n][0].into(), signal[n][1].into()) * Complex64::cis(-TAU * turns.sum::<f64>())
    };
    let sums = (0..shape.len()).map(|k| (0..shape.len()).map(|n| term(k, n)).sum::<Complex64>());
    let expected: Vec<_> = sums.map(|sum| [sum.re, sum.im]).collect();
    assert!(relative_error(&cpu::forward(shape, &signal).unwrap(), &expected) < 1e-13);
    assert!(relative_error(&cpu::inverse(shape, &expected).unwrap(), &signal) < 1e-13);
}

#[test]
fn a_long_line_keeps_its_accuracy() {
    let shape = Shape::line(1 << 18);
    let signal = noise(2, shape);
    let [spectrum, again] = there_and_back(shape, &signal);
    assert!(relative_error(&spectrum, &cpu::forward(shape, &signal).unwrap()) < 5e-7);
    assert!(relative_error(&again, &signal) < 1e-6);
}

#[test]
fn what_cannot_be_transformed_is_refused_with_a_remedy() {
    let refusal = |shape| Fft::new(&gpu(), shape).unwrap_err().to_string();
    assert!(refusal(Shape::plane(8, 37)).contains("pad it to 40"));
    assert!(refusal(Shape::line(MAX_LENGTH + 1)).contains("limit"));
    assert!(refusal(Shape::volume(4, 0, 4)).contains("empty"));
    assert!(refusal(Shape::volume(usize::MAX, 9, 9)).contains("do not fit"));
    assert!(cpu::forward(Shape::line(2), &[[0.0, 0.0]]).is_err());

    let [signal, mut short] =
        [("signal", 8), ("short", 7)].map(|(name, len)| gpu().zeros(name, Shape::line(len)).unwrap());
    let error = Fft::new(&gpu(), signal.shape()).unwrap().forward(&signal, &mut short).unwrap_err();
    assert!(error.to_string().contains("'short'"));
}

fn shapes() -> impl Strategy<Value = Shape> {
    let side =
        |most: usize| (1..=most).prop_filter("a large prime factor", |&n| lengths::radices(n).is_some());
    prop_oneof![
        side(3000).prop_map(Shape::line),
        (side(60), side(60)).prop_map(|(width, height)| Shape::plane(width, height)),
        (side(16), side(16), side(16)).prop_map(|(width, height, depth)| Shape::volume(width, height, depth)),
    ]
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_shape_agrees_with_the_cpu_and_comes_back(shape in shapes(), seed: u64) {
        let signal = noise(seed, shape);
        let [spectrum, again] = there_and_back(shape, &signal);
        prop_assert!(relative_error(&spectrum, &cpu::forward(shape, &signal).unwrap()) < 1e-6);
        prop_assert!(relative_error(&again, &signal) < 2e-6);
    }

    #[test]
    fn a_fast_length_is_near_and_splits_into_its_radices(least in 1..100_000usize) {
        let length = fast_length(least).unwrap();
        prop_assert!((least..=least + least / 8).contains(&length));
        prop_assert_eq!(lengths::radices(length).unwrap().iter().product::<usize>(), length);
    }
}
