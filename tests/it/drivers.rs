//! Finding a driver, and failing to.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::{Folder, Output};

/// With no vendor library, EGL has no devices.
fn without_egl(command: &mut Command) -> &mut Command {
    command.env("__EGL_VENDOR_LIBRARY_FILENAMES", "/dev/null")
}

#[test]
fn info_lists_devices_that_can_be_chosen_by_index_and_by_name() {
    let folder = Folder::new();
    let device = folder.json("info")["devices"][0].clone();
    assert!(device["index"] == 0 && device["software"].is_boolean() && device["version"].is_string());
    assert!(device["limits"]["texture_size"].as_u64().unwrap() >= 1024);
    let renderer = device["renderer"].as_str().unwrap();
    for choice in ["0", &renderer.split(' ').next().unwrap().to_uppercase()] {
        assert_eq!(folder.json(&format!("reduce --device {choice}"))["renderer"], renderer);
    }
    folder.fails("reduce --device voodoo", 2, &["'voodoo'", renderer]);
}

#[test]
fn with_no_driver_the_message_says_what_was_tried_and_what_to_install() {
    let folder = Folder::new();
    let run = |line| Output::of(without_egl(&mut folder.command(line)).env_remove("DISPLAY"));
    let output = run("reduce --json").expect(3);
    for word in ["EGL", "hidden window", "libegl1 libgl1-mesa-dri"] {
        assert!(output.stderr.contains(word), "{}", output.stderr);
    }
    assert!(output.json()["error"].is_string());
    run("reduce --backend cpu").expect(0);
}

#[test]
#[cfg(feature = "window")]
fn without_egl_a_hidden_window_gives_the_context() {
    let run = |arguments: &[&str]| {
        let mut under_xvfb = Command::new("xvfb-run");
        under_xvfb.args(["-a", env!("CARGO_BIN_EXE_quadpass")]).args(arguments).arg("--json");
        Output::of(without_egl(&mut under_xvfb)).expect(0).json()
    };
    assert_eq!(run(&["info"])["devices"][0]["context"], "hidden window");
    assert_eq!(run(&["reduce", "--check"])["check"]["ok"], true);
}

#[test]
fn running_out_of_memory_is_a_clear_error() {
    let folder = Folder::new();
    folder.write("fill.frag", "#version 330 core\nout vec4 x;\nvoid main() { x = vec4(1.0); }");
    // A software driver's memory is the process's, so a limit on the one is a limit on the other.
    let script =
        r#"ulimit -v 1500000; exec "$0" run fill.frag --size 11000x11000 --output x=x.npy --device pipe"#;
    let mut limited = Command::new("bash");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_quadpass")]).current_dir(folder.path(""));
    let output = Output::of(limited.env("LP_NUM_THREADS", "1").env("MALLOC_ARENA_MAX", "1")).expect(3);
    assert!(
        output.stderr.contains("out of memory") && output.stderr.contains("11000x11000"),
        "{}",
        output.stderr
    );
}

#[test]
fn a_variable_picks_the_device_unless_a_flag_does() {
    let folder = Folder::new();
    let run = |line: &str, device: &str| Output::of(folder.command(line).env("QUADPASS_DEVICE", device));
    let refusal = run("reduce", "no such card").expect(2).stderr;
    assert!(refusal.contains("'no such card' (from QUADPASS_DEVICE)"), "{refusal}");
    run("reduce --device 0", "no such card").expect(0);
    run("reduce", "0").expect(0);
}
