//! `--stage compute`.

use crate::support::{Folder, Output};

#[test]
fn every_tuned_path_dispatches_all_its_passes_and_passes_its_check() {
    let folder = Folder::new();
    for line in [
        "life --soup 0.4 --size 250x30 --topology torus --steps 9",
        "reduce",
        "sort",
        "scan",
        "nbody --plummer 32 --until 0.0625",
        "grid heat --size 33 --steps 20",
        "grid poisson --size 33",
        "potential --size 9 --method direct",
        "potential --size 9",
        "particles --scene cloth --count 64 --steps 4",
        "particles --scene balls --count 64 --steps 4",
        "particles --scene dam-break --count 64 --steps 4",
        "qcd generate --dims 2,2,2,2 --sweeps 1",
    ] {
        let report = folder.json(&format!("{line} --stage compute --check"));
        assert_eq!((&report["stage"], &report["check"]["ok"]), (&"compute".into(), &true.into()), "{line}");
        assert!(report["passes"].as_u64().unwrap() > 0, "{line}");
        assert_eq!(report["compute_passes"], report["passes"], "{line}");
    }
}

#[test]
fn the_default_draws_and_a_blended_pass_stays_a_draw() {
    let folder = Folder::new();
    let report = folder.json("life --size 16 --steps 4");
    assert_eq!((&report["stage"], &report["compute_passes"]), (&"fragment".into(), &0.into()));
    let report =
        folder.json("particles --scene dam-break --count 64 --steps 1 --kernel classic --stage compute");
    let [dispatched, all] = ["compute_passes", "passes"].map(|key| report[key].as_u64().unwrap());
    assert!(0 < dispatched && dispatched < all, "{dispatched} of {all}");
    assert_eq!(folder.json("verify reduce/sum --stage compute")["stage"], "compute");
}

#[test]
fn a_trace_shows_the_dispatch() {
    let folder = Folder::new();
    folder.json("life --size 16 --steps 1 --kernel classic --stage compute --trace page");
    let page = String::from_utf8(folder.read("page/index.html")).unwrap();
    assert!(
        page.contains("glDispatchCompute(")
            && page.contains("image unit 0")
            && !page.contains("glDrawArrays(")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_driver_without_compute_shaders_refuses_the_flag_by_name() {
    let mut command = Folder::new().command("life --stage compute --device softpipe");
    let message = Output::of(command.current_dir(".").env("GALLIUM_DRIVER", "softpipe")).expect(2).stderr;
    assert!(message.contains("--stage compute") && message.contains("OpenGL 4.3"), "{message}");
}
