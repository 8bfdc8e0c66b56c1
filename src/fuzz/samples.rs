//! Small inputs of each format, from which the tests and the fuzzer start.

use std::path::Path;

use crate::error::Result;
use crate::formats::snapshot::Snapshot;
use crate::formats::{image, npy};
use crate::systems::life::Pattern;

fn files(folder: &str, ending: &str) -> Vec<Vec<u8>> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.to_string_lossy().ends_with(ending));
    paths.sort();
    paths.iter().map(|path| std::fs::read(path).unwrap()).collect()
}

fn written(name: &str, write: impl FnOnce(&Path) -> Result<()>) -> Vec<u8> {
    // tempfile is a dependency of the tests alone, and libFuzzer's build runs this too.
    let (process, thread) = (std::process::id(), std::thread::current().id());
    let path = std::env::temp_dir().join(format!("quadpass-sample-{process}-{thread:?}-{name}"));
    write(&path).unwrap();
    let bytes = std::fs::read(&path).unwrap();
    std::fs::remove_file(&path).unwrap();
    bytes
}

fn texts(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

pub(super) fn arrays() -> Vec<Vec<u8>> {
    vec![
        written("a.npy", |path| npy::write(path, &[2, 3], [0.1, -2.0, 1e30, f64::NAN, 0.0, 5.0])),
        written("a.npy", |path| npy::write(path, &[], [i32::MAX])),
    ]
}

pub(super) fn images() -> Vec<Vec<u8>> {
    vec![
        written("a.png", |path| image::write(path, 3, 2, 4, &[200; 24])),
        written("a.png", |path| image::write_bits(path, 9, 2, |y, row| row[y] = 0x80)),
    ]
}

pub(super) fn snapshots() -> Vec<Vec<u8>> {
    let mut samples = files("tests/fixtures/nbody", ".txt");
    let bodies = Snapshot::parse(&samples[0]).unwrap();
    samples.extend(["a.csv", "a.npy", "a.tipsy"].map(|name| written(name, |path| bodies.write(path))));
    samples.extend(texts(&["1\n3\n0.5\n1\n1 2 3\n4 5 6\n", "1\n0,5\na;1;1,5;2;3;4;5;6\n"]));
    samples
}

pub(super) fn checkpoints() -> Vec<Vec<u8>> {
    files("tests/fixtures/nbody", ".checkpoint")
}

pub(super) fn patterns() -> Vec<Vec<u8>> {
    let mut samples = files("tests/fixtures/life", ".rle");
    let soup = Pattern::parse(&samples[0]).unwrap();
    samples.extend(["a.rle.gz", "a.cells", "a.npy"].map(|name| written(name, |path| soup.write(path))));
    samples.extend(texts(&[
        "#Life 1.05\n#R 23/3\n#P 0 2\n.**\n",
        "#Life 1.06\n0 -1\n2 1\n",
        "[M2]\n#G 1\n$.*$\n4 0 1 0 1\n",
    ]));
    samples
}

pub(super) fn rules() -> Vec<Vec<u8>> {
    texts(&["B36/S23:T64,48", "23/3:P8", "b2s:K40*,20+1", "LifeHistory", "R5,C0,M1"])
}

pub(super) fn gauges() -> Vec<Vec<u8>> {
    [".nersc", ".ildg"].into_iter().flat_map(|ending| files("tests/fixtures/qcd", ending)).collect()
}

pub(super) fn scenes() -> Vec<Vec<u8>> {
    files("tests/fixtures/particles", ".toml")
}

pub(super) fn states() -> Vec<Vec<u8>> {
    let mut samples =
        texts(&["x,y,z,vx,vy,vz\n1,2,3,4,5,6\n", "Run 7\nid;Z;Y;X (m)\na;1,5;2;3\n", "1 2 3\n4 5 6"]);
    samples.push(written("a.npy", |path| npy::write(path, &[1, 3], [1.0, 2.0, 3.0])));
    samples
}

pub(super) fn meshes() -> Vec<Vec<u8>> {
    files("tests/fixtures/particles", ".obj")
}

pub(super) fn shaders() -> Vec<Vec<u8>> {
    [files("examples/kernels", ".frag"), files("glsl/stream", ".frag")].concat()
}

pub(super) fn dialects() -> Vec<Vec<u8>> {
    [
        files("tests/fixtures/run", ".txt"),
        files("tests/fixtures/run", ".frag"),
        files("examples/kernels", ".frag"),
    ]
    .concat()
}

pub(super) fn programs() -> Vec<Vec<u8>> {
    files("tests/fixtures/program", ".toml")
}
