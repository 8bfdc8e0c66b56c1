//! Checks of the sort, which must be exact and stable.

use crate::error::Result;
use crate::stream::sort::{self, Key, Sort, SortPairs};
use crate::stream::{Gpu, Shape, Variant};
use crate::verify::{Check, Comparison, sample};

pub(super) fn checks() -> Vec<Check> {
    // Few shapes, since llvmpipe compiles a kernel again for each kind. The property tests try many.
    let shapes = [Shape::plane(23, 13), Shape::volume(3, 19, 23)];
    let lengths = move |gpu: &Gpu, variant| {
        Comparison::worst_of(shapes.map(|shape| with_values(gpu, variant, shape, 5)))
    };
    let mut checks = Vec::from_iter(
        [
            Check::both("stream/sort/pairs", lengths),
            Check::both("stream/sort/floats", floats),
            Check::both("stream/sort/signed", signed),
        ]
        .into_iter()
        .flatten(),
    );
    checks.push(Check::new("stream/sort/three-steps", Variant::Tuned, three_steps));
    checks.push(Check::new("stream/sort/long", Variant::Classic, long));
    checks
}

/// Many keys are equal, some differ only in their low half, and some equal the padding.
fn awkward_keys(seed: u64, count: usize) -> Vec<u32> {
    let spread = |lot: u32| (lot % 8).wrapping_mul(0x2492_4925).wrapping_add(lot / 8).wrapping_sub(2);
    sample::integers(seed, count, 0..count as u32 / 2 + 16).into_iter().map(spread).collect()
}

pub(super) fn with_values(gpu: &Gpu, variant: Variant, shape: Shape, seed: u64) -> Result<Comparison> {
    let (keys, values) = (awkward_keys(seed, shape.len()), sample::floats(seed, shape.len(), -1.0..1.0));
    let (mut sorted_keys, mut sorted_values) =
        (gpu.zeros("sorted keys", shape)?, gpu.zeros("sorted values", shape)?);
    let inputs = (gpu.upload("keys", shape, &keys)?, gpu.upload("values", shape, &values)?);
    SortPairs::new(gpu, shape, variant)?.run(&inputs.0, &inputs.1, &mut sorted_keys, &mut sorted_values)?;
    let order = sort::cpu(&keys);
    let places = || order.iter().map(|&index| index as usize);
    let keys = Comparison::exact(sorted_keys.download()?, places().map(|place| keys[place])).of("the keys");
    let values =
        Comparison::exact(sorted_values.download()?, places().map(|place| values[place])).of("the values");
    Ok(keys.or_worse(values).of(shape))
}

fn floats(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    let special =
        [0.0, 1e-45, f32::MIN_POSITIVE, f32::MAX, f32::INFINITY, f32::NAN, f32::from_bits(0x7fc0_1234)];
    let mut keys = sample::floats(6, 99, -2.0..2.0);
    for (place, key) in special.into_iter().flat_map(|key| [key, -key]).cycle().take(28).enumerate() {
        keys[place * 31 % 99] = key;
    }
    in_order(gpu, Sort::new(gpu, Shape::line(keys.len()), variant)?, &keys)
}

fn signed(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    let keys = [3, i32::MAX, -1, 0, i32::MIN, -70_000, 3, 65_536, -1].repeat(11);
    in_order(gpu, Sort::new(gpu, Shape::line(keys.len()), variant)?, &keys)
}

/// The kernel that hardware takes, on whatever driver this is.
fn three_steps(gpu: &Gpu) -> Result<Comparison> {
    let keys = awkward_keys(7, 1311);
    in_order(gpu, Sort::with_steps(gpu, Shape::line(keys.len()), Variant::Tuned, 3)?, &keys)
}

/// The classic path keeps an index in two halves, and only so many keys need the high one.
fn long(gpu: &Gpu) -> Result<Comparison> {
    let keys = awkward_keys(8, (1 << 16) + 9);
    in_order(gpu, Sort::new(gpu, Shape::line(keys.len()), Variant::Classic)?, &keys)
}

fn in_order<K: Key>(gpu: &Gpu, mut sort: Sort<K>, keys: &[K]) -> Result<Comparison> {
    let shape = Shape::line(keys.len());
    let (mut sorted, mut order) = (gpu.zeros("sorted", shape)?, gpu.zeros("order", shape)?);
    sort.order(&gpu.upload("keys", shape, keys)?, &mut sorted, &mut order)?;
    let (bits, expected) = (bytemuck::cast::<K, u32>, sort::cpu(keys));
    let expected_bits = expected.iter().map(|&index| bits(keys[index as usize]));
    let keys =
        Comparison::exact(sorted.download()?.into_iter().map(bits), expected_bits).of("the keys' bits");
    Ok(Comparison::exact(order.download()?, expected).of("the order").or_worse(keys))
}
