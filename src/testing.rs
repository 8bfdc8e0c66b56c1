//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::{Backend, Gpu, GpuOptions, Variant};

/// This thread's GPU. Without a driver the test fails.
pub(crate) fn gpu() -> Gpu {
    thread_local! {
        static GPU: Gpu = Gpu::headless().unwrap_or_else(|error| panic!("{error}"));
    }
    GPU.with(Gpu::clone)
}

/// A GPU of its own, with options that differ from the default.
pub(crate) fn gpu_with(change: impl FnOnce(&mut GpuOptions)) -> Gpu {
    let mut options = GpuOptions::default();
    change(&mut options);
    Gpu::open(&options).unwrap_or_else(|error| panic!("{error}"))
}

/// The classic, tuned and CPU paths.
pub(crate) fn backends() -> [Backend; 3] {
    [Backend::Gl(gpu(), Variant::Classic), Backend::Gl(gpu(), Variant::Tuned), Backend::Cpu]
}

/// Property tests try the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2007), failure_persistence: None, ..Config::default() }
}
