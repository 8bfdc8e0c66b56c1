//! Ctrl-C, SIGTERM and SIGHUP. They end the process at once and leave no half-written file, unless the command
//! has asked for time to save its state.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use signal_hook::{consts, flag, low_level};

use super::progress;
use super::report::{Report, notice};
use crate::error::Error;
use crate::formats::atomic;

pub(super) const EXIT_CODE: u8 = 130;
/// How often the signals' flag is looked at. A flag is the one form of handler that every platform has.
const GLANCE: Duration = Duration::from_millis(20);

static DEFERRED: AtomicBool = AtomicBool::new(false);
static REQUESTED: AtomicBool = AtomicBool::new(false);
/// Whether the command or a signal has begun to print the one report.
static REPORTING: AtomicBool = AtomicBool::new(false);

pub(super) fn install(as_json: bool) {
    let [signalled, hung_up] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
    let seen = [&signalled, &hung_up].map(Arc::clone);
    let watcher = thread::Builder::new().spawn(move || {
        loop {
            thread::sleep(GLANCE);
            // A terminal that closes sends SIGHUP twice, and the second must not cut the saving short.
            if seen[0].swap(false, SeqCst) || (seen[1].swap(false, SeqCst) && !deferred()) {
                respond(as_json);
            }
        }
    });
    // If any of this fails, the signal's default action still stops the process.
    if watcher.is_ok() {
        for signal in [consts::SIGINT, consts::SIGTERM] {
            let _ = flag::register(signal, Arc::clone(&signalled));
        }
        // A handler would undo `nohup`.
        #[cfg(unix)]
        if crate::host::ignores_signal(consts::SIGHUP) == Some(false) {
            let _ = flag::register(consts::SIGHUP, hung_up);
        }
    }
    // A write past `ulimit -f` then fails with a message, as on a full disk.
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::default());
}

fn respond(as_json: bool) {
    let again = REQUESTED.swap(true, SeqCst);
    if DEFERRED.load(SeqCst) && !again {
        return notice("saving the run after this step; interrupt again to stop without that");
    }
    let _held_to_the_end = (atomic::abandon_all(), progress::erase());
    if !REPORTING.swap(true, SeqCst) {
        let _ = Report::of_error(Error::Interrupted).deliver(as_json);
    }
    // `process::exit` would run the driver's destructors under the thread that is still drawing, and crash.
    low_level::exit(EXIT_CODE.into())
}

/// From now on the first signal only makes [`deferred`] true. A second one still ends the process.
pub(super) fn defer() {
    DEFERRED.store(true, SeqCst);
}

/// The state is saved, so a signal ends the process at once again. Returns whether one came meanwhile.
pub(super) fn end_deferral() -> bool {
    DEFERRED.store(false, SeqCst);
    REQUESTED.load(SeqCst)
}

/// Whether a signal has come, and has been left to the command.
pub(super) fn deferred() -> bool {
    DEFERRED.load(SeqCst) && REQUESTED.load(SeqCst)
}

/// Lets the command print its report. It never returns if a signal has printed one, and is ending the process.
pub(super) fn claim_the_report() {
    while REPORTING.swap(true, SeqCst) {
        thread::park();
    }
}
