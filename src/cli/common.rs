//! The flags that every command takes, and the run that they set up.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args, ValueEnum};

use super::destination::{Destination, Writes};
use super::progress::Progress;
use super::report::{Report, notice};
use super::{driver, ignored, record, trace};
use crate::error::{Result, refuse};
use crate::stream::{Api, Backend, Gpu, GpuOptions, Shape, Stage, Variant};
use crate::verify::{Verdict, canary};

#[derive(Args)]
#[command(next_help_heading = "Every command", group = ArgGroup::new("observers").multiple(true))]
pub(super) struct Common {
    /// Where to compute [default: gl]
    #[arg(long, value_enum)]
    pub(super) backend: Option<BackendName>,
    /// Which GL path to take [default: tuned]
    #[arg(long, value_enum)]
    kernel: Option<KernelName>,
    /// Where in the GPU the kernels run [default: fragment]
    #[arg(long, value_enum)]
    stage: Option<StageName>,
    /// Which kind of OpenGL to use [default: gl, or gles on a device that lacks it]
    #[arg(long, value_enum)]
    api: Option<ApiName>,
    /// A device from `quadpass info` [default: $QUADPASS_DEVICE, or else hardware before software]
    #[arg(long, value_name = "INDEX|TEXT")]
    pub(super) device: Option<String>,
    /// Also run the CPU path, and exit 1 if the results differ by more than rounding explains
    #[arg(long)]
    pub(super) check: bool,
    /// Print exactly one JSON object
    #[arg(long)]
    pub(super) json: bool,
    /// Replace embedded shaders by the files in DIR, laid out like glsl/
    #[arg(long, value_name = "DIR")]
    pub(super) shaders: Option<PathBuf>,
    /// Record the passes for study, as the web page DIR/index.html
    #[arg(long, value_name = "DIR", group = "observers")]
    trace: Option<PathBuf>,
    /// Keep the passes with their inputs and outputs, up to 256 MiB, for `quadpass replay`
    #[arg(long, value_name = "FILE", group = "observers", value_parser = Writes::any_name())]
    record: Option<Destination>,
    /// Trace or record only these passes, numbered from 1 with both ends included
    #[arg(long, value_name = "A..B", requires = "observers", value_parser = trace::passes)]
    trace_passes: Option<RangeInclusive<u64>>,
    /// Keep to what every OpenGL 3.3 driver has: 1024x1024 textures, 16 units, 16 KiB blocks; or to the least
    /// OpenGL ES 3.0: 4 targets, no blending or filtering of floats
    #[arg(long)]
    minimum_limits: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum BackendName {
    /// In fragment programs
    Gl,
    /// On the host, in f64
    Cpu,
}

#[derive(Clone, Copy, ValueEnum)]
enum KernelName {
    /// The fastest that the technique can go
    Tuned,
    /// The paper's method, pass for pass
    Classic,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum StageName {
    /// As the fragments of quads, as in 2007
    Fragment,
    /// The same text as compute shaders; needs OpenGL 4.3
    Compute,
}

#[derive(Clone, Copy, ValueEnum)]
enum ApiName {
    /// Desktop OpenGL, from 3.3 on
    Gl,
    /// OpenGL ES, from 3.0 on, with float targets
    Gles,
}

impl Common {
    /// The kind of OpenGL, if the user named one.
    pub(super) fn api(&self) -> Option<Api> {
        self.api.map(|api| match api {
            ApiName::Gl => Api::Gl,
            ApiName::Gles => Api::Gles,
        })
    }

    /// The GL path, if the user named one.
    pub(super) fn variant(&self) -> Option<Variant> {
        self.kernel.map(|kernel| match kernel {
            KernelName::Tuned => Variant::Tuned,
            KernelName::Classic => Variant::Classic,
        })
    }

    /// Opens a driver, which must pass the canary.
    pub(super) fn open_gpu(&self) -> Result<Gpu> {
        let gpu = self.open_untried_gpu()?;
        canary(&gpu).map(|_| gpu)
    }

    /// For a command that has something to say about a broken driver too.
    pub(super) fn open_untried_gpu(&self) -> Result<Gpu> {
        let mut options = GpuOptions::default();
        options.device = self.device.clone();
        options.api = self.api();
        options.shaders = self.shaders.clone();
        options.stage = if self.stage == Some(StageName::Compute) { Stage::Compute } else { Stage::Fragment };
        options.minimum_limits = self.minimum_limits;
        let gpu = Gpu::open(&options)?;
        driver::opened(gpu.device());
        driver::computes_on(gpu.stage());
        ignored::opened(gpu.options());
        self.trace
            .as_deref()
            .map_or(Ok(()), |folder| trace::begin(folder, self.trace_passes.clone(), &gpu))?;
        if self.record.is_some() {
            record::begin(self.trace_passes.clone(), &gpu);
        }
        Ok(gpu)
    }

    /// Opens the backend. Inputs and output paths are checked first, so that those mistakes show at once.
    pub(super) fn start(&self) -> Result<Run> {
        let variant = self.variant().unwrap_or_default();
        let backend = match self.backend {
            Some(BackendName::Cpu) if self.trace.is_some() || self.record.is_some() => {
                let flag = if self.trace.is_some() { "--trace to record" } else { "--record to keep" };
                refuse!("the CPU path draws no passes for {flag}; use `--backend gl`")
            }
            Some(BackendName::Cpu) => {
                ignored::note(&["--kernel"], "it chooses between the GL paths, and this run is on the CPU");
                Backend::Cpu
            }
            _ => Backend::Gl(self.open_gpu()?, variant),
        };
        Ok(Run { backend, check: self.check, variant, time: Duration::ZERO, passes: 0, compute_passes: 0 })
    }

    /// For a command that must ask the device how large an input may be, before it has read all of that.
    pub(super) fn start_when_needed(&self) -> PendingRun<'_> {
        PendingRun { common: self, run: OnceCell::new() }
    }
}

/// After a run of this length, it is worth a moment to time the other stage.
const LONG_RUN: Duration = Duration::from_secs(2);

/// Says so if this card is far faster on the other stage.
pub(super) fn advise_on_stage(gpu: &Gpu) {
    if let Some((stage, gain)) = crate::bench::faster_stage(gpu) {
        notice(format!("this card does arithmetic {gain:.0} times as fast with --stage {stage}"));
    }
}

/// A run whose backend is opened when it is first asked for.
pub(super) struct PendingRun<'a> {
    common: &'a Common,
    run: OnceCell<Run>,
}

impl PendingRun<'_> {
    pub(super) fn get(&self) -> Result<&Run> {
        if let Some(run) = self.run.get() {
            return Ok(run);
        }
        let run = self.common.start()?;
        Ok(self.run.get_or_init(|| run))
    }

    pub(super) fn started(self) -> Result<Run> {
        self.run.into_inner().map_or_else(|| self.common.start(), Ok)
    }
}

/// A command's computation: where it runs, and the account of its time.
#[derive(Clone)]
pub(super) struct Run {
    pub(super) backend: Backend,
    /// Whether `--check` was given.
    check: bool,
    variant: Variant,
    time: Duration,
    passes: u64,
    /// Those of them that were dispatches.
    compute_passes: u64,
}

impl Run {
    /// Runs a part of the computation, and adds it to `seconds` and `passes`. Parsing, diagnostics, checks
    /// and pictures happen between such parts.
    pub(super) fn timed<T>(&mut self, work: impl FnOnce(&Backend) -> Result<T>) -> Result<T> {
        let passes = || self.backend.gpu().map_or([0; 2], |gpu| [gpu.passes(), gpu.compute_passes()]);
        let before = passes();
        // Work that fails took its time too, and the report of a stopped run says so.
        let (result, time) = self.backend.time(|| Ok(work(&self.backend)))?;
        self.passes += passes()[0] - before[0];
        self.compute_passes += passes()[1] - before[1];
        self.time += time;
        result
    }

    /// Whether `--check` was given, on a path that the CPU's can judge.
    pub(super) fn is_checked(&self) -> bool {
        self.check && self.backend.gpu().is_some()
    }

    /// Refuses a line of `count` elements that the driver's textures cannot hold.
    pub(super) fn require_line(&self, count: usize) -> Result<()> {
        self.backend.gpu().map_or(Ok(()), |gpu| gpu.texture_size(Shape::line(count)).map(drop))
    }

    /// Does what `--check` asks, if it was given.
    pub(super) fn check(&self, report: &mut Report, compare: impl FnOnce() -> Result<Verdict>) -> Result<()> {
        if self.is_checked() {
            report.check(&Progress::during("checking", compare)?);
        } else if self.check {
            report.check(&Verdict::nothing("this run is the CPU path itself, so nothing was compared"));
        }
        Ok(())
    }

    /// A report with the keys common to all computing commands, for when the last timed part is over.
    pub(super) fn finish(&self) -> Result<Report> {
        let mut report = Report::default();
        let renderer = self.backend.gpu().map_or("CPU", |gpu| &gpu.device().renderer);
        report.put("backend", if self.backend.gpu().is_some() { "gl" } else { "cpu" });
        report.put("kernel", self.variant.to_string()).put("renderer", renderer);
        if let Some(gpu) = self.backend.gpu() {
            report.put("compute_passes", self.compute_passes);
            if self.time > LONG_RUN {
                advise_on_stage(gpu);
            }
        }
        report.put("passes", self.passes).number("seconds", self.time.as_secs_f64());
        Ok(report)
    }
}
