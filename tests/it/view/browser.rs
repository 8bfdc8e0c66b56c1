//! Headless Chromium, driven through its DevTools protocol over a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Chromium wants the pipes as files 3 and 4. Its sandbox cannot start as root, and no name may resolve.
const LAUNCH: &str = "exec chromium --headless --no-sandbox --disable-gpu --no-first-run \
    --disable-background-networking --disable-component-update --host-resolver-rules='MAP * ~NOTFOUND' \
    --window-size=1280,1000 --remote-debugging-pipe --user-data-dir=\"$0\" 3<&0 4>&1 >/dev/null 2>&1";

pub struct Browser {
    process: Child,
    commands: ChildStdin,
    messages: Receiver<Value>,
    session: Value,
    /// All that the page has reported of its own accord.
    events: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", LAUNCH]).arg(profile.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = shell.spawn().unwrap();
        let (commands, replies) = (process.stdin.take().unwrap(), process.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            let mut replies = BufReader::new(replies).split(0).map_while(Result::ok);
            replies.try_for_each(|reply| sender.send(serde_json::from_slice(&reply).unwrap()))
        });
        let mut browser =
            Self { process, commands, messages, session: Value::Null, events: Vec::new(), _profile: profile };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached =
            browser.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        browser.session = attached["sessionId"].clone();
        for domain in ["Page", "Runtime", "Network", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(Duration::from_secs(120));
        let message = message.expect("chromium is missing or silent; scripts/test installs it");
        self.events.extend(message.get("method").map(|_| message.clone()));
        message
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut command = json!({"id": 1, "method": method, "params": parameters});
        if !self.session.is_null() {
            command["sessionId"] = self.session.clone();
        }
        write!(self.commands, "{command}\0").expect("chromium is missing; scripts/test installs it");
        let reply = std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == 1).unwrap();
        assert!(reply["error"].is_null(), "{command}: {reply}");
        reply["result"].clone()
    }

    pub fn open(&mut self, page: &Path) {
        self.events.clear();
        self.call("Page.navigate", json!({"url": format!("file://{}", page.display())}));
        while self.count("Page.loadEventFired") == 0 || self.evaluate("location.protocol") != "file:" {
            self.receive();
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let result = self.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}));
        assert!(result["exceptionDetails"].is_null(), "{expression}: {result}");
        result["result"]["value"].clone()
    }

    /// The text of each element that `selector` finds.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let script = format!("[...document.querySelectorAll({selector:?})].map((node) => node.textContent)");
        serde_json::from_value(self.evaluate(&script)).unwrap()
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.texts(selector).join("\n")
    }

    pub fn press(&mut self, key: &str) {
        self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key}));
    }

    /// A key that the browser itself acts on, which it knows only by its code.
    pub fn press_coded(&mut self, key: &str, code: u32) {
        self.call(
            "Input.dispatchKeyEvent",
            json!({"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": code}),
        );
    }

    pub fn touch(&mut self, selector: &str, shares: [f64; 2]) {
        let place = self.place(selector, shares);
        self.call("Input.dispatchTouchEvent", json!({"type": "touchStart", "touchPoints": [place]}));
        self.call("Input.dispatchTouchEvent", json!({"type": "touchEnd", "touchPoints": []}));
    }

    pub fn resize(&mut self, [width, height]: [u32; 2]) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// Waits until `condition` holds in the page.
    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) {
        let mut tries = (0..600).inspect(|_| std::thread::sleep(Duration::from_millis(50)));
        assert!(tries.any(|_| self.evaluate(condition) == true), "{condition}");
    }

    /// Where these shares of an element's width and height are.
    fn place(&mut self, selector: &str, [across, down]: [f64; 2]) -> Value {
        self.evaluate(&format!(
            "((box) => ({{x: box.left + {across} * box.width, y: box.top + {down} * box.height}}))\
             (document.querySelector({selector:?}).getBoundingClientRect())"
        ))
    }

    /// Moves the pointer there, and returns the place.
    pub fn point(&mut self, selector: &str, shares: [f64; 2]) -> Value {
        let mut event = self.place(selector, shares);
        event["type"] = "mouseMoved".into();
        self.call("Input.dispatchMouseEvent", event.clone());
        event
    }

    pub fn click(&mut self, selector: &str) {
        let place = self.point(selector, [0.5, 0.5]);
        for kind in ["mousePressed", "mouseReleased"] {
            let event =
                json!({"type": kind, "x": place["x"], "y": place["y"], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    fn count(&self, method: &str) -> usize {
        self.events.iter().filter(|event| event["method"] == method).count()
    }

    /// Asserts that the page has asked for nothing but itself, and that nothing in it has failed.
    #[track_caller]
    pub fn assert_quiet(&self) {
        let counts = ["Network.requestWillBeSent", "Runtime.exceptionThrown", "Log.entryAdded"];
        assert_eq!(counts.map(|method| self.count(method)), [1, 0, 0], "{:#?}", self.events);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Asked nicely, it ends its other processes too, and lets go of the profile.
        let _ = write!(self.commands, "{}\0", json!({"id": 2, "method": "Browser.close"}));
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
