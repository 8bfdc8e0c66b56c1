//! Long runs: what they show on a terminal, and how they end when they are made to.

use std::fs;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rustix::fs::{Mode, OFlags, open};

use crate::support::{BINARY, Folder};

const ENDLESS_MOVIE: &str =
    "life --soup 0.5 --size 64 --steps 1000000000 --movie old.gif --out old.rle --json";

/// Starts the movie, and returns once the driver is at work and the movie's file is open.
fn filming(folder: &Folder, mut command: Command) -> Child {
    // Compiling keeps the driver inside the libraries that an orderly exit would tear down.
    command.env("MESA_SHADER_CACHE_DISABLE", "true").stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let (process, here) = (format!("/proc/{}", child.id()), folder.path("").canonicalize().unwrap());
    let has_begun = || {
        let mut open =
            fs::read_dir(format!("{process}/fd")).ok()?.filter_map(|fd| fd.ok()?.path().read_link().ok());
        let has_driver = fs::read_to_string(format!("{process}/maps")).ok()?.contains("libEGL");
        open.find(|file| has_driver && file.starts_with(&here))
    };
    while has_begun().is_none() {
        assert_eq!(child.try_wait().unwrap(), None);
        sleep(Duration::from_millis(2));
    }
    child
}

fn send(signal: &str, child: &Child) {
    assert!(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -{signal} {}", child.id()))
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn ctrl_c_exits_130_with_a_report_and_no_signal_changes_a_file() {
    let folder = Folder::new();
    folder.write("old.gif", "precious");
    folder.write("old.rle", "precious");
    let before = folder.contents();
    let has_unnamed_files = open(folder.path(""), OFlags::TMPFILE | OFlags::WRONLY, Mode::RUSR).is_ok();
    for signal in ["INT", "TERM", "INT", "TERM", "KILL"] {
        let child = filming(&folder, folder.command(ENDLESS_MOVIE));
        send(signal, &child);
        let output = child.wait_with_output().unwrap();
        if signal != "KILL" {
            assert_eq!(
                (output.status.code(), &output.stdout[..]),
                (Some(130), &b"{\"error\":\"interrupted\"}\n"[..])
            );
        }
        let mut after = folder.contents();
        if signal == "KILL" && !has_unnamed_files {
            after.retain(|(name, _)| !name.to_string_lossy().starts_with('.'));
        }
        assert_eq!(after, before, "{signal}");
    }
}

#[test]
fn under_nohup_a_run_outlives_its_terminal() {
    let (folder, mut nohup) = (Folder::new(), Command::new("nohup"));
    nohup.arg(BINARY).args(ENDLESS_MOVIE.split(' ')).current_dir(folder.path(""));
    let mut child = filming(&folder, nohup);
    send("HUP", &child);
    sleep(Duration::from_millis(100));
    child.kill().unwrap();
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&child.wait().unwrap()), Some(9));
}

#[test]
fn a_terminal_shows_long_work_with_or_without_a_share_done() {
    for (line, sign) in [
        ("nbody --plummer 100000 --until 0", "first force sum"),
        ("particles --count 64 --steps 10000000", "left"),
    ] {
        // `script` lends the command a terminal.
        let mut terminal = Command::new("script");
        terminal.args(["-qec", &format!("ulimit -t 30; exec '{BINARY}' {line} --backend cpu"), "/dev/null"]);
        terminal.envs([("TERM", "xterm"), ("SHELL", "/bin/sh"), ("RAYON_NUM_THREADS", "1")]);
        let mut child = terminal.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut screen, mut bytes) = (String::new(), [0; 256]);
        while !screen.contains(sign) {
            let count = child.stdout.as_mut().unwrap().read(&mut bytes).unwrap();
            assert!(count > 0, "{line} showed only {screen:?}");
            screen += &String::from_utf8_lossy(&bytes[..count]);
        }
        child.stdin.as_mut().unwrap().write_all(b"\x03").unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(130));
        assert!(output.stdout.ends_with(b"error: interrupted\r\n"));
    }
}
