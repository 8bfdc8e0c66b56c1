//! `generate`, `convert` and `plaquette`.

use super::{number, numbers};
use crate::support::{Folder, repository};

#[test]
fn the_heat_bath_gives_the_published_plaquettes() {
    // The chain forgets more slowly at β = 5.7.
    for (beta, sweeps, overrelax, published) in [(6.0, 70, 1, 0.5937), (5.7, 120, 3, 0.549)] {
        let flags = format!("--beta {beta} --sweeps {sweeps} --overrelax {overrelax}");
        let report = Folder::new().json(&format!("qcd generate --dims 8,8,8,8 {flags}"));
        let history = numbers(&report["history"]);
        assert_eq!((history.len(), history[sweeps - 1]), (sweeps, number(&report["plaquette"])));
        let mean = history[sweeps / 2..].iter().sum::<f64>() / (sweeps / 2) as f64;
        assert!((mean - published).abs() < 0.002, "β = {beta}: {mean}");
        assert!((number(&report["plaquette_mean"]) - mean).abs() < 1e-15);
    }
}

#[test]
fn a_seed_fixes_every_bit_and_the_file_holds_what_was_measured() {
    let folder = Folder::new();
    let generate =
        |flags: &str| folder.json(&format!("qcd generate --dims 6,2,4,6 --beta 6 --sweeps 3 {flags}"));
    let report = generate("--seed 5 --out a.ildg --check");
    generate("--seed 5 --out b.ildg");
    generate("--seed 6 --out c.ildg");
    assert!(folder.read("a.ildg") == folder.read("b.ildg") && folder.read("a.ildg") != folder.read("c.ildg"));
    let measured = folder.json("qcd plaquette a.ildg --check");
    assert!((number(&measured["plaquette"]) - number(&report["plaquette"])).abs() < 1e-6);

    let continued = folder.json("qcd generate --start a.ildg --sweeps 0");
    assert_eq!(continued["dims"], report["dims"]);
    // Not bit for bit: the links are rounded to f32 and made unitary again.
    assert!((number(&continued["plaquette"]) - number(&measured["plaquette"])).abs() < 1e-6);
}

#[test]
fn conversion_loses_nothing_and_still_writes_the_files_of_the_first_release() {
    let folder = Folder::new();
    for name in ["small.ildg", "small.nersc"] {
        folder.copy(repository(&format!("tests/fixtures/qcd/{name}")), name);
    }
    let report = folder.json("qcd convert small.ildg --out wide.nersc");
    assert!((number(&report["plaquette"]) - 0.6147739998117).abs() < 1e-12);
    folder.json("qcd convert wide.nersc --out again.lime --bits 32");
    folder.json("qcd convert wide.nersc --out again.cfg --bits 32 --two-rows");
    // Grid's reader needs one record more than the first release wrote: a header of 144 bytes, and 40 of name.
    let mut again = folder.read("again.lime");
    let start = again.windows(13).position(|word| word == b"ildg-data-lfn").unwrap() - 16;
    let record: Vec<u8> = again.drain(start..start + 144 + 40).collect();
    assert!(record[144..].starts_with(b"lfn://quadpass/2x2x2x4/") && again == folder.read("small.ildg"));
    assert!(folder.read("again.cfg") == folder.read("small.nersc"));
}

#[test]
fn bad_flags_and_files_are_refused_by_cause() {
    let folder = Folder::new();
    folder.copy(repository("tests/fixtures/qcd/small.ildg"), "small");
    folder.write("text", "1 2 3\n");
    folder.write("cut", &folder.read("small")[..3000]);
    for (line, cause) in [
        ("generate --dims 4,4,4,5", "must be even"),
        ("generate --dims 4,4,4", "four whole numbers"),
        ("generate --dims 512,512,512,512", "limit of 16777216 sites"),
        ("generate --dims 32,32,2,2 --minimum-limits", "fit this device"),
        ("generate --beta 1e300", "from 0 to 1000"),
        ("generate --sweeps 99999999999", "1000000"),
        ("generate --overrelax 101", "from 0 to 100"),
        ("generate --out new.npy", ".nersc"),
        ("generate --out absent/new.ildg", "does not exist"),
        ("convert small", "--out"),
        ("convert --out new.ildg", "required"),
        ("convert small --out new.ildg --two-rows", "write NERSC"),
        ("plaquette small --dims 2,2,2,2", "is 2x2x2x4"),
        ("plaquette text", "text: this is no gauge configuration"),
        ("plaquette cut", "cut: the file is cut short"),
        ("plaquette absent", "absent: "),
        ("plaquette .", "folder"),
    ] {
        folder.fails(&format!("qcd {line}"), 2, &[cause]);
    }
}

#[test]
fn check_follows_every_direction_of_a_sweep() {
    let folder = Folder::new();
    let shader = std::fs::read_to_string(repository("glsl/qcd/update.frag")).unwrap();
    let wrong_along_z = shader.replace("* beta * size;", "* beta * size * (mu == 2 ? 1.05 : 1.0);");
    folder.write("mine/qcd/update.frag", wrong_along_z);
    folder.fails("qcd generate --dims 6,2,4,6 --sweeps 2 --check --shaders mine", 1, &["heat bath's"]);
}
