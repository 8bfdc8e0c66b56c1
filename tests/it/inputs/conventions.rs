//! What NumPy, Golly, Grid and terminals expect.

use crate::support::{Folder, Output};

fn npy(dtype: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), data].concat()
}

#[test]
fn arrays_from_python_2_and_pillow_are_read() {
    let folder = Folder::new();
    folder.write("long.npy", npy("=f8", "(3L,)", &[1.0, 2.0, 4.0].map(f64::to_ne_bytes).concat()));
    assert_eq!(folder.json("reduce long.npy --backend cpu")["value"], 7.0);
    folder.write("bool.npy", npy("|b1", "(3, 3)", &[0, 255, 0, 0, 255, 0, 0, 255, 0]));
    assert_eq!(folder.json("life bool.npy --steps 0 --backend cpu")["population"], 3);
}

#[test]
fn a_mesh_with_continued_lines_is_the_same_mesh() {
    let folder = Folder::new();
    let scene = "version = 1\ncount = 8\n[[block]]\nmin = [0.1, 0.1, 0.1]\nmax = [0.4, 0.9, 0.4]\n";
    folder.write("scene.toml", format!("{scene}[mesh]\nfile = \"mesh.obj\"\nresolution = 8\n"));
    let state = |apex: &str| {
        folder.write(
            "mesh.obj",
            format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nv {apex}\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"),
        );
        folder.json("particles scene.toml --steps 1 --out a.npy --backend cpu");
        folder.read("a.npy")
    };
    assert!(state("0 0 \\\n 1") == state("0 0 1") && state("0 0 1") != state("0 0 2"));
}

#[test]
fn an_rle_with_no_end_gets_a_note() {
    let folder = Folder::new();
    for (end, is_noted) in [("3o!", false), ("", true), ("\n#C cut here!", true)] {
        folder.write("a.rle", format!("x = 3, y = 3\nbo$2bo${end}"));
        let stderr = folder.run("life a.rle --steps 0 --backend cpu").expect(0).stderr;
        assert_eq!(stderr.contains("a.rle: the RLE does not end in `!`"), is_noted, "{stderr}");
    }
}

#[test]
fn a_png_has_white_cells_or_for_golly_black_ones() {
    let folder = Folder::new();
    let first_row = |pattern: &str, flag: &str| {
        folder.write("a.rle", pattern);
        folder.json(&format!("life a.rle --steps 0 --out a.png --backend cpu {flag}"));
        let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read("a.png"))).read_info().unwrap();
        reader.next_row().unwrap().unwrap().data()[0] >> 4
    };
    assert_eq!(first_row("ob2o!", ""), 0b1011);
    assert_eq!(first_row("ob2o!", "--black-cells"), 0b0100);
    assert_eq!(first_row("b!", "--black-cells"), 0b1111);
    folder.fails("life --out a.rle --black-cells", 2, &[".png"]);
}

#[test]
fn a_chain_goes_on_at_the_beta_of_its_start_through_any_conversion() {
    let folder = Folder::new();
    let generate = |flags: &str| {
        folder.run(&format!("qcd generate --dims 2,2,2,2 --backend cpu --json {flags}")).expect(0)
    };
    generate("--beta 6.2 --seed 7 --sweeps 1 --out a.ildg");
    folder.json("qcd convert a.ildg --out b.nersc");
    generate("--start b.nersc --sweeps 0 --out c.ildg");
    for start in ["a.ildg", "b.nersc", "c.ildg"] {
        let output = generate(&format!("--start {start} --sweeps 1"));
        assert_eq!(
            (&output.json()["beta"], &output.json()["seed"], &*output.stderr),
            (&6.2.into(), &8.into(), "")
        );
    }
    let changed = generate("--start a.ildg --sweeps 1 --beta 5 --seed 7").stderr;
    assert!(
        changed.contains("made at beta 6.2, and goes on at 5") && changed.contains("seed 7 too"),
        "{changed}"
    );
    generate("--sweeps 0 --out free.ildg");
    assert!(
        generate("--start free.ildg --sweeps 1")
            .stderr
            .contains("does not record its beta, and goes on at 5.7")
    );
}

#[test]
fn no_escape_code_in_a_path_or_a_file_reaches_the_terminal() {
    let folder = Folder::new();
    folder.write("scene.toml", "version = 1\ncount = 1\n[[block]]\nmin = [0, 2, 0]\nmax = [1, 3, 1]\n[mesh]\nfile = \"\\u001b[2J\\u009b.obj\"\n");
    #[cfg(unix)]
    folder.write("\x1b[2J.rle", "2o");
    for line in [
        "particles scene.toml --backend cpu",
        "particles scene.toml --backend cpu --json",
        "life \x1b[2J.rle --steps 0 --backend cpu",
        "nbody \x1b]0;title\x07\u{202e}",
        "life --topology \x1b[2J\u{9b}",
    ] {
        // The variable makes clap write as it does to a terminal.
        let Output { stdout, stderr, .. } = Output::of(folder.command(line).env("CLICOLOR_FORCE", "1"));
        let printed = stdout + &stderr;
        assert!(printed.contains("\\u00"), "{line:?}: {printed:?}");
        assert!(!printed.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'), "{printed:?}");
    }
    let report = folder.run("particles scene.toml --backend cpu --json").expect(2).json();
    assert!(report["error"].as_str().unwrap().contains("\x1b[2J\u{9b}.obj"));
}
