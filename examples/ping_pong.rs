//! Ping-pong: a pass cannot read what it writes, so two arrays take turns. Here they make Pascal's triangle.

use quadpass::{Gpu, PingPong, Shape};

const NEXT_ROW: &str = "#version 330 core
    uniform sampler2D row;
    out float next;
    void main() {
        int x = int(gl_FragCoord.x);
        next = texelFetch(row, ivec2(x, 0), 0).r + (x > 0 ? texelFetch(row, ivec2(x - 1, 0), 0).r : 0.0);
    }";

fn main() -> quadpass::Result<()> {
    let gpu = Gpu::headless()?;
    let next_row = gpu.kernel(NEXT_ROW)?;
    let mut rows =
        PingPong::with_twin(gpu.upload("row", Shape::plane(5, 1), &[1.0f32, 0.0, 0.0, 0.0, 0.0])?)?;
    for _ in 0..4 {
        rows.advance(|old, new| next_row.pass().read("row", old).write(new))?;
    }
    // Only now does anything return to the host.
    let row = rows.current().download()?;

    println!("{row:?}");
    assert_eq!(row, [1.0, 4.0, 6.0, 4.0, 1.0]);
    Ok(())
}
