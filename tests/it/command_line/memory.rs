//! A size that the host cannot hold is refused with its need, and that much memory is then enough.

use crate::support::{Folder, Output};

/// The MiB that a refusal asks for, and those that it says are left.
fn need_and_free(output: &Output) -> Option<[u64; 2]> {
    let error = output.json()["error"].as_str()?.to_owned();
    let after = |words: &str| error.split_once(words)?.1.split(' ').next()?.parse().ok();
    Some([after("needs about ")?, after(" leaves ")?])
}

/// A sparse file of zeros.
fn zeros(folder: &Folder, name: &str, dtype: &str, count: u64) {
    let header = format!("{{'descr': '<{dtype}', 'fortran_order': False, 'shape': ({count},)}}\n");
    folder.write(name, [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes()].concat());
    let file = std::fs::File::options().write(true).open(folder.path(name)).unwrap();
    file.set_len(10 + header.len() as u64 + count * dtype[1..].parse::<u64>().unwrap()).unwrap();
}

#[test]
fn a_size_past_the_memory_is_refused_at_once_with_its_need() {
    let folder = Folder::new();
    zeros(&folder, "bytes.npy", "u1", 150 << 20);
    zeros(&folder, "floats.npy", "f4", 1 << 28);
    for line in [
        "grid poisson --size 8000",
        "grid heat --size 8000",
        "grid denoise --size 8000",
        "potential --size 400",
        "reduce bytes.npy",
        "reduce floats.npy",
        "sort floats.npy",
        "scan floats.npy",
        "qcd generate --dims 32,32,32,32",
        "qcd plaquette --dims 32,32,32,32",
        "qcd pion --dims 16,16,16,16 --kappa 0.1,0.11,0.12,0.13 --propagator p.npy",
        "life --soup 0.5 --size 30000",
        "nbody --plummer 4000000",
        "particles --count 8000000",
    ] {
        for limit in ["-v", "-d"] {
            let output =
                folder.run_within(&format!("{limit} 500000 -t 9"), &format!("{line} --backend cpu --json"));
            let [need, free] = need_and_free(&output).unwrap_or_else(|| panic!("{line}: {}", output.stderr));
            assert!(need > free && output.expect(2).stderr.contains(&format!("ulimit {limit}")), "{line}");
        }
    }
    for (line, code) in [
        ("run --size 8192", 3),
        ("life --image i.png --picture-size 8192", 2),
        ("grid poisson --size 4000", 2),
    ] {
        let output =
            folder.run_within("-d 500000 -t 9", &format!("{line} --device llvmpipe --json")).expect(code);
        assert!(need_and_free(&output).is_some(), "{line}");
    }
}

/// Raises the limit from `least` MiB by what each refusal finds missing, until the command runs to its end.
fn runs_in_what_it_asks_for(least: u64, lines: &[&str], flags: &str) {
    let folder = Folder::new();
    zeros(&folder, "floats.npy", "f4", 1 << 20);
    for line in lines {
        let run = |limit: u64| {
            folder.run_within(&format!("-d {} -t 20", limit << 10), &format!("{line} {flags} --json"))
        };
        let (mut limit, mut output) = (least, run(least));
        while let Some([need, free]) = need_and_free(&output) {
            limit += need - free;
            output = run(limit);
        }
        assert!(limit > least, "{line} is too small to be refused");
        assert!(output.json()["seconds"].is_number(), "{line} in {limit} MiB: {}", output.stderr);
    }
}

const RUNS: [&str; 10] = [
    "scan floats.npy",
    "sort floats.npy",
    "grid poisson --size 400 --max-iterations 1",
    "grid heat --size 700 --steps 1",
    "grid heat --size 400 --steps 1 --scheme implicit --max-iterations 1",
    "grid denoise --size 500 --steps 1",
    "qcd generate --dims 12,12,12,12 --sweeps 0 --out g.ildg",
    "qcd pion g.ildg --mass 1,2,3 --max-iterations 1",
    "particles --count 200000 --steps 1 --out p.npy",
    "life --soup 0.5 --size 3000 --steps 1",
];

#[test]
fn the_cpu_path_runs_in_the_memory_that_it_asks_for() {
    runs_in_what_it_asks_for(16, &RUNS, "--backend cpu");
    runs_in_what_it_asks_for(16, &["potential --size 70"], "--backend cpu");
}

#[test]
fn a_software_driver_runs_in_the_memory_that_it_asks_for() {
    runs_in_what_it_asks_for(64, &RUNS, "--device llvmpipe");
}

#[test]
fn a_table_past_the_memory_is_refused_while_it_is_read() {
    let folder = Folder::new();
    folder.write("many.txt", "1 0 0 0 0 0 0\n".repeat(300_000));
    let output = folder.run_within("-d 12000 -t 20", "nbody many.txt --backend cpu --json").expect(2);
    assert!(need_and_free(&output).is_some() && output.stderr.contains("the table"), "{}", output.stderr);
}

#[test]
fn a_pattern_that_outgrows_the_memory_stops_and_is_kept() {
    let folder = Folder::new();
    // Two gliders far apart, which fly further apart.
    folder.write("apart.rle", "3o$o$bo1500$1501bo$1502bo$1500b3o!");
    let line = "life apart.rle --steps 1000000 --backend cpu --out kept.rle --json";
    let report = folder.run_within("-d 22000 -t 20", line).expect(1).json();
    assert!(report["population"] == 10 && folder.path("kept.rle").exists(), "{report}");
}
