//! Runs the checks and the sample runs under one mutant after another. They share a context, so that only the
//! programs with the mistake in them are compiled anew.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use quadpass::trace::{Observer, PassRecord};
use quadpass::verify::{self, Check};
use quadpass::{Backend, Error, Gpu, GpuOptions, Pass, Result, ShaderSet, systems};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::harness::harnessed;
use crate::mutate::Mutant;
use crate::samples::{self, Reference, Sample};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    /// It does not compile.
    Invalid,
    /// A check fails.
    Caught,
    /// No check fails, and no sample run changes by more than rounding.
    Harmless,
    /// No check fails, though a sample run changes by more than rounding.
    Survived,
}

/// Notes the files that a run draws with, and ends a run that a mutant keeps from converging.
#[derive(Default)]
struct Watch {
    files: HashSet<String>,
    passes: u64,
    most_passes: Option<u64>,
}

impl Observer for Watch {
    fn wants(&mut self, pass: &Pass<'_>) -> bool {
        self.passes += 1;
        if self.most_passes.is_none() {
            let stages = [pass.kernel().vertex_text(), pass.kernel().fragment_text()];
            self.files.extend(stages.iter().flat_map(|stage| stage.files()).map(|(file, _)| file.to_owned()));
        }
        self.most_passes.is_some_and(|most| self.passes > most)
    }

    fn drawn(&mut self, _: PassRecord<'_, '_>) -> Result<()> {
        Err(Error::Interrupted)
    }
}

/// What a run takes when the shaders are right.
#[derive(Default)]
struct Usual {
    files: HashSet<String>,
    passes: u64,
    time: Duration,
}

impl Usual {
    /// A kernel knows a replaced file by its whole path.
    fn draws(&self, file: &str) -> bool {
        self.files.iter().any(|path| Path::new(path).ends_with(file))
    }
}

/// A sample run with the right shaders.
type Rehearsal = Result<(Usual, Reference)>;

pub struct Judge {
    gpu: Gpu,
    shaders: TempDir,
    checks: Vec<(Check, Option<Usual>)>,
    samples: Vec<(Sample, Option<Rehearsal>)>,
    /// For each file, the check that caught its last mutant.
    likeliest: HashMap<&'static str, usize>,
}

impl Judge {
    pub fn new(mut options: GpuOptions) -> Result<Self> {
        let shaders = tempfile::tempdir().expect("a temporary folder");
        ShaderSet::all_files().iter().for_each(|(file, text)| install(shaders.path(), file, text));
        options.shaders = Some(shaders.path().to_owned());
        Ok(Self {
            gpu: Gpu::open(&options)?,
            shaders,
            checks: systems::built_in_checks().into_iter().map(|check| (check, None)).collect(),
            samples: samples::all().into_iter().map(|sample| (sample, None)).collect(),
            likeliest: HashMap::new(),
        })
    }

    /// The mutant's fate, and the run that decided it.
    pub fn fate(&mut self, mutant: &Mutant) -> (Fate, String) {
        self.by_checks(mutant).unwrap_or_else(|| self.by_samples(mutant))
    }

    fn by_checks(&mut self, mutant: &Mutant) -> Option<(Fate, String)> {
        for place in self.checks_in_order(mutant.file) {
            let (check, usual) = &mut self.checks[place];
            let usual = usual.get_or_insert_with(|| {
                let passing = || verify::require(&self.gpu, std::slice::from_ref(check));
                // A check that fails anyway catches nothing.
                let failed = |error| eprintln!("left out, since it fails with no mutant: {error}");
                rehearse(&self.gpu, passing).map_err(failed).map_or(Usual::default(), |((), usual)| usual)
            });
            if !usual.draws(mutant.file) {
                continue;
            }
            let _installed = Installed::new(self.shaders.path(), mutant);
            match attempt(&self.gpu, usual.passes, || check.run(&self.gpu)) {
                Ok(comparison) if comparison.ok() => {}
                // Left to run, the check might have passed.
                Err(Error::Interrupted) => {}
                Err(Error::Shader(_)) => return Some((Fate::Invalid, String::new())),
                _ => {
                    self.likeliest.insert(mutant.file, place);
                    return Some((Fate::Caught, format!("{} ({})", check.name(), check.variant())));
                }
            }
        }
        None
    }

    /// The check that caught the file's last mutant, then those named most like the file, the quickest first.
    fn checks_in_order(&self, file: &str) -> Vec<usize> {
        let rank = |&place: &usize| {
            let (check, usual) = &self.checks[place];
            let name = format!("{}/{}", check.name(), check.variant());
            let likeness =
                name.split(['/', '-']).filter(|word| word.len() > 2 && file.contains(word)).count();
            let time = usual.as_ref().map_or(Duration::MAX, |usual| usual.time);
            (self.likeliest.get(file) != Some(&place), Reverse(likeness), time)
        };
        let mut places =
            Vec::from_iter((0..self.checks.len()).filter(|&it| concerns(self.checks[it].0.name(), file)));
        places.sort_by_cached_key(rank);
        places
    }

    fn by_samples(&mut self, mutant: &Mutant) -> (Fate, String) {
        let mut runs = 0;
        for (sample, known) in self.samples.iter_mut().filter(|(it, _)| concerns(&it.name, mutant.file)) {
            let (usual, reference) = match known.get_or_insert_with(|| reference(&self.gpu, sample)) {
                Ok(known) => known,
                Err(error) => return (Fate::Survived, format!("{sample} cannot tell: {error}")),
            };
            if usual.draws(mutant.file) {
                runs += 1;
                let _installed = Installed::new(self.shaders.path(), mutant);
                let change = match attempt(&self.gpu, usual.passes, || sample.run_gl(&self.gpu)) {
                    Ok(results) => reference.change(&results),
                    Err(Error::Shader(_)) => return (Fate::Invalid, String::new()),
                    Err(Error::Interrupted) => Some("takes many times its passes".to_owned()),
                    Err(_) => Some("fails".to_owned()),
                };
                if let Some(change) = change {
                    return (Fate::Survived, format!("{sample} {change}"));
                }
            }
        }
        // A shader that no sample draws is not thereby harmless.
        if runs == 0 {
            (Fate::Survived, "no sample run draws it".to_owned())
        } else {
            (Fate::Harmless, String::new())
        }
    }

    /// A line for each sample run of `system`: what it costs, and how small a change counts.
    pub fn describe_samples(&self, system: &str) {
        for (sample, _) in self.samples.iter().filter(|(sample, _)| sample.name.starts_with(system)) {
            match reference(&self.gpu, sample) {
                Ok((usual, rounding)) => {
                    println!("{sample}: {} passes, {:.1?}, rounding{rounding}", usual.passes, usual.time)
                }
                Err(error) => println!("{sample}: {error}"),
            }
        }
    }
}

/// A shader answers to the checks and samples of its own system. What every pass includes counts as the stream
/// library's, but exact sums answer to all who use them.
fn concerns(run: &str, file: &str) -> bool {
    match file.split_once('/') {
        Some(("lib", "exact.glsl")) => true,
        Some(("lib", _)) | None => run.starts_with("stream"),
        Some((system, _)) => run.starts_with(system),
    }
}

fn reference(gpu: &Gpu, sample: &Sample) -> Rehearsal {
    let (results, mut usual) = rehearse(gpu, || sample.run_gl(gpu))?;
    usual.files.extend(sample.unobserved.iter().map(|&file| file.to_owned()));
    Ok((usual, Reference::new(results, &(sample.run)(gpu, &Backend::Cpu)?, sample.floor)))
}

fn watched<T>(gpu: &Gpu, most_passes: Option<u64>, run: impl FnOnce() -> Result<T>) -> (Result<T>, Watch) {
    let watch = Rc::new(RefCell::new(Watch { most_passes, ..Watch::default() }));
    gpu.observe(Some(watch.clone()));
    let result = catch_unwind(AssertUnwindSafe(run)).unwrap_or(Err(Error::Numerics("a panic".to_owned())));
    gpu.observe(None);
    gpu.finish().expect("the driver must outlive every mutant");
    (result, watch.take())
}

/// Runs with the right shaders.
fn rehearse<T>(gpu: &Gpu, run: impl FnOnce() -> Result<T>) -> Result<(T, Usual)> {
    let start = Instant::now();
    let (result, Watch { files, passes, .. }) = watched(gpu, None, run);
    Ok((result?, Usual { files, passes, time: start.elapsed() }))
}

/// Runs under a mutant, and is interrupted after four times the usual passes.
fn attempt<T>(gpu: &Gpu, usual_passes: u64, run: impl FnOnce() -> Result<T>) -> Result<T> {
    watched(gpu, Some(4 * usual_passes + 200), run).0
}

fn install(shaders: &Path, file: &str, text: &str) {
    let path = shaders.join(file);
    path.parent().map_or(Ok(()), fs::create_dir_all).expect("a folder for shaders");
    fs::write(path, harnessed(file, text)).expect("room for a shader");
}

/// A mutant in its file's place, until this is dropped.
struct Installed(PathBuf, Vec<u8>);

impl Installed {
    fn new(shaders: &Path, mutant: &Mutant) -> Self {
        let path = shaders.join(mutant.file);
        let original = fs::read(&path).expect("every shader is installed");
        install(shaders, mutant.file, &mutant.text());
        Self(path, original)
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        fs::write(&self.0, &self.1).expect("room for a shader");
    }
}
