//! The fuzz target of gauge configurations.

use super::{Format, Origin, Storage};
use crate::error::Result;
use crate::systems::qcd::gauge::Gauge;

impl Gauge {
    /// What is read comes back from both formats as it was.
    pub(crate) fn fuzz(bytes: &[u8]) -> Result<()> {
        let gauge = Self::parse(bytes)?;
        for format in [Format::Ildg, Format::Nersc] {
            let mut written = Vec::new();
            Storage { format, ..Storage::default() }.write(&gauge, Origin::default(), &mut written).unwrap();
            assert_eq!(Self::parse(&written).unwrap(), gauge);
        }
        Ok(())
    }
}
