//! Snapshots, checkpoints and signals, none of which may change a bit of the trajectory.

use super::{assert_below, number, rows, worst_distance};
use crate::support::Folder;

const RUNS: [&str; 6] = [
    "--kernel tuned",
    "--kernel classic",
    "--integrator rk2 --dt 0.013",
    "--integrator leapfrog --dt 0.013 --precision single",
    "--backend cpu --scheme individual",
    "--backend cpu --integrator leapfrog --dt 0.013",
];

#[test]
fn snapshots_a_longer_run_and_a_resume_all_have_the_same_bits() {
    for flags in RUNS {
        let folder = Folder::new();
        let model = format!("nbody --plummer 7 --softening 0.05 {flags}");
        let outputs = "--every 0.1 --diagnostics d.csv";
        let unbroken =
            folder.json(&format!("{model} --until 0.4 --out unbroken.txt --snapshots frames {outputs}"));
        let table = folder.read("d.csv");
        folder.json(&format!("{model} --until 0.3 --out short.txt"));
        assert_eq!(folder.read("short.txt"), folder.read("frames/snapshot-000003.txt"), "{flags}");
        assert!(folder.read("short.txt").starts_with(b"# time = 0.3\n"));
        assert_eq!(folder.path("frames").read_dir().unwrap().count(), 5);

        folder.json(&format!("{model} --until 0.17 --checkpoint run --forces f.npy {outputs}"));
        let resumed =
            folder.json(&format!("nbody --resume run --until 0.4 --out resumed.txt {outputs} {flags}"));
        assert_eq!(folder.read("resumed.txt"), folder.read("unbroken.txt"), "{flags}");
        assert_eq!(folder.read("d.csv"), table, "{flags}");
        for key in ["energy_initial", "energy_error", "interactions", "blocks"] {
            assert_eq!(resumed[key], unbroken[key], "{key} with {flags}");
        }
    }
}

/// On a GPU, a large block goes through in batches that the host corrects meanwhile, and a small one in parts.
#[test]
fn blocks_cut_up_as_for_a_gpu_follow_the_cpu_path_and_resume_with_the_same_bits() {
    let (folder, model) = (Folder::new(), "nbody --plummer 2501 --max-step 0.0078125");
    let unbroken = folder.json_as_a_gpu(&format!("{model} --until 0.01 --out unbroken.txt --check"));
    folder.json_as_a_gpu(&format!("{model} --until 0.005 --checkpoint run"));
    folder.json_as_a_gpu("nbody --resume run --until 0.01 --out resumed.txt");
    assert_eq!(folder.read("resumed.txt"), folder.read("unbroken.txt"));

    let plain = folder.json(&format!("{model} --until 0.01 --device llvmpipe"));
    assert!(number(&unbroken, "passes") > number(&plain, "passes"), "no block was cut up");
    folder.json(&format!("{model} --until 0.01 --out cpu.txt --backend cpu"));
    // Accelerations are of order 1 and right to 10⁻⁶, and a body moves by half of that times t².
    assert_below(worst_distance(&folder, "unbroken.txt", "cpu.txt"), 1e-9, "the distance");
}

#[test]
fn a_resumed_run_keeps_its_settings_and_cannot_go_back() {
    let folder = Folder::new();
    folder.json("nbody --plummer 4 --until 0.2 --eta 0.02 --checkpoint run --backend cpu");
    folder.fails("nbody --resume run --until 1 --criterion jerk", 2, &["run:", "--criterion aarseth"]);
    folder.fails("nbody --resume run --until 0.1 --backend cpu", 2, &["t = 0.2"]);
    folder.write("half", &folder.read("run")[..600]);
    folder.fails("nbody --resume half", 2, &["half:", "offset 600"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_a_kill_both_leave_a_checkpoint_that_goes_on_with_the_same_bits() {
    use std::process::{Command, Stdio};

    use quadpass::systems::nbody::Checkpoint;

    for (signal, code) in [("-INT", Some(130)), ("-KILL", None)] {
        let folder = Folder::new();
        let model = "nbody --plummer 12 --softening 0.05 --backend cpu";
        let mut command =
            folder.command(&format!("{model} --until 1e6 --checkpoint run --checkpoint-every 0"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !folder.path("run").exists() {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill {signal} {}", child.id()))
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(child.wait().unwrap().code(), code);

        let until = Checkpoint::read(&folder.path("run")).unwrap().time() + 0.3;
        let resumed =
            folder.json(&format!("nbody --resume run --backend cpu --until {until} --out resumed.txt"));
        folder.json(&format!("{model} --until {until} --out unbroken.txt"));
        assert_eq!(number(&resumed, "time"), until);
        assert_eq!(rows(&folder, "resumed.txt"), rows(&folder, "unbroken.txt"));
    }
}
