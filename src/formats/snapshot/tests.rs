use proptest::prelude::*;

use super::*;
use crate::formats::number_table::NumberTable;

const ROWS: [[f64; 7]; 2] = [[0.5, 1.5, -2.0, 3.0, 0.25, 0.0, -1e-3], [2.0, -1.0, 0.0, 4.5, 0.0, 7.0, 8.0]];

fn pair() -> Vec<Body> {
    ROWS.map(Body::from_row).to_vec()
}

fn complaint(bytes: impl AsRef<[u8]>) -> String {
    Snapshot::parse(bytes.as_ref()).unwrap_err().to_string()
}

fn saved(snapshot: &Snapshot, name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    snapshot.write(&folder.path().join(name)).unwrap();
    std::fs::read(folder.path().join(name)).unwrap()
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_bodies() {
    let plain = "0.5 1.5 -2 3 0.25 0 -1e-3\n2 -1 0 4.5 0 7 8\n";
    let with = |separator: &str| plain.replace(' ', separator);
    let extended = |end: &str| plain.replace('\n', &format!("{end}\n"));
    let saves = [
        plain.to_owned(),
        with("\t"),
        with("\t\t"),
        with(","),
        with(", "),
        with(";"),
        with(";").replace('.', ","),
        with("\t").replace('.', ","),
        plain.replace('.', ","),
        with(",").replace('\n', ",\n,,,,,,\n"),
        format!("\u{feff}{}", plain.replace('\n', "\r\n\r\n")),
        plain.replace('\n', "\r"),
        plain.replace('-', "\u{2212}"),
        plain.replace("-1e-3", "-1.0D-03"),
        plain.replace("-1e-3", "-0.1-002"),
        extended("  # a star"),
        format!("Cluster 47, run of 2007\n% a remark\n\n{plain}# the end"),
        format!("sep=;\nm;x;y;z;vx;vy;vz\n{}", with(";")),
        format!("#Mass_[Msun] x_[pc] y_[pc] z_[pc] vx_[km/s] vy_[km/s] vz_[km/s] Mass_0 Z\n{}", extended(" 1 2 3")),
        "-1 0.5 1.5 -2 3 0.25 0 -1e-3\n-1 2 -1 0 4.5 0 7 8".to_owned(),
        "Sun 0.5 1.5 -2 3 0.25 0 -1e-3\nEarth 2 -1 0 4.5 0 7 8".to_owned(),
        "# columns: x y z vx vy vz mass\n1.5 -2 3 0.25 0 -1e-3 0.5\n-1 0 4.5 0 7 8 2".to_owned(),
        ",V_z (km/s),\"Mass, kg\",pos_x,y,z,vx,vy,name\n0,-1e-3,\"0.5\",1.5,-2,3,0.25,0,\"a, b\"\n1,8,2,-1,0,4.5,0,7,c"
            .to_owned(),
    ];
    for text in &saves {
        let snapshot = Snapshot::parse(text.as_bytes()).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!((snapshot.time, snapshot.bodies), (0.0, pair()), "{text:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Snapshot::parse(&utf16).unwrap().bodies, pair());
}

#[test]
fn three_decimals_are_read_where_they_cannot_be_thousands() {
    for text in ["1.250 0 0 0 0 0 0", "1,2500;0;0;0;0;0;0", "1,250;0,125;0;0;0;0;0", "1.250;0;0;1.5;0;0;0"] {
        assert_eq!(Snapshot::parse(text.as_bytes()).unwrap().bodies[0].mass, 1.25, "{text}");
    }
}

#[test]
fn the_headers_of_acs_ph4_and_nemo_give_the_time() {
    let rows = "1 0.5 1.5 -2 3 0.25 0 -1e-3\n2 2 -1 0 4.5 0 7 8\n";
    let vectors = "1.5 -2 3\n-1 0 4.5\n0.25 0 -1e-3\n0 7 8\n";
    let layouts = [
        format!("2\n1.25\n{rows}"),
        format!("0\n2\n1.25\n{rows}"),
        format!("2\n3\n1.25\n0.5\n2\n{vectors}"),
        format!("2\n3\n1.25\n0.5 2\n{vectors}"),
    ];
    for text in layouts {
        assert_eq!(Snapshot::parse(text.as_bytes()).unwrap(), Snapshot::new(1.25, pair()), "{text:?}");
    }
}

#[test]
fn a_list_of_columns_overrides_the_layout() {
    let read = |list: &str| {
        Snapshot::from_input(Input::of(b"1.5 -2 3 0.25 0 -1e-3 0.5\n-1 0 4.5 0 7 8 2"), Some(&list.parse()?))
    };
    assert_eq!(read("x,y,z,vx,vy,vz,m").unwrap().value.bodies, pair());
    assert_eq!(read("_,y,x").unwrap().value.bodies[0].to_row(), [0.5, 3.0, -2.0, 0.0, 0.0, 0.0, 0.0]);
    for (list, cause) in
        [("x,x", "twice"), ("x,speed", "`speed`"), ("m", "no `x`"), ("_,_,_,_,_,_,_,x", "are 7")]
    {
        let error = read(list).unwrap_err().to_string();
        assert!(error.contains(cause), "{list}: {error}");
    }
}

#[test]
fn what_is_wrong_or_ambiguous_is_named_with_its_line() {
    let cases = [
        ("", "empty"),
        ("m x y z vx vy vz\n", "no line is a row"),
        ("1 0 0 0 0 0 0\n\n1 nan 0 0 0 0 0", "line 3, column 2: `nan`"),
        ("1 0 0 0 0 0 1e999", "line 1, column 7"),
        ("1,0,,0,0,0,0\n1,0,0,0,0,0,0", "line 1, column 3: the cell is empty"),
        ("#DIV/0!,0,0,0,0,0,0\n1,0,0,0,0,0,0", "line 1, column 1"),
        ("1,0,#N/A,0,0,0,0", "`#N/A`"),
        ("1 0 0 0 0 0 0\n-1 0 0 0 0 0 0", "line 2: the mass -1 is negative"),
        ("1 0 0 0 0 0 0\n1 0 0 0", "line 2 has 4 columns"),
        ("3\n0\n1 0 0 0 0 0 0", "promises 3 bodies, but 1 follow"),
        ("2\n3\n0\n1\n1\n0 0 0", "promises 2 bodies"),
        ("1;1,234;0.5;0;0;0;0", "decimals or thousands"),
        ("1;0;0;0;0;0;0\n1.250;-12.000;0;0;0;0;0", "line 2: the mark in `1.250`"),
        ("\"1,250\",0,0,0,0,0,0", "write `1,2500`"),
        ("1\u{a0}250\t0\t0\t0\t0\t0\t0", "line 1, column 1"),
        ("0.5 0 0 0 0 0 0 0.1", "not an id"),
        ("1 2 3 4 5 6", "6 columns"),
        ("t,x,y,z,vx,vy,vz\n1,0,0,0,0,0,0", "no column `m`"),
        ("m x y z vx vy vz\n1 1 0 0 0 0 0 0", "names 7 columns"),
        ("x,m,x,y,z,vx,vy,vz\n1,1,0,0,0,0,0,0", "two columns"),
        ("1 0\0 0", "offset 3"),
    ];
    for (text, cause) in cases {
        assert!(complaint(text).contains(cause), "{text:?}: {}", complaint(text));
    }
}

#[test]
fn tipsy_is_read_in_both_byte_orders_and_refused_when_cut_short() {
    let bodies = vec![Body::from_row(ROWS[1]); 3];
    let mut little = 2.5_f64.to_le_bytes().to_vec();
    little.extend([3, 3, 1, 1, 1, 0x7f8b].into_iter().flat_map(i32::to_le_bytes));
    for words in [12, 9, 11] {
        little.extend((0..words).flat_map(|i| (*ROWS[1].get(i).unwrap_or(&9.0) as f32).to_le_bytes()));
    }
    let snapshot = Snapshot::parse(&little).unwrap();
    assert_eq!(snapshot, Snapshot::new(2.5, bodies));
    assert_eq!(Snapshot::parse(&saved(&snapshot, "a.tipsy")).unwrap(), snapshot);
    assert_eq!(Snapshot::parse(&[&little[..28], &little[32..]].concat()).unwrap(), snapshot);
    assert!(complaint(&little[..little.len() - 4]).contains("offset 156"));
    little[8..12].copy_from_slice(&i32::MAX.to_le_bytes());
    little[16..20].copy_from_slice(&(i32::MAX - 2).to_le_bytes());
    assert!(complaint(&little).contains("limit"));
}

#[test]
fn too_many_bodies_are_refused_from_the_start_of_the_file() {
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({}, 7)}}\n", MAX_BODIES + 1);
    let npy = [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes()].concat();
    let tipsy =
        [0, 0, MAX_BODIES as u32 + 1, 3, 0, MAX_BODIES as u32 + 1, 0, 0].map(u32::to_be_bytes).concat();
    for start in [npy, tipsy] {
        let error = complaint(start);
        assert!(error.contains("4194305 bodies are more than the limit"), "{error}");
    }
}

#[test]
fn too_wide_a_table_and_too_long_a_tipsy_file_are_refused() {
    assert!(complaint("1.5,".repeat(MAX_COLUMNS)).contains("there are 4096 columns"));
    assert!(complaint("1.5,".repeat(MAX_COLUMNS + 1)).contains("more than 4096 columns"));
    assert!(complaint(saved(&Snapshot::new(0.0, pair()), "a.tipsy").repeat(2)).contains("not standard"));
}

#[test]
fn only_rows_count_towards_the_limit_of_a_table() {
    let text = "Cluster 47, run of 2007\n# 1 2 3\n3\n1 2 3\n\n# more\n4 5 6\n7 8 0\n";
    let read = |most| NumberTable::open(Input::of(text.as_bytes()))?.rows(&[None; 7], most, |_, _| Ok(()));
    assert!(read(3).is_ok());
    assert_eq!(read(2).unwrap_err().to_string(), "line 8: the table is past the limit of 2 rows");
}

#[test]
fn tipsy_refuses_what_it_cannot_hold() {
    let folder = tempfile::tempdir().unwrap();
    let galaxy = Snapshot::new(0.0, vec![Body { mass: 2e42, ..Body::default() }]);
    assert!(galaxy.write(&folder.path().join("a.tipsy")).unwrap_err().to_string().contains("body 1"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn text_csv_and_npy_lose_nothing(
        rows in prop::collection::vec(prop::array::uniform7(prop::num::f64::NORMAL | prop::num::f64::ZERO), 1..4),
        name in prop::sample::select(&["a.txt", "a.csv", "a.npy"]),
    ) {
        let bodies = rows.iter().map(|&row| Body { mass: row[0].abs(), ..Body::from_row(row) }).collect();
        let snapshot = Snapshot::new(if name == "a.txt" { rows[0][1] } else { 0.0 }, bodies);
        prop_assert_eq!(Snapshot::parse(&saved(&snapshot, name)).unwrap(), snapshot);
    }

    #[test]
    fn any_jumble_of_cells_is_refused_or_gives_sound_bodies(text in "([-0-9.,;ed\t\"#mxyzv]{1,3}[ \n]){0,24}") {
        if let Ok(snapshot) = Snapshot::parse(text.as_bytes()) {
            prop_assert!(!snapshot.bodies.is_empty() && snapshot.time.is_finite());
        }
    }
}
