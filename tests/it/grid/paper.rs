//! The classic path takes the passes that Strzodka, Doggett and Kolb (2005) describe in their section 4.1.

use quadpass::stream::banded::{BandMatrix, Product, Stencil};
use quadpass::{Gpu, Shape};

use crate::support::Folder;

fn passes(line: &str) -> u64 {
    let output = Folder::new().run(&format!("grid {line} --size 33 --kernel classic --json"));
    output.json()["passes"].as_u64().unwrap()
}

#[test]
fn assembly_takes_one_pass_a_gather_one_a_scatter_two_and_a_product_on_the_fly_one() {
    let (gpu, shape) = (Gpu::headless().unwrap(), Shape::plane(9, 9));
    let ones = "#version 330 core
        float entry(ivec2 node, ivec2 offset) { return 1.0; }
        #include \"stream/banded/stencil.glsl\"";
    let stencil = Stencil::new(&gpu, ones, Stencil::NINE_POINT).unwrap();
    let (x, mut y) = (gpu.zeros("x", shape).unwrap(), gpu.zeros("y", shape).unwrap());
    let mut counts = vec![gpu.passes()];
    for product in [Product::Gather, Product::Scatter] {
        let mut matrix = BandMatrix::new(&stencil, shape, product).unwrap();
        matrix.assemble(|pass| pass).unwrap();
        counts.push(gpu.passes());
        matrix.multiply(&x, &mut y).unwrap();
        counts.push(gpu.passes());
    }
    stencil.multiply(&x, &mut y, |pass| pass).unwrap();
    counts.push(gpu.passes());
    assert_eq!(counts.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>(), [1, 1, 1, 2, 1]);
}

#[test]
fn an_explicit_step_is_one_product_after_one_pass_for_what_is_dear_to_work_out() {
    for flags in ["--stencil 5", "--stencil 9", "--boundary insulated"] {
        assert_eq!(passes(&format!("heat --steps 7 {flags}")), 7);
    }
    assert_eq!(passes("denoise --steps 7"), 2 * 7);
}

#[test]
fn a_solve_assembles_once_and_takes_one_product_an_iteration() {
    // The paper names no solver. Besides the product, ours has three updates and two sums, of which each halves
    // 33 to 17, 9, 5, 3 and 2.
    let (assembly, product, update, sum) = (1, 1, 1, 5);
    for iterations in [1, 4] {
        let expected = assembly + sum + iterations * (product + 3 * update + 2 * sum);
        assert_eq!(passes(&format!("poisson --max-iterations {iterations}")), expected);
    }
}
