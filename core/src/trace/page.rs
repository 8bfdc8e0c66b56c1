//! Joins the page's markup, style, scripts and data into one file.

use std::io::{self, Write};

use serde_json::Value;

const MARKUP: &str = include_str!("page.html");
const STYLES: [&str; 2] = [include_str!("step.css"), include_str!("page.css")];
const SCRIPTS: [&str; 4] = [
    include_str!("textures.js"),
    include_str!("details.js"),
    include_str!("step.js"),
    include_str!("page.js"),
];

/// Whatever a user wrote reaches the page only inside `data`, and the scripts show it only as text.
pub(super) fn write(out: &mut dyn Write, data: &Value) -> io::Result<()> {
    // In JSON a `<` can only be inside a string. Without one, nothing can end the script element early.
    let data = data.to_string().replace('<', "\\u003c");
    // Joined, the modules have no need to import from each other.
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let script = String::from_iter(lines.filter(|line| !line.starts_with("import ")));
    let markup = MARKUP.replace("/* style */", &STYLES.concat()).replace("/* scripts */", &script);
    out.write_all(markup.replace("\"the data\"", &data).as_bytes())
}
