//! Where the library's objects live: on the thread, and in the process, that made them.
//!
//! Python may use or free an object on any thread, or in a forked child, and OpenGL allows neither. So Python only gets
//! a [`Handle`], which is a number. What it stands for stays in a table that no other thread can reach.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use pyo3::exceptions::PySystemExit;
use pyo3::prelude::*;
use quadpass::program::{KeptArray, KeptShader};
use quadpass::{Gpu, GpuOptions};

use crate::failure::{Failure, Outcome};
use crate::fork::{is_forked, note_opening};
use crate::interrupt::Pace;

const FORKED: &str = "this process was forked after a Gpu was opened, and OpenGL drivers do not survive that; start \
                      it with multiprocessing.get_context(\"spawn\"), or open the first Gpu after the fork";
const OTHER_THREAD: &str = "this Gpu belongs to the thread that opened it; open another on this thread";
const BUSY: &str = "this thread is in the middle of a call to a Gpu, so a signal handler cannot make another";
const FEW_NUMBERS: usize = 1 << 16;

pub fn closed() -> Failure {
    Failure::Misuse("this Gpu is closed, and its arrays and kernels are gone")
}

/// A `Gpu` and all that Python holds of it, by their handles' numbers.
pub struct Contents {
    pub arrays: BTreeMap<u64, KeptArray>,
    pub kernels: BTreeMap<u64, (KeptShader, Pace)>,
    pub gpu: Gpu,
}

type Table = BTreeMap<u64, Contents>;

thread_local! {
    /// [`Thread`] empties it. A destructor would run too late, while the process may be ending, and in a forked child.
    static TABLE: ManuallyDrop<RefCell<Table>> = const { ManuallyDrop::new(RefCell::new(Table::new())) };
}

/// The calls that are in a driver now, without the GIL.
static CALLS: AtomicUsize = AtomicUsize::new(0);
/// The thread that is ending the interpreter.
static LAST_THREAD: OnceLock<ThreadId> = OnceLock::new();

/// Refuses a driver in a forked child, and ends a daemon thread quietly once the interpreter is ending.
pub fn check_process() -> Outcome<()> {
    if is_forked() { Err(Failure::Misuse(FORKED)) } else { check_not_ending() }
}

pub fn check_not_ending() -> Outcome<()> {
    match LAST_THREAD.get() {
        Some(&last) if last != thread::current().id() => Err(PySystemExit::new_err(()).into()),
        _ => Ok(()),
    }
}

/// For `atexit`. A driver's destructors would crash a daemon thread that is still in it.
#[pyfunction]
pub fn stop_other_threads(py: Python<'_>) -> PyResult<()> {
    LAST_THREAD.get_or_init(|| thread::current().id());
    while CALLS.load(SeqCst) > 0 && !is_forked() {
        py.detach(|| thread::sleep(Duration::from_millis(1)));
        py.check_signals()?;
    }
    Ok(())
}

/// Counts in [`CALLS`] for as long as it lives.
struct Call;

impl Call {
    fn begin() -> Self {
        CALLS.fetch_add(1, SeqCst);
        Self
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        CALLS.fetch_sub(1, SeqCst);
    }
}

struct Home {
    thread: ThreadId,
    /// The numbers of a `Gpu` and of an object that Python has let go of. Only the holder of the GIL locks this, so no
    /// fork finds it locked.
    litter: Mutex<Vec<[u64; 2]>>,
}

impl Home {
    fn is_here(&self) -> bool {
        self.thread == thread::current().id()
    }

    fn litter(&self) -> MutexGuard<'_, Vec<[u64; 2]>> {
        self.litter.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `work` on the table. Other threads may run Python meanwhile, unless it `is_brief`.
    fn enter<T: Send>(
        &self,
        py: Python<'_>,
        is_brief: bool,
        work: impl FnOnce(&mut Table) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        check_process()?;
        if !self.is_here() {
            return Err(Failure::Misuse(OTHER_THREAD));
        }
        if !self.litter().is_empty() {
            self.sweep();
        }
        let work =
            || TABLE.with(|table| work(&mut *table.try_borrow_mut().map_err(|_| Failure::Misuse(BUSY))?));
        if is_brief {
            return work();
        }
        let call = Call::begin();
        py.detach(move || {
            let _call = call;
            work()
        })
    }

    /// Frees the litter, unless a call is under way.
    fn sweep(&self) {
        TABLE.with(|table| {
            let Ok(mut table) = table.try_borrow_mut() else { return };
            for [gpu, object] in self.litter().drain(..) {
                let Some(contents) = table.get_mut(&gpu) else { continue };
                contents.gpu.reclaim();
                contents.arrays.remove(&object);
                contents.kernels.remove(&object);
                if object == gpu {
                    table.remove(&gpu);
                }
            }
        });
    }
}

/// Python keeps one in a `threading.local`, and so frees it as the thread ends. That closes the thread's `Gpu`s.
#[pyclass(frozen, module = "quadpass._native")]
pub struct Thread(Arc<Home>);

#[pymethods]
impl Thread {
    #[new]
    fn new() -> Self {
        Self(Arc::new(Home { thread: thread::current().id(), litter: Mutex::default() }))
    }
}

impl Thread {
    /// Opens a `Gpu`, and returns its renderer too.
    pub fn open(
        &self,
        py: Python<'_>,
        options: impl FnOnce() -> GpuOptions + Send,
    ) -> Outcome<(Handle, String)> {
        note_opening();
        let number = next_number();
        let renderer = self.0.enter(py, false, |table| {
            let gpu = Gpu::open(&options())?;
            let renderer = gpu.device().renderer.clone();
            table.insert(number, Contents { gpu, arrays: BTreeMap::new(), kernels: BTreeMap::new() });
            Ok(renderer)
        })?;
        Ok((Handle { home: Arc::clone(&self.0), gpu: number, number }, renderer))
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        if !is_forked() && self.0.is_here() {
            let gpus =
                TABLE.with(|table| table.try_borrow().map(|table| Vec::from_iter(table.keys().copied())));
            self.0.litter().extend(gpus.into_iter().flatten().map(|gpu| [gpu, gpu]));
            self.0.sweep();
        }
    }
}

fn next_number() -> u64 {
    static NUMBERS: AtomicU64 = AtomicU64::new(0);
    NUMBERS.fetch_add(1, SeqCst)
}

/// Stands for a `Gpu`, or for one of its arrays or kernels. Any thread may drop it.
pub struct Handle {
    home: Arc<Home>,
    /// The number of the `Gpu`'s own handle.
    pub gpu: u64,
    pub number: u64,
}

impl Handle {
    /// One for a new object of the same `Gpu`.
    pub fn another(&self) -> Self {
        Self { home: Arc::clone(&self.home), gpu: self.gpu, number: next_number() }
    }

    /// Runs `work` on its `Gpu`, if that can be used here and now.
    pub fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Contents) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        self.with_size(py, usize::MAX, work)
    }

    /// The same for work on so many `numbers`. As in NumPy, a few are not worth letting go of the GIL.
    pub fn with_size<T: Send>(
        &self,
        py: Python<'_>,
        numbers: usize,
        work: impl FnOnce(&mut Contents) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        self.home.enter(py, numbers <= FEW_NUMBERS, |table| {
            let contents = table.get_mut(&self.gpu).ok_or_else(closed)?;
            // The process may hold other OpenGL libraries.
            contents.gpu.reclaim();
            work(contents)
        })
    }

    /// Frees its `Gpu` and all in it. A second call does nothing, and so does one in a forked child.
    pub fn close(&self, py: Python<'_>) -> Outcome<()> {
        if is_forked() {
            return Ok(());
        }
        self.home.enter(py, false, |table| {
            table.remove(&self.gpu).inspect(|contents| contents.gpu.reclaim());
            Ok(())
        })
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        if !is_forked() {
            self.home.litter().push([self.gpu, self.number]);
            if self.home.is_here() {
                self.home.sweep();
            }
        }
    }
}
