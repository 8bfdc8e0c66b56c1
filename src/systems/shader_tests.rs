//! Tests of the shaders as a whole: that each is valid GLSL 3.30 and ES 3.00, and that some check draws it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::sync::LazyLock;

use super::{SYSTEMS, checks};
use crate::error::Result;
use crate::stream::{Gpu, ShaderSet, Source};
use crate::trace::{Observer, PassRecord};
use crate::verify::Outcome;

/// What the checks draw.
#[derive(Default)]
struct Survey {
    /// The files under glsl/.
    files: BTreeSet<String>,
    /// Each stage as the driver saw it, with the name of its file.
    stages: BTreeMap<String, String>,
}

impl Observer for Survey {
    fn drawn(&mut self, record: PassRecord<'_, '_>) -> Result<()> {
        let kernel = record.pass.kernel();
        for stage in [kernel.vertex_text(), kernel.fragment_text()] {
            self.files.extend(stage.files().map(|(file, _)| file.to_owned()));
            if !self.stages.contains_key(stage.as_str()) {
                self.stages.insert(stage.as_str().to_owned(), stage.name().to_owned());
            }
        }
        Ok(())
    }
}

/// `QUADPASS_CHECKS=life` narrows these tests to one system's checks.
fn selected(name: &str) -> bool {
    std::env::var("QUADPASS_CHECKS").map_or(true, |prefix| name.starts_with(&prefix))
}

static SURVEY: LazyLock<Survey> = LazyLock::new(|| {
    let (gpu, survey) = (Gpu::headless().unwrap(), Rc::new(RefCell::new(Survey::default())));
    gpu.observe(Some(survey.clone()));
    for check in checks(&SYSTEMS).iter().filter(|check| selected(&check.name)) {
        assert_eq!(Outcome::of(check, &gpu).unwrap().failure(), None, "{check:?}");
    }
    survey.take()
});

/// Pictures and the benchmark's ceilings are no results, and have tests of their own.
fn computes(path: &str) -> bool {
    !path.starts_with("render/") && !path.starts_with("bench/")
}

/// The names in `#if` lines that no `#define` gives a value. Most compilers take them for 0; Apple's refuses.
fn undefined_in_conditions(text: &str) -> Vec<&str> {
    let conditions =
        text.lines().filter_map(|line| line.strip_prefix("#if ").or(line.strip_prefix("#elif ")));
    let words = conditions.flat_map(|condition| condition.split([' ', '!', '&', '|', '<', '=', '>']));
    let names = words.filter(|word| word.starts_with(char::is_alphabetic) && !word.starts_with("defined("));
    let is_number = |value: &str| value.starts_with(char::is_numeric);
    names.filter(|name| !text.split(&format!("\n#define {name} ")).skip(1).any(is_number)).collect()
}

/// The same stage in GLSL ES 3.00: another version, default precisions, and no initialisers on uniforms.
fn as_es(text: &str) -> String {
    let types = ["float", "int", "sampler2D", "isampler2D", "usampler2D"];
    let precisions = types.map(|name| format!("precision highp {name};")).concat();
    let lines = text.lines().skip(1).map(|line| match line.split_once('=') {
        Some((declaration, _)) if line.starts_with("uniform ") => format!("{declaration};\n"),
        _ => format!("{line}\n"),
    });
    format!("#version 300 es\n{precisions}\n{}", lines.collect::<String>())
}

/// ES wants a location on each of several outputs. glslang checks that only when it links.
fn leaves_outputs_unplaced(fragment: &str) -> bool {
    let count = |is_counted: fn(&str) -> bool| fragment.lines().filter(|line| is_counted(line)).count();
    let unplaced = count(|line| line.starts_with("out "));
    let placed = count(|line| line.starts_with("layout") && line.contains(" out "));
    unplaced > 0 && unplaced + placed > 1
}

/// The vertex and fragment shaders in a folder, at any depth.
fn stages_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { stages_under(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|found| found == "frag" || found == "vert")).collect()
}

#[test]
fn glslang_accepts_every_shader() {
    let mut stages = SURVEY.stages.clone();
    for (path, _) in ShaderSet::all_files().iter().copied().filter(|(path, _)| selected(path)) {
        if !SURVEY.files.contains(path) {
            assert!(!computes(path), "no check draws with {path}");
            if !path.ends_with(".glsl") {
                stages
                    .insert(Source::library(path).expand(None).unwrap().as_str().to_owned(), path.to_owned());
            }
        }
    }
    for path in stages_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")) {
        let name = format!("examples/{}", path.file_name().unwrap().display());
        stages.insert(Source::file(path).expand(None).unwrap().as_str().to_owned(), name);
    }
    let folder = tempfile::tempdir().unwrap();
    let mut glslang = Command::new("glslangValidator");
    for (number, (text, name)) in stages.iter().enumerate() {
        // glslang lets these through, and so does Mesa; the core profile has neither.
        for relic in ["gl_FragColor", "gl_FragData", "texture2D", "#extension"] {
            let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '#');
            assert!(!words.any(|word| word.starts_with(relic)), "{name} uses {relic}");
        }
        // A driver's sine may be good to only three digits.
        let is_ours = ShaderSet::all_files().iter().any(|(path, _)| path == name);
        let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        assert!(
            !(is_ours && computes(name) && words.any(|word| word == "sin" || word == "cos")),
            "{name} needs sin"
        );
        assert!(text.starts_with("#version 330 core\n"), "{name} is not GLSL 3.30 core");
        assert_eq!(undefined_in_conditions(text), [""; 0], "{name} tests macros that it lacks");
        assert!(name.ends_with(".vert") || !leaves_outputs_unplaced(text), "{name} needs `layout(location)`");
        for (dialect, text) in [("core", text), ("es", &as_es(text))] {
            let path = folder.path().join(format!("{number}-{dialect}-{}", name.replace('/', "-")));
            fs::write(&path, text).unwrap();
            glslang.arg(path);
        }
    }
    let output = glslang.output().expect("glslangValidator is missing; scripts/test installs it");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
