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
    let run = |line| {
        Output::of(without_egl(&mut folder.command(line)).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"))
    };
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

#[test]
fn a_driver_that_executes_nothing_is_named_and_verify_goes_on() {
    let folder = Folder::new();
    let run =
        |line: &str| Output::of(folder.command(line).env("GALLIUM_NOOP", "1").args(["--device", "NOOP"]));
    for line in ["life --size 64 --steps 3 --out x.npy", "reduce --api gles", "bench reduce --smoke"] {
        let message = run(line).expect(3).stderr;
        assert!(message.contains("the driver is broken") && message.contains("NOOP"), "{message}");
    }
    assert!(folder.contents().is_empty());
    let report = run("verify canary,stream/addressing --json").expect(1).json();
    assert!(report["failed"] == 2 && report["checks"][0]["name"] == "stream/canary", "{report}");
    assert!(run("verify stream/addressing").expect(1).stderr.contains("the driver is broken"));
    assert_eq!(folder.json("verify canary")["passed"], 1);
}

#[test]
fn every_report_has_our_version_and_the_drivers() {
    let folder = Folder::new();
    let version = folder.json("info --device 0")["devices"][0]["version"].clone();
    for line in
        ["info", "reduce", "life --size 64 --steps 1", "verify canary", "bench reduce --smoke --no-ceilings"]
    {
        let report = folder.json(&format!("{line} --device 0"));
        assert!(
            report["version"] == version && report["quadpass"] == env!("CARGO_PKG_VERSION"),
            "{line}: {report}"
        );
    }
    let on_the_cpu = folder.json("reduce --backend cpu");
    assert!(on_the_cpu["version"].is_null() && on_the_cpu["quadpass"].is_string());
}

#[test]
fn opengl_es_serves_when_asked_for_and_where_there_is_nothing_else() {
    const LIFE: &str = "life --soup 0.4 --size 256 --steps 20 --device pipe --json";
    let folder = Folder::new();
    let older = [("MESA_GL_VERSION_OVERRIDE", "3.1"), ("MESA_GLES_VERSION_OVERRIDE", "3.0")];
    let run = |flags: &str, variables: &[(&str, &str)]| {
        let mut command = folder.command(&format!("{LIFE} {flags}"));
        Output::of(
            command.envs(variables.iter().copied()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"),
        )
    };
    for output in [run("--api gles", &[]), run("--minimum-limits", &older)] {
        let report = output.expect(0).json();
        assert!(report["api"] == "gles" && report["version"].as_str().unwrap().starts_with("OpenGL ES"));
        assert_eq!(report["population"], 11698);
    }
    assert!(run("--api gl", &older).expect(3).stderr.contains("no OpenGL 3.3 driver"));
    let no_floats = [older[0], older[1], ("MESA_EXTENSION_OVERRIDE", "-GL_EXT_color_buffer_float")];
    assert!(run("", &no_floats).expect(3).stderr.contains("EXT_color_buffer_float"));
    let listing = folder.run("info --api gles").expect(0);
    assert!(listing.stdout.contains(", OpenGL ES 3.") && listing.stderr.is_empty(), "{}", listing.stderr);
}

#[test]
fn a_check_that_needs_what_the_driver_lacks_is_not_run_and_no_failure() {
    let folder = Folder::new();
    let mut command = folder
        .command("verify scatter,canary --kernel classic --api gles --device pipe --junit r.xml --json");
    let report = Output::of(command.env("MESA_EXTENSION_OVERRIDE", "-GL_EXT_float_blend")).expect(0).json();
    let (checks, not_run) = (report["checks"].as_array().unwrap(), report["not_run"].as_array().unwrap());
    assert!(report["failed"] == 0 && report["passed"] == checks.len() && !not_run.is_empty(), "{report}");
    for entry in not_run {
        assert!(
            entry["reason"].as_str().unwrap().contains("EXT_float_blend") && entry["kernel"] == "classic"
        );
        assert!(checks.iter().all(|check| check["name"] != entry["name"]));
    }
    let junit = String::from_utf8(folder.read("r.xml")).unwrap();
    assert!(
        junit.matches("<skipped").count() == not_run.len() && junit.contains(r#"failures="0""#),
        "{junit}"
    );
    assert_eq!(folder.json("verify canary")["not_run"], serde_json::json!([]));
}
