//! Reduction: a fragment writes only its own texel, so a sum halves the array's sides until one texel is left.
//! `quadpass::stream::reduce` does this for any shape.

use quadpass::{Gpu, Shape};

const ADD_2X2: &str = "#version 330 core
    uniform sampler2D values;
    out float sum;
    float at(int dx, int dy) { return texelFetch(values, 2 * ivec2(gl_FragCoord.xy) + ivec2(dx, dy), 0).r; }
    void main() { sum = at(0, 0) + at(1, 0) + at(0, 1) + at(1, 1); }";

fn main() -> quadpass::Result<()> {
    let gpu = Gpu::headless()?;
    let add = gpu.kernel(ADD_2X2)?;
    let mut level =
        gpu.upload("values", Shape::plane(16, 16), &Vec::from_iter((1..=256_u16).map(f32::from)))?;
    for side in [8, 4, 2, 1] {
        let mut smaller = gpu.zeros::<f32>("sums", Shape::plane(side, side))?;
        add.pass().read("values", &level).write(&mut smaller)?;
        level = smaller;
    }
    let sum = level.download()?[0];

    println!("{sum}");
    assert_eq!(sum, 256.0 * 257.0 / 2.0);
    Ok(())
}
