//! A shader as GLSL ES 3.00 wants it. Nothing is translated: only the version, the precisions and the initialisers
//! of uniforms differ, and every line stays where it was.

use super::ShaderText;
use super::tokens::{Line, Text, Token, tokens};

/// ES lets a driver keep as few as 8 bits of a number whose precision is not stated.
const PRECISIONS: &str = "precision highp float; precision highp int; precision highp sampler2D; \
    precision highp isampler2D; precision highp usampler2D;";

/// One stage of a program, cut into its declarations and functions.
pub(crate) struct EsStage<'a> {
    shader: &'a ShaderText,
    statements: Vec<Vec<Token<'a>>>,
}

impl<'a> EsStage<'a> {
    pub(crate) fn new(shader: &'a ShaderText) -> Self {
        let (mut statements, mut statement) = (Vec::new(), Vec::<Token>::new());
        let (mut depth, mut is_function) = (0, false);
        for token in Text::new(&shader.text).code {
            is_function |=
                depth == 0 && token.text == "{" && statement.last().is_some_and(|last| last.text == ")");
            depth += token.nesting();
            statement.push(token);
            if depth == 0 && (token.text == ";" || is_function) {
                statements.push(std::mem::take(&mut statement));
                is_function = false;
            }
        }
        Self { shader, statements }
    }

    /// The whole stage. Its uniforms have lost their initialisers.
    pub(crate) fn whole(&self) -> ShaderText {
        self.without(self.initialisers())
    }

    /// The same with plain variables in the place of its outputs.
    pub(crate) fn without_outputs(&self) -> ShaderText {
        let qualifiers =
            self.statements.iter().filter_map(|statement| Some(&statement[..=find(statement, "out")?]));
        self.without(self.initialisers().chain(qualifiers.flatten()))
    }

    /// Only its macros, constants, types and uniforms. Those with an initialiser are plain variables that keep it.
    pub(crate) fn constants(&self) -> ShaderText {
        self.without(self.statements.iter().flat_map(|statement| match find(statement, "uniform") {
            Some(storage) if find(statement, "=").is_some() => &statement[..=storage],
            Some(_) => &[],
            None if matches!(statement[0].text, "const" | "struct") => &[],
            None => &statement[..],
        }))
    }

    /// Whether it gives the uniform `name` an initialiser, in any branch of an `#if`.
    pub(crate) fn initialises(&self, name: &str) -> bool {
        let initialised =
            |statement: &&Vec<Token>| ["uniform", "="].iter().all(|word| find(statement, word).is_some());
        self.statements.iter().filter(initialised).any(|statement| find(statement, name).is_some())
    }

    /// Whether every declaration of the output `name` has a `layout`.
    pub(crate) fn places(&self, name: &str) -> bool {
        let declares =
            |statement: &&Vec<Token>| ["out", name].iter().all(|word| find(statement, word).is_some());
        self.statements.iter().filter(declares).all(|statement| statement[0].text != "out")
    }

    /// Each from its `=` up to the next comma or semicolon.
    fn initialisers(&self) -> impl Iterator<Item = &Token<'a>> {
        self.statements.iter().filter(|statement| find(statement, "uniform").is_some()).flat_map(
            |statement| {
                let (mut depth, mut is_inside) = (0, false);
                statement.iter().filter(move |token| {
                    if depth == 0 {
                        is_inside = token.text == "=" || (is_inside && !matches!(token.text, "," | ";"));
                    }
                    depth += token.nesting();
                    is_inside
                })
            },
        )
    }

    fn without<'t>(&self, dropped: impl Iterator<Item = &'t Token<'t>>) -> ShaderText {
        let original = &self.shader.text;
        let mut text = original.clone();
        for token in dropped {
            let start = token.text.as_ptr().addr() - original.as_ptr().addr();
            text.replace_range(start..start + token.text.len(), &" ".repeat(token.text.len()));
        }
        let (lines, first_of_code) = (Vec::from_iter(text.lines()), first_of_code(original));
        self.shader.rewrite(|number, _| match at_full_precision(lines[number - 1]) {
            line if number == 1 && line.ends_with(" es") => line,
            _ if number == 1 => "#version 300 es".to_owned(),
            line if Some(number) == first_of_code => format!("{PRECISIONS}\n{line}"),
            line => line,
        })
    }
}

/// The place of `word` in a statement, outside all brackets.
fn find(statement: &[Token], word: &str) -> Option<usize> {
    let mut depth = 0;
    statement.iter().position(|token| {
        depth += token.nesting();
        depth == 0 && token.text == word
    })
}

/// The first line that has code, or else the outermost `#if` around that. `#extension` must come before any code.
fn first_of_code(text: &str) -> Option<usize> {
    let (mut depth, mut outermost) = (0, 0);
    for (number, line) in (1..).zip(text.lines()) {
        if depth == 0 {
            outermost = number;
        }
        if let Line::Code(_) = Line::new(line, number) {
            return Some(outermost);
        }
        match tokens(line, number).get(1).map(|directive| directive.text) {
            Some("if" | "ifdef" | "ifndef") => depth += 1,
            Some("endif") => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Desktop OpenGL ignores precisions, and a shader must compute the same on both.
fn at_full_precision(line: &str) -> String {
    let mut raised = line.to_owned();
    for token in tokens(line, 0).iter().rev().filter(|token| matches!(token.text, "mediump" | "lowp")) {
        let start = token.text.as_ptr().addr() - line.as_ptr().addr();
        raised.replace_range(start..start + token.text.len(), "highp");
    }
    raised
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;

    #[test]
    fn only_the_version_the_precisions_and_the_initialisers_change() {
        let text =
            "#version 330 core\n#extension GL_A : enable\n#ifdef GL_ES\nprecision mediump float;\n#endif
            const int N = 2; layout(std140) uniform B { vec4 b; }; layout(location = 1) out lowp float x;
            uniform vec2 a = vec2(1.0,\n2.0), c[N];\nvoid f(out float y) { y = 1.0; } out float z;";
        let shader = Source::from(text).expand(None).unwrap();
        let stage = EsStage::new(&shader);
        let words = |text: ShaderText| Vec::from_iter(text.as_str().split_whitespace()).join(" ");
        let head = format!("#version 300 es #extension GL_A : enable {PRECISIONS} #ifdef GL_ES");
        let shared = "#endif const int N = 2; layout(std140) uniform B { vec4 b; };";
        assert_eq!(
            words(stage.whole()),
            format!(
                "{head} precision highp float; {shared} layout(location = 1) out highp float x; \
                 uniform vec2 a , c[N]; void f(out float y) {{ y = 1.0; }} out float z;"
            )
        );
        assert_eq!(words(stage.constants()), format!("{head} {shared} vec2 a = vec2(1.0, 2.0), c[N];"));
        assert_eq!([stage.places("x"), stage.places("z")], [true, false]);
        assert_eq!(stage.whole().origin(10).map(|(_, line, _)| line), Some(9));
    }
}
