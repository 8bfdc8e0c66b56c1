use super::*;
use crate::testing::{backends, gpu};

#[test]
fn nan_comes_last_and_the_zeros_tie() {
    let keys = [f32::NAN, 0.0, f32::INFINITY, -f32::NAN, -0.0, -1e-45, f32::NEG_INFINITY, 1e-45];
    for backend in backends() {
        let (sorted, order) = slice(&backend, &keys).unwrap();
        assert_eq!(order, [6, 5, 1, 4, 7, 2, 0, 3]);
        assert!(sorted.iter().zip(order).all(|(key, index)| key.to_bits() == keys[index as usize].to_bits()));
    }
}

#[test]
fn a_sort_is_reused_without_allocating_and_refuses_another_length() {
    let (gpu, shape) = (gpu(), Shape::line(40));
    let mut sort = Sort::new(&gpu, shape, Variant::Tuned).unwrap();
    let mut keys = gpu.zeros::<u32>("keys", shape).unwrap();
    let (mut sorted, mut order) = (gpu.zeros("sorted", shape).unwrap(), gpu.zeros("order", shape).unwrap());
    let peak = gpu.peak_memory();
    for factor in [7, 11] {
        keys.upload(&Vec::from_iter((0..40).map(|n| n * factor % 40))).unwrap();
        sort.order(&keys, &mut sorted, &mut order).unwrap();
        assert_eq!(sorted.download().unwrap(), Vec::from_iter(0..40));
    }
    assert_eq!(gpu.peak_memory(), peak);
    let short = gpu.zeros("short", Shape::line(39)).unwrap();
    let error = sort.order(&short, &mut sorted, &mut order).unwrap_err().to_string();
    assert!(error.contains("'short'") && error.contains("shape 40"), "{error}");
}

#[test]
fn scratch_takes_the_bytes_that_the_manual_says() {
    for (variant, bytes) in [(Variant::Tuned, 20), (Variant::Classic, 36)] {
        let (gpu, count) = (Gpu::headless().unwrap(), 1 << 16);
        let _sort = Sort::<u32>::new(&gpu, Shape::line(count), variant).unwrap();
        assert_eq!(gpu.memory() / count, bytes, "{variant}");
    }
}
