//! `--view`, `--image` and `--movie`, for any command that has a [`Picture`] to show.
//!
//! A command flattens [`Watch`] into its arguments and starts it before the work. A result that stands
//! still goes to [`Watcher::still`], and a simulation to the run loop, which calls [`Watcher::follow`].

mod follow;
mod slider;

use clap::Args;

pub(super) use follow::{ENDLESS, Follower, Next};
pub(super) use slider::Slider;

use super::common::{Common, Run};
use super::destination::{Destination, Writes};
use super::memory;
use super::simulate::Moment;
use super::{ignored, values};
use crate::error::{Result, refuse};
use crate::formats::atomic::{self, Held};
use crate::render::picture::Picture;
use crate::render::window::Viewer;
use crate::render::{Canvas, Frame, MAX_SIDE, Movie, Subject, Viewpoint};
use crate::stream::{Backend, Shape, Variant};

#[derive(Args, Clone)]
#[command(next_help_heading = "Pictures")]
pub(super) struct Watch {
    /// Watch in a window; press h there for the keys
    #[arg(long)]
    pub(super) view: bool,
    /// Draw the final state; this needs no display
    #[arg(long, value_name = "FILE.png", value_parser = Writes::ending(&["png"]))]
    pub(super) image: Option<Destination>,
    /// Draw the whole run; this needs no display
    #[arg(long, value_name = "FILE.gif", value_parser = Writes::ending(&["gif"]))]
    movie: Option<Destination>,
    /// The size of the window, the image and the movie
    #[arg(long, value_name = "WxH", default_value = "800x600", value_parser = values::size(16..=MAX_SIDE))]
    picture_size: [usize; 2],
    /// The frames of the movie, spread evenly over the run
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = values::whole(2..=100_000_u32))]
    frames: u32,
    /// The movie's frames a second
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = values::whole(1..=50_u16))]
    fps: u16,
    /// Leave the caption and the legend out of the image and the movie
    #[arg(long)]
    no_caption: bool,
}

impl Watch {
    /// Whether any picture was asked for.
    pub(super) fn wanted(&self) -> bool {
        self.view || self.image.is_some() || self.movie.is_some()
    }

    /// Proves that the pictures can be made, so call it before the work. On the CPU path it opens a GPU to
    /// draw with, but only if a picture is wanted.
    pub(super) fn start(&self, common: &Common, run: &Run) -> Result<Watcher> {
        if self.movie.is_none() {
            ignored::note(&["--frames", "--fps"], "there is no --movie");
        }
        if self.movie.is_none() && self.image.is_none() {
            ignored::note(&["--no-caption"], "there is no --image or --movie");
        }
        if !self.wanted() {
            ignored::note(&["--picture-size"], "there is no --view, --image or --movie");
            return Ok(Watcher(None));
        }
        if self.view {
            Viewer::check()?;
        }
        let gpu = run.backend.gpu().cloned().map_or_else(|| common.open_gpu(), Ok)?;
        let (size, largest) = (self.picture_size, gpu.limits().texture_size);
        if size.iter().any(|&side| side > largest) {
            refuse!("--picture-size: this device draws at most {largest}x{largest} pixels");
        }
        let drawing = Backend::Gl(gpu.clone(), Variant::Tuned);
        memory::PICTURE.require_on(&drawing, size[0] * size[1], "a picture of this --picture-size")?;
        let lettering = if self.no_caption { 0 } else { (size[0].min(size[1]) / 500).max(1) };
        let movie = self.movie.as_deref().map(|path| Movie::create(path, size, self.fps)).transpose()?;
        let canvas = Canvas { gpu, size, smooth: true, lettering };
        Ok(Watcher(Some(Renderer { flags: self.clone(), canvas, movie, home: Viewpoint::default() })))
    }
}

/// Makes the pictures that were asked for, which may be none.
pub(super) struct Watcher(Option<Renderer>);

impl Watcher {
    /// Refuses, before the work, a result of this `shape` that no picture could be drawn from.
    pub(super) fn fitting(self, shape: Shape) -> Result<Self> {
        match &self.0 {
            Some(renderer) if renderer.canvas.gpu.texture_size(shape).is_err() => {
                let side = renderer.canvas.gpu.limits().texture_size;
                refuse!(
                    "a picture of {shape} values is past this device's largest texture, {side}x{side}; use \
                     --out instead"
                )
            }
            _ => Ok(self),
        }
    }

    /// Follows a run from the moment `first` to `last`: steps as `u64`, or time as `f64`. Captions call a
    /// moment by `name`.
    pub(super) fn follow<M: Moment>(self, name: &'static str, first: M, last: M) -> Follower<M> {
        Follower::new(self.0, name, first, last)
    }

    /// Shows a result that does not change. A volume's image is its middle slice; its movie and its window go
    /// through all the slices. The pictures are committed with the `results`, before the window opens.
    pub(super) fn still<'a>(
        self,
        results: Held,
        picture: impl FnOnce() -> Result<Picture<'a>>,
    ) -> Result<()> {
        let Some(renderer) = self.0 else { return results.commit() };
        renderer.canvas.gpu.clone().unobserved(|| {
            let picture = picture()?;
            slider::explore(renderer, &picture, Slider::through_slices(&picture), results)
        })
    }

    /// Shows a scene under a slider for the time, from the side that `viewpoint` says.
    pub(super) fn explore(self, picture: &Picture<'_>, slider: Slider, viewpoint: Viewpoint) -> Result<()> {
        self.0.map_or(Ok(()), |renderer| {
            slider::explore(Renderer { home: viewpoint, ..renderer }, picture, slider, Held::default())
        })
    }
}

/// The canvas that the pictures are drawn on, and the files that they go to.
struct Renderer {
    flags: Watch,
    canvas: Canvas,
    movie: Option<Movie>,
    /// Where every picture is first seen from.
    home: Viewpoint,
}

impl Renderer {
    fn draw(&self, subject: &Subject<'_>, viewpoint: &mut Viewpoint, caption: &str) -> Result<Frame> {
        let mut frame = subject.draw(&self.canvas, viewpoint)?;
        frame.caption(caption);
        Ok(frame)
    }

    /// Adds a frame to the movie, if there is one.
    fn add_frame(&mut self, subject: &Subject<'_>, viewpoint: &mut Viewpoint, caption: &str) -> Result<()> {
        let frame = self.draw(subject, viewpoint, caption)?;
        self.movie.as_mut().map_or(Ok(()), |movie| movie.add(&frame))
    }

    /// Writes the image, of `subject` with its dial at `dial`, and closes the movie. Each happens only once.
    fn write_files(&mut self, subject: &Subject<'_>, dial: f64, caption: &str) -> Result<()> {
        atomic::together(|| {
            if let Some(path) = self.flags.image.take() {
                let mut viewpoint = self.home.clone();
                viewpoint.dial = dial;
                self.draw(subject, &mut viewpoint, caption)?.write_png(&path)?;
            }
            self.movie.take().map_or(Ok(()), Movie::finish)
        })
    }
}
