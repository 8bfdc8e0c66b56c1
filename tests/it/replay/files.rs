//! A recording's file: its version, its size, and damage to it.

use super::kinds::KINDS;
use crate::support::{Folder, repository};

fn fixture() -> Vec<u8> {
    std::fs::read(repository("tests/fixtures/replay/version-1.qpr")).unwrap()
}

/// The fixture with the first `from` replaced by as many other bytes, and a checksum that fits.
fn forged(from: &str, to: &str) -> Vec<u8> {
    let mut bytes = fixture();
    let place = bytes.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
    bytes[place..][..from.len()].copy_from_slice(to.as_bytes());
    bytes.truncate(bytes.len() - 4);
    [&bytes[..], &crc32fast::hash(&bytes).to_le_bytes()].concat()
}

#[test]
fn version_1_is_read() {
    let folder = Folder::new();
    folder.write("old", fixture());
    let report = folder.json("replay old");
    assert!(report["passes"] == KINDS.len() && report["recorded"]["quadpass"] == "0.1.0", "{report}");
}

#[test]
fn a_damaged_or_forged_file_is_refused_with_the_cause() {
    let (folder, sound) = (Folder::new(), fixture());
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    for (bytes, cause) in [
        (Vec::new(), "no recording"),
        (sound[..sound.len() - 1].to_vec(), "cut short"),
        (flipped, "checksum"),
        (b"quadpass recording 1\r\n".to_vec(), "as binary"),
        (forged("recording 1", "recording 2"), "version 2"),
        (forged(r#""shape":"4x4""#, r#""shape":"9x9""#), "do not fit its shape"),
        (forged(r#""kernel":0"#, r#""kernel":7"#), "kernel that is not stored"),
        (forged("R32F", "R99F"), "no known format"),
        (forged("[0,1,2,2]", "[9,1,2,2]"), "pass 6, of \"triangles\", cannot be repeated"),
    ] {
        folder.write("bad.qpr", bytes);
        folder.fails("replay bad.qpr", 2, &[cause]);
    }
    std::fs::File::options().append(true).open(folder.path("bad.qpr")).unwrap().set_len(257 << 20).unwrap();
    folder.fails("replay bad.qpr", 2, &["bad.qpr", "limit of 256 MiB"]);
}

#[test]
fn an_array_is_stored_once() {
    let folder = Folder::new();
    folder.write("blinker.rle", "x = 3, y = 1\n3o!");
    folder.json("life blinker.rle --size 256 --topology torus --steps 20 --kernel classic --record run.qpr --trace-passes ..20");
    // Its two phases, and the zeros that the second texture starts with.
    assert_eq!(folder.read("run.qpr").len() / (4 * 256 * 256), 3);
}

#[test]
fn a_recording_stops_at_its_limit_and_says_so() {
    let folder = Folder::new();
    folder.write(
        "count.frag",
        "#version 330 core\nuniform int step; out ivec4 x; void main() { x = ivec4(step + 1); }",
    );
    // Each step makes 64 MiB, after as many zeros.
    let run = folder.run("run count.frag --size 2048 --steps 4 --counter step --record long.qpr").expect(0);
    assert!(
        run.stderr.contains("stops before pass 3") && run.stderr.contains("holds 2 of 4"),
        "{}",
        run.stderr
    );
    assert_eq!(std::fs::metadata(folder.path("long.qpr")).unwrap().len() >> 20, 192);
}

#[test]
fn a_run_with_nothing_to_record_leaves_an_older_file() {
    let folder = Folder::new();
    folder.write("kept.qpr", "older");
    folder.fails("reduce --backend cpu --record kept.qpr", 2, &["--record"]);
    folder.fails("life --size 4 --steps 1 --record kept.qpr --trace-passes 900..", 0, &["is not written"]);
    for range in ["5..4", "0..0", "7", "a..b", "-1..2"] {
        folder.fails(
            &format!("life --record kept.qpr --trace-passes {range}"),
            2,
            &["--trace-passes", "100..120"],
        );
    }
    folder.fails("replay kept.qpr --record kept.qpr", 2, &["named twice"]);
    assert_eq!(folder.read("kept.qpr"), b"older");
}
