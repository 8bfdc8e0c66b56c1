//! `--trace`. It begins when a command opens its GPU and ends after the command, so no command need know.

use std::path::{Path, PathBuf};

use super::destination;
use super::report::{Report, notice};
use crate::error::Result;
use crate::formats::atomic;
use crate::stream::Gpu;
use crate::trace::Trace;

thread_local! {
    static TRACE: Trace = Trace::default();
}

/// Records the passes of `gpu`, once it is known that `folder` can take the page.
pub(super) fn begin(folder: &Path, gpu: &Gpu) -> Result<()> {
    prepare_page(folder)?;
    TRACE.with(|trace| trace.attach(gpu));
    Ok(())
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
