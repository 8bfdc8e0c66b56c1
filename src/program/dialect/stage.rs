//! One stage of a user's shader: the words that its compiler will see, and the edits that make it GLSL 3.30.
//!
//! A preprocessor says which words are live. The driver still gets the user's text, macros and all, with some words
//! replaced, so a shader that needs no help reaches it as it was written.

use std::collections::{BTreeSet, HashMap};

use pp_rs::pp::Preprocessor;
use pp_rs::token::TokenValue;

use super::{OURS, Probe, snippet};
use crate::error::{Error, Result};
use crate::stream::ShaderText;

/// After its macros are expanded.
const MAX_TOKENS: usize = 1 << 21;
/// Of the macros that a driver may define.
const MAX_ASKED: usize = 256;
/// The preprocessor has no `##`. It passes on these two signs, which never meet in GLSL.
const PASTE: &str = "~:";

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) text: String,
    /// Where it is written, which may be in a macro. A pasted word is written nowhere.
    pub(super) start: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Stage {
    pub(super) text: ShaderText,
    /// As `#version` states it.
    pub(super) version: u32,
    pub(super) tokens: Vec<Token>,
    /// Declarations that go before the user's code, and functions that go after it.
    pub(super) prelude: String,
    pub(super) epilogue: String,
    /// What becomes of a word wherever it is written, and of the word at an offset.
    renames: HashMap<String, String>,
    edits: HashMap<usize, String>,
}

impl Stage {
    pub(super) fn new(text: ShaderText, probe: Probe<'_>) -> Result<Self> {
        let version =
            words(text.as_str()).nth(1).and_then(|(_, number)| number.parse().ok()).unwrap_or(u32::MAX);
        let tokens = preprocess(&text, version, &predefined(&text, version, probe)?)?;
        let (prelude, epilogue, renames, edits) = Default::default();
        Ok(Self { text, version, tokens, prelude, epilogue, renames, edits })
    }

    /// The token at `index`, or nothing past either end.
    pub(super) fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &token.text)
    }

    /// The tokens that are `word`, other than members and swizzles.
    pub(super) fn uses<'a>(&'a self, word: &'a str) -> impl Iterator<Item = usize> + 'a {
        (0..self.tokens.len())
            .filter(move |&at| self.word(at) == word && self.word(at.wrapping_sub(1)) != ".")
    }

    pub(super) fn has(&self, word: &str) -> bool {
        self.uses(word).next().is_some()
    }

    /// Whether the user has a variable, member or function of this name, in any scope.
    pub(super) fn declares(&self, word: &str) -> bool {
        let is_type = |word: &str| {
            let stem = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'x');
            ["void", "float", "int", "bool", "vec", "ivec", "bvec", "mat"].contains(&stem)
                || word.starts_with("sampler")
        };
        self.uses(word).any(|at| is_type(self.word(at.wrapping_sub(1))))
    }

    /// The user's file and line for a token.
    pub(super) fn place(&self, index: usize) -> String {
        let before = &self.text.as_str()[..self.tokens[index].start.unwrap_or(0)];
        let (file, line, _) = self.text.origin(1 + before.matches('\n').count()).unwrap_or_default();
        format!("{file}:{line}")
    }

    pub(super) fn fault(&self, index: usize, cause: impl std::fmt::Display) -> Error {
        Error::Input(format!("{}: {cause}", self.place(index)))
    }

    pub(super) fn rename(&mut self, word: &str, new: impl Into<String>) {
        self.renames.insert(word.to_owned(), new.into());
    }

    /// Gives a word that GLSL 3.30 keeps for itself a name that is free, and returns that.
    pub(super) fn adopt(&mut self, word: &str) -> String {
        self.rename(word, format!("{OURS}{word}"));
        self.renamed(word).to_owned()
    }

    pub(super) fn renamed<'a>(&'a self, word: &'a str) -> &'a str {
        self.renames.get(word).map_or(word, String::as_str)
    }

    /// Replaces one token, and with it every other that the same word of a macro becomes.
    pub(super) fn edit(&mut self, index: usize, new: impl Into<String>) {
        self.edits.extend(self.tokens[index].start.map(|start| (start, new.into())));
    }

    /// Whether [`edit`](Self::edit) would change this token and no other.
    pub(super) fn is_written_alone(&self, index: usize) -> bool {
        let start = self.tokens[index].start;
        start.is_some() && self.tokens.iter().filter(|token| token.start == start).count() == 1
    }

    /// The text for the driver.
    pub(super) fn translated(&self) -> ShaderText {
        let (source, mut edited, mut done) = (self.text.as_str(), String::new(), 0);
        for (start, word) in words(source) {
            edited += &source[done..start];
            edited += self.edits.get(&start).map_or_else(|| self.renamed(word), String::as_str);
            done = start + word.len();
        }
        edited += &source[done..];
        let mut lines: Vec<String> = edited.lines().map(str::to_owned).collect();
        for line in lines.iter_mut().filter(|line| super::legacy::asks_for_what_is_core(line)) {
            line.clear();
        }
        lines[0] = version_line(self.version, &lines[0]);
        for (line, more) in [(before_code(&lines), &self.prelude), (lines.len() - 1, &self.epilogue)] {
            lines[line] = format!("{}\n{more}", lines[line].trim_end());
        }
        self.text.rewrite(|number, _| std::mem::take(&mut lines[number - 1]))
    }
}

/// What takes the place of the `line` that states a `version`.
fn version_line(version: u32, line: &str) -> String {
    match version {
        _ if is_es(version) => format!("#version 330 core\n#define {OURS}GL_ES 1"),
        ..330 => "#version 330 core".to_owned(),
        _ => line.replace("compatibility", "core"),
    }
}

fn is_es(version: u32) -> bool {
    matches!(version, 100 | 300 | 310 | 320)
}

/// Each run of letters, digits and underscores, with its offset.
pub(super) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// The first line that code may follow: it must come after each `#extension`, and stand in no `#if`.
fn before_code(lines: &[String]) -> usize {
    let (mut spot, mut depth, mut awaits_end) = (0, 0, false);
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.trim_start().starts_with('#')) {
        match words(line).next().unwrap_or_default().1 {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "endif" => depth -= 1,
            "extension" => awaits_end = true,
            _ => {}
        }
        if awaits_end && depth == 0 {
            (spot, awaits_end) = (index, false);
        }
    }
    spot
}

/// Which of the `GL_` macros that a text mentions will be defined. Only the driver knows its extensions.
fn predefined<'a>(text: &'a ShaderText, version: u32, probe: Probe<'_>) -> Result<Vec<&'a str>> {
    let lines =
        text.as_str().lines().filter(|line| words(line).next().is_none_or(|(_, first)| first != "extension"));
    let is_asked = |word: &&str| word.starts_with("GL_") && (*word != "GL_ES" || version >= 330);
    let mut names =
        Vec::from_iter(BTreeSet::from_iter(lines.flat_map(words).map(|(_, word)| word).filter(is_asked)));
    names.truncate(MAX_ASKED);
    if !names.is_empty() {
        let uniforms: String = names.iter().map(|name| format!("uniform float has_{name};\n")).collect();
        let terms: String =
            names.iter().map(|name| format!("#ifdef {name}\ntotal += has_{name};\n#endif\n")).collect();
        let question = snippet(include_str!("../glsl/macros.glsl"))
            .replace("TERMS", &terms)
            .replacen("UNIFORMS", &uniforms, 1);
        let whole = |number, line: &str| {
            if number == 1 { format!("{}\n{question}", version_line(version, line)) } else { String::new() }
        };
        let kept = probe(text.rewrite(whole))?;
        names.retain(|name| kept.contains(&format!("has_{name}")));
    }
    Ok(names.into_iter().chain(is_es(version).then_some("GL_ES")).collect())
}

/// What the preprocessor cannot read is passed over: the compiler will name it better.
fn preprocess(text: &ShaderText, version: u32, predefined: &[&str]) -> Result<Vec<Token>> {
    let source = text.as_str().replace("##", PASTE);
    let mut preprocessor = Preprocessor::new(&source);
    for (name, value) in predefined.iter().map(|name| (*name, 1)).chain([("__VERSION__", version)]) {
        let _ = preprocessor.add_define(name, &value.to_string());
    }
    let mut tokens: Vec<Token> = Vec::new();
    for (count, token) in preprocessor.enumerate() {
        if count == MAX_TOKENS {
            return Err(Error::Shader(format!(
                "{}: its macros expand to over {MAX_TOKENS} words",
                text.name()
            )));
        }
        let Ok(token) = token else { continue };
        let span = token.location.start as usize..token.location.end as usize;
        let start = source.is_char_boundary(span.start).then_some(span.start);
        let text = match token.value {
            TokenValue::Ident(name) => name,
            TokenValue::Integer(number) => number.value.to_string(),
            TokenValue::Float(_) | TokenValue::Punct(_) => source.get(span).unwrap_or_default().to_owned(),
            _ => continue,
        };
        match &mut tokens[..] {
            [.., left, tilde, colon] if tilde.text == "~" && colon.text == ":" => {
                *left = Token { text: format!("{}{text}", left.text), start: None };
                tokens.truncate(tokens.len() - 2);
            }
            _ => tokens.push(Token { text, start }),
        }
    }
    Ok(tokens)
}
