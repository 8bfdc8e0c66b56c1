//! The outcomes as JUnit XML, which CI services display.

use std::path::Path;

use super::Outcome;
use crate::error::Result;
use crate::formats::atomic;
use crate::stream::Device;

pub(crate) fn write_junit(path: &Path, device: &Device, outcomes: &[Outcome]) -> Result<()> {
    // A failure that is known must not turn a build red.
    let is_excused = |outcome: &Outcome| outcome.not_run().is_some() || outcome.is_known;
    let skipped = outcomes.iter().filter(|outcome| is_excused(outcome)).count();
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
                Some(reason) if is_excused(outcome) => {
                    let known = if outcome.is_known { "a known failure: " } else { "" };
                    writeln!(out, r#"><skipped message="{known}{}"/></testcase>"#, escaped(&reason))?
                }
                // GitLab shows the content, and not the attribute.
                Some(failure) => {
                    let (kind, text) = (outcome.status(), escaped(&failure));
                    writeln!(out, r#"><failure message="{text}" type="{kind}">{text}</failure></testcase>"#)?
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
