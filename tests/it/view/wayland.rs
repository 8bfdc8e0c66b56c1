//! The window on a Wayland compositor of its own, with no X server.

use std::process::{Command, Stdio};

use super::pixels::Pixels;
use super::x11::{Process, eventually};
use crate::support::Folder;

const WESTON: &str = "--backend=headless-backend.so --use-pixman --width=800 --height=600 --socket=wayland \
    --no-config --idle-time=0 --debug";

/// Whether the middle of `picture`, with its three stars, is somewhere on `screen`. Only a file has smooth edges.
fn shows(screen: &Pixels, picture: &Pixels) -> bool {
    let stars = picture.bright(40).into_iter().map(|[x, y]| [x as usize, y as usize]);
    let middle = (100..200).flat_map(|y| (100..300).map(move |x| [x, y]));
    let places = Vec::from_iter(stars.chain(middle));
    (0..screen.colours.len()).any(|corner| {
        places.iter().all(|[x, y]| {
            let wanted = picture.colours[y * picture.size[0] + x];
            let is_near = |shown: &[u8; 3]| shown.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) < 110);
            screen.colours.get(corner + y * screen.size[0] + x).is_some_and(is_near)
        })
    })
}

#[test]
fn a_window_on_wayland_shows_what_the_image_does() {
    const VIEW: &str = "view stars.txt --picture-size 400x300 --zoom 0.5";
    let folder = Folder::new();
    folder.write("stars.txt", "1 -1 0 0 0 0 0\n1 1 0 0 0 0 0\n1 0.5 0.7 0 0 0 0\n");
    folder.run(&format!("{VIEW} --image expected.png")).expect(0);
    let expected = Pixels::of_png(&folder.read("expected.png"));
    assert!(expected.bright(40).len() > 8);

    let start = |command: &mut Command| {
        command
            .env("XDG_RUNTIME_DIR", folder.path(""))
            .env("WAYLAND_DISPLAY", "wayland")
            .env_remove("DISPLAY");
        Process(command.stdout(Stdio::null()).spawn().expect("weston is missing; scripts/test installs it"))
    };
    let _weston = start(Command::new("weston").args(WESTON.split_whitespace()).stderr(Stdio::null()));
    eventually("the compositor", || folder.path("wayland").exists().then_some(()));
    let mut quadpass = start(&mut folder.command(VIEW));
    eventually("three stars", || {
        assert_eq!(quadpass.0.try_wait().unwrap(), None);
        let shots = Folder::new();
        let mut camera = Command::new("weston-screenshooter");
        start(camera.current_dir(shots.path("")).env_remove("XDG_PICTURES_DIR")).0.wait().unwrap();
        let (_, shot) = shots.contents().pop()?;
        shows(&Pixels::of_png(&shot), &expected).then_some(())
    });
}
