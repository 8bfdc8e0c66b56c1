//! The lines of a text file, one at a time.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytes;

use super::input::Input;
use super::text::decode;
use crate::error::{Error, Result, refuse};

const MAX_LINES: usize = 1 << 24;
const MAX_LINE_BYTES: usize = 1 << 20;
const BLOCK_BYTES: usize = 1 << 20;

/// Each line's number, from 1, and its text: the same lines as [`decode`] gives of the whole file.
pub(crate) struct Lines<'a> {
    text: BufReader<DecodeReaderBytes<Box<dyn Read + 'a>, Vec<u8>>>,
    /// Blocks of whole lines that [`find_ahead`](Self::find_ahead) has taken from `text`.
    blocks: VecDeque<Cursor<Vec<u8>>>,
    /// LF, unless the file ends its lines with CR alone.
    line_end: u8,
    /// Read but not yet given out. There are several where a file mixes the two line ends.
    ahead: VecDeque<String>,
    number: usize,
}

impl<'a> Lines<'a> {
    /// Refuses a file that does not start as text.
    pub(crate) fn new(input: Input<'a>) -> Result<Self> {
        let start = input.start();
        decode(start)?;
        let line_end = if start.contains(&b'\r') && !start.contains(&b'\n') { b'\r' } else { b'\n' };
        let text = BufReader::new(DecodeReaderBytes::new(input.stream()));
        Ok(Self { text, blocks: VecDeque::new(), line_end, ahead: VecDeque::new(), number: 0 })
    }

    /// The number of the line to come that `counts` and has `skipped` such lines before it. This finds a passed
    /// limit at little cost. The lines are kept to be given out, and the search gives up if memory is short.
    pub(super) fn find_ahead(
        &mut self,
        mut skipped: usize,
        counts: impl Fn(&str) -> bool,
    ) -> Result<Option<usize>> {
        let (mut number, mut held) = (self.number + self.ahead.len(), 0);
        while crate::host::require_memory(2 * held, "the text").is_ok() {
            let mut block = Vec::new();
            let read = self.text.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut block);
            read.and_then(|_| read_line(&mut self.text, self.line_end, &mut block))
                .map_err(|cause| unreadable(number + 1, cause))?;
            if block.is_empty() {
                break;
            }
            // The check alone is several times faster than the conversion.
            let text = str::from_utf8(&block).map_or_else(|_| String::from_utf8_lossy(&block), Into::into);
            for line in text.split_terminator(char::from(self.line_end)) {
                number += 1;
                check_count(number)?;
                match skipped.checked_sub(counts(line).into()) {
                    Some(left) => skipped = left,
                    None => return Ok(Some(number)),
                }
            }
            held += block.len() as u64;
            block.shrink_to_fit();
            self.blocks.push_back(Cursor::new(block));
        }
        Ok(None)
    }

    fn read_ahead(&mut self) -> Result<()> {
        let (number, mut bytes) = (self.number + 1, Vec::new());
        if self.blocks.front().is_some_and(|block| block.position() == block.get_ref().len() as u64) {
            self.blocks.pop_front();
        }
        let length = match self.blocks.front_mut() {
            Some(block) => read_line(block, self.line_end, &mut bytes),
            None => read_line(&mut self.text, self.line_end, &mut bytes),
        };
        match length.map_err(|cause| unreadable(number, cause))? {
            0 => return Ok(()),
            1..=MAX_LINE_BYTES => {}
            _ => refuse!("line {number} is past the limit of {MAX_LINE_BYTES} characters"),
        }
        check_count(number)?;
        if bytes.contains(&0) {
            refuse!("line {number} holds a zero byte, so the file is damaged, or is not text");
        }
        let text = String::from_utf8_lossy(&bytes);
        // CRLF written in text mode on Windows gains a second CR, and DOS ends a file with Ctrl-Z.
        let ends = ["\r\r\n", "\r\n", "\n", "\r", "\x1a"];
        let text = ends.into_iter().find_map(|end| text.strip_suffix(end)).unwrap_or(&text);
        self.ahead.extend(text.split(['\r', '\n']).map(str::to_owned));
        Ok(())
    }
}

/// Appends a line, or enough of it to show that it is too long.
fn read_line(text: &mut impl BufRead, line_end: u8, bytes: &mut Vec<u8>) -> std::io::Result<usize> {
    text.take(MAX_LINE_BYTES as u64 + 1).read_until(line_end, bytes)
}

fn unreadable(number: usize, cause: std::io::Error) -> Error {
    Error::Input(format!("line {number} cannot be read: {cause}"))
}

fn check_count(number: usize) -> Result<()> {
    if number > MAX_LINES {
        refuse!("the file is past the limit of {MAX_LINES} lines");
    }
    Ok(())
}

impl Iterator for Lines<'_> {
    type Item = Result<(usize, String)>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ahead.is_empty()
            && let Err(error) = self.read_ahead()
        {
            return Some(Err(error));
        }
        let line = self.ahead.pop_front()?;
        self.number += 1;
        Some(Ok((self.number, line)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8]) -> Result<Vec<(usize, String)>> {
        Lines::new(Input::of(bytes))?.collect()
    }

    #[test]
    fn every_encoding_and_line_ending_gives_the_same_lines() {
        let expected = [(1, "é".to_owned()), (2, String::new()), (3, "b".to_owned())];
        for text in ["é\n\nb\n", "é\r\n\r\nb", "é\r\rb\r", "é\r\rb\n", "é\r\r\n\r\r\nb\r\r\n", "é\n\r\nb\x1a"]
        {
            let marked = format!("\u{feff}{text}");
            let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
            for bytes in
                [text.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
            {
                assert_eq!(lines(&bytes).unwrap(), expected, "{bytes:?}");
            }
        }
    }

    #[test]
    fn too_long_a_line_and_what_is_not_text_are_named() {
        assert_eq!(lines(&vec![b'1'; MAX_LINE_BYTES]).unwrap().len(), 1);
        for (bytes, cause) in [
            (vec![b'1'; MAX_LINE_BYTES + 1], "line 1 is past the limit"),
            (b"PK\x03\x04\0".to_vec(), "zip archive"),
            (("1 2\n".repeat(20_000) + "\0").into(), "line 20001 holds a zero byte"),
        ] {
            assert!(lines(&bytes).unwrap_err().to_string().contains(cause), "{cause}");
        }
    }
}
