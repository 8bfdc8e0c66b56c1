//! An experiment: a series of measurements from one of the papers, repeated here.

use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{Scale, Waker};
use crate::error::Result;
use crate::formats::plot::Plot;
use crate::stream::Gpu;

#[derive(Debug)]
pub(crate) struct Experiment {
    /// What `bench --paper` calls it.
    pub(crate) name: &'static str,
    pub(crate) run: fn(&Setup) -> Result<Findings>,
}

/// What an experiment has to work with.
pub(crate) struct Setup {
    pub(crate) gpu: Gpu,
    pub(crate) waker: Rc<Waker>,
    pub(crate) scale: Scale,
    pub(crate) deadline: Instant,
    /// The device's cores and their clock in MHz, if the user gave them.
    pub(crate) cores_and_clock: Option<(u32, f64)>,
}

impl Setup {
    /// Whether a measurement expected to take `seconds` fits the time budget.
    pub(crate) fn has_time_for(&self, seconds: f64) -> bool {
        seconds < self.deadline.saturating_duration_since(Instant::now()).as_secs_f64()
    }

    /// The same setup for the first of several `series`, with an equal share of the time that is left.
    pub(crate) fn share_among(&self, series: usize) -> Self {
        let (now, gpu, waker) = (Instant::now(), self.gpu.clone(), Rc::clone(&self.waker));
        Self {
            gpu,
            waker,
            deadline: now + self.deadline.saturating_duration_since(now) / series as u32,
            ..*self
        }
    }

    /// The result of `work`, and its wall-clock seconds up to the end of its last pass.
    pub(crate) fn time<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
        self.waker.wake()?;
        let (result, time): (T, Duration) = self.gpu.time(work)?;
        Ok((result, time.as_secs_f64()))
    }
}

/// What an experiment found.
pub(crate) struct Findings {
    pub(crate) columns: Vec<&'static str>,
    /// Numbers or text; null for what was not measured.
    pub(crate) rows: Vec<Vec<Value>>,
    /// Sentences: the source, what it states, and how to compare.
    pub(crate) notes: Vec<String>,
    /// Whether the time budget ended a series early.
    pub(crate) cut_short: bool,
    pub(crate) plot: Plot,
}
