//! The variables that a stage declares outside any function.

use super::OURS;
use super::stage::Stage;
use crate::error::Result;

/// Words that change nothing about how a variable is fed.
const PLAIN: [&str; 4] = ["highp", "mediump", "lowp", "const"];
const STORAGE: [&str; 5] = ["in", "out", "varying", "attribute", "uniform"];
const INTERPOLATION: [&str; 7] =
    ["layout", "flat", "smooth", "noperspective", "centroid", "invariant", "precise"];

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub(super) name: String,
    /// The token of its name.
    pub(super) at: usize,
    /// Its type, with any size that is written on that. It is empty for a block.
    pub(super) kind: String,
    /// Such as `in`, `flat` and `layout`.
    pub(super) qualifiers: Vec<String>,
    pub(super) location: Option<String>,
    pub(super) is_array: bool,
}

impl Variable {
    pub(super) fn is(&self, qualifier: &str) -> bool {
        self.qualifiers.iter().any(|own| own == qualifier)
    }
}

impl Stage {
    pub(super) fn variables(&self) -> Vec<Variable> {
        let (mut variables, mut statement, mut depth) = (Vec::new(), Vec::new(), 0_usize);
        for at in 0..self.tokens.len() {
            let (word, outside) = (self.word(at), depth == 0);
            depth = match word {
                "(" | "[" | "{" => depth + 1,
                ")" | "]" | "}" => depth.saturating_sub(1),
                _ => depth,
            };
            match word {
                ";" | "{" if outside => {
                    variables.extend(self.declared_by(&std::mem::take(&mut statement), at))
                }
                "(" | "[" => {}
                _ if outside => statement.push(at),
                _ => {}
            }
        }
        variables
    }

    /// `statement` lists its tokens that are in no brackets, and `end` is the one after it.
    fn declared_by(&self, statement: &[usize], end: usize) -> Vec<Variable> {
        let is_qualifier = |at: &&usize| {
            PLAIN.iter().chain(&STORAGE).chain(&INTERPOLATION).any(|&word| word == self.word(**at))
        };
        let (qualifiers, rest) = statement.split_at(statement.iter().take_while(is_qualifier).count());
        let [kind, names @ ..] = rest else { return Vec::new() };
        let location = (statement[0]..*kind).find(|&at| self.word(at) == "location");
        let variable = |at: usize, kind: String| Variable {
            name: self.word(at).to_owned(),
            at,
            is_array: self.word(at + 1) == "[" || kind.contains('['),
            kind,
            qualifiers: qualifiers
                .iter()
                .map(|&at| self.word(at).to_owned())
                .filter(|word| !PLAIN.contains(&&**word))
                .collect(),
            location: location.map(|at| self.word(at + 2).to_owned()),
        };
        match names {
            [] if self.word(end) == "{" => vec![variable(*kind, String::new())],
            [first, ..] if self.word(end) == ";" => {
                let kind: String = (*kind..*first).map(|at| self.word(at)).collect();
                let names =
                    names.split(|&at| self.word(at) == ",").filter_map(|declarator| declarator.first());
                names.map(|&at| variable(at, kind.clone())).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether its name comes up again; or of a block, that of its instance or of a member.
    pub(super) fn mentions(&self, variable: &Variable) -> bool {
        let recurs = |at: usize| self.uses(self.word(at)).nth(1).is_some();
        if !variable.kind.is_empty() {
            return recurs(variable.at);
        }
        let end = (variable.at..self.tokens.len()).find(|&at| self.word(at) == "}").unwrap_or(variable.at);
        match self.word(end + 1) {
            ";" => (variable.at..end).any(|at| matches!(self.word(at + 1), ";" | "," | "[") && recurs(at)),
            _ => recurs(end + 1),
        }
    }

    /// Declares a variable anew with another `storage`, or none. Its old declaration stays, under a name that nothing
    /// reads. Whatever follows it in the same declaration must be declared anew too.
    pub(super) fn redeclare(&mut self, variable: &Variable, storage: &str) -> Result<()> {
        let Variable { name, at, kind, .. } = variable;
        if !self.is_written_alone(*at) {
            return Err(self.fault(
                *at,
                format!("a macro names the input '{name}'; write the name out where it is declared"),
            ));
        }
        self.edit(*at, format!("{OURS}idle_{name}; {storage} {kind} {}", self.renamed(name)));
        Ok(())
    }
}
