use glam::I64Vec2;
use proptest::prelude::*;

use super::board::Board;
use super::checks::{run, soup};
use super::rule::Rule;
use super::tuned::{TunedBoard, Tuning};
use super::*;
use crate::error::Error;
use crate::stream::{Backend, Variant};
use crate::testing::{backends, gpu, seeded};

fn parsed(text: &str) -> Pattern {
    Pattern::parse(text.as_bytes()).unwrap()
}

#[test]
fn the_border_is_noticed_at_the_very_generation_of_the_first_touch() {
    let cases = [
        // The glider's lowest row is 1 at first, and gains one in generations 1, 5, 9 and so on.
        ("x = 3, y = 3, rule = B3/S23:P41,41\nbo$2bo$3o!", Some(73)),
        ("x = 3, y = 3, rule = B3/S23:P0,41\nbo$2bo$3o!", Some(73)),
        ("x = 3, y = 3, rule = B3/S23:T41,41\nbo$2bo$3o!", None),
        // A blinker that reaches the border only in odd generations, and one that never does.
        ("x = 3, y = 1, rule = B3/S23:P9,3\n3o!", Some(1)),
        ("x = 3, y = 1, rule = B3/S23:P5,5\n3o!", None),
        ("#CXRLE Gen=7\nx = 2, y = 2, rule = B3/S23:P2,9\n2o$2o!", Some(7)),
    ];
    for backend in backends() {
        for (text, generation) in cases {
            let mut life = Life::new(&backend, &parsed(text)).unwrap();
            life.advance(100).unwrap();
            assert_eq!(life.touched_border(), generation, "{text}");
        }
    }
    let mut void = Life::new(&Backend::Cpu, &parsed("x = 0, y = 0, rule = B0/S:P99,99\n!")).unwrap();
    void.advance(2).unwrap();
    assert_eq!(void.touched_border(), Some(1));
}

#[test]
fn a_pattern_that_outgrows_the_largest_grid_stops_with_an_exact_state() {
    let pentomino = parsed("b2o$2o$bo!");
    for backend in backends() {
        let mut life = Life::within(&backend, &pentomino, 900).unwrap();
        let error = life.advance(1000).unwrap_err();
        let stopped = life.pattern().unwrap();
        assert!(matches!(error, Error::Numerics(_)), "{error}");
        assert!(error.to_string().contains(&format!("generation {}:", stopped.generation())), "{error}");
        assert!(stopped.extent().grown(I64Vec2::ONE).area() > 900, "it stopped early");
        assert_eq!(stopped, run(&Backend::Cpu, &pentomino, stopped.generation()).unwrap());
    }
}

#[test]
fn the_window_follows_a_glider_and_leaks_nothing() {
    let before = gpu().memory();
    let mut life = Life::new(&Backend::Gl(gpu(), Variant::Tuned), &parsed("bo$2bo$3o!")).unwrap();
    let at_first = gpu().memory();
    life.advance(4000).unwrap();
    assert_eq!(life.pattern().unwrap().extent().start, I64Vec2::splat(1000));
    assert_eq!(gpu().memory(), at_first);
    drop(life);
    assert_eq!(gpu().memory(), before);
}

#[test]
fn a_population_past_what_a_float_counts_is_exact() {
    let full = soup("Life", Topology::Plane, [4099, 4097], 1.0).unwrap();
    let mut life = Life::new(&Backend::Gl(gpu(), Variant::Tuned), &full).unwrap();
    assert_eq!(life.population().unwrap(), 4099 * 4097);
}

#[test]
fn a_large_torus_renews_its_margin_in_the_rim_alone() {
    // The textures end 1 and 119 cells after the margin, and then after a column or a row of padding.
    for size in [[2279, 8], [2161, 8], [1681, 8], [120, 535], [120, 897], [3601, 897]] {
        let pattern = soup("Life", Topology::Torus, size, 0.4).unwrap();
        let [rim, whole] = [0, 1 << 30].map(|min_tiles_saved| {
            let tuning = Tuning { min_tiles_saved, ..Tuning::of(&gpu()) };
            let mut board = TunedBoard::new(&gpu(), &pattern, pattern.extent(), tuning).unwrap();
            gpu().take_tally();
            board.advance(130).unwrap();
            (gpu().take_tally().fragments, board.download(board.window()).unwrap())
        });
        assert!(rim.0 < whole.0 && rim.1 == whole.1, "{size:?}: {} and {} fragments", rim.0, whole.0);
    }
}

#[test]
fn a_pattern_that_dies_out_stays_dead() {
    for backend in backends() {
        let end = run(&backend, &parsed("2o!"), 70).unwrap();
        assert_eq!((end.population(), end.generation(), end.extent().area()), (0, 70, 0));
    }
}

/// A soup's topology, size and density, and the lengths of the runs that follow each other.
type Case = (Topology, [u32; 2], f64, Vec<u64>);

fn cases() -> impl Strategy<Value = Vec<Case>> {
    let topology =
        prop_oneof![2 => Just(Topology::Plane), 3 => Just(Topology::Torus), 1 => Just(Topology::Unbounded)];
    let size =
        (prop_oneof![1u32..4, 1u32..70, 115u32..126, Just(240)], prop_oneof![1u32..4, 1u32..27, Just(8)]);
    let runs = prop::collection::vec(prop_oneof![0u64..9, 0u64..50], 1..4);
    prop::collection::vec((topology, size.prop_map(Into::into), 0.05..0.95, runs), 20)
}

fn assert_paths_agree(rule: Rule, cases: Vec<Case>) {
    for (topology, size, density, runs) in cases {
        if topology == Topology::Unbounded && rule.is_b0() {
            continue;
        }
        let pattern = soup(&rule.to_string(), topology, size, density).unwrap();
        let [classic, tuned, cpu] = backends().map(|backend| {
            let mut life = Life::new(&backend, &pattern).unwrap();
            runs.iter().for_each(|&steps| life.advance(steps).unwrap());
            (life.census().unwrap(), life.touched_border(), life.pattern().unwrap())
        });
        assert!(classic == cpu, "classic, {size:?}, {runs:?}: {}", compare(&classic.2, &cpu.2));
        assert!(tuned == cpu, "tuned, {size:?}, {runs:?}: {}", compare(&tuned.2, &cpu.2));
    }
}

// Each rule costs a second of compiling, so many grids are tried under each.
proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(3) })]

    #[test]
    fn the_three_paths_agree_under_conways_rule(cases in cases()) {
        assert_paths_agree(Rule::CONWAY, cases);
    }

    /// A rule and its opposite, which between them give every count both fates.
    #[test]
    fn the_three_paths_agree_under_any_rule(birth in 0u16..512, survival in 0u16..512, cases in cases()) {
        assert_paths_agree(Rule { birth, survival }, cases.clone());
        assert_paths_agree(Rule { birth: birth ^ 511, survival: survival ^ 511 }, cases);
    }
}

#[test]
fn a_pattern_from_cells_is_checked_as_a_file_is() {
    let torus = Overrides { rule: Some("B36/S23:T70,9".to_owned()), ..Overrides::default() };
    let soup = Pattern::soup(0.4, 1, &torus).unwrap();
    let mut cells: Vec<_> = soup.live_cells().chain(soup.live_cells()).collect();
    cells.reverse();
    assert_eq!(Pattern::from_cells(&cells, &torus).unwrap(), soup);
    assert_eq!(Pattern::from_cells(&[], &torus).unwrap().population(), 0);

    let refusal = |cells: &[_], overrides| Pattern::from_cells(cells, overrides).unwrap_err().to_string();
    let unbounded = Overrides::default();
    assert!(refusal(&[[35, 0]], &torus).contains("does not fit on the 70x9 torus"));
    assert!(refusal(&[[i64::MIN, 0]], &unbounded).contains("from the origin"));
    assert!(refusal(&[[-(1 << 60), 0], [1 << 60, 1 << 60]], &unbounded).contains("cells a side"));
}
