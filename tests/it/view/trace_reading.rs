//! A trace can be read by any means and in any window, and owns up to what it leaves out.

use super::browser::Browser;
use super::trace::open;
use crate::support::Folder;

#[test]
fn the_page_can_be_read_whole() {
    let mut browser = Browser::start();
    for look in [keys_and_touch, what_the_host_did, gaps_and_addresses, answer_and_ranges, small_window] {
        look(&mut browser, &Folder::new());
        browser.assert_quiet();
    }
}

fn keys_and_touch(browser: &mut Browser, folder: &Folder) {
    open(browser, folder, "life --soup 0.5 --size 100 --topology torus --steps 40");

    assert!((0..8).any(|_| {
        browser.press_coded("Tab", 9);
        browser.evaluate("document.activeElement.tagName") == "CANVAS"
    }));
    ["ArrowRight", "ArrowRight", "ArrowDown"].into_iter().for_each(|key| browser.press(key));
    assert!(browser.text("#probe").starts_with("texel (2, 1)\nr = "));
    assert!(browser.text("#title").starts_with("Pass 1:"));
    assert_eq!(browser.texts("nav button:not([tabindex='-1'])").len(), 1);

    browser.touch("#outputs canvas", [0.505, 0.255]);
    browser.wait_until("!probe.hidden && probe.textContent.startsWith('texel (50, 25)')");
    (0..3).for_each(|_| browser.click("#inputs .zoom"));
    assert_eq!(browser.evaluate("document.querySelector('#inputs canvas').offsetWidth"), 8 * 256);
    assert!(browser.text(".key").contains("negative"));
}

fn what_the_host_did(browser: &mut Browser, folder: &Folder) {
    open(browser, folder, "life --size 16 --steps 2");
    let before = browser.text("#before");
    for part in
        ["Make array", "glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F", "Upload", "glTexSubImage2D", "glLinkProgram"]
    {
        assert!(before.contains(part), "{part}: {before}");
    }
    assert!(browser.text("#calls").contains("finish compiling"));
    browser.press("ArrowRight");
    assert!(browser.text("#before").is_empty() && !browser.text("#calls").contains("//"));
}

fn gaps_and_addresses(browser: &mut Browser, folder: &Folder) {
    open(browser, folder, "grid poisson --size 33");
    let dropped = browser.texts(".gap").into_iter().filter(|gap| gap.contains("readback"));
    let dropped: u64 = dropped.map(|gap| gap.split(' ').next().unwrap().parse::<u64>().unwrap()).sum();
    let kept = browser.texts("nav button").iter().filter(|step| step.starts_with("readback")).count() as u64;
    assert!(dropped > 0);
    assert_eq!(
        browser.evaluate("JSON.parse(document.getElementById('trace').text).readbacks"),
        dropped + kept
    );

    let last =
        browser.texts("nav button").iter().rev().find_map(|step| step.split(' ').next()?.parse::<u64>().ok());
    for (asked, notice) in [(last.unwrap(), false), (999_999, true)] {
        browser.press("Home");
        browser.evaluate(&format!("location.hash = {asked}"));
        browser.wait_until(&format!("title.textContent.startsWith('Pass {}:')", last.unwrap()));
        assert_eq!(browser.text("#notice").contains("not in this trace"), notice);
    }
}

fn answer_and_ranges(browser: &mut Browser, folder: &Folder) {
    folder.write_npy(
        "values.npy",
        &[4096],
        (0..4096).map(|at| if at < 2048 { -1.2344f32 } else { 1004.0 }).collect::<Vec<_>>(),
    );
    open(browser, folder, "reduce values.npy --op max");
    assert_eq!(browser.texts("#inputs .range")[0], "r: -1.24 to 1010");
    browser.press("End");
    assert!(browser.text("#story").ends_with("the max is 1004.0."), "{}", browser.text("#story"));
}

fn small_window(browser: &mut Browser, folder: &Folder) {
    browser.resize([360, 480]);
    open(browser, folder, "life --soup 0.5 --size 32 --steps 300");
    assert_eq!(browser.evaluate("pane.offsetHeight > 350 && pane.scrollWidth <= 360"), true);
    browser.press_coded("PageDown", 34);
    browser.wait_until("pane.scrollTop > 250");
    browser.press("ArrowRight");
    browser.wait_until("pane.scrollTop < 100");
}
