//! `verify --isolate`. A worker is the same command in another process. It is sent the place of a check, a line at a
//! time, and answers with the outcome; only after a crash or a timeout is a new one started.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel, sync_channel};
use std::time::{Duration, Instant};
use std::{env, thread};

use parking_lot::Mutex;
use serde_json::Value;
use signal_hook::low_level;

use crate::error::{Error, Result};
use crate::stream::Gpu;
use crate::verify::{Check, Ending, Lane, Outcome};

/// Set in a worker's environment.
const WORKER: &str = "QUADPASS_WORKER";
/// Starts each answer. Whatever else a worker prints is a driver's, or a panic's.
const ANSWER: &str = "quadpass worker: ";
/// How much of that is kept, to explain a crash.
const LAST_LINES: usize = 8;
const MAX_LINE_BYTES: u64 = 64 << 10;
/// The least time that a worker has to open the driver.
const TIME_TO_START: Duration = Duration::from_secs(60);

/// The words that start this program, if they were stated, and the arguments that it was given.
static PROGRAM: Mutex<Vec<OsString>> = Mutex::new(Vec::new());
static ARGUMENTS: Mutex<Vec<OsString>> = Mutex::new(Vec::new());

/// Says how `verify --isolate` can start this program again, where running its executable is not enough: for
/// instance `["python3", "-m", "quadpass"]`. The command's own arguments follow these `words`.
pub fn restart_with(words: impl IntoIterator<Item = impl Into<OsString>>) {
    *PROGRAM.lock() = words.into_iter().map(Into::into).collect();
}

pub(in crate::cli) fn set_arguments(arguments: impl Iterator<Item = OsString>) {
    *ARGUMENTS.lock() = arguments.collect();
}

pub(super) fn is_worker() -> bool {
    env::var_os(WORKER).is_some()
}

/// A worker's whole life. It ends with its parent, even in the middle of a check that hangs.
pub(super) fn serve(mut gpu: Gpu, checks: &[Check]) -> ! {
    let answer = |answer: Value| _ = io::stdout().write_all(format!("\n{ANSWER}{answer}\n").as_bytes());
    let (sender, places) = channel::<usize>();
    thread::spawn(move || {
        let _ = io::stdin()
            .lines()
            .map_while(|line| line.ok()?.parse().ok())
            .try_for_each(|place| sender.send(place));
        // `process::exit` would run the driver's destructors under the thread that is still drawing.
        low_level::exit(0)
    });
    answer(checks.len().into());
    for (place, check) in places.iter().map_while(|place| Some((place, checks.get(place)?))) {
        let outcome = gpu.run(place, check);
        answer(outcome.unwrap_or_else(|lost| Outcome::new(check, Ending::Crashed(lost.to_string()))).json());
    }
    low_level::exit(0)
}

/// A lane whose checks run in a worker.
pub(super) struct Isolated {
    worker: Option<Worker>,
    timeout: Duration,
}

impl Isolated {
    pub(super) fn new(timeout: Duration) -> Self {
        Self { worker: None, timeout }
    }
}

impl Lane for Isolated {
    fn run(&mut self, place: usize, check: &Check) -> Result<Outcome> {
        let mut worker =
            self.worker.take().map_or_else(|| Worker::start(self.timeout.max(TIME_TO_START)), Ok)?;
        let start = Instant::now();
        // One that is dead already is found out by its silence.
        let _ = worker.process.stdin.as_mut().map(|orders| orders.write_all(format!("{place}\n").as_bytes()));
        let ending = match worker.answer(self.timeout).map(|entry| Outcome::from_json(check, &entry)) {
            Ok(Some(outcome)) => {
                self.worker = Some(worker).filter(|_| !matches!(outcome.ending, Ending::Crashed(_)));
                return Ok(outcome);
            }
            Ok(None) => return Err(cannot_start("it has other checks than this process")),
            Err(RecvTimeoutError::Timeout) => {
                Ending::TimedOut(format!("it timed out after {:?}{}", self.timeout, worker.last_words()))
            }
            Err(RecvTimeoutError::Disconnected) => Ending::Crashed(format!("it crashed: {}", worker.end())),
        };
        Ok(Outcome { seconds: start.elapsed().as_secs_f64(), ..Outcome::new(check, ending) })
    }
}

struct Worker {
    process: Child,
    /// Of both its outputs. They end when it does.
    lines: Receiver<String>,
    /// The last of those since its last answer.
    said: VecDeque<String>,
}

impl Worker {
    fn start(patience: Duration) -> Result<Self> {
        let mut worker = Self::spawn().map_err(cannot_start)?;
        match worker.answer(patience) {
            Ok(_) => Ok(worker),
            Err(RecvTimeoutError::Timeout) => {
                Err(cannot_start(format!("it opened no driver in {patience:?}")))
            }
            Err(RecvTimeoutError::Disconnected) => Err(cannot_start(worker.end())),
        }
    }

    fn spawn() -> io::Result<Self> {
        let mut words = PROGRAM.lock().clone();
        if words.is_empty() {
            words.push(env::current_exe()?.into());
        }
        words.extend(ARGUMENTS.lock().iter().cloned());
        let (reader, writer) = io::pipe()?;
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .env(WORKER, "1")
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let (process, (sender, lines)) = (command.spawn()?, sync_channel(LAST_LINES));
        let worker = Self { process, lines, said: VecDeque::new() };
        thread::Builder::new().spawn(move || {
            let (mut reader, mut line) = (BufReader::new(reader), Vec::new());
            while let Ok(1..) = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)
                && sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()).is_ok()
            {
                line.clear();
            }
        })?;
        Ok(worker)
    }

    fn answer(&mut self, patience: Duration) -> Result<Value, RecvTimeoutError> {
        let deadline = Instant::now() + patience;
        self.said.clear();
        loop {
            let left = deadline.checked_duration_since(Instant::now()).ok_or(RecvTimeoutError::Timeout)?;
            let line = self.lines.recv_timeout(left)?;
            if let Some(answer) = line.strip_prefix(ANSWER).and_then(|json| serde_json::from_str(json).ok()) {
                return Ok(answer);
            }
            self.said.extend(Some(line).filter(|line| !line.is_empty()));
            self.said.drain(..self.said.len().saturating_sub(LAST_LINES));
        }
    }

    /// Each on an indented line of its own.
    fn last_words(&self) -> String {
        let shown = |line: &String| crate::formats::text::excerpt(line, crate::formats::text::COMPLAINT);
        self.said.iter().map(|line| format!("\n    {}", shown(line))).collect()
    }

    /// How a worker that has closed its outputs ended.
    fn end(&mut self) -> String {
        let status = self.wait().map_or_else(|| "no status".to_owned(), |status| status.to_string());
        format!("the process ended with {status}{}", self.last_words())
    }

    /// Not for long: a process that is stuck in a GPU's kernel driver cannot even be killed.
    fn wait(&mut self) -> Option<std::process::ExitStatus> {
        (0..2000).find_map(|_| {
            thread::sleep(Duration::from_millis(1));
            self.process.try_wait().ok()?
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Closing its input also ends a worker that was started through a script.
        self.process.stdin = None;
        let _ = self.process.kill();
        self.wait();
    }
}

fn cannot_start(cause: impl std::fmt::Display) -> Error {
    Error::Driver(format!("--isolate could not start this program again, as a worker: {cause}"))
}
