//! The checks again, over shapes that nobody would think of.

use proptest::prelude::*;

use super::{banded, gather, scan, scatter, sort};
use crate::error::Result;
use crate::stream::scatter::Method;
use crate::stream::{Shape, Variant};
use crate::testing::{gpu, seeded};
use crate::verify::Comparison;

/// Empty, thin and odd shapes, and lengths on either side of a power of two.
fn shapes() -> impl Strategy<Value = Shape> {
    prop_oneof![
        (0..40_usize).prop_map(Shape::line),
        (4..13_u32, 0..3_usize).prop_map(|(power, more)| Shape::line((1_usize << power) - 1 + more)),
        (0..3000_usize).prop_map(Shape::line),
        (0..50_usize, 0..20_usize).prop_map(|(width, height)| Shape::plane(width, height)),
        (1..9_usize, 1..9_usize, 1..9_usize)
            .prop_map(|(width, height, depth)| Shape::volume(width, height, depth)),
    ]
}

fn variants() -> impl Strategy<Value = Variant> {
    prop::sample::select(&Variant::BOTH[..])
}

#[track_caller]
fn holds(comparison: Result<Comparison>) {
    let comparison = comparison.unwrap();
    assert!(comparison.ok(), "{comparison}");
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_sort_is_exact_and_stable(variant in variants(), shape in shapes(), seed: u64) {
        holds(sort::with_values(&gpu(), variant, shape, seed));
    }

    #[test]
    fn a_scan_of_integers_is_exact(variant in variants(), shape in shapes(), seed: u64) {
        holds(scan::wrapping(&gpu(), variant, shape, seed));
    }

    #[test]
    fn a_compaction_keeps_what_is_chosen(variant in variants(), shape in shapes(), percent in 0..=100_u32, seed: u64) {
        holds(gather::compacted(&gpu(), variant, shape, percent, seed));
    }

    #[test]
    fn a_gather_joins_any_two_shapes(from in shapes(), to in shapes(), seed: u64) {
        holds(gather::gathered(&gpu(), from, to, seed));
    }

    #[test]
    fn a_shift_drops_what_leaves(shape in shapes(), x in -40..40, y in -3..4, z in -2..3) {
        let offset = [x % (shape.extents()[0] as i32 + 2), y * i32::from(shape.rank() > 1), z * i32::from(shape.rank() > 2)];
        holds(scatter::shifted(&gpu(), shape, offset));
    }

    #[test]
    fn points_and_sorting_scatter_as_a_loop_does(variant in variants(), from in shapes(), to in shapes(), seed: u64) {
        holds(scatter::far(&gpu(), Method::Points, from, to, seed));
        holds(scatter::far(&gpu(), Method::Sorted(variant), from, to, seed));
    }

    #[test]
    fn a_gather_finds_the_values_within_its_reach(shape in shapes(), reach in 0..4_usize, seed: u64) {
        holds(scatter::near(&gpu(), shape, reach, seed));
    }
}

proptest! {
    // Each set of bands compiles kernels of its own.
    #![proptest_config(seeded(4))]

    #[test]
    fn the_three_products_agree_for_any_bands(
        offsets in prop::collection::vec([-9..9, -3..3], 1..7),
        sizes in prop::collection::vec((1..30_usize, 1..9_usize), 8),
    ) {
        for (width, height) in sizes {
            for (_, form) in banded::FORMS {
                holds(banded::product(&gpu(), form, Shape::plane(width, height), &offsets));
            }
        }
    }
}

#[test]
fn the_most_bands_fit_every_product() {
    let offsets: Vec<_> = (0..28).map(|band| [band % 7 - 3, band / 7 - 1]).collect();
    for (_, form) in banded::FORMS {
        holds(banded::product(&gpu(), form, Shape::plane(11, 6), &offsets));
    }
}
