//! Stands in for the window in a build without the `window` feature.

use super::{Request, Status};
use crate::error::{Result, refuse};
use crate::render::{Canvas, Subject, Viewpoint};

pub(crate) enum Viewer {}

impl Viewer {
    pub(crate) fn check() -> Result<()> {
        refuse!("this build has no window (it lacks the `window` feature); an image file needs none")
    }

    pub(crate) fn open(_: &Canvas, _: Viewpoint, _: &Status) -> Result<Self> {
        refuse!("this build has no window")
    }

    pub(crate) fn show(&mut self, _: &Subject<'_>, _: &Status) -> Result<Request> {
        match *self {}
    }
}
