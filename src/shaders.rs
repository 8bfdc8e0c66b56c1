//! The shaders under `glsl/`, which reach the core as any other crate's would.

use include_dir::{Dir, include_dir};
use quadpass_core::{ShaderSet, register_shaders};

static EMBEDDED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/glsl");

/// Links to the core's own files, which a checkout on Windows turns into text.
const LINKS: [&str; 2] = ["lib", "quad.vert"];

register_shaders!(ShaderSet::new(files));

fn files() -> Vec<(&'static str, &'static str)> {
    let (mut folders, mut files) = (vec![&EMBEDDED], Vec::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        let ours = folder.files().filter(|file| !LINKS.iter().any(|link| file.path().starts_with(link)));
        files.extend(ours.filter_map(|file| file.path().to_str().zip(file.contents_utf8())));
    }
    files
}
