use std::io::Write;

use proptest::prelude::*;

use super::*;
use crate::systems::life::Topology;
use crate::systems::life::rule::Rule;
use crate::systems::life::soup::soup;
use crate::testing::seeded;

const GLIDER: [[i64; 2]; 5] = [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]];

fn parsed(text: impl AsRef<[u8]>) -> Pattern {
    Pattern::parse(text.as_ref()).unwrap()
}

fn cells(text: impl AsRef<[u8]>) -> Vec<[i64; 2]> {
    parsed(text).live_cells().collect()
}

fn refusal(text: impl AsRef<[u8]>) -> String {
    Pattern::parse(text.as_ref()).unwrap_err().to_string()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// The same glider at the same place.
const FORMS: &[&str] = &[
    "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "bo$2bo$3o!",
    "x=3,y=3\nbo$2bo$3o",
    "x = 2000000000, y = 100000, h = 0, rule = B3/S23, v = 0\nbo$2bo$3o!",
    "#CXRLE Pos = -1, 0 Gen = 0\nx = 4, y = 3\n2bo$3bo$b3o!",
    "\n\n  x = 3, y = 3, rule = Life,\nbo$2bo$3o! and then some text\n#C more",
    "#N Glider\n#P 5 5\n#R 7 7\nx = 3, y = 3\nbo$\n#C a comment among the cells\n\n2bo$ 3o!",
    "#P 5 5\nx = 3, y = 3\nbo$2bo$3o!",
    "#CXRLE Pos=-10,0 Gen=0 Other=1\nx = 13, y = 3\n1\n1bo$12\nbo$10b3o!",
    "#C Golly takes a late #CXRLE for a comment.\n#CXRLE Pos=9,9\nx = 3, y = 3\nbo$2bo$3o!",
    "x = 3, y = 3, rule = LifeHistory\nBAB$D.C$EAA!",
    "x = 3, y = 3\nbx$2by$3o!",
    "!Name: Glider\n!\n.O.\n..O\nOOO\n",
    ".*\n..*\n***",
    " *\n  *\n***\n\n\n",
    "#Life 1.05\n#D A glider\n#N\n#P 0 2\n***\n#P 1 0\n*\n.*\n",
    "#P 0 0\n.*\n..*\n***",
    "#Life 1.06\n2 2\n1 0\n2\t1\n0 2\n1 2\n",
    "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "[M2]\n#R LifeHistory\n1 0 0 0 1\n1 0 2 1 3\n1 1 0 5 0\n2 0 0 1 0\n2 2 3 0 0\n3 0 4 0 5\n",
];

#[test]
fn every_form_gives_the_same_glider_however_it_is_saved() {
    for form in FORMS {
        let utf16 = format!("\u{feff}{form}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved = [
            form.as_bytes().to_vec(),
            form.replace('\n', "\r\n").into_bytes(),
            form.replace('\n', "\r").into_bytes(),
            form.replace('\n', "\r\r\n").into_bytes(),
            form.replace('\n', " \t\n").into_bytes(),
            format!("\u{feff}{form}").into_bytes(),
            format!("{form}\x1a").into_bytes(),
            utf16,
            gzip(form.as_bytes()),
        ];
        for bytes in saved {
            assert_eq!(cells(&bytes), GLIDER, "{:?}", String::from_utf8_lossy(&bytes));
            assert_eq!(parsed(&bytes).rule(), "B3/S23");
        }
    }
}

#[test]
fn rules_and_generations_are_found_where_each_format_keeps_them() {
    let cases = [
        ("#r 23/36\nx = 1, y = 1\no!", "B36/S23", 0),
        ("#r 23/36\nx = 1, y = 1, rule = B2/S:t20\no!", "B2/S:T20,20", 0),
        ("#CXRLE Pos=0,0 Gen=3480106827776\nx = 1, y = 1\no!", "B3/S23", 3_480_106_827_776),
        ("#Life 1.05\n#R B234\n#P\n**", "B234/S", 0),
        ("[M2]\n#R B36/S23:P40,30\n#G 12\n*$\n4 0 0 0 1", "B36/S23:P40,30", 12),
    ];
    for (text, rule, generation) in cases {
        assert_eq!((parsed(text).rule().as_str(), parsed(text).generation()), (rule, generation));
    }
}

#[test]
fn a_pattern_with_no_position_is_centred_on_a_bounded_grid() {
    let on_grid = |text: &str| {
        let overrides = Overrides { size: Some([9, 8]), ..Overrides::default() };
        Pattern::parse_with(text.as_bytes(), &overrides).unwrap().live_cells().next().unwrap()
    };
    assert_eq!(on_grid("x = 7, y = 4\no!"), [-3, -2]);
    assert_eq!(on_grid("x = 1, y = 1\n5o$o!"), [-2, -1], "a header that is too small");
    assert_eq!(on_grid("4o!"), [-2, 0], "no header");
    assert_eq!(on_grid("O....\n\n.....\n....O"), [-2, -2], "plaintext, with a blank row");
    assert_eq!(on_grid("#CXRLE Pos=4,3\nx = 1, y = 1\no!"), [4, 3]);
    assert_eq!(on_grid("#Life 1.06\n-4 -4"), [-4, -4]);
}

#[test]
fn overrides_replace_what_could_not_be_run() {
    let overrides = Overrides { rule: Some("23/36".into()), size: None, topology: Some(Topology::Plane) };
    let pattern = Pattern::parse_with(b"x = 1, y = 1, rule = B2-a/S12:K8*,6\no!", &overrides).unwrap();
    assert_eq!(pattern.rule(), "B36/S23:P8,6");
}

#[test]
fn junk_and_excess_are_refused_with_the_place_and_the_cause() {
    let cases = [
        ("<html>404</html>", "line 1, column 1: expected RLE"),
        ("hello", "line 1, column 1: expected a Life pattern"),
        ("x = 3, y = 1\r\n\r\n o%o!", "line 3, column 3: expected RLE"),
        ("x = 3, z = 1\no!", "line 1, column 8: expected `y`, found 'z'"),
        ("x = -3, y = 1\no!", "line 1, column 5: expected a width"),
        ("x = 3, y = 1\no2", "line 2, column 3: the file ends after a count"),
        ("x = 3, y = 1\n0o!", "count of 0"),
        ("x = 3, y = 1\nAB!", "line 2, column 2: a cell has state 2"),
        ("x = 3, y = 1\npA!", "state 25"),
        ("x = 3, y = 1, rule = LifeHistory\nAF!", "state 6"),
        ("x = 3, y = 1, rule = 345/2/4\nABC!", "line 1, column 22: 345/2/4 is a Generations rule"),
        ("x = 1, y = 1, rule = B03/S23\no!", "B0 rule"),
        ("x = 1, y = 1, rule = B03/S23:T0,8\no!", "B0 rule"),
        ("x = 30000, y = 1, rule = B3/S23:P64,64\n30000o!", "is 30000x1, with its top left at (-15000, 0)"),
        ("#CXRLE Pos=4,0\nx = 1, y = 1, rule = B3/S23:T8,8\no!", "does not fit on the 8x8 torus"),
        ("x = 99999999999999999999, y = 1\no!", "a width is past the limit"),
        ("x = 70000, y = 70000\no69999$69999bo!", "70000x70000, past the limit"),
        ("x = 3, y = 1 junk\no!", "line 1, column 18: expected `=`"),
        ("99999999999999999999o!", "a run count is past the limit"),
        ("1000000b1000000bo!", "past the limit of 1048576 cells a side"),
        ("o1000000$1000000bo!", "1000001x1000001, past the limit"),
        ("#CXRLE Gen=99999999999999999999\no!", "a generation is past the limit"),
        ("#Life 1.06\n0 0\n-1000000000000000000 1000000000000000000", "past the limit"),
        ("#Life 1.05\n#P 1152921504606846976 0\n.*", "cells from the origin"),
        ("#Life 1.06\n0 0 0", "line 2, column 5: expected the end of the line"),
        ("#Life 1.05\n#P 0 0\n.*x", "line 3, column 3"),
        ("[M2]\n*$\n4 1 2 0 0", "line 3, column 5: node 2 is used before it is defined"),
        ("[M2]\n*$\n5 1 0 0 0", "node 1 is not of level 4"),
        ("[M2]\n*********$", "line 2, column 9: a leaf has more than 8x8 cells"),
        ("[M2]\n61 0 0 0 0", "a node's level is past the limit"),
        ("#MCell 4.00\n#GAME Generations\n#L A", "MCell file (Generations)"),
        ("PK\x03\x04", "zip archive"),
        (" \n", "nothing in it"),
        ("#C no cells", "only comments"),
    ];
    for (text, cause) in cases {
        assert!(refusal(text).contains(cause), "{text:?}: {}", refusal(text));
    }
}

#[test]
fn a_macrocell_of_astronomical_size_is_refused_from_its_tree_alone() {
    let doublings: String = (4..=60).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    assert!(refusal(format!("[M2]\n*$\n{doublings}")).contains("past the limit"));
    assert!(refusal(format!("[M2]\n{}", "*\n".repeat(1_000_001))).contains("limit of 1000000 nodes"));
}

#[test]
fn a_long_file_that_states_no_size_or_too_large_a_one_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (header, row, cause) in
        [("", ".O.\n", "states no size"), ("x = 70000, y = 70000\n", "bo$\n", "70000x70000, past")]
    {
        std::fs::write(&file, header.to_owned() + &row.repeat(20_000)).unwrap();
        file.as_file().set_len(MAX_STREAM_BYTES + 1).unwrap();
        assert!(Pattern::read(file.path(), &Overrides::default()).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn a_gzip_bomb_and_a_cut_stream_are_refused() {
    let bomb = gzip(&[b'b'; 1 << 20]).repeat(4096);
    assert!(refusal(bomb).contains("limit of 128 MiB"));
    let whole = gzip(FORMS[0].as_bytes());
    assert!(refusal(&whole[..whole.len() - 5]).contains("damaged"));
}

#[test]
fn rle_is_written_as_golly_writes_it() {
    let text = "#CXRLE Pos=-7,3 Gen=9\nx = 14, y = 4, rule = B36/S23:T40,30\n2bo$o11b2o2$3o!\n";
    let mut written = Vec::new();
    rle::write(&parsed(text), &mut written).unwrap();
    assert_eq!(String::from_utf8(written).unwrap(), text);
}

fn patterns() -> impl Strategy<Value = Pattern> {
    let topology = prop_oneof![Just(Topology::Plane), Just(Topology::Torus), Just(Topology::Unbounded)];
    let place = (-1i64 << 40..1 << 40, -99i64..99);
    let cells = (1i64..150, 1i64..20, prop_oneof![Just(0.0), Just(0.01), Just(1.0), 0.0..1.0], any::<u64>());
    (topology, place, cells, 0u16..512, 0u16..512, 0u64..1 << 62).prop_map(
        |(topology, place, (width, height, density, seed), birth, survival, generation)| {
            let size = I64Vec2::new(width, height);
            let (rect, birth) = match topology {
                Topology::Unbounded => (Rect::new(place.into(), size), birth & !1),
                _ => (Rect::centred(size), birth),
            };
            let (grid, cells) = (Grid::new(topology, size).unwrap(), soup(rect, density, seed).unwrap());
            Pattern { rule: Rule { birth, survival }, grid, generation, cells }
        },
    )
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn writing_then_reading_loses_nothing(pattern in patterns()) {
        let folder = tempfile::tempdir().unwrap();
        let reread = |name: &str, overrides: &Overrides| {
            pattern.write(&folder.path().join(name)).unwrap();
            Pattern::read(&folder.path().join(name), overrides).unwrap()
        };
        prop_assert_eq!(&reread("a.rle", &Overrides::default()), &pattern);
        prop_assert_eq!(&reread("a.rle.gz", &Overrides::default()), &pattern);
        let text = std::fs::read_to_string(folder.path().join("a.rle")).unwrap();
        prop_assert!(text.lines().skip(2).all(|line| line.len() <= 70));

        // The other formats keep no place, but a bounded grid restores it.
        let same_grid = Overrides { rule: Some(pattern.rule()), ..Overrides::default() };
        let lost = if pattern.grid == Grid::UNBOUNDED { pattern.extent().start } else { I64Vec2::ZERO };
        prop_assert_eq!(&reread("a.cells", &same_grid).cells.moved(lost), &pattern.cells);
        prop_assert_eq!(&reread("a.npy", &same_grid).cells.moved(lost), &pattern.cells);

        pattern.write(&folder.path().join("a.png")).unwrap();
        let picture = image::parse(&std::fs::read(folder.path().join("a.png")).unwrap()).unwrap();
        let corner = pattern.extent().start;
        let white = (0..picture.values.len()).filter(|&index| picture.values[index] == 1.0).map(|index| {
            [corner.x + (index % picture.width) as i64, corner.y + (index / picture.width) as i64]
        });
        prop_assert!(white.eq(pattern.live_cells()));
    }

    #[test]
    fn a_damaged_file_is_refused_or_read_whole(
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[-0-9 bo$!#.*,=:xA\n\u{e9}]{0,3}", 0..3usize), 1..5),
    ) {
        for form in FORMS {
            let mut bytes = form.as_bytes().to_vec();
            for (place, inserted, removed) in &edits {
                let start = place.index(bytes.len() + 1);
                bytes.splice(start..(start + removed).min(bytes.len()), inserted.bytes());
            }
            prop_assert!(matches!(Pattern::fuzz(&bytes), Ok(()) | Err(Error::Input(_))));
        }
    }
}
