//! Tables of bodies and of particles.

use quadpass::snapshot::Snapshot;
use quadpass::systems::particles::parse_state;
use serde_json::Value;

use crate::support::{Folder, Output};

const PAIR: &str = "1 0.5 1 0.25 0.1 0.2 0\n2 1.5 0 0.75 0 0.1 0.3\n";
const NAMED: &str = "name,m,x,y,z,vx,vy,vz\n";
const PLANETS: &str = "Earth,1,1,0,0,0,30,0\nMars,0.1,1.5,0,0,0,25,0\n";
const SUN: &str = "Sun,1000,0,0,0,0,0,0\n";

fn nbody(text: &str, flags: &str) -> Output {
    let folder = Folder::new();
    folder.write("table", text);
    folder.run(&format!("nbody table --until 0 --backend cpu --json {flags}"))
}

#[track_caller]
fn assert_energy(report: &Value, rebound: f64) {
    assert!((report["energy_initial"].as_f64().unwrap() - rebound).abs() < 1e-9, "{report}");
}

fn masses(text: &str) -> Result<Vec<f64>, String> {
    let snapshot = Snapshot::parse(text.as_bytes()).map_err(|error| error.to_string())?;
    Ok(snapshot.bodies.iter().map(|body| body.mass).collect())
}

#[test]
fn each_layout_gives_the_same_pair_and_is_named_in_the_report() {
    let mcluster = "#Mass_[Msun]\tx_[pc]\t\t\ty_[pc]\t\t\tz_[pc]\t\t\tvx_[km/s]\t\tvy_[km/s]\t\tvz_[km/s]\n";
    let nemo = "1\n2\n0.5 1 0.25\n1.5 0 0.75\n0.1 0.2 0\n0 0.1 0.3\n";
    let mass_last = "x0,y0,z0,vx0,vy0,vz0,m\n0.5,1,0.25,0.1,0.2,0,1\n1.5,0,0.75,0,0.1,0.3,2\n";
    for (text, layout) in [
        (PAIR.to_owned(), "m,x,y,z,vx,vy,vz (by default)"),
        (mass_last.to_owned(), "x,y,z,vx,vy,vz,m (named on line 1)"),
        (format!("0 1 2 3 4 5 6\n{PAIR}").replace(' ', ","), "m,x,y,z,vx,vy,vz (by default)"),
        (mcluster.to_owned() + &PAIR.replace(' ', "\t"), "m,x,y,z,vx,vy,vz (named on line 1)"),
        (format!("m x y z vx vy vz\n- --- ---\n{PAIR}"), "m,x,y,z,vx,vy,vz (named on line 1)"),
        (format!("0 2 0.0\n{PAIR}"), "m,x,y,z,vx,vy,vz (by default); N on line 1, t on line 1"),
        (format!("2 0.0\n{PAIR}"), "m,x,y,z,vx,vy,vz (by default); N on line 1, t on line 1"),
        (format!("2\n3\n0.0\n{nemo}-1.3\n-0.7\n"), "NEMO"),
        (format!("2 3 0.0\n{nemo}-1.3\n-0.7\n1 2 3\n4 5 6\n"), "NEMO"),
    ] {
        let report = nbody(&text, "").expect(0).json();
        assert_eq!((&report["bodies"], &report["layout"]), (&2.into(), &layout.into()), "{text}");
        assert_energy(&report, -1.208_333_333_3);
    }
}

#[test]
fn pandas_numbered_header_is_no_body_beside_an_index_or_further_down() {
    let (header, rows) = ("0,1,2,3,4,5,6\n", "3,1,0,0,0,0,0,0\n7,2,1,0,0,0,0,0\n");
    for index in ["", "id", "Unnamed: 0"] {
        assert_eq!(masses(&format!("{index},{header}{rows}")), Ok(vec![1.0, 2.0]), "{index}");
    }
    let appended = format!("{header}{}", PAIR.replace(' ', ",")).repeat(2);
    assert!(masses(&appended).unwrap_err().contains("line 4 repeats the header"));
}

#[test]
fn rows_past_the_limit_are_counted_before_any_is_converted() {
    // Converting the rows in turn would stop at line 1001.
    let text = "1 2 3\n".repeat(1000) + "1 2 x\n# 1 2 3\n\n" + &"1 2 3\n".repeat(1 << 22);
    let complaint = nbody(&text, "--columns x,y,z").expect(2).stderr;
    assert!(complaint.contains("line 4194307: the table is past the limit of 4194304 rows"), "{complaint}");
}

#[test]
fn a_table_of_several_megabytes_keeps_every_row_in_order() {
    let row = |mass| format!("{mass} 0 0 0 0 0 0{:1000}\r\n", "");
    let text: String = (1..3000).map(row).collect();
    assert_eq!(masses(&text), Ok((1..3000).map(f64::from).collect()));
    assert!(masses(&(text + "1 0 0 0 0 0 x")).unwrap_err().contains("line 3000, column 7"));
}

#[test]
fn whole_masses_before_an_eighth_column_are_no_ids() {
    let text = "5 0.5 1 0.25 0.1 0.2 0 0.01\n3 1.5 0 0.75 0 0.1 0.3 0.01\n";
    assert!(nbody(text, "").expect(2).stderr.contains("--columns m,x,y,z,vx,vy,vz,_"));
    assert_energy(&nbody(text, "--columns m,x,y,z,vx,vy,vz,_").expect(0).json(), -9.725);

    let folder = Folder::new();
    folder.write_npy("a.npy", &[2, 8], text.split_whitespace().map(|cell| cell.parse::<f64>().unwrap()));
    folder.fails("nbody a.npy --backend cpu", 2, &["not an id"]);
}

#[test]
fn what_could_be_meant_otherwise_gets_a_note() {
    let radius = "2\n3e11\n0 0 0 0 2e30 star\n1.5e11 0 0 3e4 6e24 planet\n";
    for (text, flags, note) in [
        (radius.to_owned(), "--columns x,y,vx,vy,m", "on line 2 is taken for the time"),
        (format!("0 1 2 3 4 5 6\n{PAIR}"), "", "line 1 numbers the columns"),
        (format!("1 2 3 4 5 6 7\n{PAIR}"), "", "line 1 could number the columns"),
        (format!("1 2 3 4 5 6 0\n{PAIR}"), "", "line 1 could number the columns"),
        (format!("# pos(3) vel(3) mass\n{PAIR}"), "", "the mass is taken to come first"),
        (format!("{PAIR}#3 0 0 0 0 0 0\n"), "", "line 3 is like a row, but is a comment"),
        (
            "1 1 0 0 0 0 0 0\n2 1 1 0 0 0 0 0\n".to_owned(),
            "",
            "taken for ids; if it holds masses, give --columns",
        ),
        ("1 1 0 0 0 0 0\n1 2 0 0 0 0 0\n2 3 0 0 0 0 0\n".to_owned(), "", "line 3 is the sum"),
    ] {
        let stderr = nbody(&text, flags).expect(0).stderr;
        assert!(stderr.contains(note), "{text}: {stderr}");
    }
    assert_eq!(
        nbody(&format!("# Figure eight orbit of Chenciner and Montgomery\n{PAIR}"), "").expect(0).stderr,
        ""
    );
}

#[test]
fn no_name_makes_a_row_vanish() {
    for name in ["Star #1", "#2", "\"Sun,\nour star\"", "\"# 1\"", "Gliese 581 #2", "", "5\" disc", "47"] {
        let row = SUN.replace("Sun", name);
        for header in [NAMED, ""] {
            let first = format!("{header}{row}{PLANETS}");
            // With no header, a number before any name could be a mass.
            if (header, name) != ("", "47") {
                assert_eq!(masses(&first), Ok(vec![1000.0, 1.0, 0.1]), "{first}");
            }
            let later = format!("{header}{PLANETS}{row}");
            assert_eq!(masses(&later), Ok(vec![1.0, 0.1, 1000.0]), "{later}");
        }
    }
    assert_eq!(masses("#1,5,0,0,0,0,0,0\n#2,3,1,0,0,0,0,0\n"), Ok(vec![5.0, 3.0]));
    assert_eq!(masses("Star 1\t5\t0\t0\t0\t0\t0\t0\nStar 2\t3\t1\t0\t0\t0\t0\t0\n"), Ok(vec![5.0, 3.0]));
}

#[test]
fn a_line_that_is_neither_row_nor_comment_is_refused_by_its_number() {
    for (text, cause) in [
        (format!("{NAMED}Sun,1000,,,,,,\n{PLANETS}"), "line 2, column 3: the cell is empty"),
        (format!("Sun,1000,,,,,,\n{PLANETS}"), "line 1, column 3"),
        (format!("Sun,,,,,,,\n{PLANETS}"), "line 1, column 2"),
        (format!("Sun,1000\n{PLANETS}"), "line 1 has 2 columns"),
        (format!("{NAMED}Inner planets\n{PLANETS}"), "line 2 has 1 columns"),
        (format!("{NAMED}2,0\n{PLANETS}"), "line 2 has 2 columns"),
        (format!("{NAMED}{SUN}{PLANETS}Total,1001.1,2.5,0,0,0,55,0\n"), "line 5 is called \"Total\""),
        (format!("{NAMED}{SUN}{PLANETS},1001.1,2.5,0,0,0,55,0\n"), "line 5 is the sum"),
        (format!("{NAMED}#{SUN}{PLANETS}"), "line 2 could be a comment, or a row"),
        (format!("{NAMED}\"{SUN}{PLANETS}"), "line 2 opens a quote"),
        (format!("{NAMED}\"{SUN}\"{PLANETS}"), "line 2 has a row of numbers inside quotes"),
        (format!("a b c d e f g\n{PAIR}"), "line 1: the header has no column `m`"),
        (format!("# q1 q2 q3 p1 p2 p3 mass\n{PAIR}"), "line 1: the header has no column `x`"),
        (format!("x y z vx vy vz\n{PAIR}"), "line 1: the header names 6 columns"),
    ] {
        let error = masses(&text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
    let unknown = format!("a b c d e f g\n{PAIR}");
    assert!(nbody(&unknown, "").expect(2).stderr.contains("or give --columns"));
    assert_eq!(nbody(&unknown, "--columns m,x,y,z,vx,vy,vz").expect(0).json()["bodies"], 2);
}

#[test]
fn a_state_of_particles_keeps_the_same_rules() {
    let rows =
        |text: &str| parse_state(text.as_bytes()).map(|rows| rows.len()).map_err(|error| error.to_string());
    assert_eq!(rows("0,1,2\n0.5,1,0\n1,1,0\n"), Ok(2));
    assert_eq!(rows("name,x,y,z\nBall #1,0,1,0\n#2,1,1,0\n"), Ok(2));
    for (text, cause) in [
        ("a,b,c\n0,1,0\n", "line 1: the header"),
        ("x,y,z\n1,,\n0,1,0\n", "line 2, column 2"),
        ("2 5\n0 1 0\n1 1 0\n", "line 1 has fewer columns"),
        ("name,x,y,z\na,0,1,0\nb,1,1,0\nSum,1,2,0\n", "line 4"),
    ] {
        assert!(rows(text).unwrap_err().contains(cause), "{text}: {:?}", rows(text));
    }
    let folder = Folder::new();
    folder.write("a.csv", "z,y,x\n0,1,0\n0.1,1,0\n");
    let report = folder.json("particles --state a.csv --steps 0 --backend cpu");
    assert_eq!(report["layout"], "z,y,x (named on line 1)");
}
