//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::Gpu;

/// This thread's GPU. Without a driver the test fails.
pub(crate) fn gpu() -> Gpu {
    thread_local! {
        static GPU: Gpu = Gpu::headless().unwrap_or_else(|error| panic!("{error}"));
    }
    GPU.with(Gpu::clone)
}

/// Property tests try the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2007), failure_persistence: None, ..Config::default() }
}
