//! The three paths that every computation has.

use std::fmt;
use std::time::{Duration, Instant};

use super::Gpu;
use crate::error::Result;

/// Which of its two GL paths a computation takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// The paper's method, pass for pass.
    Classic,
    /// The fastest that the same technique can go.
    #[default]
    Tuned,
}

impl Variant {
    /// Classic, then tuned.
    pub const BOTH: [Self; 2] = [Self::Classic, Self::Tuned];
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Classic => "classic",
            Self::Tuned => "tuned",
        })
    }
}

/// Where a computation runs.
#[derive(Clone, Debug)]
pub enum Backend {
    /// In fragment programs.
    Gl(Gpu, Variant),
    /// On the host, written straight from the equations: the judge of the other two.
    Cpu,
}

impl Backend {
    /// The GPU, unless this is the CPU path.
    pub fn gpu(&self) -> Option<&Gpu> {
        match self {
            Self::Gl(gpu, _) => Some(gpu),
            Self::Cpu => None,
        }
    }

    /// Like [`Gpu::time`], on any path.
    pub fn time<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<(T, Duration)> {
        if let Self::Gl(gpu, _) = self {
            return gpu.time(work);
        }
        let start = Instant::now();
        Ok((work()?, start.elapsed()))
    }
}
