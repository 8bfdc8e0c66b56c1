//! What the host did between two steps: textures made, uploads, and shaders compiled.

use serde_json::{Value as Json, json};

use super::abridged;

const MAX_LISTED: usize = 32;
const MAX_CALLS: usize = 24;

#[derive(Default)]
pub(super) struct Preparations {
    listed: Vec<Json>,
    unlisted: usize,
}

impl Preparations {
    pub(super) fn note(&mut self, what: &str, calls: Vec<String>) {
        match self.listed.len() < MAX_LISTED {
            true => self.listed.push(json!({"what": what, "calls": abridged(calls, MAX_CALLS)})),
            false => self.unlisted += 1,
        }
    }

    /// Those since the last step.
    pub(super) fn take(&mut self) -> Vec<Json> {
        let Self { mut listed, unlisted } = std::mem::take(self);
        listed.extend((unlisted > 0).then(|| json!({"what": format!("… and {unlisted} more"), "calls": []})));
        listed
    }
}
