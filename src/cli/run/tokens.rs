//! A shader's text as words and signs. It judges nothing: that is the compiler's job.

/// Signs of more than one character, longest first.
const LONG_SIGNS: [&str; 21] = [
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "++", "--", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    /// Counted from 1.
    pub(super) line: usize,
}

impl Token<'_> {
    /// 1 for an opening bracket of any kind, -1 for a closing one.
    pub(super) fn nesting(&self) -> isize {
        isize::from(matches!(self.text, "(" | "[" | "{")) - isize::from(matches!(self.text, ")" | "]" | "}"))
    }
}

pub(super) struct Text<'a> {
    /// All that is not a line for the preprocessor.
    pub(super) code: Vec<Token<'a>>,
    /// The name of each `#define`, and what follows it.
    pub(super) macros: Vec<(&'a str, Vec<Token<'a>>)>,
}

impl<'a> Text<'a> {
    /// `source` has no comments.
    pub(super) fn new(source: &'a str) -> Self {
        let mut text = Self { code: Vec::new(), macros: Vec::new() };
        for line in source.lines().zip(1..).map(|(line, number)| Line::new(line, number)) {
            match line {
                Line::Code(code) => text.code.extend(code),
                Line::Define(name, body) => text.macros.push((name, body)),
                Line::OtherDirective => {}
            }
        }
        text
    }
}

enum Line<'a> {
    Code(Vec<Token<'a>>),
    /// A macro's name, and what follows it.
    Define(&'a str, Vec<Token<'a>>),
    OtherDirective,
}

impl<'a> Line<'a> {
    fn new(line: &'a str, number: usize) -> Self {
        let tokens = tokens(line, number);
        match &tokens[..] {
            [hash, define, name, body @ ..] if hash.text == "#" && define.text == "define" => {
                Self::Define(name.text, body.to_vec())
            }
            [hash, ..] if hash.text == "#" => Self::OtherDirective,
            _ => Self::Code(tokens),
        }
    }
}

fn tokens(text: &str, line: usize) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = match word_length(rest) {
            0 => LONG_SIGNS
                .iter()
                .find(|sign| rest.starts_with(**sign))
                .map_or(first.len_utf8(), |sign| sign.len()),
            length => length,
        };
        tokens.push(Token { text: &rest[..length], line });
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Of the name or number that `text` starts with.
fn word_length(text: &str) -> usize {
    let is_number = text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit());
    let belongs = |index: usize, c: char| {
        let in_exponent =
            matches!(c, '+' | '-') && text[..index].ends_with(['e', 'E']) && !text.starts_with("0x");
        c.is_ascii_alphanumeric() || c == '_' || (is_number && (c == '.' || in_exponent))
    };
    text.char_indices().find(|&(index, c)| !belongs(index, c)).map_or(text.len(), |(index, _)| index)
}

/// If `code` starts with the bracket `open`: what it encloses, and what follows its partner.
pub(super) fn after_group<'a, 'b>(
    code: &'a [Token<'b>],
    open: &str,
) -> Option<(&'a [Token<'b>], &'a [Token<'b>])> {
    code.first().filter(|first| first.text == open)?;
    let mut depth = 0;
    let close = code.iter().position(|token| {
        depth += token.nesting();
        depth == 0
    })?;
    Some((&code[1..close], &code[close + 1..]))
}

/// The parts between each `separator` that is outside all brackets. There is always at least one.
pub(super) fn split<'a, 'b>(code: &'a [Token<'b>], separator: &str) -> Vec<&'a [Token<'b>]> {
    let mut depth = 0;
    let parts = code.split(|token| {
        depth += token.nesting();
        depth == 0 && token.text == separator
    });
    parts.collect()
}

/// The value of a literal with no sign.
pub(super) fn number(literal: &str) -> Option<f64> {
    if !literal.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let literal = literal.to_ascii_lowercase();
    match literal.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits.trim_end_matches('u'), 16).ok().map(f64::from),
        None => literal.trim_end_matches(['u', 'f']).parse().ok(),
    }
}
