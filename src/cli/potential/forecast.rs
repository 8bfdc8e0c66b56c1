//! The progress bar, and the warning before a long direct sum.

use crate::cli::progress::Progress;
use crate::cli::report::notice;
use crate::stream::{Backend, Variant};
use crate::systems::potential::ProgressCallback;

/// A run that is expected to take longer than this many seconds is announced.
const PATIENCE: f64 = 300.0;

pub(super) struct Forecast {
    progress: Progress,
    pairs_per_second: f64,
}

impl Forecast {
    pub(super) fn new(backend: &Backend) -> Self {
        // Round figures from llvmpipe and from an H100. The bar soon shows the true time left.
        let cores = rayon::current_num_threads() as f64;
        let pairs_per_second = match backend {
            Backend::Gl(gpu, Variant::Classic) if gpu.device().software => 4e7 * cores,
            Backend::Gl(gpu, Variant::Tuned) if gpu.device().software => 2e9 * cores,
            Backend::Gl(_, Variant::Classic) => 5e9,
            Backend::Gl(_, Variant::Tuned) => 2e11,
            Backend::Cpu => 3e8 * cores,
        };
        Self { progress: Progress::new("potential"), pairs_per_second }
    }
}

impl ProgressCallback for Forecast {
    fn planned(&mut self, pairs: u64) {
        let seconds = pairs as f64 / self.pairs_per_second;
        if seconds > PATIENCE {
            notice(format!(
                "summing {pairs:.1e} pairs of cells directly will take roughly {}; --method fft, without \
                 --kernel classic, gives the same sum in seconds",
                in_words(seconds)
            ));
        }
    }

    fn advanced(&mut self, done: f64) {
        self.progress.set(done);
    }
}

fn in_words(seconds: f64) -> String {
    match seconds / 60.0 {
        minutes @ ..90.0 => format!("{minutes:.0} minutes"),
        minutes => format!("{:.0} hours", minutes / 60.0),
    }
}
