//! The course's exercises: `verify`, run as each page says, passes a right answer and fails a likely slip.

use std::fs;

use crate::support::{Folder, repository};

struct Exercise {
    page: &'static str,
    /// The text of the shader that the student replaces, with a right answer and with a slip.
    replaced: &'static str,
    answers: [&'static str; 2],
}

const EXERCISES: [Exercise; 8] = [
    Exercise {
        page: "1-arrays.md",
        replaced: "ivec2(index & (width - 1), index >> shift)",
        answers: ["ivec2(index % width, index / width)", "ivec2(index / width, index % width)"],
    },
    Exercise {
        page: "2-the-quad.md",
        replaced: "2.0 * place / vec2(output_size) - 1.0",
        answers: ["mix(vec2(-1.0), vec2(1.0), place / vec2(output_size))", "place / vec2(output_size)"],
    },
    Exercise {
        page: "3-ping-pong.md",
        replaced: "int rule =",
        answers: [
            "neighbours = -at(0, 0); for (int i = 0; i < 9; i++) neighbours += at(i % 3 - 1, i / 3 - 1); int rule =",
            "neighbours = 0.0; for (int i = 0; i < 9; i++) neighbours += at(i % 3 - 1, i / 3 - 1); int rule =",
        ],
    },
    Exercise {
        page: "4-render-targets.md",
        replaced: "m_over_r3 * (dv - 3.0 * dot(dx, dv) * inverse_r2 * dx)",
        answers: ["m_over_r3 * dv - 3.0 * m_over_r3 * inverse_r2 * dot(dx, dv) * dx", "m_over_r3 * dv"],
    },
    Exercise {
        page: "5-reduction.md",
        replaced: "result = combine(lower, upper);",
        answers: [
            "result = IDENTITY; for (int i = 0; i < 4; i++) result = combine(result, value_at(corner + ivec2(i % 2, i / 2)));",
            "result = TEXEL(0); for (int i = 0; i < 4; i++) result = combine(result, value_at(corner + ivec2(i % 2, i / 2)));",
        ],
    },
    Exercise {
        page: "6-scatter.md",
        replaced: "texel_centre(place_of(int(destination), output_size.x))",
        answers: [
            "vec4((2.0 * vec2(place_of(int(destination), output_size.x)) + 1.0) / vec2(output_size) - 1.0, 0, 1)",
            "vec4(vec2(place_of(int(destination), output_size.x)) / vec2(output_size), 0, 1)",
        ],
    },
    Exercise {
        page: "7-precision.md",
        replaced: "rounded(a - a_part) + rounded(b - b_part)",
        answers: [
            "mix(a - rounded(sum - b), b - rounded(sum - a), greaterThanEqual(abs(a), abs(b)))",
            "b - (a + b - a)",
        ],
    },
    Exercise {
        page: "8-tuning.md",
        replaced: "SOFTWARE == 1 ? consecutive : far_apart",
        answers: ["TILES * output_texel() + ivec2(x, y)", "output_texel() + ivec2(x, y)"],
    },
];

#[test]
fn verify_marks_every_exercise() {
    assert_eq!(fs::read_dir(repository("docs/technique")).unwrap().count(), EXERCISES.len() + 1);
    for Exercise { page, replaced, answers } in EXERCISES {
        let text = fs::read_to_string(repository("docs/technique").join(page)).unwrap();
        let (lesson, exercise) = text.split_once("## Exercise").expect(page);
        let after = |start| exercise.lines().find_map(|line| line.strip_prefix(start)).expect(page);
        let (file, _) = after("cp glsl/").split_once(' ').expect(page);
        let shader = fs::read_to_string(repository("glsl").join(file)).unwrap();
        assert!(shader.contains(replaced), "{page}: {file} has changed; mend the exercise");
        for (answer, code) in answers.into_iter().zip([0, 1]) {
            let folder = Folder::new();
            folder.write(&format!("mine/{file}"), shader.replace(replaced, answer));
            let output = folder.run(&format!("verify {}", after("quadpass verify ")));
            let as_it_should = output.code == Some(code) && !output.stdout.contains("does not compile");
            assert!(as_it_should, "{page}: {answer}\n{}{}", output.stdout, output.stderr);
        }
        let (picture, _) =
            lesson.split_once("](../pictures/").and_then(|(_, rest)| rest.split_once(')')).expect(page);
        assert!(
            repository("docs/pictures").join(picture).is_file() && lesson.contains("```sh\nquadpass "),
            "{page}"
        );
    }
}

#[test]
fn a_fold_that_suits_only_powers_of_two_fails_the_first_exercise() {
    let (folder, shader) = (Folder::new(), fs::read_to_string(repository("glsl/lib/fold.glsl")).unwrap());
    folder.write("mine/lib/fold.glsl", shader.replace("#ifdef ANY_WIDTH", "#if 0"));
    folder.fails("verify stream/addressing --shaders mine", 1, &["1 of 1 checks failed"]);
}
