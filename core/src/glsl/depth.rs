//! How deep a shader's expressions are. Compilers walk them by recursion, and Mesa's overflows the stack.

use super::tokens::Text;

/// The most operators in one expression, with the brackets around it and their operators.
pub(super) const MAX_DEPTH: usize = 2048;

/// The first line that is past the limit, in text that has no comments. Macros are not expanded.
pub(super) fn first_too_deep(text: &str) -> Option<usize> {
    // The depth at each bracket that is still open.
    let (mut depth, mut outer) = (0, Vec::new());
    let deep = Text::new(text).code.into_iter().find(|token| {
        match (token.nesting(), token.text) {
            (1, _) => {
                outer.push(depth);
                depth += 1;
            }
            (-1, _) => depth = outer.pop().unwrap_or(0),
            (_, "," | ";") => depth = outer.last().map_or(0, |outside| outside + 1),
            (_, text) => depth += usize::from(text.starts_with(|c| "+-*/%<>=!&|^~?".contains(c))),
        }
        depth > MAX_DEPTH
    });
    deep.map(|token| token.line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chains_and_brackets_count_and_lists_do_not() {
        assert_eq!(first_too_deep(&"a.x +\n".repeat(MAX_DEPTH)), None);
        assert_eq!(first_too_deep(&"a.x +\n".repeat(MAX_DEPTH + 1)), Some(MAX_DEPTH + 1));
        for deep in ["f(a, b) * ", "(", "{ a; "] {
            assert_eq!(first_too_deep(&deep.repeat(MAX_DEPTH + 1)), Some(1), "{deep}");
        }
        for flat in ["-1.0, ", "a += b; ", "if (a < b) { c++; } "] {
            assert_eq!(first_too_deep(&flat.repeat(MAX_DEPTH + 1)), None, "{flat}");
        }
    }
}
