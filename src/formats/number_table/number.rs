//! Numbers as tables spell them.

/// A cell's value. It may have a decimal comma, a typographic minus, or Fortran's `1.0D-03` and `1.0-103`.
pub(in crate::formats) fn number(cell: &str) -> Option<f64> {
    if let Ok(value) = cell.parse() {
        return Some(value);
    }
    let mut plain = String::with_capacity(cell.len() + 1);
    for (at, c) in cell.char_indices() {
        let digits_follow = |count: usize| {
            let rest = &cell[at + c.len_utf8()..];
            rest.bytes().take_while(u8::is_ascii_digit).count() >= count
        };
        match c {
            ',' if digits_follow(1) => plain.push('.'),
            'd' | 'D' => plain.push('e'),
            '\u{2212}' => plain.push('-'),
            '+' | '-' if cell.len() == at + 4 && digits_follow(3) && ends_mantissa(&plain) => {
                plain.extend(['e', c]);
            }
            other => plain.push(other),
        }
    }
    plain.parse().ok()
}

fn ends_mantissa(text: &str) -> bool {
    text.contains('.') && text.ends_with(|c: char| c.is_ascii_digit())
}
