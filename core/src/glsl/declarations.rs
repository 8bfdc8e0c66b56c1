//! Reads the uniforms and outputs that a shader declares.
//!
//! OpenGL 3.3 lists neither the uniforms that it optimised away nor a fragment shader's outputs. Without
//! the first a misspelt name would go unnoticed, and without the second a wrong target. `#if` is not
//! evaluated: the declarations of every branch are listed, and the driver says which are real.

use std::collections::HashMap;

use super::tokens::Line;

/// One name declared at the top level of a shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Declaration {
    pub(crate) name: String,
    /// Its GLSL type; empty for a uniform block.
    pub(crate) kind: String,
    pub(crate) is_array: bool,
    /// An array's length, if it is written as a number.
    pub(crate) len: Option<usize>,
    /// Its `layout(location = …)`, if it is written as a number.
    pub(crate) location: Option<usize>,
    pub(crate) initialised: bool,
}

impl Declaration {
    /// An array's length, if it is written as a number; 1 for anything else.
    pub(crate) fn elements(&self) -> Option<usize> {
        if self.is_array { self.len } else { Some(1) }
    }

    /// What messages call this kind of uniform.
    pub(crate) fn role(&self) -> &'static str {
        match self.kind.as_str() {
            "" => "uniform block",
            kind if kind.contains("sampler") => "sampler",
            _ => "uniform",
        }
    }

    /// Whether it comes from `glsl/lib/` and is no business of the caller's.
    pub(crate) fn is_built_in(&self) -> bool {
        self.built_in_kind().is_some()
    }

    /// The type that `glsl/lib/` gives its name.
    pub(crate) fn built_in_kind(&self) -> Option<&'static str> {
        match self.name.as_str() {
            "output_size" => Some("ivec2"),
            "output_rectangles" => Some("ivec4"),
            "opaque_zero" => Some("uint"),
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Declarations {
    pub(crate) uniforms: Vec<Declaration>,
    pub(crate) outputs: Vec<Declaration>,
}

impl Declarations {
    /// Scans text that has no comments. It need not be valid GLSL.
    pub(crate) fn scan(text: &str) -> Self {
        let mut found = Self::default();
        let (mut statement, mut depth) = (Vec::new(), 0usize);
        for token in tokens(text) {
            match (token, depth) {
                ("{", 0) => {
                    if let [.., "uniform", name] = statement[..] {
                        found.uniforms.push(Declaration { name: name.to_owned(), ..Declaration::default() });
                    }
                    statement.clear();
                    depth = 1;
                }
                ("{", _) => depth += 1,
                ("}", _) => depth = depth.saturating_sub(1),
                (";", 0) => found.add_statement(&std::mem::take(&mut statement)),
                (_, 0) => statement.push(token),
                _ => {}
            }
        }
        found
    }

    fn add_statement(&mut self, statement: &[&str]) {
        let mut words = outside_brackets(statement);
        let Some((at, storage)) = words.find(|&(_, word)| word == "uniform" || word == "out") else { return };
        let Some((kind_at, kind)) = words.find(|(_, word)| !["highp", "mediump", "lowp"].contains(word))
        else {
            return;
        };
        let location =
            statement[..at].windows(3).find(|w| w[..2] == ["location", "="]).and_then(|w| w[2].parse().ok());
        let size_on_type = array_size(&statement[kind_at + 1..]);
        let list = if storage == "out" { &mut self.outputs } else { &mut self.uniforms };
        let mut expect_name = true;
        for (place, word) in words {
            match (word, list.last_mut()) {
                (",", _) => expect_name = true,
                _ if expect_name => {
                    let size = array_size(&statement[place + 1..]).or(size_on_type);
                    list.push(Declaration {
                        name: word.to_owned(),
                        kind: kind.to_owned(),
                        is_array: size.is_some(),
                        len: size.flatten(),
                        location,
                        initialised: false,
                    });
                    expect_name = false;
                }
                ("=", Some(last)) => last.initialised = true,
                _ => {}
            }
        }
    }
}

/// If `[` comes next, the size inside it where that is a plain number.
fn array_size(rest: &[&str]) -> Option<Option<usize>> {
    match rest {
        ["[", size, "]", ..] => Some(size.parse::<u16>().ok().map(usize::from)),
        ["[", ..] => Some(None),
        _ => None,
    }
}

/// The tokens that no `(…)` or `[…]` encloses, with their places.
fn outside_brackets<'a>(statement: &[&'a str]) -> impl Iterator<Item = (usize, &'a str)> {
    let mut depth = 0usize;
    statement.iter().copied().enumerate().filter(move |&(_, token)| {
        match token {
            "(" | "[" => depth += 1,
            ")" | "]" => depth = depth.saturating_sub(1),
            _ => return depth == 0,
        }
        false
    })
}

/// Words and signs, without directives. A macro that has one definition, of one word, is replaced.
fn tokens(text: &str) -> Vec<&str> {
    let mut macros: HashMap<&str, Option<&str>> = HashMap::new();
    let mut tokens = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        match Line::new(line, number) {
            Line::Define(name, body) => {
                let word = if let [word] = body[..] { Some(word.text) } else { None };
                macros.entry(name).and_modify(|known| *known = None).or_insert(word);
            }
            Line::Code(code) => tokens.extend(
                code.iter().map(|token| macros.get(token.text).copied().flatten().unwrap_or(token.text)),
            ),
            Line::OtherDirective => {}
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(declarations: &[Declaration]) -> Vec<String> {
        let describe = |each: &Declaration| {
            let (size, value) =
                (each.len.map(|len| format!("[{len}]")), if each.initialised { "=" } else { "" });
            let place = each.location.map(|location| format!("@{location}"));
            format!(
                "{} {}{}{}{value}",
                each.kind,
                each.name,
                size.unwrap_or_default(),
                place.unwrap_or_default()
            )
        };
        declarations.iter().map(describe).collect()
    }

    #[test]
    fn every_form_of_declaration_is_found() {
        let found = Declarations::scan(
            "#define ROWS 3
             #define TEXEL uvec4
             uniform highp vec2 a = vec2(1, 2), b[ROWS];
             uniform float[2] c;
             layout(std140) uniform Sources { vec4 hidden[64]; } sources;
             void split(in float x, out float high);
             void main() { float local; { } }
             layout(location = 2) out TEXEL rows[ROWS];
             out float u, v;",
        );
        assert_eq!(summary(&found.uniforms), ["vec2 a=", "vec2 b[3]", "float c[2]", " Sources"]);
        assert_eq!(summary(&found.outputs), ["uvec4 rows[3]@2", "float u", "float v"]);
    }
}
