//! WebGL starts every variable at zero, and published shaders rely on that, as in `for (float i; i++ < 9.0;)`.

use std::collections::HashMap;

use super::stage::Stage;

fn is_numeric(word: &str) -> bool {
    let stem = word.trim_end_matches(['2', '3', '4', 'x']);
    matches!(word, "float" | "int" | "uint" | "bool")
        || (stem != word && matches!(stem, "vec" | "ivec" | "uvec" | "bvec" | "mat"))
}

impl Stage {
    /// Gives an initialiser to each number, vector and matrix that has none.
    pub(super) fn start_variables_at_zero(&mut self) {
        let mut types = HashMap::new();
        // For each open bracket, whether statements stand in it, and not members or parameters.
        let mut brackets = Vec::new();
        for at in 0..self.tokens.len() {
            let before = |count| self.word(at.wrapping_sub(count));
            match self.word(at) {
                "(" | "[" => brackets.push(before(1) == "for"),
                "{" if brackets.is_empty() => brackets.push(before(1) == ")"),
                "{" => brackets.push(before(1) != "struct" && before(2) != "struct"),
                ")" | "]" | "}" => _ = brackets.pop(),
                word if is_numeric(word) && brackets.last() != Some(&false) => {
                    let has_precision = matches!(before(1), "highp" | "mediump" | "lowp");
                    if matches!(before(1 + usize::from(has_precision)), "" | ";" | "{" | "}" | "(") {
                        types.extend(self.bare_names(at).into_iter().map(|name| (name, word.to_owned())));
                    }
                }
                _ => {}
            }
        }
        // One word of a macro may become several tokens, and can be edited only if they all want the same.
        let mut written = HashMap::new();
        for (at, token) in self.tokens.iter().enumerate() {
            let kind = types.get(&at);
            let (_, shared) = written.entry(token.start).or_insert((at, kind));
            *shared = shared.filter(|_| *shared == kind);
        }
        for (at, kind) in written.into_values().filter_map(|(at, kind)| Some((at, kind?))) {
            self.edit(at, format!("{} = {kind}(0)", self.renamed(self.word(at))));
        }
    }

    /// The names with no size and no initialiser, in the declaration whose type is at `start`.
    fn bare_names(&self, start: usize) -> Vec<usize> {
        let (mut names, mut depth) = (Vec::new(), 0);
        if !self.word(start + 1).starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return names;
        }
        for at in start + 1..self.tokens.len() {
            let is_name = depth == 0 && (at == start + 1 || self.word(at - 1) == ",");
            match self.word(at) {
                ";" | "{" | "}" | "for" => break,
                "(" | "[" => depth += 1,
                ")" | "]" => depth -= 1,
                _ if is_name && matches!(self.word(at + 1), "," | ";") => names.push(at),
                _ => {}
            }
        }
        names
    }
}
