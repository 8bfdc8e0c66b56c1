use proptest::prelude::*;

use super::super::{Simulation, plummer};
use super::*;
use crate::stream::Backend;

/// The figure-of-eight orbit at t = 0.3, as the first release wrote it.
const VERSION_1: [&[u8]; 2] = [
    include_bytes!("../../../../tests/fixtures/nbody/hermite-v1.checkpoint"),
    include_bytes!("../../../../tests/fixtures/nbody/leapfrog-v1.checkpoint"),
];

fn complaint(bytes: &[u8]) -> String {
    Checkpoint::parse(bytes).unwrap_err().to_string()
}

#[test]
fn version_1_is_still_read_and_its_run_closes_the_orbit() {
    for bytes in VERSION_1 {
        let checkpoint = Checkpoint::parse(bytes).unwrap();
        assert_eq!(checkpoint.time(), 0.3);
        assert_eq!(Checkpoint::parse(&checkpoint.encode().unwrap()).unwrap(), checkpoint);
        let mut run = Simulation::resume(&Backend::Cpu, checkpoint).unwrap();
        run.advance_to(6.325_914_01).unwrap();
        let first = DVec3::from(run.snapshot().unwrap().bodies[0].position);
        assert!(first.distance(DVec3::new(0.970_004_36, -0.243_087_53, 0.0)) < 1e-4, "{first}");
    }
}

#[test]
fn damage_and_other_versions_are_named() {
    let bytes = VERSION_1[0];
    assert!(complaint(b"1 0 0 0 0 0 0").contains("not a checkpoint"));
    assert!(complaint(&[&bytes[..16], &[3], &bytes[17..]].concat()).contains("version 3"));
    for end in MAGIC.len()..bytes.len() {
        assert!(complaint(&bytes[..end]).contains(&format!("cut short at offset {end}")));
    }
}

#[test]
fn a_step_that_would_never_advance_is_refused() {
    let cluster = plummer(4, 1).unwrap();
    let mut checkpoint =
        Simulation::new(&Backend::Cpu, &cluster, &Settings::default()).unwrap().checkpoint().unwrap();
    let State::Hermite(stars) = &mut checkpoint.state else { panic!("Hermite is the default") };
    stars[2].step = 0.0;
    assert!(complaint(&checkpoint.encode().unwrap()).contains("clocks disagree"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn any_altered_byte_is_noticed(file in 0..2_usize, place in any::<prop::sample::Index>(), flip in 1..=255_u8) {
        let mut bytes = VERSION_1[file].to_vec();
        *place.get_mut(&mut bytes) ^= flip;
        prop_assert!(Checkpoint::parse(&bytes).is_err());
    }
}
