use proptest::prelude::*;

use super::*;
use crate::systems::qcd::samples;

const FULL: Encoding = Encoding { real_bytes: 8, rows: 3, big_endian: true };
const MILC: Encoding = Encoding { real_bytes: 4, rows: 3, big_endian: true };

fn sample() -> Gauge {
    samples::gauge(Lattice::new([2, 4, 2, 2]).unwrap(), 1).unwrap()
}

fn nersc_file(encoding: Encoding) -> Vec<u8> {
    let mut bytes = Vec::new();
    nersc::write(&sample(), Origin::default(), encoding, &mut bytes).unwrap();
    bytes
}

fn ildg_file(encoding: Encoding) -> Vec<u8> {
    let mut bytes = Vec::new();
    ildg::write(&sample(), Origin::default(), encoding, &mut bytes).unwrap();
    bytes
}

fn lime_file(records: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    records.iter().for_each(|(kind, data)| ildg::write_record(&mut bytes, kind, 0, data).unwrap());
    bytes
}

fn milc_file(big_endian: bool, edit_header: impl FnOnce(&mut [u32; 24])) -> Vec<u8> {
    let encoding = Encoding { big_endian, ..MILC };
    let links = encoding.encode(&sample().links);
    let mut header = [0; 24];
    header[..5].copy_from_slice(&[milc::MAGIC, 2, 4, 2, 2]);
    header[22..].copy_from_slice(&rotating_sums(encoding.words(&links)));
    edit_header(&mut header);
    let header = header.map(if big_endian { u32::to_be_bytes } else { u32::to_le_bytes });
    [header.as_flattened(), &links].concat()
}

fn replaced(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let start = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    [&bytes[..start], new.as_bytes(), &bytes[start + old.len()..]].concat()
}

#[track_caller]
fn assert_reads(bytes: &[u8], tolerance: f64) -> Loaded {
    let loaded = parse(&mut Cursor::new(bytes), None).unwrap();
    assert_eq!(loaded.gauge.lattice, sample().lattice);
    assert!(loaded.gauge.links.iter().zip(&sample().links).all(|(a, b)| a.distance(b) <= tolerance));
    loaded
}

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let error = Gauge::parse(bytes).unwrap_err();
    assert!(matches!(&error, Error::Input(message) if message.contains(cause)), "{error}");
}

#[test]
fn nersc_is_read_in_every_encoding_also_when_the_byte_order_is_not_stated() {
    for (real_bytes, tolerance) in [(4, 2e-7), (8, 0.0)] {
        for rows in [2, 3] {
            for (big_endian, order) in [(true, "BIG\n"), (false, "LITTLE\n")] {
                let file = nersc_file(Encoding { real_bytes, rows, big_endian });
                assert!(assert_reads(&file, tolerance).checksum.is_some());
                assert_reads(&replaced(&file, order, "\n"), tolerance);
            }
        }
    }
}

#[test]
fn nersc_headers_may_have_their_quirks() {
    let file = nersc_file(Encoding { rows: 2, ..MILC });
    for (old, new) in [
        ("FLOATING_POINT = IEEE32BIG\n", ""),
        ("BOUNDARY_4 = PERIODIC", "BOUNDARY_4 = ANTIPERIODIC"),
        ("DIMENSION_2 = 4\n", "DIMENSION_2=4\r\n\nDIMENSION_2 =\nDIMENSION_2\t= 4 \n"),
        ("CREATOR = quadpass", "CREATOR = a=b\nMILC_INFO = --BEGIN--\nnx = 8\nno sign\nMILC_INFO = --END--"),
        ("CHECKSUM = ", "CHECKSUM = 0x000"),
        ("END_HEADER\n", "END_HEADER\r\n"),
        ("DIMENSION_2 = 4", "dimension_2 = \"4\""),
    ] {
        assert!(assert_reads(&replaced(&file, old, new), 2e-7).checksum.is_some());
    }
    assert_eq!(assert_reads(&replaced(&file, "CHECKSUM", "COMMENT"), 2e-7).checksum, None);
}

#[test]
fn a_nersc_checksum_may_include_the_rows_that_are_left_out() {
    let two_rows = Encoding { rows: 2, ..MILC };
    let file = nersc_file(two_rows);
    let loaded = assert_reads(&file, 2e-7);
    let with_third_rows = nersc::word_sum(&MILC.encode(&loaded.gauge.links), MILC);
    assert_reads(&replaced(&file, &loaded.checksum.unwrap(), &format!("{with_third_rows:x}")), 2e-7);
}

#[test]
fn a_wrong_nersc_header_is_refused_by_cause() {
    let file = nersc_file(FULL);
    for (old, new, cause) in [
        ("END_HEADER\n", "END_HEADER\r", "alone on its line"),
        ("END_HEADER", "END", "no line END_HEADER"),
        ("DIMENSION_4 = 2", "DIMENSION_4 = 4", "cut short"),
        ("DIMENSION_2 = 4", "DIMENSION_2 = 2", "too long"),
        ("DIMENSION_2 = 4", "DIMENSION_2 = -4", "DIMENSION_2 is \"-4\""),
        ("DIMENSION_2 = 4", "DIMENSION_2 = 4000000000", "from 2 to 1024"),
        ("DIMENSION_2 = 4", "DIMENSION_2 = 4\nDIMENSION_2 = 8", "DIMENSION_2 twice"),
        ("DIMENSION_2 = 4\n", "", "no DIMENSION_2"),
        ("DIMENSION_1 = 2\nDIMENSION_2 = 4", "DIMENSION_1 = 4\nDIMENSION_2 = 2", "header's PLAQUETTE"),
        ("SU3", "SU2", "DATATYPE is \"4D_SU2"),
        ("IEEE64BIG", "VAX", "FLOATING_POINT is \"VAX\""),
        ("CHECKSUM = ", "CHECKSUM = g", "hexadecimal"),
    ] {
        assert_refused(&replaced(&file, old, new), cause);
    }
}

#[test]
fn ildg_is_read_in_both_precisions_and_with_two_rows() {
    assert!(assert_reads(&ildg_file(FULL), 0.0).checksum.is_some());
    assert!(assert_reads(&ildg_file(MILC), 2e-7).checksum.is_some());
    let format = b"<f a=\"unclosed><rows>2</rows><lx> 2 </lx><ly>4</ly><lz>2</lz><lt>2</lt>\0";
    let links = Encoding { rows: 2, ..FULL }.encode(&sample().links);
    let file = lime_file(&[("unknown", b"odd"), ("ildg-binary-data", &links), ("ildg-format", format)]);
    assert_eq!(assert_reads(&file, 0.0).checksum, None);
}

#[test]
fn scidac_states_its_lattice_and_a_bare_record_must_be_given_one() {
    let links = FULL.encode(&sample().links);
    let dims = b"<dims>2 4 2 2 </dims>";
    assert_reads(&lime_file(&[("scidac-private-file-xml", dims), ("scidac-binary-data", &links)]), 0.0);

    let bare = lime_file(&[("ildg-binary-data", &links)]);
    assert_refused(&bare, "`Gauge::read`");
    let given = |file: &[u8], dims| parse(&mut Cursor::new(file), Some(Lattice::new(dims).unwrap()));
    assert_eq!(given(&bare, [2, 4, 2, 2]).unwrap().gauge, sample());
    for (file, dims, cause) in [
        (&bare, [4, 4, 4, 4], "is not SU(3)"),
        // Twice the sites in half the precision have the same size.
        (&bare, [2, 4, 2, 4], "not unitary"),
        (&ildg_file(FULL), [4, 2, 2, 2], "is 2x4x2x2, not 4x2x2x2"),
    ] {
        let message = given(file, dims).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_wrong_lime_file_is_refused_by_cause() {
    let file = ildg_file(FULL);
    assert_refused(&replaced(&file, "su3gauge", "su2gauge"), "\"su2gauge\"");
    assert_refused(&replaced(&file, "<precision>64", "<precision>32"), "32-bit");
    assert_refused(&replaced(&file, "<suma>", "<sumc>"), "lacks suma");
    assert_refused(&replaced(&file, "ildg-binary-data", "ildg-binary-date"), "no links");
    assert_refused(&[&file[..], &file].concat(), "holds 2 fields");
    assert_refused(&[&file[..], &[1; 144]].concat(), "should start at byte");
    assert_refused(&lime_file(&[("filler", &b""[..]); 10_001]), "limit of 10000");
    let mut endless = file;
    endless[8..16].fill(0xff);
    assert_refused(&endless, "cut short");
}

#[test]
fn milc_is_read_in_both_byte_orders_and_its_relatives_are_named() {
    for big_endian in [true, false] {
        assert!(assert_reads(&milc_file(big_endian, |_| ()), 2e-7).checksum.is_some());
        assert_eq!(assert_reads(&milc_file(big_endian, |header| header[22..].fill(0)), 2e-7).checksum, None);
        for (word, value, cause) in [
            (0, 0xe7da, "older than version 5"),
            (0, 0xd12a, "older than version 5"),
            (0, 0x7162_6434, "FNAL"),
            (1, u32::MAX, "from 2 to 1024"),
            (21, 1, "site list"),
        ] {
            assert_refused(&milc_file(big_endian, |header| header[word] = value), cause);
        }
    }
}

#[test]
fn one_flipped_bit_is_refused_with_both_checksums() {
    for mut file in [nersc_file(FULL), ildg_file(FULL), milc_file(true, |_| ())] {
        let stored = assert_reads(&file, 2e-7).checksum.unwrap();
        let middle = file.len() / 2;
        file[middle] ^= 1;
        assert_refused(&file, &format!("the file says {stored}, and its links give "));
    }
}

#[test]
fn links_outside_su3_are_refused_with_their_place() {
    for (factor, cause) in [(1.001, "off by 2.0e-3"), (f64::NAN, "NaN"), (-1.0, "determinant -1.0")] {
        let mut gauge = sample();
        gauge.links[4 * 3 + 2].0.as_flattened_mut().iter_mut().for_each(|entry| *entry *= factor);
        let mut file = Vec::new();
        ildg::write(&gauge, Origin::default(), FULL, &mut file).unwrap();
        assert_refused(&file, "1 of 128 links");
        assert_refused(&file, "from site [1, 1, 0, 0] along z");
        assert_refused(&file, cause);
    }
}

fn any_file() -> impl Strategy<Value = Vec<u8>> {
    prop::sample::select(vec![nersc_file(MILC), ildg_file(MILC), milc_file(false, |_| ())])
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn a_damaged_file_is_refused_or_gives_the_same_links(
        mut file in any_file(),
        // Most of the damage goes to the headers.
        place in prop_oneof![0..100usize, 0..1600usize, 0..12_000usize],
        byte: u8,
    ) {
        let (clean, place) = (Gauge::parse(&file).unwrap(), place % file.len());
        file[place] = byte;
        match Gauge::parse(&file) {
            Ok(gauge) => prop_assert_eq!(gauge, clean),
            Err(error) => prop_assert!(matches!(error, Error::Input(_))),
        }
    }

    #[test]
    fn a_file_cut_within_its_links_is_refused(file in any_file(), length in 0..9000usize) {
        prop_assert!(matches!(Gauge::parse(&file[..length]), Err(Error::Input(_))));
    }

    #[test]
    fn noise_after_a_true_start_is_refused(
        file in any_file(),
        kept in 0..200usize,
        noise in prop::collection::vec(any::<u8>(), 0..400),
    ) {
        let bytes = [&file[..kept], &noise].concat();
        prop_assert!(matches!(Gauge::parse(&bytes), Err(Error::Input(_))));
    }
}
