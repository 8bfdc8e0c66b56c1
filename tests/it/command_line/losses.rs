//! Results that belong together, series of snapshots, and runs that are stopped: nothing of the user's is lost.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use quadpass::snapshot::Snapshot;
use quadpass::systems::nbody::Checkpoint;

use crate::support::{BINARY, Folder};

const NBODY: &str = "nbody --plummer 4 --softening 0.05 --backend cpu";
const RESUME: &str = "nbody --resume run --backend cpu";
const PARTICLES: &str = "particles --backend cpu --every 2 --snapshots frames --snapshot-format npy";

/// Under a limit of 1 KiB on the size of files, the first result fits and the second does not.
#[test]
fn if_one_result_cannot_be_written_none_is() {
    let life = "life --soup 0.5 --size 16 --steps 2 --backend cpu --out small.rle";
    for line in [
        "sort small.npy --out small.npy --values rows.npy --values-out rows.npy --backend cpu",
        &format!("{life} --plot large.svg"),
        &format!("{life} --image large.png"),
        "life --soup 0.5 --size 128 --steps 0 --image small.png --picture-size 16 --out large.npy",
        &format!("{NBODY} --until 0 --out small.txt --diagnostics small.csv --plot large.svg"),
        "grid poisson --size 5 --out small.npy --image large.png",
        "grid heat --size 20 --steps 1 --out large.npy --image small.png --picture-size 16",
        "potential --size 3 --out small.npy --profile large.svg --backend cpu",
        "qcd pion --dims 2,2,2,2 --mass 1 --out small.csv --propagator large.npy --backend cpu",
        "run two.frag --size 12 --output a=small.npy b=large.npy",
    ] {
        let folder = Folder::new();
        folder.write_npy("small.npy", &[2], [2_f32, 1.0]);
        folder.write_npy("rows.npy", &[2, 200], (0..400).map(f64::from));
        folder.write(
            "two.frag",
            "#version 330 core\nout float a; out vec4 b; void main() { a = 1.0; b = vec4(a); }",
        );
        let before = folder.contents();
        let complaint = folder.run_within("-f 1", line).expect(2).stderr;
        let error = complaint.lines().last().unwrap();
        assert!(error.contains("File too large") && !error.contains("small"), "{line}: {complaint}");
        assert_eq!(folder.contents(), before, "{line}");
    }
}

#[test]
fn particles_go_on_with_their_series_and_replace_no_other() {
    let folder = Folder::new();
    folder.json(&format!("{PARTICLES} --count 8 --steps 4"));
    let before = folder.contents();
    let state = "--state frames/particles-00000002.npy";
    for flags in ["--count 9 --steps 4", "--count 9 --steps 0", &format!("{state} --steps 2")] {
        folder.fails(&format!("{PARTICLES} {flags}"), 2, &["frames/particles-0000000", "another folder"]);
        assert_eq!(folder.contents(), before, "{flags}");
    }
    folder.json(&format!("{PARTICLES} {state} --from-step 2 --steps 4"));
    let after = folder.contents();
    assert!(after.len() == 4 && after[..3] == before);
}

#[test]
fn a_resumed_run_may_repeat_its_snapshots_and_replaces_no_other() {
    for format in ["txt", "csv", "npy", "tipsy"] {
        let folder = Folder::new();
        let series = format!("--snapshots frames --snapshot-format {format} --every");
        // As after a kill, the series is ahead of the checkpoint.
        folder.json(&format!("{NBODY} --until 0.2 --checkpoint run {series} 0.1"));
        folder.json(&format!("{NBODY} --until 0.2 --checkpoint without-series"));
        folder.json(&format!("{RESUME} --until 0.4 {series} 0.1"));
        let before = folder.contents();
        // A run that had begun its work would save its checkpoint and its result.
        let saved = "--checkpoint new --out end.txt";
        for line in [
            format!("{RESUME} --until 0.6 {series} 0.2 {saved}"),
            format!("{RESUME} --until 0.6 {series} 0.15 {saved}"),
            format!("nbody --resume without-series --backend cpu --until 0.6 {series} 0.15 {saved}"),
            format!("{NBODY} --seed 2 --until 0.4 {series} 0.1"),
            format!("{NBODY} --seed 2 --until 0 {series} 0.1"),
        ] {
            folder.fails(&line, 2, &["frames/snapshot-00000", "another folder"]);
            assert_eq!(folder.contents(), before, "{line}");
        }
        folder.json(&format!("{RESUME} --until 0.5 {series} 0.1"));
        let after = folder.contents();
        assert!(
            after.len() == before.len() + 1 && before.iter().all(|file| after.contains(file)),
            "{format}"
        );
    }
}

#[test]
fn a_run_says_first_that_it_will_replace_another_runs_checkpoint() {
    let folder = Folder::new();
    let says = |line: &str| folder.run(line).expect(0).stderr.contains("will replace it");
    let fresh = format!("{NBODY} --until 0.01 --checkpoint");
    assert!(!says(&format!("{fresh} run")) && !says(&format!("{fresh} other")));
    assert!(says(&format!("{fresh} run")) && says(&format!("{RESUME} --checkpoint other")));
    assert!(!says(&format!("{RESUME} --checkpoint ./run")));
}

#[test]
fn a_snapshot_that_cannot_be_written_costs_neither_the_checkpoint_nor_the_result() {
    let folder = Folder::new();
    let series = "--every 0.1 --snapshots frames --snapshot-format npy";
    folder.json(&format!("{NBODY} --until 0.1 --checkpoint run {series}"));
    folder.json(&format!("{NBODY} --until 0.3 --out unbroken.txt"));
    fs::create_dir_all(folder.path("frames/snapshot-000003.npy")).unwrap();
    let line = format!("{RESUME} --until 1 {series} --checkpoint run --out end.txt");
    folder.fails(&line, 2, &["snapshot-000003.npy", "t = 0.3; go on with --resume run"]);
    assert_eq!(Checkpoint::read(&folder.path("run")).unwrap().time(), 0.3);
    assert_eq!(folder.read("end.txt"), folder.read("unbroken.txt"));

    folder.json("particles --count 8 --steps 1 --backend cpu --out first.npy");
    folder.json("particles --count 8 --steps 4 --backend cpu --out unbroken.npy");
    fs::create_dir_all(folder.path("frames/particles-00000004.npy")).unwrap();
    let line = format!("{PARTICLES} --state first.npy --from-step 1 --steps 9 --out end.npy --json");
    assert_eq!(folder.run(&line).expect(2).json()["steps"], 3);
    assert_eq!(folder.read("end.npy"), folder.read("unbroken.npy"));
}

/// An endless run with one checkpoint far off, under `env` with the given treatment of SIGHUP.
fn under_way(folder: &Folder, hangup: &str) -> Child {
    let line = format!("{NBODY} --until 1e6 --every 1e3 --snapshots frames --checkpoint run --out end.txt");
    let mut command = Command::new("env");
    command.args([hangup, BINARY]).args(line.split(' ')).current_dir(folder.path(""));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !folder.path("frames/snapshot-000000.txt").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        sleep(Duration::from_millis(2));
    }
    child
}

fn send(signal: &str, child: &Child) {
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
}

#[test]
fn a_hangup_saves_the_checkpoint_and_the_result_as_ctrl_c_does() {
    for signals in [&["INT"][..], &["HUP", "HUP"]] {
        let folder = Folder::new();
        let mut child = under_way(&folder, "--default-signal=HUP");
        signals.iter().for_each(|signal| send(signal, &child));
        assert_eq!(child.wait().unwrap().code(), Some(130), "{signals:?}");
        let saved = Checkpoint::read(&folder.path("run")).unwrap().time();
        assert!(saved > 0.0 && saved == Snapshot::read(&folder.path("end.txt"), None).unwrap().time);
    }
}

#[test]
fn a_run_with_a_checkpoint_outlives_a_hangup_that_it_was_told_to_ignore() {
    let folder = Folder::new();
    let mut child = under_way(&folder, "--ignore-signal=HUP");
    send("HUP", &child);
    sleep(Duration::from_millis(400));
    let is_running = child.try_wait().unwrap().is_none();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(is_running && !folder.path("run").exists());
}
