//! The counts of iterations and transfers that docs/grid.md states.

use std::ops::RangeInclusive;

use quadpass::systems::grid::{Accuracy, Field, Medium, Poisson};
use quadpass::{Backend, Gpu, Variant};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Grid;
use crate::support::Folder;

const GRID: Grid = Grid { columns: 33, rows: 33 };

#[track_caller]
fn assert_iterations(k: impl Fn(f64, f64) -> f64, classic: RangeInclusive<u64>, tuned: RangeInclusive<u64>) {
    let folder = Folder::new();
    GRID.write(&folder, "k.npy", k);
    let counts = ["classic", "tuned"].map(|kernel| {
        folder.json(&format!("grid poisson --coefficient k.npy --kernel {kernel}"))["iterations"]
            .as_u64()
            .unwrap()
    });
    assert!(classic.contains(&counts[0]) && tuned.contains(&counts[1]), "{counts:?}");
}

#[test]
fn a_constant_k() {
    assert_iterations(|_, _| 1.0, 150..=180, 7..=9);
}

#[test]
fn a_disc_that_conducts_ten_thousand_times_better() {
    assert_iterations(|x, y| if (x - 0.5).hypot(y - 0.5) < 0.2 { 1e4 } else { 1.0 }, 3000..=6000, 9..=12);
}

#[test]
fn a_k_that_is_random_over_four_orders_of_magnitude() {
    let random = std::cell::RefCell::new(ChaCha8Rng::seed_from_u64(1));
    assert_iterations(|_, _| 1e4f64.powf(random.borrow_mut().random()), 500..=800, 18..=26);
}

#[test]
fn ten_digits_take_the_tuned_path_one_trip_from_the_host_and_back() {
    let (gpu, f) = (Gpu::headless().unwrap(), Field::sample(129, 129, |x, y| (9.0 * x * y).cos()).unwrap());
    let backend = Backend::Gl(gpu.clone(), Variant::Tuned);
    let mut poisson = Poisson::new(&backend, &Medium::default(), 129, 129, Accuracy::default()).unwrap();
    gpu.take_tally();
    assert!(poisson.solve(&f).unwrap().convergence.residual <= 1e-10);
    // The 32 high bits of b and 16 more, in 65 x 65 texels.
    assert_eq!(gpu.take_tally().uploaded, 65 * 65 * (16 + 8));
}
