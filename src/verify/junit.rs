//! The outcomes as JUnit XML, which CI services display.

use std::path::Path;

use super::Outcome;
use crate::error::Result;
use crate::formats::atomic;
use crate::stream::Device;

pub(crate) fn write_junit(path: &Path, device: &Device, outcomes: &[Outcome]) -> Result<()> {
    let skipped = outcomes.iter().filter_map(Outcome::not_run).count();
    let failures = outcomes.iter().filter_map(Outcome::failure).count() - skipped;
    let (tests, seconds) = (outcomes.len(), outcomes.iter().map(|outcome| outcome.seconds).sum::<f64>());
    atomic::write(path, |out| {
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(
            out,
            r#"<testsuite name="quadpass" tests="{tests}" failures="{failures}" skipped="{skipped}" time="{seconds:.3}">"#
        )?;
        writeln!(out, "  <properties>")?;
        let ours = env!("CARGO_PKG_VERSION");
        for (name, value) in
            [("renderer", &*device.renderer), ("version", &device.version), ("quadpass", ours)]
        {
            writeln!(out, r#"    <property name="{name}" value="{}"/>"#, escaped(value))?;
        }
        writeln!(out, "  </properties>")?;
        for outcome @ Outcome { variant, seconds, .. } in outcomes {
            let name = escaped(&outcome.name);
            write!(out, r#"  <testcase classname="{variant}" name="{name}" time="{seconds:.3}""#)?;
            match outcome.failure() {
                Some(reason) if outcome.not_run().is_some() => {
                    writeln!(out, r#"><skipped message="{}"/></testcase>"#, escaped(&reason))?
                }
                // GitLab shows the content, and not the attribute.
                Some(failure) => {
                    writeln!(out, r#"><failure message="{0}">{0}</failure></testcase>"#, escaped(&failure))?
                }
                None => writeln!(out, "/>")?,
            }
        }
        writeln!(out, "</testsuite>")
    })
}

/// For an attribute or an element. XML cannot hold most control characters at all.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '"' | '\n' => format!("&#{};", c as u32),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}
