//! Scatter: a fragment cannot choose where it lands, but a point can. Points that blend make a histogram.

use quadpass::{Blend, Gpu, Shape, Source};

const AIM: &str = "#version 330 core
    #include \"lib/fold.glsl\"
    #include \"lib/quad.glsl\"
    uniform usampler2D throws;
    void main() { gl_Position = texel_centre(ivec2(fetch(throws, gl_VertexID).r - 1u, 0)); }";
const COUNT: &str = "#version 330 core
    out float count;
    void main() { count = 1.0; }";

fn main() -> quadpass::Result<()> {
    let (gpu, dice) = (Gpu::headless()?, [6_u32, 1, 3, 6, 6, 2, 3]);
    let throws = gpu.upload("throws", Shape::line(dice.len()), &dice)?;
    let mut counts = gpu.zeros::<f32>("counts", Shape::plane(6, 1))?;
    let count = gpu.kernel(Source::from(COUNT).vertex(AIM))?;
    count.pass().read("throws", &throws).points(dice.len()).blend(Blend::Add).write(&mut counts)?;
    let counts = counts.download()?;

    println!("{counts:?}");
    assert_eq!(counts, [1.0, 1.0, 2.0, 0.0, 0.0, 3.0]);
    Ok(())
}
