use super::*;
use crate::testing::gpu;

const ONES: &str = "#version 330 core
    float entry(ivec2 node, ivec2 offset) { return 1.0; }
    #include \"stream/banded/stencil.glsl\"";

#[test]
fn the_cpu_product_takes_rows_and_stops_at_the_edges() {
    let entry =
        |[x, y]: [usize; 2], offset: [i32; 2]| (1 + x + 2 * y) as f64 * f64::from(offset[0] + 10 * offset[1]);
    assert_eq!(cpu(2, &[[1, 0], [0, -1]], entry, &[1.0, 2.0, 3.0, 4.0]), [2.0, 0.0, 12.0 - 30.0, -80.0]);
}

#[test]
fn what_is_no_band_matrix_on_a_plane_is_refused() {
    let complaint = |offsets: &[[i32; 2]]| Stencil::new(&gpu(), ONES, offsets).unwrap_err().to_string();
    assert!(complaint(&[]).contains("1 to 28 bands"));
    assert!(complaint(&[[0, 0]; 29]).contains("not 29"));
    assert!(complaint(&[[i32::MIN, 0]]).contains("further away"));
    let stencil = Stencil::new(&gpu(), ONES, Stencil::FIVE_POINT).unwrap();
    let error = BandMatrix::new(&stencil, Shape::line(9), Product::Gather).unwrap_err();
    assert!(error.to_string().contains("needs a plane"), "{error}");
}

#[test]
fn nine_bands_write_the_bytes_that_the_manual_says() {
    let (gpu, shape) = (gpu(), Shape::plane(5, 3));
    let stencil = Stencil::new(&gpu, ONES, Stencil::NINE_POINT).unwrap();
    let (vector, mut product) = (gpu.zeros("vector", shape).unwrap(), gpu.zeros("product", shape).unwrap());
    for (form, bytes) in [(Product::Gather, 4), (Product::Scatter, 52)] {
        let mut matrix = BandMatrix::new(&stencil, shape, form).unwrap();
        matrix.assemble(|pass| pass).unwrap();
        gpu.take_tally();
        matrix.multiply(&vector, &mut product).unwrap();
        assert_eq!(gpu.take_tally().written, bytes * shape.len());
    }
}
