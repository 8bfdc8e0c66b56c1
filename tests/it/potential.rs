//! `quadpass potential`.

use std::f64::consts::PI;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::support::{Folder, repository};

const METHODS: [&str; 5] =
    ["--method fft", "--method direct", "--kernel classic", "--backend cpu", "--backend cpu --method direct"];

fn number(report: &Value, key: &str) -> f64 {
    report[key].as_f64().unwrap_or_else(|| panic!("no {key} in {report}"))
}

/// The sum that the manual defines, for an array indexed `[z, y, x]`.
fn defining_sum(density: &[f64], [_, height, width]: [usize; 3], spacing: f64) -> Vec<f64> {
    let place = |index: usize| [index / width / height, index / width % height, index % width];
    let distance = |p: usize, q: usize| {
        let cells2: usize = place(p).iter().zip(place(q)).map(|(a, b)| a.abs_diff(b).pow(2)).sum();
        spacing * (cells2 as f64).sqrt()
    };
    let at = |p| {
        (0..density.len()).filter(|&q| q != p).map(|q| -density[q] * spacing.powi(3) / distance(p, q)).sum()
    };
    (0..density.len()).map(at).collect()
}

/// The header and the rows of a CSV file.
fn table(folder: &Folder, name: &str) -> (String, Vec<Vec<f64>>) {
    let text = String::from_utf8(folder.read(name)).unwrap();
    let rows = text.lines().skip(1).map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect());
    (text.lines().next().unwrap().to_owned(), rows.collect())
}

#[test]
fn every_method_gives_the_defining_sum_on_a_random_grid_and_for_a_mass_in_a_corner() {
    let (folder, shape, mut random) = (Folder::new(), [7, 10, 19], ChaCha8Rng::seed_from_u64(6));
    let noise: Vec<f64> = (0..7 * 10 * 19).map(|_| random.random_range(-1.0..1.0)).collect();
    let corner: Vec<f64> = (1..=noise.len()).map(|count| f64::from(count == noise.len())).collect();
    for density in [noise, corner] {
        folder.write_npy("density.npy", &[7, 10, 19], density.iter().copied());
        let exact = defining_sum(&density, shape, 0.5);
        let bound = 1e-5 * exact.iter().fold(0.0, |largest, value| value.abs().max(largest));
        for method in METHODS {
            let report =
                folder.json(&format!("potential density.npy --spacing 0.5 --out phi.npy --check {method}"));
            let (written_shape, potential) = folder.read_npy::<f64>("phi.npy");
            assert_eq!((&report["shape"], written_shape), (&json!(shape), vec![7, 10, 19]));
            assert_eq!(number(&report, "centre"), potential[(3 * 10 + 5) * 19 + 9]);
            assert_eq!(report["checked_cells"], density.len());
            assert!(potential.iter().zip(&exact).all(|(a, e)| (a - e).abs() <= bound), "{method}");
        }
    }
}

#[test]
fn the_classic_path_draws_a_pass_for_each_cell_with_mass_of_either_sign() {
    let folder = Folder::new();
    folder.write_npy("pair.npy", &[1, 1, 5], [2i8, 0, 0, -3, 0]);
    let output = folder.run("potential pair.npy --kernel classic --method fft --json").expect(0);
    assert!(output.stderr.contains("sums directly"));
    let report = output.json();
    assert_eq!((&report["passes"], &report["method"]), (&json!(2), &json!("direct")));
    assert!((number(&report, "centre") - 2.0).abs() < 1e-6);
}

#[test]
fn the_spheres_follow_the_papers_formulas() {
    let uniform = |r: f64| if r < 10.0 { 2.0 * PI * (r * r / 3.0 - 100.0) } else { -4e3 * PI / (3.0 * r) };
    let quadratic = |r: f64| if r < 10.0 { PI * (r.powi(4) / 5.0 - 1e4) } else { -4e5 * PI / (5.0 * r) };
    // The docs explain what is left: the missing cell and the stepped surface.
    let cases: [(_, &dyn Fn(f64) -> f64, _); 2] =
        [("uniform", &uniform, 0.011), ("quadratic", &quadratic, 0.02)];
    let folder = Folder::new();
    for (name, formula, bound) in cases {
        let report =
            folder.json(&format!("potential --density {name} --size 30 --axis z --profile profile.csv"));
        let (header, rows) = table(&folder, "profile.csv");
        assert_eq!((header.as_str(), rows.len(), rows[15][0]), ("z,potential,analytic,error", 30, 0.0));
        for row in &rows {
            let exact = formula(row[0].abs());
            assert!((row[1] - exact).abs() < bound * -formula(0.0), "{name}: {row:?}");
            assert!((row[2] - exact).abs() < 1e-9 && row[3] == row[1] - row[2], "{name}: {row:?}");
        }
        let finer = folder.json(&format!("potential --density {name} --size 45 --spacing 0.5"));
        assert!(number(&finer, "analytic_error") < 0.6 * number(&report, "analytic_error"), "{name}");
    }
}

#[test]
fn the_papers_sizes_run() {
    let folder = Folder::new();
    let report = folder.json("potential --density quadratic --size 121 --check");
    assert!(number(&report, "checked_cells") < 121f64.powi(3));
    // Memory grows with the cells, so this is N = 201 in a fifth of 4 GiB.
    assert!(number(&report, "gpu_bytes") < 80.0 * 121f64.powi(3));
    // The paper's radius would take a software driver most of a minute; `bench potential/fft` runs that.
    let report = folder.json("potential --size 201 --radius 1 --method direct");
    assert_eq!(report["shape"], json!([201, 201, 201]));
    assert!((number(&report, "centre") + 6.0).abs() < 1e-5);
}

#[test]
fn a_snapshot_is_deposited_about_its_centre_of_mass() {
    let folder = Folder::new();
    folder.write("pair.txt", "3 11 5 5 0 0 0\n1 7 5 5 0 0 0\n");
    for method in METHODS {
        let report = folder.json(&format!("potential pair.txt --size 13 --profile x.csv --check {method}"));
        assert!((number(&report, "centre") + 3.0 / 1.0 + 1.0 / 3.0).abs() < 1e-5, "{method}");
        assert!((number(&report, "spacing") - 0.5).abs() < 1e-9);
        assert_eq!(report["centre_position"], json!([10.0, 5.0, 5.0]));
        assert_eq!((number(&report, "mass"), number(&report, "mass_outside")), (4.0, 0.0));
        let (header, rows) = table(&folder, "x.csv");
        assert_eq!((header.as_str(), rows[6][0]), ("x,potential", 10.0));
    }
    folder.write_npy("pair.npy", &[2, 7], [3, 11, 5, 5, 0, 0, 0, 1, 7, 5, 5, 0, 0, 0]);
    let output = folder.run("potential pair.npy --size 4 --spacing 1 --centre 12,5,5 --json").expect(0);
    assert!(output.stderr.contains("outside the grid"));
    assert_eq!(number(&output.json(), "mass_outside"), 1.0);
    assert!((number(&output.json(), "centre") + 3.0).abs() < 1e-5);
}

#[test]
fn a_long_direct_sum_is_announced_before_it_starts() {
    let folder = Folder::new();
    for method in ["--kernel classic", "--method direct", "--backend cpu --method direct"] {
        let mut command = folder.command(&format!("potential --size 255 --radius 120 {method}"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let warning = lines.find(|line| line.starts_with("note:"));
        child.kill().unwrap();
        child.wait().unwrap();
        let warning = warning.unwrap();
        assert!(warning.contains("will take roughly") && warning.contains("--method fft"), "{warning}");
    }
}

#[test]
fn pictures_and_plots_are_written_and_change_nothing() {
    let folder = Folder::new();
    let run = "potential --density gaussian --size 9";
    folder.json(&format!("{run} --out plain.npy"));
    folder
        .json(&format!("{run} --out seen.npy --profile p.svg --image i.png --movie m.gif --picture-size 64"));
    assert_eq!(folder.read("plain.npy"), folder.read("seen.npy"));
    assert!(folder.read("i.png").starts_with(b"\x89PNG") && folder.read("m.gif").starts_with(b"GIF"));
    assert!(String::from_utf8(folder.read("p.svg")).unwrap().contains("grid − analytic"));

    // Beside a mass in the middle slice the potential is deepest, and on the mass itself it is 0.
    folder.write_npy("point.npy", &[3, 1, 3], [0, 0, 0, 1, 0, 0, 0, 0, 0]);
    folder.json("potential point.npy --out slice.png --backend cpu --method direct");
    let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read("slice.png"))).read_info().unwrap();
    let mut pixels = [0; 3];
    reader.next_frame(&mut pixels).unwrap();
    assert_eq!(pixels, [255, 0, 128]);
}

#[test]
fn a_gaussian_far_narrower_than_a_cell_is_a_point_mass() {
    Folder::new().json("potential --size 3 --density gaussian --spacing 1e50 --check");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let folder = Folder::new();
    folder.write_npy("holed.npy", &[1, 2, 2], [1.0, 2.0, f64::NAN, 4.0]);
    folder.write_npy("flat.npy", &[8, 8], [0f32; 64]);
    folder.write_npy::<f32>("empty.npy", &[2, 0, 2], []);
    folder.write_npy("cell.npy", &[1, 1, 1], [1f32]);
    let cases: [(&str, &[&str]); 10] = [
        ("holed.npy", &["holed.npy", "[0, 1, 0] is NaN"]),
        ("flat.npy", &["flat.npy", "(8, 8)", "3-D"]),
        ("empty.npy", &["empty.npy", "no cells"]),
        ("cell.npy --size 9", &["leave out --size"]),
        ("cell.npy --density gaussian", &["cannot be used with"]),
        ("--size 102 --minimum-limits", &["1024x1024", "largest size that fits is 101"]),
        ("--size 300 --minimum-limits --kernel classic", &["largest size that fits is 101"]),
        ("--size 646", &["--size", "1 to 645"]),
        ("--spacing 1e300", &["spacing", "1e50"]),
        ("--profile profile.txt", &[".csv or .svg"]),
    ];
    for (arguments, words) in cases {
        folder.fails(&format!("potential {arguments}"), 2, words);
    }
}

/// llvmpipe's textures are the process's memory, so a limit on that stands in for a small card.
#[test]
#[cfg(target_os = "linux")]
fn running_out_of_memory_names_a_size_that_fits() {
    let folder = Folder::new();
    let run =
        |size: &str| folder.run_within("-d 120000", &format!("potential --size {size} --device llvmpipe"));
    let complaint = run("140").expect(3).stderr;
    let size =
        complaint.split("fits is about ").nth(1).and_then(|rest| rest.split(' ').next()).expect(&complaint);
    assert!(size.parse::<u32>().unwrap() > 50, "{complaint}");
    run(size).expect(0);
}

#[test]
fn check_notices_a_periodic_image() {
    let folder = Folder::new();
    let shader = std::fs::read_to_string(repository("glsl/potential/green.frag")).unwrap();
    folder.write("mine/potential/green.frag", shader.replace("texel - negative * texels", "texel"));
    folder.fails(
        "potential --size 9 --radius 4 --check --shaders mine",
        1,
        &["differs from the CPU path", "cell ["],
    );
}

#[test]
fn check_judges_every_cell_of_a_large_grid() {
    let folder = Folder::new();
    let shader = std::fs::read_to_string(repository("glsl/potential/unpack.frag")).unwrap();
    let one_cell_lost =
        shader.replace("void main() {", "void main() { if (output_index() == 54321) discard;");
    folder.write("mine/potential/unpack.frag", one_cell_lost);
    folder.fails("potential --size 48 --radius 24 --check --shaders mine", 1, &["element 54321"]);
}

#[test]
fn a_centre_that_is_lost_in_the_ffts_rounding_gets_a_warning() {
    let folder = Folder::new();
    folder.write_npy("heavy.npy", &[1, 1, 5], [1.0, 0.0, 1e9, 0.0, 1.0]);
    assert!(folder.run("potential heavy.npy").expect(0).stderr.contains("--method direct"));
    let direct = folder.run("potential heavy.npy --method direct --json").expect(0);
    assert!(direct.stderr.is_empty() && (number(&direct.json(), "centre") + 1.0).abs() < 1e-6);
}

#[test]
fn the_manuals_table_of_errors_holds() {
    let (folder, page) = (Folder::new(), std::fs::read_to_string(repository("docs/potential.md")).unwrap());
    for (name, width) in [("uniform", 22.0), ("quadratic", 22.0), ("gaussian", 8.0)] {
        let row = page.lines().find_map(|line| line.strip_prefix(&format!("| {name} |"))).unwrap();
        for (cell, spacing) in row.split('|').zip([1.0, 0.5, 0.25]) {
            let flags = format!("--density {name} --spacing {spacing} --size {}", width / spacing + 1.0);
            let found = 100.0 * number(&folder.json(&format!("potential {flags}")), "analytic_error");
            let stated = cell.trim().trim_end_matches('%');
            let decimals = stated.split_once('.').map_or(0, |(_, decimals)| decimals.len());
            assert_eq!(format!("{found:.decimals$}"), stated, "{flags}");
        }
    }
}
