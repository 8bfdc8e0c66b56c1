//! Bringing a GPU to its full clock before it is timed.
//!
//! A GPU slows down while the host compiles a kernel or checks a result, and short work does not speed it
//! up again. On an H200 that makes a factor of five.

use std::cell::Cell;
use std::time::Duration;

use super::Scale;
use crate::error::Result;
use crate::stream::{Gpu, Shape, Source};

/// Twice what an H200 takes to wake.
const LONGEST_WAKING: Duration = Duration::from_millis(600);
/// A probe that takes this many times its least time has found the GPU awake.
const AWAKE: f64 = 1.15;

#[derive(Default)]
pub(crate) struct Waker {
    /// None where there is no clock to raise, or no figure to spoil.
    gpu: Option<Gpu>,
    /// The least time that the probe has taken.
    least: Cell<Option<Duration>>,
}

impl Waker {
    pub(crate) fn new(gpu: &Gpu, scale: Scale) -> Self {
        let matters = !gpu.device().software && !scale.is_smoke();
        Self { gpu: matters.then(|| gpu.clone()), least: Cell::new(None) }
    }

    /// Keeps the GPU busy until it is as fast as it has ever been. Returns whether it had slowed down.
    pub(crate) fn wake(&self) -> Result<bool> {
        const ROUNDS: usize = 64;
        let Some(gpu) = &self.gpu else { return Ok(false) };
        let kernel = gpu.kernel(Source::library("bench/multiply_add.frag"))?;
        let mut totals = gpu.zeros::<f32>("totals", Shape::plane(256, 256))?;
        let mut draw = || {
            kernel
                .pass()
                .set("factor", 1.0)
                .set("rounds", ROUNDS as i32)
                .cost(512 * ROUNDS)
                .write(&mut totals)
        };
        self.repeat(|| gpu.time(&mut draw).map(|((), time)| time))
    }

    /// The first time there is nothing to compare with, so that takes the longest.
    fn repeat(&self, mut probe: impl FnMut() -> Result<Duration>) -> Result<bool> {
        let (known, mut spent) = (self.least.get(), Duration::ZERO);
        while spent < LONGEST_WAKING {
            let time = probe()?;
            self.least.set(Some(self.least.get().map_or(time, |least| least.min(time))));
            if known.is_some_and(|least| time <= least.mul_f64(AWAKE)) {
                break;
            }
            spent += time;
        }
        Ok(!spent.is_zero())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probing_ends_when_the_gpu_is_awake_or_plainly_never_will_be() {
        let waker = Waker { gpu: None, least: Cell::new(None) };
        let probes_if_slow_for = |slow| {
            let mut count = 0;
            let probe = || {
                count += 1;
                Ok(Duration::from_millis(if count > slow { 1 } else { 5 }))
            };
            (waker.repeat(probe).unwrap(), count)
        };
        assert_eq!(
            [50, 0, 50, 1000].map(probes_if_slow_for),
            [(true, 400), (false, 1), (true, 51), (true, 120)]
        );
    }
}
