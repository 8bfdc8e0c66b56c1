use proptest::prelude::*;

use super::*;
use crate::testing::{gpu, seeded};
use crate::verify::sample;

#[test]
fn ten_million_floats_sum_to_a_millionth_of_their_magnitudes() {
    // All positive is the hard case: no rounding error cancels against a small total.
    let values = sample::floats(1, 10_000_000, 0.0..1.0);
    let exact = cpu::reduce(Operation::Sum, &values);
    for variant in Variant::BOTH {
        let sum = slice(&Backend::Gl(gpu(), variant), Operation::Sum, &values).unwrap();
        assert!((sum - exact).abs() <= 1e-6 * exact, "{variant}: {sum} for {exact}");
    }
}

#[test]
fn no_values_give_the_identity() {
    let backend = Backend::Gl(gpu(), Variant::Tuned);
    assert_eq!(slice(&backend, Operation::Sum, &[]).unwrap(), 0.0);
    assert_eq!(slice(&backend, Operation::Min, &[]).unwrap(), f64::INFINITY);
}

#[test]
fn an_array_of_another_shape_is_named() {
    let array = gpu().zeros::<f32>("pressure", Shape::line(7)).unwrap();
    let mut reducer = Reducer::new(&gpu(), Variant::Tuned, Operation::Sum, Shape::line(8)).unwrap();
    assert!(reducer.total(&array).unwrap_err().to_string().contains("'pressure'"));
}

proptest! {
    #![proptest_config(seeded(48))]

    /// Small integers add exactly, so a single value missed or counted twice shows.
    #[test]
    fn whole_numbers_reduce_exactly(values in prop::collection::vec(-99i16..99, 1..3000)) {
        let values: Vec<f32> = values.into_iter().map(f32::from).collect();
        for operation in [Operation::Sum, Operation::Min, Operation::Max] {
            for variant in Variant::BOTH {
                let result = slice(&Backend::Gl(gpu(), variant), operation, &values).unwrap();
                prop_assert_eq!(result, cpu::reduce(operation, &values));
            }
        }
    }
}
