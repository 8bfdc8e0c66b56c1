//! `quadpass replay`.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::common::{BackendName, Common};
use super::destination::{self, Destination, Writes};
use super::progress::Progress;
use super::report::{Report, json_number, notice};
use super::{ignored, trace, values};
use crate::error::{Error, Result, refuse};
use crate::formats::{self, atomic};
use crate::replay::repro::{self, Reproducer};
use crate::replay::{Difference, Recording, Replacements, Replay, USUAL_RTOL};
use crate::verify::canary;

/// Repeat the passes of a recording, each from its recorded inputs, and name the first that differs
#[derive(Args)]
#[command(after_help = "\
Examples:
  quadpass verify grid/poisson --record good.qpr
  quadpass replay good.qpr --device 1 --repro report
  quadpass replay good.qpr --shaders my-glsl --trace trace")]
pub(super) struct Arguments {
    /// What --record wrote
    file: PathBuf,
    /// How far a float may be off, as a share of the largest magnitude among its pass's inputs and outputs
    #[arg(long, value_name = "X", default_value_t = USUAL_RTOL, value_parser = values::within(0.0..=1.0))]
    rtol: f64,
    /// Write the pass that differs as DIR/program.toml, for `quadpass run`, and as DIR/repro.c
    #[arg(long, value_name = "DIR")]
    repro: Option<PathBuf>,
    /// Also write the report as .json
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["json"]))]
    out: Option<Destination>,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub(super) fn execute(mut self) -> Result<Report> {
        if self.common.backend == Some(BackendName::Cpu) {
            refuse!("a recording holds shaders, which need a GL driver; leave out `--backend cpu`");
        }
        let recording = Recording::read(&self.file)?;
        if recording.len() == 0 {
            refuse!(
                "{}: this recording holds no pass, so there is nothing to compare",
                formats::shown(&self.file).display()
            );
        }
        if let Some(folder) = &self.repro {
            destination::prepare_folder("--repro", folder, &folder.join("repro.c"))?;
        }
        let shaders = self.common.shaders.clone();
        let replacements = Replacements(shaders.as_deref());
        if replacements.are_all_the_users(&recording) {
            self.common.shaders = None;
        }
        // It is a broken driver that a report is wanted for.
        let gpu = self.common.open_untried_gpu()?;
        canary(&gpu).err().into_iter().for_each(notice);

        let mut replay = Replay::new(&gpu, &recording, replacements, self.rtol);
        // A trace has room for few passes, so it is given only the one that differs.
        let (difference, not_run) = gpu.unobserved(|| first_difference(&mut replay, recording.len()))?;
        let repeated =
            difference.as_ref().map_or(recording.len(), |difference| difference.place + 1) - not_run.len();
        let (device, summary) = (gpu.device(), &recording.summary);
        let mut report = Report::default();
        report
            .put("renderer", &device.renderer)
            .put("stage", gpu.stage().to_string())
            .put("recorded", summary);
        report
            .put("rtol", self.rtol)
            .put("passes", repeated)
            .put("first_difference", Value::Null)
            .put("not_run", &not_run);
        let mut text = format!(
            "recorded on {}, {}\nrepeated on {}, {}\n",
            summary.renderer, summary.version, device.renderer, device.version
        );
        if let Some(first) = not_run.first() {
            let reason = first["reason"].as_str().unwrap_or_default();
            text += &format!(
                "{} passes were not run, the first being pass {}: {reason}\n",
                not_run.len(),
                first["pass"]
            );
        }
        if let Some(pass) = summary.stopped_at {
            notice(format!(
                "the recording stops before pass {pass}, of {}, for which it had no room",
                summary.passes
            ));
        }
        match &difference {
            Some(difference) => {
                text += &describe(&replay, difference, &mut report);
                if gpu.is_observed() {
                    replay.repeat(difference.place)?;
                    let subject = format!(
                        "pass {} of the recording, output {}",
                        replay.name(difference.place).0,
                        difference.output
                    );
                    trace::with(|trace| difference.show_in(trace, &recording, &subject));
                }
            }
            None if repeated == 0 => {
                _ = report.fail(Error::Unsupported("this device can make none of the passes".into()))
            }
            None => {
                text += &format!("{repeated} passes agree with the recording\n");
                ignored::note(&["--repro"], "no pass differs");
            }
        }
        atomic::together(|| {
            if let Some((folder, difference)) = self.repro.as_deref().zip(difference.as_ref()) {
                text += &write_reproducers(folder, repro::both(&mut replay, difference)?, &mut report)?;
            }
            report.with_text(text).save(self.out.as_deref())
        })
    }
}

/// Also lists the passes before it that need what the device lacks.
fn first_difference(replay: &mut Replay<'_>, passes: usize) -> Result<(Option<Difference>, Vec<Value>)> {
    let (progress, mut not_run) = (Progress::new("replay"), Vec::new());
    for place in 0..passes {
        let (pass, shader) = replay.name(place);
        progress.set(place as f64 / passes as f64);
        match replay.repeat(place) {
            Ok(None) => {}
            Err(Error::Unsupported(reason)) => {
                not_run.push(json!({"pass": pass, "shader": shader, "reason": reason}))
            }
            other => return Ok((other?, not_run)),
        }
    }
    Ok((None, not_run))
}

/// Puts the difference into the report, and returns it in words.
fn describe(replay: &Replay<'_>, difference: &Difference, report: &mut Report) -> String {
    let (Difference { output, element, worst, misses, values, .. }, (pass, shader)) =
        (difference, replay.name(difference.place));
    let [actual, expected, bound] = [worst.actual, worst.expected, worst.bound].map(json_number);
    let entry = json!({"pass": pass, "shader": shader, "output": output, "element": element, "actual": actual,
        "expected": expected, "bound": bound, "misses": misses});
    report.put("first_difference", entry);
    report.fail(Error::Numerics(format!(
        "pass {pass}, of {shader}, is the first that differs from the recording"
    )));
    format!(
        "\npass {pass}: {shader}\n{misses} of the {values} values of its output '{output}' differ\nat worst, {worst}\n"
    )
}

fn write_reproducers(folder: &Path, reproducers: [Reproducer; 2], report: &mut Report) -> Result<String> {
    let (mut text, mut written, mut refused) = (String::new(), Vec::new(), Vec::new());
    for Reproducer { name, files } in reproducers {
        let path = folder.join(name);
        match files {
            Ok(files) => {
                for (name, bytes) in files {
                    atomic::write(&folder.join(name), |out| out.write_all(&bytes))?;
                }
                text += &format!("wrote {}\n", path.display());
                written.push(name);
            }
            Err(reason) => {
                notice(format!("{} is not written: {reason}", path.display()));
                refused.push(json!({"file": name, "reason": reason}));
                // One of ours from an earlier fault would pass for this one's.
                let mut start = String::new();
                let _ = fs::File::open(&path).and_then(|file| file.take(32).read_to_string(&mut start));
                if start.contains(repro::SIGNATURE) {
                    fs::remove_file(&path).map_err(Error::io(&path))?;
                }
            }
        }
    }
    report.put("repro", json!({"written": written, "refused": refused}));
    Ok(text)
}
