//! `quadpass run`.

mod debugging;
mod dialects;
mod examples;
mod gallery;
mod mistakes;
mod programs;

use crate::support::Folder;

/// A folder with `k.frag`, whose text starts on line 2 and may use `HERE`, and `a.npy`, 2 rows of 3.
fn with_kernel(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("k.frag", format!("#version 330 core\n{}", text.replace("HERE", "ivec2(gl_FragCoord.xy)")));
    folder.write_npy("a.npy", &[2, 3], [1_f32, 2.0, 3.0, 4.0, 5.0, 6.0]);
    folder
}

const SCALE: &str = "uniform sampler2D a;
    uniform float scale;
    out float b;
    void main() { b = scale * texelFetch(a, HERE, 0).r; }";

#[test]
fn outputs_are_bound_by_name_with_the_channels_and_numbers_of_their_types() {
    let folder = with_kernel(
        "uniform sampler2D a;
         layout(location = 3) out vec3 three;
         layout(location = 0) out ivec2 place;
         layout(location = 1) out uint big;
         void main() { three = texelFetch(a, HERE, 0).rga; place = -HERE; big = 4000000001u; }",
    );
    let report =
        folder.json("run k.frag --input a=a.npy --output big=b.npy three=t.npy --output place=p.npy");
    assert_eq!([&report["width"], &report["height"], &report["passes"]], [3, 2, 1]);
    let threes = (1..=6).flat_map(|n| [n as f32, 0.0, 1.0]).collect();
    assert_eq!(folder.read_npy::<f32>("t.npy"), (vec![2, 3, 3], threes));
    assert_eq!(
        folder.read_npy::<i32>("p.npy"),
        (vec![2, 3, 2], vec![0, 0, -1, 0, -2, 0, 0, -1, -1, -1, -2, -1])
    );
    assert_eq!(folder.read_npy::<u32>("b.npy"), (vec![2, 3], vec![4_000_000_001; 6]));
}

#[test]
fn uniforms_of_every_kind_are_set_and_unused_ones_may_be() {
    let folder = with_kernel(
        "struct Light { float power; };
         uniform Light light;
         uniform mat2 turn;
         uniform float weights[3];
         uniform bool flip;
         uniform int count = 7, idle;
         uniform sampler2D unread;
         out vec4 x;
         void main() { x = vec4(turn * vec2(1, 0), weights[1] * light.power, flip ? -count : count); }",
    );
    let flags = "--set turn=1,2,3,4 weights=9,0.5,9 flip=true idle=1 light.power=3 --input unread=a.npy";
    folder.json(&format!("run k.frag {flags} --size 1x1 --out x.npy"));
    assert_eq!(folder.read_npy::<f32>("x.npy").1, [1.0, 2.0, 1.5, -7.0]);
}

#[test]
fn a_line_stays_a_line_and_integers_stay_exact() {
    let folder = with_kernel(
        "uniform usampler2D words[2];
         out uint x;
         void main() { x = texelFetch(words[0], HERE, 0).r + texelFetch(words[1], HERE, 0).r; }",
    );
    folder.write_npy("w.npy", &[2], [2_000_000_001_i64, 0]);
    folder.json("run k.frag --input words[0]=w.npy words[1]=w.npy --output x=x.npy");
    assert_eq!(folder.read_npy::<u32>("x.npy"), (vec![2], vec![4_000_000_002, 0]));
}

#[test]
fn a_line_with_channels_is_saved_as_one_row() {
    let folder =
        with_kernel("uniform sampler2D a;\nout vec2 x;\nvoid main() { x = texelFetch(a, HERE, 0).ra; }");
    folder.write_npy("line.npy", &[3], [7_f32; 3]);
    folder.json("run k.frag --input a=line.npy --out x.npy");
    assert_eq!(folder.read_npy::<f32>("x.npy"), (vec![1, 3, 2], [7.0, 1.0].repeat(3)));
}

#[test]
fn an_image_keeps_its_top_row_as_row_zero_and_a_coordinate_is_supplied() {
    let folder = with_kernel("in vec2 uv;\nout vec3 colour;\nvoid main() { colour = vec3(uv, 0.2); }");
    folder.json("run k.frag --size 2x4 --output colour=ramp.png");
    let mut png = png::Decoder::new(std::io::Cursor::new(folder.read("ramp.png"))).read_info().unwrap();
    assert_eq!(png.next_row().unwrap().unwrap().data(), [64, 32, 51, 191, 32, 51]);
    let copy = "#version 330\nuniform sampler2D image; in vec2 at; out vec4 c; void main() { c = texture(image, at); }";
    folder.write("copy.frag", copy);
    folder.json("run copy.frag --input image=ramp.png --output c=c.npy");
    assert_eq!(folder.read_npy::<f32>("c.npy").1[..4], [64.0 / 255.0, 32.0 / 255.0, 0.2, 1.0]);
    folder.json("run k.frag --size 2x4 --expect colour=ramp.png");
}

#[test]
fn steps_feed_crosswise_count_themselves_and_take_one_pass_each() {
    let folder = with_kernel(
        "uniform sampler2D older, newer;
         uniform int n;
         out float first, second, last_step;
         void main() {
             first = texelFetch(newer, HERE, 0).r;
             second = first + texelFetch(older, HERE, 0).r;
             last_step = n;
         }",
    );
    let flags = "--input older=a.npy newer=a.npy --feed second=newer first=older --counter n";
    for (steps, fibonacci) in [(1, 2.0), (2, 3.0), (9, 89.0)] {
        let report =
            folder.json(&format!("run k.frag {flags} --steps {steps} --output second=s.npy last_step=n.npy"));
        assert_eq!(report["passes"], steps);
        assert_eq!(folder.read_npy::<f32>("s.npy").1[2], 3.0 * fibonacci);
        assert_eq!(folder.read_npy::<f32>("n.npy").1[0], (steps - 1) as f32);
    }
}

#[test]
fn a_discarded_element_is_zero_at_any_step() {
    let folder = with_kernel("uniform int n;\nout float x;\nvoid main() { if (n == 2) discard; x = 1.0; }");
    folder.json("run k.frag --size 1 --steps 3 --counter n --out x.npy");
    assert_eq!(folder.read_npy::<f32>("x.npy").1, [0.0]);
}

#[test]
fn expect_is_absolute_below_one_and_relative_above() {
    let folder = with_kernel(SCALE);
    let line = |scale: &str, tolerance: &str| {
        format!(
            "run k.frag --input a=a.npy --set scale={scale} --expect b=e.npy --tolerance {tolerance} --out b.npy"
        )
    };
    folder.write_npy("e.npy", &[2, 3], [100.0, 200.0, 300.0, 400.0, 505.0, 600.0]);
    folder.fails(&line("100", "0.009"), 1, &["1 of the 6", "row 1, column 1", "500", "505"]);
    assert!(folder.path("b.npy").exists());
    assert_eq!(folder.json(&line("100", "0.01"))["expect"][0]["ok"], true);
    folder.write_npy("e.npy", &[2, 3], [0.0; 6]);
    folder.json(&line("0.001", "0.0061"));
    folder.fails(&line("0.001", "0.0059"), 1, &["row 1, column 2"]);
    for not_finite in [f64::NAN, f64::INFINITY] {
        folder.write_npy("e.npy", &[2, 3], [1.0, not_finite, 3.0, 4.0, 5.0, 6.0]);
        folder.fails(&line("1", "1e300"), 1, &["row 0, column 1"]);
    }
}

#[test]
fn a_loop_is_warned_of_exactly_where_the_driver_cuts_it() {
    let folder = with_kernel(
        "uniform int n;
         out uvec2 x;
         void main() {
             x = uvec2(0, 1);
             for (int i = 0; i < n; i++) x = uvec2(x.x + 1u, x.y * x.y + x.x);
         }",
    );
    for wanted in [10, 60_000, 100_000] {
        let output = folder.run(&format!("run k.frag --size 1 --set n={wanted} --out x.npy")).expect(0);
        let was_cut = folder.read_npy::<u32>("x.npy").1[0] < wanted;
        assert_eq!(
            output.stderr.contains("warning: k.frag:6: the loops may make"),
            was_cut,
            "{}",
            output.stderr
        );
    }
}

#[test]
fn a_result_that_is_not_finite_is_pointed_out() {
    let folder = with_kernel(SCALE);
    let output = folder.run("run k.frag --input a=a.npy --set scale=1e38").expect(0);
    assert!(output.stderr.contains("3 values that are NaN or infinite, the first at row 1, column 0"));
}
