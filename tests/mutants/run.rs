//! Tests the checks of `verify`, by making small mistakes in the shaders. docs/checks.md has the method.

mod code;
mod harness;
mod judge;
mod mutate;
mod report;
mod samples;

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, thread};

use clap::Parser;
use quadpass::{GpuOptions, Stage};

use judge::Judge;
use mutate::Mutant;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Makes mutants of the shaders, and fails if one changes a result unnoticed and is not in survivors.toml
#[derive(Parser)]
struct Arguments {
    /// Only the mutants whose ids start like one of these: a system, a file or a whole id
    ids: Vec<String>,
    /// Only this many, drawn by the seed
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Only part I of N, counted from 0
    #[arg(long, num_args = 2, value_names = ["I", "N"])]
    shard: Option<Vec<usize>>,
    /// Where kernels run; QUADPASS_DEVICE picks the device
    #[arg(long, value_parser = ["fragment", "compute"], default_value = "fragment")]
    stage: String,
    /// Processes to run at once [default: one for each core]
    #[arg(long)]
    jobs: Option<usize>,
    /// Stop after this long, with what has been judged
    #[arg(long)]
    seconds: Option<u64>,
    /// Keep each mutant's fate in this folder, and take up a run that was stopped
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Print every mutant's fate, and not only the survivors
    #[arg(long)]
    verbose: bool,
    /// List the mutants, and run none
    #[arg(long)]
    list: bool,
    /// Describe the sample runs of the systems that are named, and run no mutant
    #[arg(long)]
    samples: bool,
}

/// Tells a process that it is a worker: its place in the list of mutants, a space, and the folder of results.
const WORKER: &str = "QUADPASS_MUTANT_WORKER";

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let mutants = arguments.selection()?;
    if let Some((start, results)) = env::var(WORKER).unwrap_or_default().split_once(' ') {
        work(&mut arguments.judge()?, &mutants, start.parse()?, Path::new(results))?;
    } else if arguments.list {
        mutants.iter().for_each(|it| println!("{}\t{}\t{}", it.id, it.line_number(), it.marked_line()));
    } else if arguments.samples {
        let judge = arguments.judge()?;
        arguments.ids.iter().for_each(|system| judge.describe_samples(system));
    } else {
        let scratch = tempfile::tempdir()?;
        let results = arguments.results.as_deref().unwrap_or(scratch.path());
        fs::create_dir_all(results)?;
        arguments.run_workers(mutants.len(), results)?;
        return report::print(&mutants, results, arguments.verbose);
    }
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    /// System by system, and shuffled within each, so that a run which is stopped has a fair sample of each.
    fn selection(&self) -> Result<Vec<Mutant>> {
        let mut mutants = Mutant::all();
        mutants.retain(|mutant| self.ids.is_empty() || self.ids.iter().any(|id| mutant.id.starts_with(id)));
        let lot =
            |mutant: &Mutant| (crc32fast::hash(mutant.id.as_bytes()) ^ self.seed).wrapping_mul(0x9e37_79b1);
        mutants.sort_by_cached_key(lot);
        mutants.truncate(self.sample.unwrap_or(usize::MAX));
        if let Some(&[part, parts]) = self.shard.as_deref() {
            mutants = mutants.into_iter().skip(part).step_by(parts.max(1)).collect();
        }
        mutants.sort_by_key(|mutant| mutant.file.split('/').next());
        if mutants.is_empty() { Err("no mutant is selected".into()) } else { Ok(mutants) }
    }

    fn judge(&self) -> Result<Judge> {
        let mut options = GpuOptions::default();
        options.stage = if self.stage == "compute" { Stage::Compute } else { Stage::Fragment };
        Ok(Judge::new(options)?)
    }

    /// Processes, because a driver compiles one shader at a time. They start far apart, so that few have to
    /// compile the same system's programs.
    fn run_workers(&self, mutants: usize, results: &Path) -> Result<()> {
        let jobs = self.jobs.unwrap_or(thread::available_parallelism()?.get()).min(mutants);
        let deadline = self.seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds));
        let spawn = |job: usize| {
            let mut worker = Command::new(env::current_exe()?);
            worker.args(env::args_os().skip(1)).env("RAYON_NUM_THREADS", "1").env("LP_NUM_THREADS", "0");
            worker.env(WORKER, format!("{} {}", job * mutants / jobs, results.display())).spawn()
        };
        let mut workers: Vec<Child> = (0..jobs).map(spawn).collect::<std::io::Result<_>>()?;
        while !workers.is_empty() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
            thread::sleep(Duration::from_millis(100));
            workers.retain_mut(|worker| matches!(worker.try_wait(), Ok(None)));
        }
        for worker in &mut workers {
            worker.kill()?;
            worker.wait()?;
        }
        Ok(())
    }
}

/// Judges each mutant that nobody has claimed by creating its file.
fn work(judge: &mut Judge, mutants: &[Mutant], start: usize, results: &Path) -> Result<()> {
    let mut mutants = Vec::from_iter(mutants[start..].iter().chain(mutants[..start].iter().rev()));
    // These go last, since a survivor among them has many programs compiled again.
    mutants.sort_by_key(|mutant| mutant.file.starts_with("lib/") || !mutant.file.contains('/'));
    for mutant in mutants {
        if let Ok(claim) = File::create_new(report::path(results, mutant)) {
            serde_json::to_writer(claim, &judge.fate(mutant))?;
        }
    }
    Ok(())
}
