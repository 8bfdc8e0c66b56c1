//! `quadpass verify`.

use std::fs;

use crate::support::{Folder, repository};

#[test]
fn the_report_counts_the_checks_that_it_lists() {
    let report = Folder::new().json("verify stream/addressing");
    let checks = report["checks"].as_array().unwrap();
    assert_eq!((report["passed"].as_u64(), report["failed"].as_u64()), (Some(checks.len() as u64), Some(0)));
    let check = &checks[0];
    assert!(check["name"] == "stream/addressing" && check["kernel"] == "classic" && check["ok"] == true);
    assert!(check["error"] == 0.0 && check["bound"] == 0.0);
}

#[test]
fn commas_separate_filters_and_a_trace_has_the_passes_of_them_all() {
    let traced = |arguments: &str| -> u64 {
        let note = Folder::new().run(&format!("verify {arguments} --trace trace")).expect(0).stderr;
        note.split(' ').skip_while(|&word| word != "of").nth(1).unwrap().parse().unwrap()
    };
    let apart = ["reduce/sum --kernel classic", "reduce/sum --kernel tuned", "two-sum"].map(traced);
    assert_eq!(traced("reduce/sum,two-sum"), apart.iter().sum::<u64>());
}

#[test]
fn a_wrong_shader_fails_with_the_driver_the_element_its_error_and_its_bound() {
    let folder = Folder::new();
    let shader = fs::read_to_string(repository("glsl/stream/reduce_2x2.frag")).unwrap();
    folder.write("mine/stream/reduce_2x2.frag", shader.replace("combine(lower, upper)", "lower"));
    let output = folder.run("verify reduce/sum --shaders mine --junit report.xml").expect(1);
    for words in
        ["reduce/sum (classic): the sum of", "expected", "error", "bound", "OpenGL", "1 passed, 1 failed"]
    {
        assert!(output.stdout.contains(words), "{words} is not in:\n{}", output.stdout);
    }
    let junit = String::from_utf8(folder.read("report.xml")).unwrap();
    assert!(junit.contains(r#"tests="2" failures="1""#) && junit.matches("<failure").count() == 1, "{junit}");
    let content = junit.split_once("</failure>").unwrap().0.rsplit_once('>').unwrap().1;
    assert!(content.contains("the sum of"), "{junit}");
}

#[test]
fn a_shader_that_does_not_compile_is_quoted_by_its_own_path() {
    let folder = Folder::new();
    folder.write("mine/stream/reduce_2x2.frag", "#version 330 core\nout float x;\nvoid main() { x = y; }\n");
    let quoted = ["reduce_2x2.frag:3:", "mine", "void main() { x = y; }"];
    folder.fails("reduce --kernel classic --shaders mine", 2, &quoted);
    assert!(
        folder.run("verify reduce/sum --kernel classic --shaders mine").expect(1).stdout.contains(quoted[0])
    );
}

#[test]
fn a_filter_or_a_folder_that_would_test_nothing_is_refused() {
    let folder = Folder::new();
    folder.fails("verify tetris", 2, &["'tetris'", "life", "stream"]);
    folder.fails("verify life,tetris", 2, &["'tetris'"]);
    folder.write("flat/reduce_2x2.frag", "");
    folder.fails("verify --shaders flat", 2, &["flat", "lay the folder out like glsl/"]);
}
