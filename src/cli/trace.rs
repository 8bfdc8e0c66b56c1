//! `--trace`. It begins when a command opens its GPU and ends after the command, so no command need know.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::destination;
use super::report::{Report, notice};
use crate::error::Result;
use crate::formats::atomic;
use crate::stream::Gpu;
use crate::trace::Trace;

thread_local! {
    static TRACE: Trace = Trace::default();
    static HAS_BEGUN: Cell<bool> = const { Cell::new(false) };
}

/// The value of `--trace-passes`, of which either end may be left out.
pub(super) fn passes(text: &str) -> Result<RangeInclusive<u64>, String> {
    let end = |number: &str, open| if number.is_empty() { Some(open) } else { number.parse().ok() };
    let range = text.split_once("..").and_then(|(first, last)| Some(end(first, 1)?..=end(last, u64::MAX)?));
    let range = range.filter(|range| !range.is_empty() && *range.end() > 0);
    range.ok_or_else(|| "give the first pass and the last, such as 100..120; they are numbered from 1".into())
}

/// Records the passes of `gpu`, or the `chosen` ones, once it is known that `folder` can take the page.
pub(super) fn begin(folder: &Path, chosen: Option<RangeInclusive<u64>>, gpu: &Gpu) -> Result<()> {
    prepare_page(folder)?;
    TRACE.with(|trace| {
        chosen.into_iter().for_each(|passes| trace.select(passes));
        trace.attach(gpu);
    });
    HAS_BEGUN.set(true);
    Ok(())
}

/// Lets `note` add a failure to the trace, if one is being made on this thread.
pub(super) fn with<T>(note: impl FnOnce(&Trace) -> T) -> Option<T> {
    HAS_BEGUN.get().then(|| TRACE.with(note))
}

/// Writes the page. A run that failed is worth studying too, if it got as far as a pass.
pub(super) fn end(folder: &Path, command: &str, report: &mut Report, succeeded: bool) {
    let (kept, passes) = TRACE.with(Trace::passes);
    if !succeeded && passes == 0 {
        return;
    }
    let write = |page: &Path| atomic::write(page, |out| TRACE.with(|trace| trace.write(out, command)));
    match prepare_page(folder).and_then(|page| write(&page).map(|()| page)) {
        Ok(page) => {
            notice(format!("{} shows {kept} of {passes} passes; open it in a browser", page.display()))
        }
        Err(error) => _ = report.fail(error),
    }
}

fn prepare_page(folder: &Path) -> Result<PathBuf> {
    let page = folder.join("index.html");
    destination::prepare_folder("--trace", folder, &page).map(|()| page)
}
