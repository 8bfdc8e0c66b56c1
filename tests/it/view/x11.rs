//! quadpass in a window on an X server of its own, with real keys and a real pointer.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::pixels::Pixels;
use crate::support::Folder;

/// Ends a process when its test ends, however that happens.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        // An X server that is killed outright leaves its socket behind.
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
        }
        let _ = self.0.wait();
    }
}

pub struct Desktop<'a> {
    folder: &'a Folder,
    quadpass: Process,
    _server: Process,
    display: String,
    window: String,
}

/// Waits for what a slow machine may take a while to do.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

impl<'a> Desktop<'a> {
    /// Runs the command `line` on a screen with `density` pixels to a point. Its window is at the top left.
    pub fn open(folder: &'a Folder, line: &str, density: u32) -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            "800x600x24",
            "-fbdir",
        ]);
        let server = server.arg(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(server.expect("Xvfb is missing; scripts/test installs it"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let mut command = folder.command(&format!("{line} --json"));
        command.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", density.to_string());
        let quadpass = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut desktop = Self { folder, quadpass, _server: server, display, window: String::new() };
        desktop.window = eventually("a window", || {
            Some(desktop.xdotool("search --name ^quadpass:")).filter(|id| !id.is_empty())
        });
        // There is no window manager to give it the keyboard.
        desktop.xdotool("windowfocus --sync WINDOW");
        desktop
    }

    /// Runs xdotool with the words of `line`, in which `WINDOW` stands for quadpass's.
    pub fn xdotool(&self, line: &str) -> String {
        let mut command = Command::new("xdotool");
        command.args(line.replace("WINDOW", &self.window).split(' ')).env("DISPLAY", &self.display);
        let output = command.output().expect("xdotool is missing; scripts/test installs it");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// Waits until the title, which changes once its picture is on the screen, ends like this.
    #[track_caller]
    pub fn await_title(&self, ending: &str) -> String {
        eventually(ending, || {
            Some(self.xdotool("getwindowname WINDOW")).filter(|title| title.ends_with(ending))
        })
    }

    /// Waits until the window's pixels, as the X server has them, pass `test`.
    #[track_caller]
    pub fn await_screen(&self, what: &str, test: impl Fn(&Pixels) -> bool) -> Pixels {
        eventually(what, || Some(self.screen()).filter(|pixels| test(pixels) && *pixels == self.screen()))
    }

    fn screen(&self) -> Pixels {
        let geometry = self.xdotool("getwindowgeometry --shell WINDOW");
        let side =
            |key| geometry.lines().find_map(|line| line.strip_prefix(key)?.parse::<usize>().ok()).unwrap();
        let size = [side("WIDTH="), side("HEIGHT=")];
        // The server keeps its screen in an XWD file: a header, a colour map, then rows of blue, green, red and a gap.
        let dump = fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let field = |number: usize| u32::from_be_bytes(dump.as_chunks().0[number]) as usize;
        let (start, row_bytes) = (field(0) + 12 * field(19), field(12));
        let rows = dump[start..].chunks(row_bytes).take(size[1]);
        let colours = rows.flat_map(|row| row.chunks(4).take(size[0]).map(|bgr| [bgr[2], bgr[1], bgr[0]]));
        Pixels { size, colours: colours.collect() }
    }

    /// Presses the key that saves a screenshot, and reads the file of that number.
    pub fn screenshot(&self, number: u32) -> Pixels {
        self.xdotool("key s");
        let path = self.folder.path(&format!("quadpass-{number:03}.png"));
        Pixels::of_png(&eventually("a screenshot", || fs::read(&path).ok()))
    }

    /// Presses `key`, which must end the command well, and returns its report.
    pub fn close(mut self, key: &str) -> Value {
        self.xdotool(&format!("key {key}"));
        assert!(eventually("the end", || self.quadpass.0.try_wait().unwrap()).success());
        let mut report = String::new();
        self.quadpass.0.stdout.take().unwrap().read_to_string(&mut report).unwrap();
        serde_json::from_str(&report).unwrap()
    }
}
