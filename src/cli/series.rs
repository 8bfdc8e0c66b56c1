//! `--snapshots`: numbered files in a folder, none of which ever replaces another state.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use super::destination;
use crate::error::{Error, Result};
use crate::formats::atomic;

pub(super) struct Series<'a> {
    folder: &'a Path,
    /// The name of the file with a number.
    name: Box<dyn Fn(u64) -> String + 'a>,
    /// The files before this number are there already. The window's reset comes past them again.
    next: Cell<u64>,
}

impl<'a> Series<'a> {
    pub(super) fn new(folder: &'a Path, name: impl Fn(u64) -> String + 'a) -> Self {
        Self { folder, name: Box::new(name), next: Cell::new(0) }
    }

    pub(super) fn path(&self, number: u64) -> PathBuf {
        self.folder.join((self.name)(number))
    }

    /// Makes the folder, and proves that the file `first` can be written there.
    pub(super) fn prepare(&self, first: u64) -> Result<()> {
        destination::prepare_folder("--snapshots", self.folder, &self.path(first))
    }

    /// The first of these files that is there already.
    pub(super) fn first_taken(&self, mut numbers: impl Iterator<Item = u64>) -> Option<u64> {
        // A run may have millions of numbers, and nearly always has an empty folder.
        let names = self.folder.read_dir().ok()?.filter_map(|file| file.ok()?.file_name().into_string().ok());
        let names: std::collections::HashSet<_> = names.collect();
        if names.is_empty() { None } else { numbers.find(|&number| names.contains(&(self.name)(number))) }
    }

    /// For a run that goes on from the state of the file `number`: leaves that file as it is, if it is there.
    pub(super) fn resume_at(&self, number: u64) {
        self.next.set(number + u64::from(self.path(number).exists()));
    }

    /// Has `write` make a file. One that is there already must have the same bytes, as it does when a run that
    /// was killed is resumed.
    pub(super) fn write(&self, number: u64, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        if number < self.next.get() {
            return Ok(());
        }
        let ((), mut file) = atomic::hold(|| write(&self.path(number)))?;
        if file.would_change_a_file() {
            return Err(self.refusal(number));
        }
        self.next.set(number + 1);
        file.commit()
    }

    pub(super) fn refusal(&self, number: u64) -> Error {
        Error::Input(format!(
            "{}: this run would write over a snapshot of an earlier series; give --snapshots another folder, or \
             move that series away",
            self.path(number).display()
        ))
    }
}
