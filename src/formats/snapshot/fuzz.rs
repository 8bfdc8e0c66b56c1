//! The fuzz target of snapshots.

use super::{Format, Snapshot, tipsy};
use crate::error::Result;

impl Snapshot {
    /// What is read is sound, and comes back from each format as well as that can hold it.
    pub(crate) fn fuzz(bytes: &[u8]) -> Result<()> {
        let snapshot = Self::parse(bytes)?;
        assert!(snapshot.time.is_finite() && !snapshot.bodies.is_empty());
        assert!(snapshot.bodies.iter().all(|body| body.checked(String::new).is_ok()));
        let reread = |format| {
            let mut bytes = Vec::new();
            snapshot.encode(format, &mut bytes).unwrap();
            Self::parse(&bytes).unwrap()
        };
        assert_eq!(reread(Format::Text), Self::new(snapshot.time, snapshot.bodies.clone()));
        assert_eq!(reread(Format::Csv).bodies, snapshot.bodies);
        assert_eq!(reread(Format::Npy).bodies, snapshot.bodies);
        if tipsy::check_range(&snapshot).is_ok() {
            let rounded = |snapshot: &Self| -> Vec<_> {
                snapshot.bodies.iter().map(|body| body.to_row().map(|value| value as f32)).collect()
            };
            assert_eq!(rounded(&reread(Format::Tipsy)), rounded(&snapshot));
        }
        Ok(())
    }
}
