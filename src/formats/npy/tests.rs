use proptest::prelude::*;

use super::*;
use crate::formats::npy_header::MAGIC;

fn file(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [MAGIC, &[1, 0], &(header.len() as u16).to_le_bytes(), header.as_bytes(), data].concat()
}

fn complaint(bytes: &[u8]) -> String {
    parse_f32(bytes).unwrap_err().to_string()
}

#[test]
fn every_real_dtype_is_read_in_both_byte_orders() {
    let cases: [(&str, &[u8], f64); 12] = [
        ("f2", &[0x00, 0xbe], -1.5),
        ("f4", &2.5_f32.to_le_bytes(), 2.5),
        ("f8", &0.1_f64.to_le_bytes(), 0.1),
        ("b1", &[1], 1.0),
        ("i1", &[0xfe], -2.0),
        ("i2", &(-300_i16).to_le_bytes(), -300.0),
        ("i4", &(-70_000_i32).to_le_bytes(), -70_000.0),
        ("i8", &(-5_000_000_000_i64).to_le_bytes(), -5e9),
        ("u1", &[254], 254.0),
        ("u2", &60_000_u16.to_le_bytes(), 6e4),
        ("u4", &4_000_000_000_u32.to_le_bytes(), 4e9),
        ("u8", &10_000_000_000_000_000_000_u64.to_le_bytes(), 1e19),
    ];
    for (dtype, little, value) in cases {
        let big: Vec<u8> = little.iter().rev().copied().collect();
        for (order, data) in [('<', little), ('>', &big)] {
            let array = parse(&file(&format!("'{order}{dtype}'"), false, "()", data)).unwrap();
            assert_eq!(array, Npy { shape: vec![], values: vec![value], rounded: false }, "{order}{dtype}");
        }
    }
}

#[test]
fn whatever_numpy_loads_is_read() {
    let double = 1.5_f64.to_ne_bytes();
    for (dtype, shape, data, value) in [
        ("'=f8'", "(1,)", &double[..], 1.5),
        ("'f8'", "(1L,)", &double, 1.5),
        ("u'|f8'", "(1L, 1L)", &double, 1.5),
        ("\"float64\"", "(1,)", &double, 1.5),
        ("'>d'", "(1,)", &1.5_f64.to_be_bytes(), 1.5),
        ("'=u1'", "(1,)", &[255], 255.0),
        ("'|b1'", "(1,)", &[255], 1.0),
        ("'?'", "(1,)", &[2], 1.0),
    ] {
        assert_eq!(parse(&file(dtype, false, shape, data)).unwrap().values, [value], "{dtype}");
    }
}

#[test]
fn fortran_order_becomes_c_order() {
    let array = parse(&file("'|u1'", true, "(2, 3, 2)", &[0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11])).unwrap();
    assert_eq!(array.shape, [2, 3, 2]);
    assert_eq!(array.values, (0..12).map(f64::from).collect::<Vec<_>>());
}

#[test]
fn narrowing_reports_rounding_and_refuses_overflow() {
    let double = |value: f64| file("'<f8'", false, "(1,)", &value.to_le_bytes());
    for (value, rounded) in
        [(0.5, false), (0.1, true), (1e-60, true), (f64::NAN, false), (f64::INFINITY, false)]
    {
        assert_eq!(parse_f32(&double(value)).unwrap().rounded, rounded, "{value}");
    }
    assert!(complaint(&double(-1e39)).contains("element 0 is -1e39"));
    let past_f64 = file("'<i8'", false, "(1,)", &((1_i64 << 60) + 1).to_le_bytes());
    assert!(parse_f32(&past_f64).unwrap().rounded && parse(&past_f64).unwrap().rounded);
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    let cases = [
        (file("'<f4'", false, "(1000000000,)", &[0; 4]), "cut short"),
        (file("'<f4'", false, "(1,)", &[0; 8]), "something after"),
        (file("'<f4'", false, "(4294967296, 4294967296, 4294967296, 0)", &[]), "past the limit"),
        (file("'<f4'", false, "(-1,)", &[]), "an axis"),
        (file("'<f4'", true, &format!("({})", "1,".repeat(65)), &[0; 4]), "64 axes"),
        (file("'<c8'", false, "(1,)", &[0; 8]), "complex"),
        (file("'|O'", false, "(1,)", &[0; 4]), "real numbers"),
        (file("'<U1'", false, "(1,)", &[0; 4]), "real numbers"),
        (file("'<M8[s]'", false, "(1,)", &[0; 8]), "real numbers"),
        (file("[('x', '<f4')]", false, "(1,)", &[0; 4]), "records"),
        (file(&"{".repeat(5000), false, "(1,)", &[]), "damaged"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff".to_vec(), "limit is 10000"),
        (b"PK\x03\x04".to_vec(), ".npz"),
        (b"1 2 3".to_vec(), "not a NumPy"),
    ];
    for (bytes, cause) in cases {
        assert!(complaint(&bytes).contains(cause), "{cause}: {}", complaint(&bytes));
    }
}

#[test]
fn values_that_do_not_fill_the_shape_write_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x.npy");
    assert!(write(&path, &[2, 2], [1_u8, 2, 3]).is_err());
    assert!(!path.exists());
    write(&path, &[3], [1_u8, 2, 3]).unwrap();
    assert_eq!(read_f32(&path, |_| Ok(())).unwrap().0.values, [1.0, 2.0, 3.0]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn what_is_written_is_read_back(shape in prop::collection::vec(0_usize..5, 0..4), scale in -1e30..1e30) {
        let values: Vec<f64> = (0..shape.iter().product()).map(|index: usize| index as f64 * scale).collect();
        let mut bytes = Vec::new();
        encode(&mut bytes, &shape, values.iter().copied()).unwrap();
        prop_assert_eq!(parse(&bytes).unwrap(), Npy { shape, values, rounded: false });
    }

    #[test]
    fn a_damaged_file_is_refused_or_consistent(place in 0_usize..90, byte: u8) {
        let mut bytes = file("'<f4'", true, "(2, 3)", &[0; 24]);
        let place = place % bytes.len();
        bytes[place] = byte;
        if let Ok(array) = parse(&bytes) {
            prop_assert_eq!(array.values.len(), array.shape.iter().product::<usize>());
        }
        prop_assert!(parse(&bytes[..place]).is_err());
    }
}
