//! A driver does not survive `fork`: the child has none of its threads, and shares its hold on the GPU with the parent.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};

use pyo3::prelude::*;

/// The process that first opened a driver; 0 for none.
static OPENER: AtomicU32 = AtomicU32::new(0);
/// Until there has been a fork, no pass need pay for asking which process this is.
static HAS_FORKED: AtomicBool = AtomicBool::new(false);

pub fn note_opening() {
    let _ = OPENER.compare_exchange(0, std::process::id(), SeqCst, SeqCst);
}

/// Whether this process has inherited an open driver.
pub fn is_forked() -> bool {
    HAS_FORKED.load(SeqCst) && ![0, std::process::id()].contains(&OPENER.load(SeqCst))
}

/// For `os.register_at_fork`. A child frees other threads' objects before its own hooks run, so they would be too late.
#[pyfunction]
pub fn before_fork() {
    HAS_FORKED.store(true, SeqCst);
}

/// For `os.register_at_fork`. A child that ran the destructors of NVIDIA's driver would crash its parent. So once
/// Python has ended, the child ends as those of `multiprocessing` do, with `_exit`.
#[pyfunction]
pub fn after_fork_in_child() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if is_forked() {
        glibc::skip_destructors();
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code)]
mod glibc {
    use std::ffi::{c_int, c_void};
    use std::ptr::null_mut;

    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
        fn fflush(stream: *mut c_void) -> c_int;
        safe fn _exit(status: c_int) -> !;
    }

    pub fn skip_destructors() {
        extern "C" fn leave(status: c_int, _: *mut c_void) {
            // SAFETY: null stands for every stream.
            unsafe { fflush(null_mut()) };
            _exit(status)
        }
        // SAFETY: Python never unloads a module. The last handler to be registered runs first.
        unsafe { on_exit(leave, null_mut()) };
    }
}
