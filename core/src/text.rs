//! Users' text: from the bytes that they saved, and back into a message.

use std::borrow::Cow;

use crate::error::{Result, refuse};

/// The most characters of a word that a message repeats.
pub const WORD: usize = 40;
/// The same for a line.
pub const LINE: usize = 120;
/// The same for the complaint of a compiler or a parser.
pub const COMPLAINT: usize = 400;

/// Decodes UTF-8, or UTF-16 with a byte-order mark, into lines that end in LF or CRLF. Stray bytes of another
/// encoding become U+FFFD, which does no harm in a comment or a label. An archive or a binary file is named as such.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match bytes {
        [0x1F, 0x8B, ..] => refuse!("the file is compressed; unpack it with gunzip first"),
        [b'P', b'K', 3, 4, ..] => {
            refuse!("this is a zip archive, such as .xlsx or .npz; unzip it, or export what it holds as text")
        }
        _ => {}
    }
    let (mut text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        let offset = bytes.iter().position(|&byte| byte == 0).unwrap_or(0);
        refuse!(
            "offset {offset} holds a zero byte, so this is neither text nor a binary format that is read here; \
             if it is UTF-16 or UTF-32, save it as UTF-8"
        );
    }
    // DOS ends a text file with Ctrl-Z.
    if text.ends_with('\x1a') {
        text.to_mut().pop();
    }
    // Some spreadsheets end a line with CR alone, and CRLF written in text mode on Windows gains a second CR.
    if text.split('\r').skip(1).any(|after| !after.starts_with('\n')) {
        return Ok(Cow::Owned(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")));
    }
    Ok(text)
}

/// The first `most` characters of a piece of a file, safe to print.
pub fn excerpt(text: &str, most: usize) -> String {
    text.chars().take(most).map(|c| if c.is_control() && c != '\t' { '?' } else { c }).collect()
}

/// A clause for the end of a message, which names the first character of `line` that is not ASCII; or nothing.
/// A parser does not say that it stumbled on one, and the eye may not see it.
pub fn non_ascii_hint(line: &str) -> String {
    let hint = |c: char| format!("; the line holds {c:?} (U+{:04X}), which is not ASCII", u32::from(c));
    line.chars().find(|c| !c.is_ascii()).map(hint).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_encoding_and_line_ending_gives_the_same_lines() {
        for text in
            ["é\n\nb\n", "é\r\n\r\nb", "é\r\rb\r", "é\r\rb\n", "é\r\r\n\r\r\nb\r\r\n", "é\n\r\nb\n\x1a"]
        {
            let marked = format!("\u{feff}{text}");
            for bytes in
                [text.into(), marked.into(), utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)]
            {
                assert_eq!(decode(&bytes).unwrap().lines().collect::<Vec<_>>(), ["é", "", "b"], "{bytes:?}");
            }
        }
    }

    #[test]
    fn what_is_not_text_is_named() {
        for (bytes, cause) in
            [(&b"a\0b\0"[..], "UTF-16"), (b"\x1f\x8b\x08\0", "gunzip"), (b"PK\x03\x04\0", ".xlsx")]
        {
            assert!(decode(bytes).unwrap_err().to_string().contains(cause), "{cause}");
        }
    }
}
