//! What the keys and the mouse do.

use glam::DVec2;

use super::{Request, Timeline};
use crate::render::Viewpoint;
use quadpass_core::screen::{Button, Input, Key};

/// The doublings of speed and of magnification that can be reached.
const SPEEDS: [i32; 2] = [-6, 16];
const ZOOMS: [f64; 2] = [-6.0, 16.0];
const ZOOM_A_NOTCH: f64 = 0.25;
/// Radians of orbit for a drag over the window's height.
const ORBIT: f64 = std::f64::consts::PI;

/// What an input's meaning depends on.
pub(super) struct Layout {
    pub(super) size: DVec2,
    /// The slider's x, y, width and height.
    pub(super) slider: [f64; 4],
    pub(super) timeline: Timeline,
    /// Whether the picture has depth to orbit around.
    pub(super) solid: bool,
}

/// What is left to do about an input.
#[derive(Debug, PartialEq)]
pub(super) enum Effect {
    None,
    Redraw,
    Screenshot,
    Ask(Request),
}

#[derive(Clone, Copy)]
enum Drag {
    Orbit,
    Pan,
    Slide,
}

pub(super) struct Controls {
    pub(super) viewpoint: Viewpoint,
    pub(super) paused: bool,
    /// In doublings.
    pub(super) speed: i32,
    pub(super) help: bool,
    home: Viewpoint,
    pointer: DVec2,
    shift: bool,
    drag: Option<Drag>,
}

impl Controls {
    pub(super) fn new(home: Viewpoint, paused: bool) -> Self {
        let viewpoint = home.clone();
        Self {
            viewpoint,
            paused,
            speed: 0,
            help: false,
            home,
            pointer: DVec2::ZERO,
            shift: false,
            drag: None,
        }
    }

    pub(super) fn handle(&mut self, input: Input, layout: &Layout) -> Effect {
        match input {
            Input::Key(key) => return self.key(key, layout.timeline),
            Input::Close => return Effect::Ask(Request::Close),
            Input::Redraw => return Effect::Redraw,
            Input::Scroll(notches) => return self.zoom(notches, layout),
            Input::Pointer(place) => return self.move_pointer(place.into(), layout),
            Input::Press(button) => return self.press(button, layout),
            Input::Release => self.drag = None,
            Input::Shift(held) => self.shift = held,
            _ => {}
        }
        Effect::None
    }

    fn key(&mut self, key: Key, timeline: Timeline) -> Effect {
        match key {
            Key::Escape | Key::Character('q') => return Effect::Ask(Request::Close),
            Key::Character('s') => return Effect::Screenshot,
            Key::Right | Key::Character('.' | 'n') => return self.pause_and(Request::Step(1.0)),
            Key::Left | Key::Character(',') if matches!(timeline, Timeline::Slider(_)) => {
                return self.pause_and(Request::Step(-1.0));
            }
            Key::Character('r') => {
                self.viewpoint = self.home.clone();
                return Effect::Ask(Request::Reset);
            }
            Key::Character(' ' | 'p') => self.paused = !self.paused,
            Key::Character('+' | '=') => self.speed = (self.speed + 1).min(SPEEDS[1]),
            Key::Character('-') => self.speed = (self.speed - 1).max(SPEEDS[0]),
            Key::Character('f') => self.viewpoint = self.home.clone(),
            Key::Character('h' | '?') => self.help = !self.help,
            _ => return Effect::None,
        }
        Effect::Redraw
    }

    fn pause_and(&mut self, request: Request) -> Effect {
        self.paused = true;
        Effect::Ask(request)
    }

    fn press(&mut self, button: Button, layout: &Layout) -> Effect {
        let [_, top, _, height] = layout.slider;
        let on_slider = matches!(layout.timeline, Timeline::Slider(_))
            && (top - 2.0 * height..top + 3.0 * height).contains(&self.pointer.y);
        self.drag = Some(match button {
            Button::Left if on_slider => Drag::Slide,
            Button::Left if layout.solid && !self.shift => Drag::Orbit,
            _ => Drag::Pan,
        });
        self.move_pointer(self.pointer, layout)
    }

    fn move_pointer(&mut self, to: DVec2, layout: &Layout) -> Effect {
        let moved = to - std::mem::replace(&mut self.pointer, to);
        match self.drag {
            None => return Effect::None,
            Some(Drag::Slide) => {
                let [left, _, width, _] = layout.slider;
                return self.pause_and(Request::Seek(((to.x - left) / width).clamp(0.0, 1.0)));
            }
            Some(Drag::Orbit) => self.viewpoint.turn += moved * DVec2::new(-ORBIT, ORBIT) / layout.size.y,
            Some(Drag::Pan) => self.pan(-moved),
        }
        Effect::Redraw
    }

    /// Moves the middle of the picture by so many pixels.
    fn pan(&mut self, pixels: DVec2) {
        let [right, down] = self.viewpoint.pixel;
        self.viewpoint.shift += right * pixels.x + down * pixels.y;
    }

    /// What is under the pointer stays there.
    fn zoom(&mut self, notches: f64, layout: &Layout) -> Effect {
        let zoom = (self.viewpoint.zoom + notches * ZOOM_A_NOTCH).clamp(ZOOMS[0], ZOOMS[1]);
        let shrinkage = (std::mem::replace(&mut self.viewpoint.zoom, zoom) - zoom).exp2();
        self.pan((self.pointer - layout.size / 2.0) * (1.0 - shrinkage));
        self.viewpoint.pixel = self.viewpoint.pixel.map(|step| step * shrinkage);
        Effect::Redraw
    }
}
