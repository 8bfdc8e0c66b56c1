//! One pass as the files of a bug report. They fail for as long as it gives other results than were recorded.

mod c;
mod program;

use super::compare::Difference;
use super::records::Step;
use super::repeat::Replay;
use crate::error::Result;

/// How the main file of each reproducer begins, after the mark of a comment.
pub(crate) const SIGNATURE: &str = " Made by `quadpass replay`.";

/// One form of the pass.
pub(crate) struct Reproducer {
    /// The name of its main file.
    pub(crate) name: &'static str,
    /// The name and the bytes of each file, or why this form cannot express the pass.
    pub(crate) files: Files,
}

type Files = Result<Vec<(String, Vec<u8>)>, String>;

/// What both forms are made from.
struct Case<'a> {
    replay: &'a Replay<'a>,
    step: &'a Step,
    difference: &'a Difference,
}

/// As a program for `quadpass run`, and as one C file.
pub(crate) fn both(replay: &mut Replay<'_>, difference: &Difference) -> Result<[Reproducer; 2]> {
    let step = &replay.recording.steps[difference.place];
    let mut stand = replay.stand(step)?;
    let case = Case { replay, step, difference };
    let program = replay.gpu.unobserved(|| program::files(&case, &stand.kernel));
    let c = stand.with_pass(step, |pass, targets| c::files(&case, pass, targets))?;
    Ok([Reproducer { name: program::NAME, files: program }, Reproducer { name: c::NAME, files: c }])
}

impl Case<'_> {
    /// What was seen, as lines that each start with the `mark` of a comment.
    fn story(&self, mark: &str) -> String {
        let (Self { replay, difference, .. }, (pass, shader)) =
            (self, self.replay.name(self.difference.place));
        let (here, there) = (replay.gpu.device(), &replay.recording.summary);
        let lines = [
            format!("{} It repeats pass {pass} of a recording, that of {shader}.", SIGNATURE.trim()),
            format!("Expected: what {} ({}) computed.", there.renderer, there.version),
            format!("Seen on {} ({}), on the {} stage.", here.renderer, here.version, replay.gpu.stage()),
            format!("In the output '{}', {}.", difference.output, difference.worst),
        ];
        // Each line ends in a stop, so no name can join the next one to it.
        let plain = |c: char| if c.is_control() { ' ' } else { c };
        lines.iter().map(|line| format!("{mark} {}\n", String::from_iter(line.chars().map(plain)))).collect()
    }
}
