//! `quadpass sort`.

use crate::support::{Folder, PATHS};

#[test]
fn every_path_sorts_exactly_and_stably() {
    let folder = Folder::new();
    let mut keys: Vec<f32> =
        (0..70_001_u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 18) as f32 / 7.0 - 999.0).collect();
    (keys[5], keys[69_999], keys[77]) = (f32::NAN, f32::NEG_INFINITY, f32::INFINITY);
    folder.write_npy("keys.npy", &[70_001], keys.clone());
    let mut order: Vec<u32> = (0..70_001).collect();
    order.sort_by(|&a, &b| keys[a as usize].total_cmp(&keys[b as usize]));
    for path in PATHS {
        let report = folder.json(&format!("sort keys.npy --out sorted.npy --order order.npy --check {path}"));
        assert_eq!(report["count"], 70_001);
        assert!(folder.read_npy::<u32>("order.npy").1 == order, "{path}");
        let (shape, sorted) = folder.read_npy::<f32>("sorted.npy");
        assert_eq!(shape, [70_001]);
        assert!(sorted.iter().zip(&order).all(|(key, &from)| key.to_bits() == keys[from as usize].to_bits()));
    }
}

#[test]
fn any_shape_is_flattened_and_rows_follow_their_keys() {
    let folder = Folder::new();
    folder.write_npy("keys.npy", &[2, 2], [30_i64, 10, 40, 20]);
    folder.write_npy("rows.npy", &[4, 2], [3_u8, 33, 1, 11, 4, 44, 2, 22]);
    folder.json("sort keys.npy --out sorted.npy --values rows.npy --values-out moved.npy");
    assert_eq!(folder.read_npy::<f32>("sorted.npy"), (vec![4], vec![10.0, 20.0, 30.0, 40.0]));
    let rows = vec![1, 11, 2, 22, 3, 33, 4, 44];
    assert_eq!(folder.read_npy::<u8>("moved.npy"), (vec![4, 2], rows));
    folder.fails("sort rows.npy --values keys.npy --values-out x.npy", 2, &["keys.npy", "(2, 2)", "8 keys"]);
}

#[test]
fn carried_values_keep_their_dtype_and_bits_in_place_too() {
    let folder = Folder::new();
    folder.write_npy("keys.npy", &[3], [2_f32, 3.0, 1.0]);
    let carry = || folder.json("sort keys.npy --values v.npy --values-out v.npy --backend cpu");
    folder.write_npy("v.npy", &[3], [i64::MAX, 16_777_217, i64::MIN + 1]);
    carry();
    assert_eq!(folder.read_npy::<i64>("v.npy"), (vec![3], vec![i64::MIN + 1, i64::MAX, 16_777_217]));

    let bits = [1e300_f64.to_bits(), 0x7ff0_0000_0000_0123, (-0.0_f64).to_bits()];
    folder.write_npy("v.npy", &[3], bits.map(f64::from_bits));
    carry();
    let moved: Vec<_> = folder.read_npy::<f64>("v.npy").1.into_iter().map(f64::to_bits).collect();
    assert_eq!(moved, [bits[2], bits[0], bits[1]]);

    // The rows ab, cd and ef, in Fortran order.
    let header = "{'descr': '|S1', 'fortran_order': True, 'shape': (3, 2), }\n";
    folder.write(
        "v.npy",
        [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), b"acebdf"].concat(),
    );
    carry();
    let file = folder.read("v.npy");
    let header = String::from_utf8_lossy(&file[10..128]);
    assert_eq!(header.trim_end(), "{'descr': '|S1', 'fortran_order': False, 'shape': (3, 2), }");
    assert_eq!(&file[128..], b"efabcd");
}

#[test]
fn an_empty_array_stays_empty() {
    let folder = Folder::new();
    folder.write_npy::<f32>("empty.npy", &[0, 3], []);
    for command in ["sort", "scan"] {
        for path in PATHS {
            assert_eq!(folder.json(&format!("{command} empty.npy --out out.npy --check {path}"))["count"], 0);
            assert_eq!(folder.read_npy::<f32>("out.npy"), (vec![0], vec![]));
        }
    }
}

#[test]
fn the_tuned_sort_takes_fewer_passes_than_the_network_has_steps() {
    let folder = Folder::new();
    folder.write_npy("keys.npy", &[1024], (0..1024).map(|n: i16| -n));
    // Ten stages have 55 steps; ranking, loading, storing and gathering take a pass each.
    assert_eq!(folder.json("sort keys.npy --kernel classic")["passes"], 55 + 4);
    assert!(folder.json("sort keys.npy")["passes"].as_u64().unwrap() <= 12 + 4);
}

#[test]
fn rounding_is_mentioned_and_what_cannot_work_is_refused() {
    let folder = Folder::new();
    folder.write_npy("fine.npy", &[2], [16_777_217_i32, 1]);
    assert!(folder.run("sort fine.npy --backend cpu").expect(0).stderr.contains("rounding to f32"));
    folder.write_npy("vast.npy", &[2], [1.0, 1e300]);
    folder.fails("sort vast.npy", 2, &["vast.npy", "element 1", "overflows f32"]);
    folder.fails("sort fine.npy --out sorted.txt", 2, &["sorted.txt", ".npy"]);
    folder.fails("sort fine.npy --out a.npy --order ./a.npy", 2, &["two results"]);
    folder.write_npy("long.npy", &[(1 << 20) + 1], vec![0_u8; (1 << 20) + 1]);
    folder.fails("sort long.npy --minimum-limits", 2, &["1048577", "1024x1024"]);
}

#[test]
fn keys_that_round_to_one_f32_keep_their_true_order() {
    let folder = Folder::new();
    folder.write_npy("times.npy", &[6], [1.7e9 + 3.0, 1.7e9 + 1.0, f64::NAN, 1.7e9 + 2.0, 0.1, 1.7e9 + 1.0]);
    for path in PATHS {
        folder.json(&format!("sort times.npy --order order.npy --check {path}"));
        assert_eq!(folder.read_npy::<u32>("order.npy").1, [4, 1, 5, 3, 0, 2], "{path}");
    }
    folder.write_npy("nanoseconds.npy", &[2], [(1i64 << 60) + 1, 1 << 60]);
    assert!(folder.run("sort nanoseconds.npy --backend cpu").expect(0).stderr.contains("53 bits"));
}

#[test]
fn keys_that_replace_their_own_file_keep_their_digits() {
    let folder = Folder::new();
    folder.write_npy("keys.npy", &[3], [123_456_789_i64, 7, 123_456_787]);
    folder.json("sort keys.npy --out ./keys.npy");
    assert_eq!(folder.read_npy::<f64>("keys.npy").1, [7.0, 123_456_787.0, 123_456_789.0]);
}
