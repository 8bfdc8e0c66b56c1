//! The page that `--trace` writes, in a real browser. One browser serves all, since it is slow to start.

use super::browser::Browser;
use crate::support::{Folder, repository};

#[test]
fn the_page_shows_the_technique() {
    let mut browser = Browser::start();
    for look in [ping_pong, render_targets, reduction, selection, escaping, failed_check, differing_pass] {
        let folder = Folder::new();
        look(&mut browser, &folder);
        browser.assert_quiet();
    }
}

pub(super) fn open(browser: &mut Browser, folder: &Folder, line: &str) {
    folder.json(&format!("{line} --kernel classic --trace trace"));
    assert_eq!(std::fs::read_dir(folder.path("trace")).unwrap().count(), 1);
    browser.open(&folder.path("trace/index.html"));
}

fn ping_pong(browser: &mut Browser, folder: &Folder) {
    folder.write("blinker.rle", "x = 3, y = 1\n3o!");
    open(browser, folder, "life blinker.rle --size 5 --topology torus --steps 3");
    assert_eq!(browser.text("#title"), "Pass 1: life/step.frag");
    assert_eq!(browser.texts(".place"), ["GL_TEXTURE0: cells", "GL_COLOR_ATTACHMENT0: next"]);
    let source = std::fs::read_to_string(repository("glsl/life/step.frag")).unwrap();
    assert_eq!(browser.text("#source details[open] pre"), source);
    assert!(browser.texts("#uniforms tr").contains(&"intsurvival12".to_owned()));
    let calls = browser.text("#calls");
    assert!(
        calls.contains("glViewport(0, 0, 5, 5)") && calls.ends_with("glDrawArrays(GL_TRIANGLES, 0, 6)"),
        "{calls}"
    );

    // The cell above the blinker's middle is born, in the numbers and in the picture.
    for (side, value, red) in [("#inputs", "0  (0x00000000)", 14), ("#outputs", "1  (0x3f800000)", 255)] {
        browser.point(&format!("{side} canvas"), [0.5, 0.3]);
        assert_eq!(browser.text("#probe"), format!("texel (2, 1)\nr = {value}"));
        let pixel = format!(
            "document.querySelector('{side} canvas').getContext('2d').getImageData(2, 1, 1, 1).data[0]"
        );
        assert_eq!(browser.evaluate(&pixel), red);
    }

    let mut roles = browser.texts(".texture .chip");
    for pass in [2, 3] {
        if pass == 2 {
            browser.press("ArrowRight")
        } else {
            browser.click("#next")
        }
        roles.reverse();
        assert_eq!(browser.texts(".texture .chip"), roles);
        assert!(browser.text("#title").starts_with(&format!("Pass {pass}:")));
        assert!(roles[0] != roles[1] && browser.text("#story").contains("swapped"));
    }
    browser.press("End");
    assert!(browser.text("#calls").contains("glReadPixels("));
}

fn render_targets(browser: &mut Browser, folder: &Folder) {
    folder.write("pair.txt", "1 0 0 0 0 0 0\n8 2 0 0 0 0 0\n");
    open(browser, folder, "nbody pair.txt --until 0");
    let places = browser.texts("#outputs .place");
    assert_eq!(places, ["GL_COLOR_ATTACHMENT0: acceleration", "GL_COLOR_ATTACHMENT1: jerk_and_potential"]);
    assert!(browser.text("#story").contains("2 render targets"));
    assert!(browser.text("#calls").contains("glDrawBuffers([GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1])"));
    browser.point("#outputs figure:nth-child(2) canvas", [0.1, 0.1]);
    let probe = browser.text("#probe");
    assert!(probe.starts_with("texel (0, 0), element 0") && probe.contains("\na = -"), "{probe}");
}

fn reduction(browser: &mut Browser, folder: &Folder) {
    folder.write_npy("tenths.npy", &[4096], vec![0.1f32; 4096]);
    open(browser, folder, "reduce tenths.npy");
    let widths =
        "[...document.querySelectorAll('figure')].map((figure) => figure.querySelector('canvas').width)";
    let mut pairs = Vec::new();
    while browser.text("#title").contains("reduce_2x2") {
        pairs.push(serde_json::from_value::<[u32; 2]>(browser.evaluate(widths)).unwrap());
        assert!(browser.text("#story").contains("A reduction"));
        browser.press("ArrowRight");
    }
    assert!(pairs.len() >= 2 && pairs.iter().all(|[from, to]| *from == 2 * to), "{pairs:?}");
    browser.press("Home");
    browser.point("#inputs canvas", [0.0, 0.0]);
    assert!(browser.text("#probe").contains("r = 0.1  (0x3dcccccd)"), "{}", browser.text("#probe"));
}

fn selection(browser: &mut Browser, folder: &Folder) {
    open(browser, folder, "life --soup 0.5 --size 200 --steps 600");
    assert!(browser.text("#summary").contains("This is a selection"));
    assert_eq!(browser.texts(".gap")[..2], ["62 passes not kept", "126 passes not kept"]);
    assert!(browser.text("#inputs").contains("is kept"));
    assert!(folder.read("trace/index.html").len() < 20 << 20);
}

fn escaping(browser: &mut Browser, folder: &Folder) {
    let markup = "</script><!--<img src=x onerror=\"document.title='run'\">&amp; \"the data\" /* style */";
    let source = std::fs::read_to_string(repository("glsl/life/step.frag")).unwrap() + "// " + markup;
    folder.write("<b>mine/life/step.frag", source);
    open(browser, folder, "life --size 8 --steps 1 --shaders <b>mine");
    assert!(browser.text("#source").contains(markup));
    assert_eq!(browser.text("#title"), "Pass 1: <b>mine/life/step.frag");
    assert_eq!(browser.evaluate("document.querySelectorAll('img, b').length"), 0);
}

/// With this shader nothing is born.
fn barren(folder: &Folder) {
    let source = std::fs::read_to_string(repository("glsl/life/step.frag")).unwrap();
    folder.write("mine/life/step.frag", source.replace("survival : birth", "survival : 0"));
}

/// What the ring marks in each picture of a failure.
fn marked_values(browser: &mut Browser) -> Vec<String> {
    assert_eq!(browser.texts(".texture .chip"), ["computed", "expected", "difference"]);
    let marked = |figure: &str| {
        browser.point(&format!("{figure} .worst"), [0.5, 0.5]);
        browser.text("#probe").lines().last().unwrap().to_owned()
    };
    ["#inputs figure:nth-child(1)", "#inputs figure:nth-child(2)", "#outputs"].map(marked).into()
}

fn failed_check(browser: &mut Browser, folder: &Folder) {
    barren(folder);
    folder.write_npy("expected.npy", &[2, 2], [1f32, 1.0, 1.0, 4.0]);
    folder.write("one.frag", "#version 330 core\nout float x; void main() { x = 1.0; }");
    for (line, title, marked) in [
        ("verify life/torus --kernel classic --shaders mine", "life/torus (classic)", None),
        (
            "life --soup 0.4 --size 16 --steps 1 --kernel classic --shaders mine --check",
            "the comparison",
            Some([0, 1, -1]),
        ),
        ("run one.frag --size 2 --expect x=expected.npy", "'x' against", Some([1, 4, -3])),
    ] {
        folder.run(&format!("{line} --trace trace")).expect(1);
        browser.open(&folder.path("trace/index.html"));
        assert!(
            browser.text("#title").starts_with(&format!("Failed: {title}")),
            "{}",
            browser.text("#title")
        );
        let values = marked_values(browser);
        assert!(
            marked.is_none_or(|marked| values == marked.map(|value| format!("r = {value}"))),
            "{values:?}"
        );
    }
}

fn differing_pass(browser: &mut Browser, folder: &Folder) {
    barren(folder);
    folder.json("life --soup 0.4 --size 16 --steps 2 --kernel classic --record good.qpr");
    folder.run("replay good.qpr --shaders mine --trace trace").expect(1);
    browser.open(&folder.path("trace/index.html"));
    assert_eq!(marked_values(browser), ["r = 0", "r = 1", "r = -1"]);
    browser.press("Home");
    assert_eq!(browser.text("#title"), "Pass 1: mine/life/step.frag");
}
