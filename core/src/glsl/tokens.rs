//! A shader's text as words and signs. It judges nothing: that is the compiler's job.

/// Signs of more than one character, longest first.
const LONG_SIGNS: [&str; 21] = [
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "++", "--", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    pub(crate) text: &'a str,
    /// Counted from 1.
    pub(crate) line: usize,
}

impl Token<'_> {
    /// 1 for an opening bracket of any kind, -1 for a closing one.
    pub(crate) fn nesting(&self) -> isize {
        isize::from(matches!(self.text, "(" | "[" | "{")) - isize::from(matches!(self.text, ")" | "]" | "}"))
    }
}

pub(crate) struct Text<'a> {
    /// All that is not a line for the preprocessor.
    pub(crate) code: Vec<Token<'a>>,
}

impl<'a> Text<'a> {
    /// `source` has no comments.
    pub(crate) fn new(source: &'a str) -> Self {
        let mut text = Self { code: Vec::new() };
        for line in source.lines().zip(1..).map(|(line, number)| Line::new(line, number)) {
            if let Line::Code(code) = line {
                text.code.extend(code);
            }
        }
        text
    }
}

pub(super) enum Line<'a> {
    Code(Vec<Token<'a>>),
    /// A macro's name, and what follows it.
    Define(&'a str, Vec<Token<'a>>),
    OtherDirective,
}

impl<'a> Line<'a> {
    pub(super) fn new(line: &'a str, number: usize) -> Self {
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

pub(super) fn tokens(text: &str, line: usize) -> Vec<Token<'_>> {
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
