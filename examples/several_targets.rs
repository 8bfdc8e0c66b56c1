//! Multiple render targets: one pass fills several arrays, and does the work that they share once.

use quadpass::{Gpu, Shape};

const MOVE: &str = "#version 330 core
    #include \"lib/array.glsl\"
    uniform sampler2D x, v;
    uniform float dt;
    layout(location = 0) out float x_next;
    layout(location = 1) out float v_next;
    void main() {
        float here = fetch(x, output_index()).r;
        v_next = fetch(v, output_index()).r - dt * here;  // a spring pulls towards 0
        x_next = here + dt * v_next;
    }";

fn main() -> quadpass::Result<()> {
    let (gpu, shape) = (Gpu::headless()?, Shape::line(2));
    let (x, v) = (gpu.upload("x", shape, &[4.0f32, -8.0])?, gpu.upload("v", shape, &[0.0f32, 2.0])?);
    let (mut x_next, mut v_next) = (gpu.zeros::<f32>("x'", shape)?, gpu.zeros::<f32>("v'", shape)?);
    // The targets go in the order of the outputs.
    gpu.kernel(MOVE)?.pass().read("x", &x).read("v", &v).set("dt", 0.5).write((&mut x_next, &mut v_next))?;
    let state = [x_next.download()?, v_next.download()?];

    println!("{state:?}");
    assert_eq!(state, [[3.0, -5.0], [-2.0, 6.0]]);
    Ok(())
}
