//! `--record`. Like a trace, it begins when a command opens its GPU and ends after the command.

use std::ops::RangeInclusive;
use std::path::Path;

use super::report::{Report, notice, tell};
use crate::formats::atomic;
use crate::replay::Recorder;
use crate::stream::Gpu;

thread_local! {
    static RECORDER: Recorder = Recorder::default();
}

/// Records the passes of `gpu`, or the `chosen` ones.
pub(super) fn begin(chosen: Option<RangeInclusive<u64>>, gpu: &Gpu) {
    RECORDER.with(|recorder| {
        chosen.into_iter().for_each(|passes| recorder.select(passes));
        recorder.attach(gpu);
    });
}

/// Writes the file, also for a run that failed. With no pass to keep, an older file stays.
pub(super) fn end(file: &Path, report: &mut Report, succeeded: bool) {
    let ((kept, passes), shown) = (RECORDER.with(Recorder::passes), file.display());
    if !succeeded && passes == 0 {
        return;
    }
    if let Some(pass) = RECORDER.with(Recorder::stopped_at) {
        let advice = format!("record a smaller run, or the rest with --trace-passes {pass}..");
        tell(
            "warning",
            format!("the recording stops before pass {pass}, which would take it past 256 MiB; {advice}"),
        );
    }
    if kept == 0 {
        return notice(format!("{shown} is not written: of this run's {passes} passes, none was recorded"));
    }
    match atomic::write(file, |out| RECORDER.with(|recorder| recorder.write(out))) {
        Ok(()) => notice(format!("{shown} holds {kept} of {passes} passes; `quadpass replay` repeats them")),
        Err(error) => _ = report.fail(error),
    }
}
