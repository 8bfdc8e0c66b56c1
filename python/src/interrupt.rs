//! Ctrl-C. Python's handlers only run when they are asked to, so long work asks between its parts.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use quadpass::stream::AnyArray;
use quadpass::trace::{Observer, PassRecord};
use quadpass::{Error, Gpu, Pass, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::failure::{Failure, Outcome};
use crate::home;

/// How long work goes on before it asks again.
const GLANCE: Duration = Duration::from_millis(50);
/// How much work may wait in the driver's queue, in time and in passes.
const LONGEST_QUEUE: Duration = Duration::from_millis(100);
const MOST_QUEUED: u32 = 8192;

/// Work calls this between its parts, and ends with its error.
pub type GoOn<'a> = &'a dyn Fn() -> Result<()>;

/// Keeps the driver's queue short. A driver may take minutes of work in a moment, and no signal ends the wait for that.
pub struct Pace {
    batch: u32,
    queued: u32,
}

impl Pace {
    pub fn new() -> Self {
        Self { batch: 2, queued: 0 }
    }

    /// Waits for the last batch of passes if that is full, and sizes the next by how long the wait was.
    pub fn before_pass(&mut self, gpu: &Gpu) -> Result<()> {
        if self.queued >= self.batch {
            let start = Instant::now();
            gpu.finish()?;
            let growth = LONGEST_QUEUE.div_duration_f64(start.elapsed()).min(8.0);
            *self =
                Self { batch: ((f64::from(self.batch) * growth) as u32).clamp(1, MOST_QUEUED), queued: 0 };
        }
        self.queued += 1;
        Ok(())
    }
}

/// Runs Python's signal handlers, if this is the main thread.
fn ask_python() -> Outcome<()> {
    Ok(Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))?)
}

/// Asks now and then, and keeps the reason to stop, for which the library's error has no room.
struct Asker {
    last: Cell<Instant>,
    reason: Cell<Option<Failure>>,
}

impl Asker {
    fn go_on(&self) -> Result<()> {
        if self.last.get().elapsed() < GLANCE {
            return Ok(());
        }
        let answer = ask_python().and_then(|()| home::check_process());
        self.last.set(Instant::now());
        answer.map_err(|reason| {
            self.reason.set(Some(reason));
            Error::Interrupted
        })
    }
}

/// An observer can fail a pass that it wants, so this one wants only that at which the work must stop.
struct Watcher {
    gpu: Gpu,
    pace: Pace,
    asker: Rc<Asker>,
    error: Option<Error>,
}

impl Observer for Watcher {
    fn wants(&mut self, _: &Pass<'_>) -> bool {
        self.error = self.pace.before_pass(&self.gpu).and_then(|()| self.asker.go_on()).err();
        self.error.is_some()
    }

    fn before(&mut self, _: &Pass<'_>, _: &[&AnyArray]) -> Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    fn drawn(&mut self, _: PassRecord<'_, '_>) -> Result<()> {
        Ok(())
    }
}

/// Runs `work` so that a signal can stop it before any pass on `gpu`.
pub fn on_gpu<T>(gpu: &Gpu, work: impl FnOnce(GoOn<'_>) -> Result<T>) -> Outcome<T> {
    let asker = Rc::new(Asker { last: Instant::now().into(), reason: None.into() });
    let watcher = Watcher { gpu: gpu.clone(), pace: Pace::new(), asker: Rc::clone(&asker), error: None };
    gpu.observe(Some(Rc::new(RefCell::new(watcher))));
    let result = work(&|| asker.go_on());
    gpu.observe(None);
    asker.reason.take().map_or_else(|| Ok(result?), Err)
}

/// Runs `work` on the CPU path's threads, while this one looks out for signals.
pub fn on_cpu<T: Send>(py: Python<'_>, work: impl FnOnce(GoOn<'_>) -> Result<T> + Send) -> Outcome<T> {
    let (pool, stop) = (pool(py)?, &AtomicBool::new(false));
    py.detach(|| {
        let (sender, receiver) = channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| {
                let _ =
                    sender.send(work(&|| if stop.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }));
            });
            loop {
                match receiver.recv_timeout(GLANCE) {
                    Ok(result) => return Ok(result?),
                    Err(RecvTimeoutError::Disconnected) => return Err(Error::Interrupted.into()),
                    Err(RecvTimeoutError::Timeout) => {
                        ask_python()
                            .and_then(|()| home::check_not_ending())
                            .inspect_err(|_| stop.store(true, Relaxed))?;
                    }
                }
            }
        })
    })
}

/// This process's own threads. A forked child would wait for ever for those of rayon's global pool.
fn pool(_holds_the_gil: Python<'_>) -> Result<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &'static ThreadPool)>> = Mutex::new(None);
    let mut known = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = known.filter(|known| known.0 == std::process::id()) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().build().map_err(|cause| {
        Error::Input(format!("the host has no room for more threads ({cause}); set RAYON_NUM_THREADS lower"))
    })?;
    Ok(known.insert((std::process::id(), Box::leak(Box::new(pool)))).1)
}
