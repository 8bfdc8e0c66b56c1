//! A fragment shader's own text, wrapped as a compute shader.
//!
//! Its outputs and `gl_FragCoord` become plain globals, and its `main` a function. A new `main` sets the
//! coordinate, calls that function, and stores each output in an image. Whatever else only a fragment has, such as
//! a varying or a derivative, is left as it is, for the compiler to refuse.

use std::fmt::Write;
use std::ops::Range;

use super::tokens::{Token, tokens};
use crate::gl::Scalar;

/// The `ivec4` that holds x, y, width and height of what one dispatch computes. With a negative height, the
/// work groups start from the last row.
pub(crate) const AREA: &str = "quadpass_area";

/// The width and height in a line such as `#pragma work_group 4 16`. Compilers ignore a pragma that they do not know.
pub(crate) fn stated_group(fragment: &str) -> Option<[usize; 2]> {
    fragment.lines().find_map(|line| match Vec::from_iter(line.split_whitespace())[..] {
        ["#pragma", "work_group", width, height] => Some([width.parse().ok()?, height.parse().ok()?]),
        _ => None,
    })
}

/// `fragment` has no comments. Output n, by its name and kind of number, goes to image unit n.
pub(crate) fn as_compute_shader(
    fragment: &str,
    outputs: &[(&str, Scalar)],
    [width, height]: [usize; 2],
) -> String {
    let body = fragment.split_once('\n').map_or("", |(_version, rest)| rest);
    let (extensions, body): (Vec<_>, Vec<_>) =
        body.lines().partition(|line| line.trim_start().starts_with("#extension"));
    let mut text = format!("#version 430 core\n{}\n", extensions.join("\n"));
    text += "vec4 quadpass_coordinate;\nbool quadpass_kept = true;\n";
    text += &rewritten(&body.join("\n"));
    let _ = writeln!(
        text,
        "\nlayout(local_size_x = {width}, local_size_y = {height}) in;\nuniform ivec4 {AREA};"
    );
    let mut stores = String::new();
    for (prefix, number) in [("", "float"), ("i", "int"), ("u", "uint")] {
        let kinds =
            [number.to_owned(), format!("{prefix}vec2"), format!("{prefix}vec3"), format!("{prefix}vec4")];
        for (kind, rest) in kinds.iter().zip([", 0, 0, 1", ", 0, 1", ", 1", ""]) {
            let _ =
                writeln!(text, "{prefix}vec4 quadpass_texel({kind} x) {{ return {prefix}vec4(x{rest}); }}");
        }
    }
    for (unit, (name, scalar)) in outputs.iter().enumerate() {
        let prefix = scalar.prefix();
        let _ = writeln!(
            text,
            "layout(binding = {unit}) writeonly restrict uniform {prefix}image2D quadpass_{unit};"
        );
        let _ = write!(stores, "imageStore(quadpass_{unit}, quadpass_place, quadpass_texel({name})); ");
    }
    let _ = writeln!(
        text,
        "void main()
        {{
            ivec2 quadpass_place = ivec2(gl_GlobalInvocationID);
            if ({AREA}.w < 0) quadpass_place.y = int(gl_NumWorkGroups.y) * {height} - 1 - quadpass_place.y;
            if (any(greaterThanEqual(quadpass_place, abs({AREA}.zw)))) return;
            quadpass_place += {AREA}.xy;
            quadpass_coordinate = vec4(vec2(quadpass_place) + 0.5, 0.5, 1.0);
            quadpass_main();
            if (quadpass_kept) {{ {stores}}}
        }}"
    );
    text
}

fn rewritten(code: &str) -> String {
    let start = |token: &Token<'_>| token.text.as_ptr().addr() - code.as_ptr().addr();
    let mut edits: Vec<(Range<usize>, &str)> = Vec::new();
    // The open brackets, where this statement's `layout` began, and whether this function is `main`.
    let (mut depth, mut layout, mut in_main) = (0, None, false);
    for line in code.lines() {
        let is_code = !line.trim_start().starts_with('#');
        for token in tokens(line, 0) {
            let place = start(&token)..start(&token) + token.text.len();
            match token.text {
                "gl_FragCoord" => edits.push((place, "quadpass_coordinate")),
                "main" => {
                    in_main = is_code;
                    edits.push((place, "quadpass_main"));
                }
                _ if !is_code => {}
                "layout" if depth == 0 => layout = Some(place.start),
                "out" if depth == 0 => edits.push((layout.take().unwrap_or(place.start)..place.end, "")),
                // From any other function, `return` would not end the kernel.
                "discard" if in_main => {
                    edits.push((place, "do { quadpass_kept = false; return; } while (false)"))
                }
                text => {
                    depth += token.nesting();
                    if depth == 0 && matches!(text, ";" | "}") {
                        (layout, in_main) = (None, false);
                    }
                }
            }
        }
    }
    let (mut text, mut done) = (String::new(), 0);
    for (place, replacement) in edits {
        text.extend([&code[done..place.start.max(done)], replacement]);
        done = place.end;
    }
    text + &code[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_belongs_to_the_fragment_stage_is_rewritten() {
        let code = "#define HERE gl_FragCoord.x\nlayout(std140) uniform B { vec4 b; };\nout float x;
            layout(location = 1)\nout float y;\nvoid f(out float z) { discard; }\nvoid main() { if (a) discard; }";
        let words = "#define HERE quadpass_coordinate.x layout(std140) uniform B { vec4 b; }; float x; float y; \
            void f(out float z) { discard; } \
            void quadpass_main() { if (a) do { quadpass_kept = false; return; } while (false); }";
        assert_eq!(rewritten(code).split_whitespace().collect::<Vec<_>>().join(" "), words);
    }
}
