//! The fuzz target of the core's shader assembler.

use quadpass_core::{Source, text};

use crate::error::Result;

/// Every assembled line leads back to a file. The text has no folder, so it can include only our own.
pub(super) fn assemble(bytes: &[u8]) -> Result<()> {
    let text = text::decode(bytes)?;
    let assembled = Source::text("fuzz.frag", &text).define("N", 4).expand(None)?;
    let lines = assembled.as_str().lines().count();
    assert!([1, lines.div_ceil(2), lines].iter().all(|&line| assembled.origin(line).is_some()));
    assert!(assembled.origin(lines + 1).is_none());
    assert!(assembled.line_declaring("u").is_none_or(|line| line <= lines));
    // The same bytes serve as the log of an unknown driver.
    assert!(assembled.explain(&text).to_string().starts_with("fuzz.frag"));
    Ok(())
}
