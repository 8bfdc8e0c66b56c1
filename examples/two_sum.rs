//! Double-single: a total is kept as two floats, so that it does not lose the small terms that are added to it.

use quadpass::{Gpu, PingPong, Shape};

const ADD: &str = "#version 330 core
    #include \"lib/exact.glsl\"
    uniform sampler2D total;
    uniform float term;
    out vec2 rounded_and_lost;
    void main() {
        vec2 so_far = texelFetch(total, ivec2(0, 0), 0).xy;
        float error;
        float sum = two_sum(so_far.x, term, error);
        rounded_and_lost = vec2(sum, so_far.y + error);
    }";

fn main() -> quadpass::Result<()> {
    let gpu = Gpu::headless()?;
    let add = gpu.kernel(ADD)?;
    // Floats near 10⁸ are 8 apart, so adding 1 changes nothing.
    let mut total = PingPong::with_twin(gpu.upload("total", Shape::line(1), &[[1e8f32, 0.0]])?)?;
    for _ in 0..100 {
        total.advance(|old, new| add.pass().read("total", old).set("term", 1.0).write(new))?;
    }
    let [rounded, lost] = total.current().download()?[0];

    println!("{rounded} + {lost}");
    assert_eq!([rounded, lost], [1e8, 100.0]);
    Ok(())
}
