//! The window's turn in a command's loop: draw if anything has changed, then listen.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::controls::{Controls, Effect, Layout};
use super::{Request, Status, Timeline, overlay};
use crate::error::{Error, Result};
use crate::render::lettering::brief;
use crate::render::{Canvas, Frame, MAX_SIDE, Subject, Viewpoint};
use crate::stream::Gpu;
use quadpass_core::screen::{Input, Screen};

const FRAME_TIME: Duration = Duration::from_micros(16_667);
/// How long a window with nothing to do keeps the caller from looking for a Ctrl-C.
const IDLE_TIME: Duration = Duration::from_millis(100);

pub(crate) struct Viewer {
    screen: Screen,
    gpu: Gpu,
    controls: Controls,
    inputs: VecDeque<Input>,
    /// What is on the screen, unless that is out of date.
    shown: Option<Status>,
    /// Takes the place of the line of keys until the next key.
    message: Option<String>,
    last_played: Instant,
}

impl Viewer {
    /// Proves, before any work, that there is a display.
    pub(crate) fn check() -> Result<()> {
        Screen::check().map_err(no_window)
    }

    /// Opens a window of the canvas's size. A simulation runs at once; a slider waits.
    pub(crate) fn open(canvas: &Canvas, home: Viewpoint, status: &Status) -> Result<Self> {
        Ok(Self {
            screen: Screen::open(canvas.size, &canvas.gpu).map_err(no_window)?,
            gpu: canvas.gpu.clone(),
            controls: Controls::new(home, !matches!(status.timeline, Timeline::Run(_))),
            inputs: VecDeque::new(),
            shown: None,
            message: None,
            last_played: Instant::now(),
        })
    }

    /// Shows `subject`, and returns within a moment.
    pub(crate) fn show(&mut self, subject: &Subject<'_>, status: &Status) -> Result<Request> {
        // Drawing waits for the inputs that are already here, so that a slow driver cannot fall behind them.
        if self.inputs.is_empty() {
            if self.shown.as_ref() != Some(status) {
                self.redraw(subject, status)?;
            }
            let until_next_frame = FRAME_TIME.saturating_sub(self.last_played.elapsed());
            let patience = if self.playing(status) { until_next_frame } else { IDLE_TIME };
            self.inputs.extend(self.screen.inputs(patience)?);
        }
        let layout = self.layout(subject, status);
        while let Some(input) = self.inputs.pop_front() {
            if matches!(input, Input::Key(_)) && self.message.take().is_some() {
                self.shown = None;
            }
            match self.controls.handle(input, &layout) {
                Effect::None => continue,
                Effect::Redraw => {}
                Effect::Screenshot => self.screenshot(subject, status)?,
                Effect::Ask(request) => {
                    self.shown = None;
                    return Ok(request);
                }
            }
            self.shown = None;
        }
        if !self.playing(status) || self.last_played.elapsed() < FRAME_TIME {
            return Ok(Request::Wait);
        }
        self.last_played = Instant::now();
        Ok(Request::Play(f64::from(self.controls.speed).exp2()))
    }

    fn playing(&self, status: &Status) -> bool {
        !self.controls.paused && !matches!(status.timeline, Timeline::None | Timeline::Run(1.0..))
    }

    /// The window's pixels, or as many as a texture can hold.
    fn canvas(&self) -> Canvas {
        let window = self.screen.size();
        let coarseness = window[0].max(window[1]).div_ceil(self.gpu.limits().texture_size.min(MAX_SIDE));
        let density = self.screen.density() / coarseness as f64;
        Canvas {
            gpu: self.gpu.clone(),
            size: window.map(|side| side.div_ceil(coarseness)),
            smooth: !self.gpu.device().software,
            lettering: (density.round() as usize).max(1),
        }
    }

    fn layout(&self, subject: &Subject<'_>, status: &Status) -> Layout {
        let canvas = self.canvas();
        let stretch = self.screen.size()[0] as f64 / canvas.size[0] as f64;
        Layout {
            size: canvas.size.map(|side| side as f64 * stretch).into(),
            slider: overlay::slider(canvas.size, canvas.lettering).map(|pixels| pixels as f64 * stretch),
            timeline: status.timeline,
            solid: matches!(subject, Subject::Scene(_)),
        }
    }

    fn picture(&mut self, canvas: &Canvas, subject: &Subject<'_>, status: &Status) -> Result<Frame> {
        self.controls.viewpoint.dial = status.dial;
        subject.draw(canvas, &mut self.controls.viewpoint)
    }

    fn redraw(&mut self, subject: &Subject<'_>, status: &Status) -> Result<()> {
        let mut frame = self.picture(&self.canvas(), subject, status)?;
        let headline = self.headline(status);
        frame.caption(&headline);
        frame.timeline(status.timeline);
        frame.footnote(self.message.as_deref().unwrap_or(overlay::KEYS));
        if self.controls.help {
            frame.help();
        }
        self.screen.present(frame.size, &frame.pixels)?;
        self.screen.set_title(&format!("quadpass: {headline}"));
        self.shown = Some(status.clone());
        Ok(())
    }

    fn headline(&self, status: &Status) -> String {
        let state = match status.timeline {
            Timeline::None => return status.caption.clone(),
            Timeline::Run(1.0..) => ", finished",
            _ if self.controls.paused => ", paused",
            _ => "",
        };
        match self.controls.speed {
            0 => format!("{}{state}", status.caption),
            speed => format!("{}{state}, speed {}", status.caption, brief(f64::from(speed).exp2())),
        }
    }

    /// Saves the picture without the controls, under a new name. A failure to write does not end the run.
    fn screenshot(&mut self, subject: &Subject<'_>, status: &Status) -> Result<()> {
        let mut frame = self.picture(&Canvas { smooth: true, ..self.canvas() }, subject, status)?;
        frame.caption(&status.caption);
        let mut names = (1..).map(|number: u64| PathBuf::from(format!("quadpass-{number:03}.png")));
        let path = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        self.message = Some(match frame.write_png(&path) {
            Ok(()) => format!("saved {}", path.display()),
            Err(error) => format!("not saved: {error}"),
        });
        Ok(())
    }
}

fn no_window(cause: Error) -> Error {
    Error::NoDriver(format!(
        "no window can be opened: {cause}. Image and movie files show the same picture with no display"
    ))
}
