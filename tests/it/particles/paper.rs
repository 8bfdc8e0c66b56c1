//! The classic path takes the passes that Strzodka, Doggett and Kolb describe.

use super::{number, run};
use crate::support::Folder;

/// The passes in one step of 64 particles, without those that set a run up or end it.
fn passes_a_step(scene: &str) -> f64 {
    let passes = |steps| {
        let line = format!("--scene {scene} --count 64 --steps {steps} --kernel classic");
        number(&run(&Folder::new(), &line).0, "passes")
    };
    // A slow run also asks now and then whether it is sound, which takes a pass or two.
    ((passes(20) - passes(0)) / 20.0).floor()
}

#[test]
fn uncoupled_particles_take_one_pass_a_step_and_springs_one_gather_more() {
    assert_eq!(["fountain", "statue", "cloth"].map(passes_a_step), [1.0, 1.0, 2.0]);
}

#[test]
fn collisions_take_a_pass_for_each_step_of_the_bitonic_network() {
    // For 2⁶ keys it has 6 · 7 / 2 steps, and four passes load and store it. The others find the keys, arrange
    // the balls, find the cells' starts, sum, scatter the sums back, and move.
    assert_eq!(passes_a_step("balls"), 21.0 + 4.0 + 6.0);
}

#[test]
fn water_takes_footprints_and_no_sort() {
    // The density and the force are each drawn and looked up, and one pass moves.
    assert_eq!(passes_a_step("dam-break"), 5.0);
}
