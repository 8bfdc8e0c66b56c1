//! Lines of text that know their place, so that every complaint can give a line and a column.

use std::fmt::Display;

use crate::error::{Error, Result};
use crate::systems::life::bitmap::MAX_COORDINATE;

/// The latest generation that a file may state.
const MAX_GENERATION: i64 = 1 << 62;

/// The lines of a file, without their trailing white space.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    rest: &'a [u8],
    number: usize,
}

impl<'a> Lines<'a> {
    /// Starts at the first line that is not blank.
    pub(super) fn new(text: &'a str) -> Self {
        let mut lines = Self { rest: text.as_bytes().trim_ascii_end(), number: 0 };
        while lines.next_if(Line::is_blank).is_some() {}
        lines
    }

    pub(super) fn next_if(&mut self, wanted: impl FnOnce(&Line<'a>) -> bool) -> Option<Line<'a>> {
        let mut ahead = self.clone();
        let line = ahead.next().filter(wanted)?;
        *self = ahead;
        Some(line)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let length = self.rest.iter().position(|&byte| byte == b'\n');
        let (text, rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        self.rest = rest.get(1..).unwrap_or_default();
        self.number += 1;
        Some(Line { rest: text.trim_ascii_end(), number: self.number, column: 1 }.after(0))
    }
}

/// What is left to read of a line. It never starts with white space.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    rest: &'a [u8],
    number: usize,
    column: usize,
}

impl<'a> Line<'a> {
    pub(super) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// How many characters lie before the rest.
    pub(super) fn offset(&self) -> usize {
        self.column - 1
    }

    pub(super) fn is_blank(&self) -> bool {
        self.rest.is_empty()
    }

    /// Whether the rest is blank, or a `#` comment.
    pub(super) fn is_comment(&self) -> bool {
        matches!(self.rest, [] | [b'#', ..])
    }

    /// The line from `bytes` further on, and past any white space there.
    pub(super) fn after(&self, bytes: usize) -> Self {
        let rest = self.rest[bytes..].trim_ascii_start();
        Self { rest, number: self.number, column: self.column + self.rest.len() - rest.len() }
    }

    /// Steps over `prefix`, if the rest starts with it.
    pub(super) fn take(&mut self, prefix: &str) -> bool {
        let found = self.rest.starts_with(prefix.as_bytes());
        self.take_if(found, prefix)
    }

    /// As [`take`](Self::take), in upper or lower case.
    pub(super) fn take_word(&mut self, word: &str) -> bool {
        let found =
            self.rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()));
        self.take_if(found, word)
    }

    /// Steps to the next white space.
    pub(super) fn skip_word(&mut self) {
        *self = self.after(self.rest.iter().take_while(|byte| !byte.is_ascii_whitespace()).count());
    }

    /// Steps over `key =`, if the rest starts with it.
    pub(super) fn take_key(&mut self, key: &str) -> bool {
        let mut after = *self;
        let found = after.take_word(key) && after.take("=");
        *self = if found { after } else { *self };
        found
    }

    /// The line cut before the comma of the next `, key = value`, and what follows that comma.
    pub(super) fn split_at_next_key(&self) -> (Self, Self) {
        let before_equals =
            self.rest.iter().position(|&byte| byte == b'=').map_or(&[][..], |at| &self.rest[..at]);
        match before_equals.iter().rposition(|&byte| byte == b',') {
            Some(comma) => (Self { rest: &self.rest[..comma], ..*self }, self.after(comma + 1)),
            None => (*self, self.after(self.rest.len())),
        }
    }

    pub(super) fn expect(&mut self, word: &str) -> Result<()> {
        if self.take_word(word) { Ok(()) } else { Err(self.unexpected(format!("`{word}`"))) }
    }

    pub(super) fn expect_end(&self) -> Result<()> {
        if self.is_blank() { Ok(()) } else { Err(self.unexpected("the end of the line")) }
    }

    /// Reads a whole number, called `what`, from 0 to `limit`.
    pub(super) fn number(&mut self, what: &str, limit: i64) -> Result<i64> {
        let digits = self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if digits == 0 {
            return Err(self.unexpected(what));
        }
        let value = self.rest[..digits].iter().try_fold(0i64, |value, digit| {
            value.checked_mul(10)?.checked_add(i64::from(digit - b'0')).filter(|&value| value <= limit)
        });
        let value = value.ok_or_else(|| self.error(format!("{what} is past the limit of {limit}")))?;
        *self = self.after(digits);
        Ok(value)
    }

    pub(super) fn coordinate(&mut self) -> Result<i64> {
        let sign = if !self.take("+") && self.take("-") { -1 } else { 1 };
        Ok(sign * self.number("a coordinate", MAX_COORDINATE)?)
    }

    pub(super) fn generation(&mut self) -> Result<u64> {
        Ok(self.number("a generation", MAX_GENERATION)? as u64)
    }

    pub(super) fn error(&self, cause: impl Display) -> Error {
        Error::Input(format!("line {}, column {}: {cause}", self.number, self.column))
    }

    pub(super) fn unexpected(&self, wanted: impl Display) -> Error {
        let start = String::from_utf8_lossy(&self.rest[..self.rest.len().min(4)]);
        match start.chars().next() {
            Some(found) => self.error(format!("expected {wanted}, found {found:?}")),
            None => self.error(format!("expected {wanted}, found the end of the line")),
        }
    }

    fn take_if(&mut self, found: bool, prefix: &str) -> bool {
        if found {
            *self = self.after(prefix.len());
        }
        found
    }
}
