//! The promises of the recording's reader.

use super::compare::first_difference;
use super::file::Recording;
use super::sources::Replacements;
use crate::error::Result;
use crate::formats::Input;

/// The checksum is made to fit, or no damage would get past it. Whatever is accepted can be compared.
pub(crate) fn parse(bytes: &[u8]) -> Result<()> {
    let sealed = [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    let recording = Recording::parse(Input::of(&sealed))?;
    for (place, step) in recording.steps.iter().enumerate() {
        let outputs = |change: fn(&u8) -> u8| {
            step.outputs().map(|target| recording.bytes(target.after).iter().map(change).collect()).collect()
        };
        assert!(first_difference(&recording, place, outputs(|byte| *byte), 0.0).is_none());
        if let Some(difference) = first_difference(&recording, place, outputs(|byte| !byte), 0.0) {
            assert!((1..=difference.values).contains(&difference.misses));
            difference.show_in(&Default::default(), &recording, "");
        }
        assert!(!Replacements(None).touch(&recording.kernels[step.kernel]));
    }
    Ok(())
}

pub(crate) fn samples() -> Vec<Vec<u8>> {
    let fixture = include_bytes!("../../tests/fixtures/replay/version-1.qpr");
    vec![fixture[..fixture.len() - 4].to_vec()]
}
