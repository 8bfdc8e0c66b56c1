//! The course's exercises in a terminal: run as each page says, its stub fails, a right answer passes and a likely
//! slip fails.

use std::fs;

use crate::support::{Folder, files_under, repository};

/// A page, with a right answer and then slips for the line after its stub's TODO.
const EXERCISES: [(&str, &[&str]); 9] = [
    (
        "0-a-whole-program",
        &[
            "x = texelFetch(z, here, 0).r + texelFetch(y, here, 0).r;",
            "x = texelFetch(y, here, 0).r + texelFetch(z, here.yx, 0).r;",
            "x = texelFetch(y, here, 0).r + abs(texelFetch(z, here, 0).r);",
        ],
    ),
    (
        "1-arrays",
        &["return ivec2(index % width, index / width);", "return ivec2(index / width, index % width);"],
    ),
    (
        "2-the-quad",
        &[
            "return vec4(mix(vec2(-1.0), vec2(1.0), place / vec2(output_size)), 0.0, 1.0);",
            "return vec4(2.0 * place / vec2(output_size - 1) - 1.0, 0.0, 1.0);",
            "return vec4(2.0 * (place + 0.5) / vec2(output_size) - 1.0, 0.0, 1.0);",
            "return vec4(2.0 * (place - vec2(0.0, 0.25)) / vec2(output_size) - 1.0, 0.0, 1.0);",
        ],
    ),
    (
        "3-ping-pong",
        &[
            "float neighbours = -at(0, 0); for (int i = 0; i < 9; i++) neighbours += at(i % 3 - 1, i / 3 - 1);",
            "float neighbours = 0.0; for (int i = 0; i < 9; i++) neighbours += at(i % 3 - 1, i / 3 - 1);",
        ],
    ),
    (
        "4-render-targets",
        &[
            "vec3 jerk = m_over_r3 * dv - 3.0 * m_over_r3 * inverse_r2 * dot(dx, dv) * dx;",
            "vec3 jerk = m_over_r3 * dv;",
        ],
    ),
    (
        "5-reduction",
        &[
            "result = IDENTITY; for (int i = 0; i < 4; i++) result = combine(result, value_at(2 * ivec2(gl_FragCoord.xy) + ivec2(i % 2, i / 2)));",
            "result = TEXEL(0); for (int i = 0; i < 4; i++) result = combine(result, value_at(2 * ivec2(gl_FragCoord.xy) + ivec2(i % 2, i / 2)));",
        ],
    ),
    (
        "6-scatter",
        &[
            "gl_Position = NOWHERE; if (destination < room) gl_Position = texel_centre(place_of(int(destination), output_size.x));",
            "gl_Position = destination <= room ? texel_centre(place_of(int(destination), output_size.x)) : NOWHERE;",
        ],
    ),
    (
        "7-precision",
        &[
            "error = mix(a - rounded(sum - b), b - rounded(sum - a), greaterThanEqual(abs(a), abs(b)));",
            "error = min(a, b) - rounded(sum - max(a, b));",
            "error = length(a) >= length(b) ? b - rounded(sum - a) : a - rounded(sum - b);",
            "error = abs(a.x) >= abs(b.x) ? b - rounded(sum - a) : a - rounded(sum - b);",
        ],
    ),
    (
        "8-tuning",
        &[
            "row = combine(row, value_at(TILES * output_texel() + ivec2(x, y)));",
            "row = combine(row, value_at(output_texel() + ivec2(x, y)));",
        ],
    ),
];

/// The `quadpass` commands of a page's exercise, without that word.
fn commands(page: &str) -> Vec<String> {
    let text = fs::read_to_string(repository(&format!("docs/technique/{page}.md"))).unwrap();
    let (_, exercise) = text.split_once("## Exercise").expect(page);
    assert!(exercise.contains(&format!("\ncp -r docs/exercises/{page} mine\n")), "{page}");
    exercise.lines().filter_map(|line| Some(line.strip_prefix("quadpass ")?.to_owned())).collect()
}

#[test]
fn verify_marks_every_exercise() {
    // The others are the contents and the fluid.
    assert_eq!(fs::read_dir(repository("docs/technique")).unwrap().count(), EXERCISES.len() + 2);
    for (page, answers) in EXERCISES {
        let stubs = format!("docs/exercises/{page}");
        let path = ["frag", "vert", "glsl"].iter().flat_map(|kind| files_under(&stubs, kind)).next().unwrap();
        let (file, stub) =
            (path.strip_prefix(repository(&stubs)).unwrap(), fs::read_to_string(&path).unwrap());
        let gap = stub.lines().skip_while(|line| !line.contains("TODO")).nth(1).expect(page);
        let slips = answers[1..].iter().map(|&slip| (slip, 1));
        for (answer, code) in [(gap, 1), (answers[0], 0)].into_iter().chain(slips) {
            let folder = Folder::new();
            folder.write(&format!("mine/{}", file.display()), stub.replace(gap, answer));
            let output = folder.run(&commands(page)[0]);
            let as_it_should = output.code == Some(code) && !output.stdout.contains("does not compile");
            assert!(as_it_should, "{page}: {answer}\n{}{}", output.stdout, output.stderr);
        }
    }
}

#[test]
fn run_marks_the_fluid() {
    let (folder, [watch, solve, mark]) = (Folder::new(), commands("9-stable-fluids").try_into().unwrap());
    let copy = |from: &str, to: &str| {
        for path in ["toml", "frag", "glsl"].iter().flat_map(|kind| files_under(from, kind)) {
            folder.copy(&path, &format!("{to}/{}", path.file_name().unwrap().display()));
        }
    };
    copy("examples/gallery/fluid", "examples/gallery/fluid");
    copy("docs/exercises/9-stable-fluids", "mine");
    assert_eq!([&watch, &solve, &mark].map(|command| folder.run(command).code), [0, 0, 1].map(Some));

    copy("examples/gallery/fluid", "mine");
    // The stub has a start of its own.
    folder.copy(repository("docs/exercises/9-stable-fluids/start.frag"), "mine/start.frag");
    assert_eq!(folder.run(&mark).code, Some(0));
    let program = fs::read_to_string(repository("examples/gallery/fluid/program.toml")).unwrap();
    folder.write("mine/program.toml", program.replace("repeat = 30", "repeat = 20"));
    assert_eq!(folder.run(&mark).code, Some(1));
}

#[test]
fn a_fold_that_suits_only_powers_of_two_fails_the_first_exercise() {
    let (folder, shader) = (Folder::new(), fs::read_to_string(repository("glsl/lib/fold.glsl")).unwrap());
    folder.write("mine/lib/fold.glsl", shader.replace("#ifdef ANY_WIDTH", "#if 0"));
    folder.fails("verify stream/addressing --shaders mine", 1, &["1 of 1 checks failed"]);
}
