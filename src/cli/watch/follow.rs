//! Following a simulation: when it must pause for a picture, and what it should do after one.

use super::Renderer;
use crate::cli::interrupt;
use crate::cli::report::notice;
use crate::cli::simulate::Moment;
use crate::error::Result;
use crate::render::window::{Request, Status, Timeline, Viewer};
use crate::render::{Subject, Viewpoint};
use crate::systems::Stepping;

/// At its usual speed, a window shows a run in this many frames, but takes 1 to 10 steps a frame.
const WINDOW_FRAMES: f64 = 1000.0;
const MOST_STEPS_A_FRAME: f64 = 10.0;
/// The steps of a run that goes on until its window is closed, and is shown a step a frame.
pub(in crate::cli) const ENDLESS: u64 = 1 << 40;

/// What the run loop is to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::cli) enum Next<M> {
    /// Step on to this moment. It is no harm to come back sooner, say to move a progress bar.
    Continue(M),
    /// Go back to the first state.
    Reset,
    /// The run is at its end, or the user has closed the window.
    Stop,
}

pub(in crate::cli) struct Follower<M> {
    /// None if no picture is wanted, or none is left to make.
    renderer: Option<Renderer>,
    name: &'static str,
    first: M,
    last: M,
    /// The movie's next frame, and its own viewpoint, which the window's user does not move.
    movie_frame: u32,
    movie_viewpoint: Viewpoint,
    viewer: Option<Viewer>,
    /// When the window wants its next picture, as long as it wants any.
    window_due: Option<M>,
}

impl<M: Moment> Follower<M> {
    pub(super) fn new(renderer: Option<Renderer>, name: &'static str, first: M, last: M) -> Self {
        let window_due = renderer.as_ref().filter(|renderer| renderer.flags.view).map(|_| first);
        let movie_viewpoint = Viewpoint::default();
        Self { renderer, name, first, last, movie_frame: 0, movie_viewpoint, viewer: None, window_due }
    }

    /// Draws `system` if a picture is due before the end, or in the window. While that is paused, it does not
    /// return.
    pub(in crate::cli) fn frame(&mut self, system: &mut impl Stepping<Time = M>) -> Result<Next<M>> {
        let now = system.now();
        if now < self.next_stop() || (now >= self.last && self.window_due.is_none()) {
            return Ok(self.onward(now));
        }
        self.draw_system(system)
    }

    /// Closes the window, and writes the image and the movie as the run stands, unless the window has.
    pub(in crate::cli) fn finish(mut self, system: &mut impl Stepping<Time = M>) -> Result<()> {
        (self.last, self.viewer, self.window_due) = (system.now(), None, None);
        self.renderer.take_if(|renderer| renderer.flags.image.is_none() && renderer.movie.is_none());
        self.draw_system(system).map(drop)
    }

    fn draw_system(&mut self, system: &mut impl Stepping<Time = M>) -> Result<Next<M>> {
        let Some(gpu) = self.renderer.as_ref().map(|renderer| renderer.canvas.gpu.clone()) else {
            return Ok(Next::Stop);
        };
        let now = system.now();
        gpu.unobserved(|| self.draw(now, &Subject::new(&gpu, &system.picture()?)?))
    }

    fn onward(&self, now: M) -> Next<M> {
        if now < self.last { Next::Continue(self.next_stop()) } else { Next::Stop }
    }

    fn next_stop(&self) -> M {
        let due = [self.movie_due(), self.window_due].into_iter().flatten();
        due.fold(self.last, |soonest, moment| if moment < soonest { moment } else { soonest })
    }

    fn movie_due(&self) -> Option<M> {
        let frames = self.renderer.as_ref().filter(|renderer| renderer.movie.is_some())?.flags.frames;
        let span = self.last.since(self.first) * f64::from(self.movie_frame) / f64::from(frames - 1);
        (self.movie_frame < frames)
            .then(|| if self.movie_frame + 1 == frames { self.last } else { self.first.plus(span) })
    }

    /// The window's usual advance in a frame.
    fn stride(&self) -> f64 {
        let span = self.last.since(self.first);
        let stride = if M::STEP.is_some() && span == ENDLESS as f64 { 0.0 } else { span / WINDOW_FRAMES };
        M::STEP.map_or(stride, |step| stride.floor().clamp(step, MOST_STEPS_A_FRAME))
    }

    fn draw(&mut self, now: M, subject: &Subject<'_>) -> Result<Next<M>> {
        let caption = format!("{} {}", self.name, now.text(self.stride()));
        let frame_before = self.movie_frame;
        // A run with fewer steps than the movie has frames shows each step once.
        while self.movie_due().is_some_and(|due| due <= now) {
            self.movie_frame += 1;
        }
        let Some(renderer) = &mut self.renderer else { return Ok(Next::Stop) };
        if self.movie_frame > frame_before {
            renderer.add_frame(subject, &mut self.movie_viewpoint, &caption)?;
        }
        if now >= self.last {
            renderer.write_files(subject, 0.0, &caption)?;
        }
        if self.window_due.is_some_and(|due| due <= now || now >= self.last) {
            return self.show_in_window(now, subject, caption);
        }
        Ok(self.onward(now))
    }

    fn show_in_window(&mut self, now: M, subject: &Subject<'_>, caption: String) -> Result<Next<M>> {
        let (stride, ended) = (self.stride(), now >= self.last);
        let share = if ended { 1.0 } else { now.since(self.first) / self.last.since(self.first) };
        let status = Status { caption, dial: 0.0, timeline: Timeline::Run(share) };
        let Some(renderer) = &mut self.renderer else { return Ok(Next::Stop) };
        let viewer = match &mut self.viewer {
            Some(viewer) => viewer,
            none => none.insert(Viewer::open(&renderer.canvas, renderer.home.clone(), &status)?),
        };
        // At a low speed it takes several frames to add up to a whole step.
        let mut ahead = 0.0;
        while ended || now.plus(ahead) <= now {
            if interrupt::deferred() {
                // The run loop must get its turn, to save the state.
                (self.viewer, self.window_due) = (None, None);
                return Ok(self.onward(now));
            }
            match viewer.show(subject, &status)? {
                Request::Play(speed) => ahead += speed * stride,
                Request::Step(_) => ahead = M::STEP.unwrap_or(stride),
                Request::Reset => {
                    self.window_due = Some(self.first);
                    return Ok(Next::Reset);
                }
                Request::Close => {
                    renderer.write_files(subject, 0.0, &status.caption)?;
                    if !ended {
                        notice(format!(
                            "the window was closed, so the run ends early, at {}",
                            status.caption
                        ));
                    }
                    self.viewer = None;
                    return Ok(Next::Stop);
                }
                Request::Seek(_) | Request::Wait => {}
            }
        }
        self.window_due = Some(now.plus(ahead));
        Ok(self.onward(now))
    }
}
