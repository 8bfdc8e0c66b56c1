//! `--watch`: reading a program again whenever one of its files is saved.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, thread};

use super::job::Session;
use super::{Arguments, Order};
use crate::cli::common::Run;
use crate::cli::report::{Report, notice, tell};
use crate::error::{Error, Result};
use crate::formats::text::decode;
use crate::program::Plan;
use crate::stream::Gpu;

/// How often the files are looked at, while nothing runs.
const GLANCE: Duration = Duration::from_millis(200);

/// The files of a program as they were read. Texts are compared, since a save may come before a time could be noted.
#[derive(Default)]
pub(super) struct Texts {
    files: Vec<(PathBuf, String)>,
    /// What was wrong with them at the last try. Which file must change is then unknown, so each look is a try.
    mistake: Option<String>,
}

impl Texts {
    pub(super) fn of(plan: &Plan) -> Self {
        let files = plan.texts().map(|(name, text)| (PathBuf::from(name), text.to_owned()));
        Self { files: files.filter(|(path, _)| path.is_file()).collect(), mistake: None }
    }

    fn have_changed(&self) -> bool {
        let is_same = |(path, text): &(PathBuf, String)| {
            fs::read(path).is_ok_and(|bytes| decode(&bytes).is_ok_and(|now| now == *text))
        };
        self.mistake.is_some() || !self.files.iter().all(is_same)
    }

    /// The program as it now is, unless it has a mistake, which is told once.
    fn read(&mut self, flags: &Arguments, gpu: &Gpu) -> Result<Option<Order>> {
        match gpu.uncounted(|| flags.order(gpu, &flags.program()?)) {
            Ok(order) => Ok(Some(order)),
            Err(error @ (Error::Input(_) | Error::Io { .. } | Error::Shader(_) | Error::Binding(_))) => {
                if self.mistake.replace(error.to_string()) != self.mistake {
                    tell("error", error);
                    notice("waiting for that to be mended");
                }
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}

impl Session<'_> {
    /// Returns whether the runner has a new plan.
    pub(super) fn reload_if_saved(&mut self) -> Result<bool> {
        let Some(texts) = self.texts.as_mut().filter(|texts| texts.have_changed()) else { return Ok(false) };
        let Some(Order { plan, saves, shown }) = texts.read(self.flags, self.runner.plan().gpu())? else {
            return Ok(false);
        };
        *texts = Texts::of(&plan);
        self.runner.reload(plan)?;
        (self.saves, self.shown, self.warned) = (saves, shown, 0);
        notice(format!("reloaded at step {}", self.runner.steps()));
        Ok(true)
    }
}

/// With no window, each save runs the steps again from the state that was reached, and writes the results again.
pub(super) fn watch(flags: &Arguments, gpu: &Gpu, mut run: Run) -> Result<Report> {
    let mut texts = Texts::default();
    let mut session = loop {
        match texts.read(flags, gpu)? {
            Some(order) => break Session::start(flags, order, &mut run)?,
            None => thread::sleep(GLANCE),
        }
    };
    loop {
        let report = session.run(run.clone())?;
        if flags.pictures.view {
            return Ok(report);
        }
        // The one JSON object is that of the interruption. A failure has been told, and ends nothing.
        let _ = if flags.common.json { report.with_text("") } else { report }.deliver(false);
        notice(format!("at step {}, and watching for a save; Ctrl-C ends it", session.runner.steps()));
        while !session.reload_if_saved()? {
            thread::sleep(GLANCE);
        }
    }
}
