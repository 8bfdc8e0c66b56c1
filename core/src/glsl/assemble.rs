//! Joins a shader and its includes into one text, and leads the driver's complaints back to the files.
//!
//! Drivers disagree about `#line`, so none is emitted: a table records where each line came from.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::Library;
use super::depth::{MAX_DEPTH, first_too_deep};
use super::file::{MAX_BYTES, ShaderFile, Surroundings};
use super::tokens::Text;
use crate::error::{Error, Result};
use crate::text::{COMPLAINT, LINE, excerpt, non_ascii_hint};

const MAX_FILES: usize = 64;
/// After a few errors a compiler is only confused by the first.
const MAX_COMPLAINTS: usize = 5;

/// One stage of a program as the driver sees it: with its includes and macros, and without its comments.
#[derive(Clone, Debug)]
pub struct ShaderText {
    pub(crate) text: String,
    /// The shader itself, then what it includes.
    pub(crate) files: Vec<ShaderFile>,
    pub(crate) defines: Vec<(String, String)>,
    /// Whether the second of `files` was pasted in before the first.
    follows_another: bool,
    /// For each line of `text`: an index into `files`, and a line of that file counted from 0.
    origins: Vec<(usize, usize)>,
    surroundings: Surroundings,
}

impl ShaderText {
    pub(super) fn new(
        file: ShaderFile,
        defines: &[(String, String)],
        surroundings: Surroundings,
        library: &Library,
    ) -> Result<Self> {
        let mut assembled = Self {
            text: String::new(),
            files: Vec::new(),
            defines: defines.to_vec(),
            follows_another: surroundings.common.is_some(),
            origins: Vec::new(),
            surroundings,
        };
        let mut seen = HashSet::from([identity(Path::new(&file.name), file.folder.is_some())]);
        assembled.append(file, library, &mut seen)?;
        if assembled.text.is_empty() {
            return Err(Error::Shader(format!(
                "{} is empty; start it with `#version 330 core`",
                assembled.name()
            )));
        }
        if let Some(line) = first_too_deep(&assembled.text) {
            let cause =
                format!("an expression may have at most {MAX_DEPTH} operators and open brackets; split it");
            return Err(assembled.error_at(assembled.origins[line - 1], &cause));
        }
        Ok(assembled)
    }

    /// What messages call the shader.
    pub fn name(&self) -> &str {
        &self.files[0].name
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The name and the text of the shader's own file, and then of each that it includes.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|file| (file.name.as_str(), file.text.as_str()))
    }

    /// The name and the text of each macro that it was [given](super::Source::define).
    pub fn defines(&self) -> &[(String, String)] {
        &self.defines
    }

    /// Whether the second of its [`files`](Self::files) is one that it comes [after](super::Source::after).
    pub fn follows_another(&self) -> bool {
        self.follows_another
    }

    /// The line of the whole text, counted from 1, that declares the uniform or output `name`.
    pub fn line_declaring(&self, name: &str) -> Option<usize> {
        let (root, code) = (name.split(['[', '.']).next()?, Text::new(&self.text).code);
        let found = code.split(|token| matches!(token.text, ";" | "{" | "}")).find_map(|statement| {
            let mut rest = statement.iter().skip_while(|token| !matches!(token.text, "uniform" | "out"));
            rest.find(|token| token.text == root)
        });
        found.map(|token| token.line)
    }

    /// The file, line number and text behind a line of the whole text. Lines are counted from 1.
    pub fn origin(&self, line: usize) -> Option<(&str, usize, &str)> {
        let &(file, line) = self.origins.get(line.checked_sub(1)?)?;
        let file = &self.files[file];
        Some((&file.name, line + 1, file.text.lines().nth(line)?.trim()))
    }

    /// The same stage with each line replaced by those that `edit` makes of it, given its number from 1. They lead
    /// back to the file and the line that it did.
    #[must_use]
    pub fn rewrite(&self, mut edit: impl FnMut(usize, &str) -> String) -> Self {
        let mut new = Self { text: String::new(), origins: Vec::new(), ..self.clone() };
        for ((number, line), &origin) in (1..).zip(self.text.lines()).zip(&self.origins) {
            edit(number, line).lines().for_each(|line| new.push(line, origin));
        }
        new
    }

    /// Rewrites a compiler's log with real files and lines, and quotes each line.
    pub fn explain(&self, log: &str) -> Error {
        let mut message = format!("{} does not compile:", self.name());
        let complaints = log.lines().filter(|line| !line.trim().is_empty());
        let (warnings, errors): (Vec<_>, Vec<_>) =
            complaints.partition(|line| line.to_lowercase().contains("warning"));
        for complaint in errors.into_iter().chain(warnings).take(MAX_COMPLAINTS) {
            let placed =
                split_complaint(complaint).and_then(|(line, cause)| Some((self.origin(line)?, cause)));
            let _ = match placed {
                Some(((file, line, text), cause)) => {
                    write!(message, "\n{}", quoting(file, line, text, cause))
                }
                None => write!(message, "\n{}", excerpt(complaint, COMPLAINT)),
            };
        }
        Error::Shader(message)
    }

    fn append(&mut self, file: ShaderFile, library: &Library, seen: &mut HashSet<PathBuf>) -> Result<()> {
        let (index, code) = (self.files.len(), without_comments(&file.text));
        self.files.push(file);
        for (number, line) in code.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let origin = (index, number);
            if self.text.is_empty() {
                self.begin(line, origin)?;
                if let Some(common) = self.surroundings.common.take() {
                    self.append(common, library, seen)?;
                }
                if directive(line, "version").is_some() {
                    continue;
                }
            }
            if let Some(argument) = directive(line, "include") {
                if let Some(included) = self.find_include(argument, origin, library, seen)? {
                    self.append(included, library, seen)?;
                }
            } else {
                self.push(line, origin);
            }
        }
        Ok(())
    }

    /// `#version` must come first, so the macros follow it.
    fn begin(&mut self, line: &str, origin: (usize, usize)) -> Result<()> {
        match (directive(line, "version"), &self.surroundings.version) {
            (Some(_), _) => self.push(line.trim(), origin),
            (None, Some(version)) => self.push(&format!("#version {version}"), origin),
            (None, None) => return Err(self.error_at(origin, "a shader must start with `#version 330 core`")),
        }
        for (name, value) in self.defines.clone() {
            self.push(&format!("#define {name} {}", value.replace('\n', " ")), origin);
        }
        Ok(())
    }

    /// The file, unless it has been `seen` before.
    fn find_include(
        &self,
        argument: &str,
        origin: (usize, usize),
        library: &Library,
        seen: &mut HashSet<PathBuf>,
    ) -> Result<Option<ShaderFile>> {
        let path = argument.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let path = path.ok_or_else(|| self.error_at(origin, "write the path in double quotes"))?;
        let beside = self.files[origin.0].folder.as_ref().map(|folder| folder.join(path));
        let beside = beside.filter(|beside| beside.is_file());
        let in_memory = self.surroundings.find(&self.files[origin.0].name, path);
        let name = Path::new(in_memory.as_ref().map_or(path, |file| &file.name));
        if !seen.insert(identity(beside.as_deref().unwrap_or(name), beside.is_some())) {
            return Ok(None);
        }
        if self.files.len() > MAX_FILES {
            return Err(self.error_at(origin, &format!("a shader may include at most {MAX_FILES} files")));
        }
        let file = match beside {
            Some(beside) => Some(ShaderFile::read(&beside)?),
            None if in_memory.is_some() => in_memory,
            None => library.find(path)?,
        };
        let missing = || match self.files[origin.0].folder.is_none() && Path::new(path).is_file() {
            true => format!(
                "{path} is not looked for, since this shader is in no folder; give the shader as a file"
            ),
            false => format!("there is no file {path}"),
        };
        let file = file.ok_or_else(|| self.error_at(origin, &missing()))?;
        if self.files.iter().chain([&file]).map(|file| file.text.len() as u64).sum::<u64>() > MAX_BYTES {
            let cause = format!("a shader and its includes may have at most {} MiB in all", MAX_BYTES >> 20);
            return Err(self.error_at(origin, &cause));
        }
        Ok(Some(file))
    }

    fn push(&mut self, line: &str, origin: (usize, usize)) {
        self.text.push_str(line);
        self.text.push('\n');
        self.origins.push(origin);
    }

    fn error_at(&self, (file, line): (usize, usize), cause: &str) -> Error {
        let file = &self.files[file];
        let text = file.text.lines().nth(line).unwrap_or_default().trim();
        Error::Shader(quoting(&file.name, line + 1, text, cause))
    }
}

fn quoting(file: &str, line: usize, text: &str, cause: &str) -> String {
    let hint = non_ascii_hint(&without_comments(text));
    format!("{file}:{line}: {}{hint}\n{line:>5} | {}", excerpt(cause, COMPLAINT), excerpt(text, LINE))
}

/// One file on disk may be reached by several paths.
fn identity(path: &Path, is_on_disk: bool) -> PathBuf {
    is_on_disk.then(|| path.canonicalize().ok()).flatten().unwrap_or_else(|| path.to_owned())
}

/// What follows `#name` on a line that is that directive.
fn directive<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.trim_start().strip_prefix('#')?.trim_start().strip_prefix(name).map(str::trim)
}

/// Keeps every line in its place. GLSL 3.30 is ASCII, and some drivers reject a π even in a comment.
fn without_comments(mut text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    while let Some(slash) = text.find('/') {
        code.push_str(&text[..slash]);
        text = &text[slash..];
        let length = if text.starts_with("//") {
            text.find('\n').unwrap_or(text.len())
        } else if let Some(inside) = text.strip_prefix("/*") {
            let length = inside.find("*/").map_or(text.len(), |end| end + 4);
            code.push(' ');
            code.extend(text[..length].matches('\n'));
            length
        } else {
            code.push('/');
            1
        };
        text = &text[length..];
    }
    code + text
}

/// The line number and cause in Mesa's `0:12(3): …`, NVIDIA's `0(12) : …` or the others' `ERROR: 0:12: …`.
fn split_complaint(complaint: &str) -> Option<(usize, &str)> {
    let place = complaint.trim_start_matches("ERROR: ").trim_start_matches("WARNING: ");
    let rest = place.strip_prefix("0:").or_else(|| place.strip_prefix("0("))?;
    let digits = rest.find(|c: char| !c.is_ascii_digit())?;
    Some((rest[..digits].parse().ok()?, rest[digits..].split_once(':')?.1.trim()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_vendors_log_gives_its_line() {
        assert_eq!(split_complaint("0:12(3): error: no `x'"), Some((12, "error: no `x'")));
        assert_eq!(split_complaint("0(7) : error C1008: no \"x\""), Some((7, "error C1008: no \"x\"")));
        assert_eq!(split_complaint("ERROR: 0:31: 'x' : undeclared"), Some((31, "'x' : undeclared")));
        assert_eq!(split_complaint("1 compilation error"), None);
    }

    #[test]
    fn a_file_is_included_once_by_any_path_and_a_chain_has_an_end() {
        let folder = tempfile::tempdir().unwrap();
        let assemble = |links: usize| {
            let path = |link: usize| folder.path().join(format!("{link}.glsl"));
            for link in 0..=links {
                let next = (link + 1).min(links);
                let text = format!("#version 330 core\n#include \"{next}.glsl\"\n#include \"./0.glsl\"");
                std::fs::write(path(link), text).unwrap();
            }
            ShaderText::new(ShaderFile::read(&path(0))?, &[], Surroundings::default(), &Library::default())
        };
        assert_eq!(assemble(MAX_FILES).unwrap().files.len(), 1 + MAX_FILES);
        assert!(assemble(MAX_FILES + 1).err().unwrap().to_string().contains("at most 64 files"));
    }

    #[test]
    fn a_rewritten_line_leads_back_to_its_file_in_memory() {
        let source =
            crate::Source::text("a/k.frag", "#include \"../b.glsl\"\nk;").with_file("b.glsl", "\nb;");
        let source = source.after(crate::Source::text("c.glsl", "c;"));
        assert!(source.expand(None).is_err());
        let text = source.or_version("110").expand(None).unwrap();
        assert_eq!(text.as_str(), "#version 110\nc;\nb;\nk;\n");
        let doubled = text.rewrite(|_, line| format!("{line}\n{line}"));
        assert_eq!(
            [6, 7].map(|line| doubled.origin(line).unwrap()),
            [("b.glsl", 2, "b;"), ("a/k.frag", 2, "k;")]
        );
    }

    #[test]
    fn includes_count_towards_the_limit_on_size() {
        let text = format!(
            "#version 330 core\n#include \"lib/array.glsl\"\n//{}",
            " ".repeat(MAX_BYTES as usize - 50)
        );
        let file = ShaderFile::new("a.frag", text.as_bytes()).unwrap();
        let error = ShaderText::new(file, &[], Surroundings::default(), &Library::default())
            .err()
            .unwrap()
            .to_string();
        assert!(error.starts_with("a.frag:2: a shader and its includes"), "{error}");
    }

    #[test]
    fn too_long_an_expression_never_reaches_the_driver() {
        let text = format!("#version 330 core\n\nfloat a = 1.0{};", " + 1.0".repeat(MAX_DEPTH));
        let file = ShaderFile::new("a.frag", text.as_bytes()).unwrap();
        let error = ShaderText::new(file, &[], Surroundings::default(), &Library::default())
            .err()
            .unwrap()
            .to_string();
        assert!(error.starts_with("a.frag:3: an expression may have at most 2048"), "{error}");
    }

    #[test]
    fn a_character_from_a_word_processor_is_named() {
        assert!(quoting("a.frag", 2, "x\u{a0}= 1; // é", "syntax error").contains("U+00A0"));
        assert!(!quoting("a.frag", 2, "x = ; // é", "syntax error").contains("ASCII"));
    }

    #[test]
    fn comments_go_and_division_stays() {
        assert_eq!(without_comments("a / b // π /*\nc /* d\n// */ e /*/ f"), "a / b \nc  \n e  ");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_text_declares_only_names_that_it_holds(
            text in r"(uniform|out|layout|location|vec2|a|b|3|#define|[\[\](){},;=\n ] ){0,40}",
        ) {
            let crate::glsl::Declarations { uniforms, outputs } = crate::glsl::Declarations::scan(&text);
            prop_assert!(uniforms.iter().chain(&outputs).all(|declared| text.contains(&declared.name)));
        }

        #[test]
        fn removing_comments_keeps_every_line(text in "[a/*π \n]{0,40}") {
            prop_assert_eq!(without_comments(&text).matches('\n').count(), text.matches('\n').count());
        }
    }
}
