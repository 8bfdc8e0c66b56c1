//! The survivors, and the share that is caught.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::Result;
use crate::judge::Fate;
use crate::mutate::Mutant;

/// Where a mutant's fate is kept. The file is empty until the mutant has been judged.
pub fn path(results: &Path, mutant: &Mutant) -> PathBuf {
    results.join(mutant.id.replace(['/', ':'], "-"))
}

/// Fails if a survivor has no reason on the list, if the list names no mutant, or if a mutant was not judged.
pub fn print(mutants: &[Mutant], results: &Path, verbose: bool) -> Result<ExitCode> {
    let reasons: BTreeMap<String, String> = toml::from_str(include_str!("survivors.toml"))?;
    let (mut fates, mut faults) = (BTreeMap::<&str, Vec<Option<Fate>>>::new(), 0);
    let mut mutants = Vec::from_iter(mutants);
    mutants.sort_by_cached_key(|mutant| (mutant.file, mutant.line_number()));
    for mutant in mutants {
        let path = path(results, mutant);
        let judged: Option<(Fate, String)> =
            fs::read(&path).ok().and_then(|it| serde_json::from_slice(&it).ok());
        let (place, change) = (format!("{}\tline {}", mutant.id, mutant.line_number()), mutant.marked_line());
        match &judged {
            Some((Fate::Survived, run)) => {
                let reason = reasons.get(&mutant.id);
                faults += usize::from(reason.is_none());
                println!(
                    "Survived\t{place}\t{change}\t{run}\t{}",
                    reason.map_or("NOT LISTED", String::as_str)
                );
            }
            Some((fate, run)) if verbose => println!("{fate:?}\t{place}\t{change}\t{run}"),
            Some(_) => {}
            None => {
                faults += 1;
                // Freed for the run that takes this one up.
                if fs::remove_file(path).is_ok() {
                    println!("Unfinished\t{place}\t{change}");
                }
            }
        }
        for group in [mutant.file.split_once('/').map_or("lib", |(system, _)| system), "~all"] {
            fates.entry(group).or_default().push(judged.as_ref().map(|&(fate, _)| fate));
        }
    }
    let all = Mutant::all();
    for id in reasons.keys().filter(|&id| all.iter().all(|mutant| mutant.id != *id)) {
        faults += 1;
        println!("survivors.toml lists {id}, which is no longer a mutant");
    }
    println!("\nsystem       mutants  not judged  invalid  harmless  survived  caught   share");
    for (group, fates) in fates {
        let kinds =
            [None, Some(Fate::Invalid), Some(Fate::Harmless), Some(Fate::Survived), Some(Fate::Caught)];
        let [open, invalid, harmless, survived, caught] =
            kinds.map(|kind| fates.iter().filter(|&&fate| fate == kind).count());
        let (group, share) =
            (group.trim_start_matches('~'), 100.0 * caught as f64 / (caught + survived) as f64);
        println!(
            "{group:12}{:8}{open:12}{invalid:9}{harmless:10}{survived:10}{caught:8}{share:7.1}%",
            fates.len()
        );
    }
    Ok(ExitCode::from(u8::from(faults > 0)))
}
