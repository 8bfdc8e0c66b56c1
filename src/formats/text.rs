//! Text as people save it, whatever it holds: its encoding and its lines.

use std::borrow::Cow;

use crate::error::{Result, refuse};

/// The most characters of a word, a line or a library's complaint that a message repeats.
pub(crate) const WORD: usize = 40;
pub(crate) const LINE: usize = 120;
pub(crate) const COMPLAINT: usize = 400;

/// Decodes UTF-8 or UTF-16, into lines that end in LF or CRLF. Stray bytes of another encoding can only be
/// in a comment or a label, and do no harm.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = rest.as_chunks().0.iter().map(|&pair| unit(pair));
        let text: String =
            char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
        Cow::Owned(text.trim_end_matches('\x1a').to_owned())
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0x1F, 0x8B, ..] => refuse!("the file is compressed; unpack it with gunzip first"),
        [b'P', b'K', 3, 4, ..] => {
            refuse!("this is a zip archive, such as .xlsx or .npz; unzip it, or export what it holds as text")
        }
        // DOS ends a text file with Ctrl-Z.
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => {
            String::from_utf8_lossy(rest.strip_suffix(b"\x1a").unwrap_or(rest))
        }
    };
    if text.contains('\0') {
        let offset = bytes.iter().position(|&byte| byte == 0).unwrap_or(0);
        refuse!(
            "offset {offset} holds a zero byte, so this is neither text nor a binary format that is read here; \
             if it is UTF-16 or UTF-32, save it as UTF-8"
        );
    }
    // Some spreadsheets end a line with CR alone, and CRLF written in text mode on Windows gains a second CR.
    if text.split('\r').skip(1).any(|after| !after.starts_with('\n')) {
        return Ok(Cow::Owned(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")));
    }
    Ok(text)
}

/// The first `most` characters of a piece of a file, safe to print.
pub(crate) fn excerpt(text: &str, most: usize) -> String {
    text.chars().take(most).map(|c| if c.is_control() && c != '\t' { '?' } else { c }).collect()
}

/// Names the first character that is not ASCII. A parser does not say that it stumbled on one, and the eye may
/// not see it.
pub(crate) fn non_ascii_hint(code: &str) -> String {
    let hint = |c: char| format!("; the line holds {c:?} (U+{:04X}), which is not ASCII", u32::from(c));
    code.chars().find(|c| !c.is_ascii()).map(hint).unwrap_or_default()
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
