//! One state under a slider: the time that moves a snapshot's bodies, or the slice of a volume.

use super::Renderer;
use crate::cli::ignored;
use crate::cli::progress::Progress;
use crate::cli::simulate::Moment;
use crate::error::Result;
use crate::formats::atomic::{self, Held};
use crate::render::Subject;
use crate::render::picture::Picture;
use crate::render::window::{Request, Status, Timeline, Viewer};

/// The frames in which the window plays a slider from end to end, at its usual speed.
const SWEEP_FRAMES: f64 = 400.0;

#[derive(Clone, Copy)]
pub(in crate::cli) struct Slider {
    /// What captions call its value.
    pub(in crate::cli) name: &'static str,
    pub(in crate::cli) ends: [f64; 2],
    /// The value in the image, and at first in the window.
    pub(in crate::cli) start: f64,
    /// The values at which the movie begins and ends.
    pub(in crate::cli) movie_ends: [f64; 2],
    /// The size of a single step.
    pub(in crate::cli) step: f64,
}

impl Slider {
    /// Anything but a volume has only one.
    pub(super) fn through_slices(picture: &Picture<'_>) -> Self {
        let slices = match picture {
            Picture::Heatmap(field) => field.values.shape().extents()[2].max(1),
            _ => 1,
        };
        let ends = [0.0, (slices - 1) as f64];
        Self { name: "slice z =", ends, start: (slices / 2) as f64, movie_ends: ends, step: 1.0 }
    }

    fn length(&self) -> f64 {
        self.ends[1] - self.ends[0]
    }

    fn status(&self, value: f64) -> Status {
        if self.length() == 0.0 {
            return Status { caption: String::new(), dial: value, timeline: Timeline::None };
        }
        let caption = format!("{} {}", self.name, value.text(self.step));
        Status { caption, dial: value, timeline: Timeline::Slider((value - self.ends[0]) / self.length()) }
    }
}

pub(super) fn explore(
    mut renderer: Renderer,
    picture: &Picture<'_>,
    slider: Slider,
    results: Held,
) -> Result<()> {
    let subject = Subject::new(&renderer.canvas.gpu, picture)?;
    if renderer.movie.is_some() {
        record_movie(&mut renderer, &subject, slider)?;
    }
    atomic::together(|| {
        results.commit()?;
        renderer.write_files(&subject, slider.start, &slider.status(slider.start).caption)
    })?;
    if renderer.flags.view { browse(&renderer, &subject, slider) } else { Ok(()) }
}

fn record_movie(renderer: &mut Renderer, subject: &Subject<'_>, slider: Slider) -> Result<()> {
    let [from, to] = slider.movie_ends;
    let intervals = (renderer.flags.frames - 1).min(((to - from).abs() / slider.step).ceil() as u32);
    if intervals == 0 {
        ignored::note(&["--frames", "--fps"], "this result stands still, so its movie has one frame");
    }
    let (mut viewpoint, progress) = (renderer.home.clone(), Progress::new("movie"));
    for frame in 0..=intervals {
        let share = f64::from(frame) / f64::from(intervals.max(1));
        viewpoint.dial = from + share * (to - from);
        let caption = slider.status(viewpoint.dial).caption;
        renderer.add_frame(subject, &mut viewpoint, &caption)?;
        progress.set(share);
    }
    Ok(())
}

fn browse(renderer: &Renderer, subject: &Subject<'_>, slider: Slider) -> Result<()> {
    let [low, high] = slider.ends;
    let mut value = slider.start;
    let mut viewer = Viewer::open(&renderer.canvas, renderer.home.clone(), &slider.status(value))?;
    loop {
        value = match viewer.show(subject, &slider.status(value))? {
            Request::Play(_) if value == high => low,
            Request::Play(speed) => value + speed * slider.length() / SWEEP_FRAMES,
            Request::Step(direction) => value + direction * slider.step,
            Request::Seek(share) => low + share * slider.length(),
            Request::Reset => slider.start,
            Request::Wait => value,
            Request::Close => return Ok(()),
        }
        .clamp(low, high);
    }
}
