//! A shader as tokens, with just enough grammar to find its operands, arguments and loops.

use std::ops::Range;

/// Tokens, by their places in the list.
pub type Span = Range<usize>;

const LONG_SIGNS: [&str; 20] = [
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=",
    "&=", "|=", "^=",
];

/// How tightly a sum binds, on the scale of [`Code::binding`].
pub const SUM: u8 = 10;

pub struct Code<'a> {
    pub text: &'a str,
    /// The bytes of each token. Comments and the preprocessor's lines have none.
    tokens: Vec<Range<usize>>,
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut tokens, mut at) = (Vec::new(), 0);
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..];
            let is_number = first.is_ascii_digit();
            let in_word = |&(i, c): &(usize, char)| {
                let in_exponent = "+-".contains(c) && rest[..i].ends_with('e') && !rest.starts_with("0x");
                c.is_alphanumeric() || c == '_' || (is_number && (c == '.' || in_exponent))
            };
            let word = rest.char_indices().take_while(in_word).map(|(_, c)| c.len_utf8()).sum();
            let sign = LONG_SIGNS.iter().find(|sign| rest.starts_with(**sign));
            let length = sign.map_or(first.len_utf8().max(word), |sign| sign.len());
            if first == '#' || rest.starts_with("//") {
                at += rest.find('\n').unwrap_or(rest.len());
                continue;
            }
            if !first.is_whitespace() {
                tokens.push(at..at + length);
            }
            at += length;
        }
        Self { text, tokens }
    }

    pub fn all(&self) -> Span {
        0..self.tokens.len()
    }

    /// A token's text, which is empty past either end.
    pub fn at(&self, place: usize) -> &'a str {
        self.tokens.get(place).map_or("", |bytes| &self.text[bytes.clone()])
    }

    pub fn before(&self, place: usize) -> &'a str {
        self.at(place.wrapping_sub(1))
    }

    pub fn bytes(&self, span: &Span) -> Range<usize> {
        self.tokens[span.start].start..self.tokens[span.end - 1].end
    }

    pub fn quote(&self, span: &Span) -> &'a str {
        &self.text[self.bytes(span)]
    }

    /// Whether this token is a name or a number.
    pub fn is_word(&self, place: usize) -> bool {
        let token = self.at(place);
        token.starts_with(|c: char| c.is_alphanumeric() || c == '_') && !["return", "else"].contains(&token)
    }

    /// How tightly a binary operator binds. What ends an expression has 0, and all else none.
    pub fn binding(&self, place: usize) -> Option<u8> {
        let follows_operand = self.is_word(place.wrapping_sub(1)) || [")", "]"].contains(&self.before(place));
        Some(match self.at(place) {
            "+" | "-" if follows_operand => SUM,
            "<<" | ">>" => 9,
            "<" | ">" | "<=" | ">=" => 8,
            "==" | "!=" => 7,
            "&" => 6,
            "^" => 5,
            "|" => 4,
            "&&" => 3,
            "||" => 2,
            "?" | ":" => 1,
            "" | "," | ";" | "{" | "}" | "return" | "else" => 0,
            assignment if assignment.ends_with('=') => 0,
            _ => return None,
        })
    }

    /// The operand that starts at `start`, up to an operator that binds no tighter than `level`.
    pub fn operand_from(&self, start: usize, level: u8) -> Span {
        start..start + self.reach(start.., level, ["(", "["], [")", "]"])
    }

    /// The same for the operand that ends before `end`.
    pub fn operand_before(&self, end: usize, level: u8) -> Span {
        end - self.reach((0..end).rev(), level, [")", "]"], ["(", "["])..end
    }

    fn reach(
        &self,
        places: impl Iterator<Item = usize>,
        level: u8,
        open: [&str; 2],
        close: [&str; 2],
    ) -> usize {
        let mut depth = 0;
        let is_inside = |&place: &usize| {
            let ends = depth == 0 && self.binding(place).is_some_and(|binding| binding <= level);
            depth += i32::from(open.contains(&self.at(place))) - i32::from(close.contains(&self.at(place)));
            !ends && depth >= 0
        };
        places.take_while(is_inside).count()
    }

    /// What lies between the bracket at `open` and its partner.
    pub fn inside(&self, open: usize) -> Span {
        let mut depth = 0;
        let is_close = |&place: &usize| {
            depth += i32::from(["(", "[", "{"].contains(&self.at(place)));
            depth -= i32::from([")", "]", "}"].contains(&self.at(place)));
            depth == 0
        };
        open + 1..(open..self.tokens.len()).find(is_close).expect("brackets are balanced")
    }

    /// The condition of the loop whose keyword is at `place`, if one is.
    pub fn loop_condition(&self, place: usize) -> Option<Span> {
        match self.at(place) {
            "while" => Some(self.inside(place + 1)),
            "for" => {
                let mut semicolons = self.inside(place + 1).filter(|&place| self.at(place) == ";");
                Some(semicolons.next()? + 1..semicolons.next()?)
            }
            _ => None,
        }
    }

    /// The index between the square brackets that open at `place`, unless they declare or construct an array.
    pub fn subscript(&self, place: usize) -> Option<Span> {
        let inside = (self.at(place) == "[").then(|| self.inside(place))?;
        let statement = (0..place).rev().take_while(|&place| ![";", "{", "}"].contains(&self.at(place)));
        let is_uniform = statement.last().is_some_and(|first| self.at(first) == "uniform");
        let is_further = self.at(place - 2) == "," && ["=", ";"].contains(&self.at(inside.end + 1));
        let declares = self.is_word(place - 2) || is_uniform || is_further;
        let constructs = self.at(inside.end + 1) == "(";
        (!declares && !constructs).then_some(inside)
    }
}
