//! The files that a user's shader may include.

use quadpass::{Error, Gpu};

const RELEASED: &str = "
    grid/tuned/interpolation.glsl grid/tuned/links.glsl grid/tuned/matrix.glsl grid/tuned/packed.glsl
    lib/array.glsl lib/exact.glsl lib/fold.glsl lib/output.glsl lib/quad.glsl life/footprint.glsl
    life/packed.glsl life/packed_rule.glsl nbody/partials.glsl particles/lib/boundaries.glsl
    particles/lib/cells.glsl particles/lib/dice.glsl particles/lib/emitters.glsl
    particles/lib/footprint.glsl particles/lib/forces.glsl particles/lib/grid.glsl particles/lib/mirror.glsl
    particles/lib/motion.glsl particles/lib/neighbours.glsl particles/lib/particle.glsl
    particles/lib/spring.glsl particles/lib/views.glsl particles/lib/water.glsl qcd/checkerboard.glsl
    qcd/random.glsl qcd/su3.glsl qcd/triple.glsl render/camera.glsl render/light.glsl render/palette.glsl
    stream/banded/bands.glsl stream/banded/stencil.glsl stream/element.glsl stream/fft/butterfly.glsl
    stream/fft/complex.glsl stream/reduce_operation.glsl stream/search.glsl stream/sort/group.glsl";

#[test]
fn every_released_include_resolves() {
    let gpu = Gpu::headless().unwrap();
    // Many need macros to compile. `#if 0` hides their text from the driver, so only a missing file fails.
    let include = |path: &str| {
        let main = "out float x; void main() { x = 0.0; }";
        gpu.kernel(format!("#version 330 core\n#if 0\n#include \"{path}\"\n#endif\n{main}").as_str())
    };
    for path in RELEASED.split_whitespace() {
        include(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    }
    let missing = include("lib/missing.glsl");
    assert!(matches!(missing, Err(Error::Shader(message)) if message.contains("lib/missing.glsl")));
}
