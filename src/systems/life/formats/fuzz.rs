//! The fuzz targets of patterns and of rules.

use super::{MAX_RULE_BYTES, rle};
use crate::error::Result;
use crate::formats::text::excerpt;
use crate::systems::life::pattern::{Overrides, Pattern};

impl Pattern {
    /// What is read comes back from RLE as it was.
    pub(crate) fn fuzz(bytes: &[u8]) -> Result<()> {
        let pattern = Self::parse(bytes)?;
        let mut written = Vec::new();
        rle::write(&pattern, &mut written).unwrap();
        assert_eq!(Self::parse(&written).unwrap(), pattern);
        Ok(())
    }

    /// A rule with its grid, as `Overrides::rule` gives it, means the same once it has been written out.
    pub(crate) fn fuzz_rule(bytes: &[u8]) -> Result<()> {
        let text = excerpt(&String::from_utf8_lossy(bytes), MAX_RULE_BYTES);
        let (rule, grid) = Overrides { rule: Some(text), ..Overrides::default() }.apply("")?;
        assert_eq!(Overrides::default().apply(&format!("{rule}{grid}")).unwrap(), (rule, grid));
        Ok(())
    }
}
