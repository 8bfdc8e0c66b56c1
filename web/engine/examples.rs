//! What each lesson's page shows: a run that uses the student's shader, and is small enough to read texel by texel.

use quadpass::stream::scatter::{self, Landing, Method, Scatter};
use quadpass::systems::grid::{Field, Heat, HeatSettings};
use quadpass::systems::life::{Life, Overrides, Pattern, Topology};
use quadpass::systems::nbody::{Settings, Simulation, plummer};
use quadpass::{Backend, Result, Shape, Source, Variant};

use crate::marker::Marker;

pub fn of(lesson: &str) -> Option<fn(&mut Marker) -> Result<()>> {
    Some(match lesson {
        "0-a-whole-program" => add,
        "1-arrays" => reverse,
        "2-the-quad" => heat,
        "3-ping-pong" => life,
        "4-render-targets" => forces,
        "5-reduction" => reduction,
        "6-scatter" => scatter,
        "7-precision" => two_sum,
        "8-tuning" => tuned_reduction,
        _ => return None,
    })
}

fn widened(floats: &[f32]) -> Vec<f64> {
    floats.iter().copied().map(f64::from).collect()
}

/// Numbers from 1 to 9, which add up exactly, in the head too.
fn digits(count: usize) -> Vec<f32> {
    (0..count).map(|index| (1 + (index * index + 5 * index) % 89 % 9) as f32).collect()
}

fn add(marker: &mut Marker) -> Result<()> {
    let (gpu, shape) = (marker.gpu.clone(), Shape::plane(8, 8));
    let (ys, zs): (Vec<f32>, Vec<f32>) =
        (0..64_u8).map(|i| (f32::from(i % 8), f32::from(i / 8 * 10))).unzip();
    let (y, z) = (gpu.upload("y", shape, &ys)?, gpu.upload("z", shape, &zs)?);
    let mut x = gpu.zeros::<f32>("x", shape)?;
    gpu.kernel(Source::library("verify/add.frag"))?.pass().read("y", &y).read("z", &z).write(&mut x)?;
    let sums = Vec::from_iter(ys.iter().zip(&zs).map(|(y, z)| f64::from(y + z)));
    marker.compare("x", &x, &sums, 0.0)
}

fn reverse(marker: &mut Marker) -> Result<()> {
    let (gpu, shape) = (marker.gpu.clone(), Shape::line(27));
    let bodies = plummer(shape.len(), 1)?.bodies;
    let texel = |[x, y, z]: [f64; 3]| [x as f32, y as f32, z as f32, 0.0];
    let mut positions = Vec::from_iter(bodies.iter().map(|body| texel(body.position)));
    let position = gpu.upload("position", shape, &positions)?;
    let mut reversed = gpu.zeros::<[f32; 4]>("reversed", shape)?;
    let kernel = gpu.kernel(Source::text("reverse.frag", include_str!("reverse.frag")))?;
    kernel.pass().read("position", &position).set("bodies", shape.len() as i32).write(&mut reversed)?;
    positions.reverse();
    marker.compare("the reversed list", &reversed, &widened(positions.as_flattened()), 0.0)
}

fn heat(marker: &mut Marker) -> Result<()> {
    let shape = Shape::plane(21, 14);
    // The left edge is held hot, which shows that the quad leaves it out.
    let is_hot = |x: f64, y: f64| x == 0.0 || (x - 0.65).hypot(y - 0.3) < 0.17;
    let start = Field::sample(21, 14, |x, y| f64::from(is_hot(x, y)))?;
    let (gpu, settings) = (marker.gpu.clone(), HeatSettings::default());
    let mut drawn = Heat::new(&Backend::Gl(gpu.clone(), Variant::Classic), &start, &settings)?;
    let mut twin = Heat::new(&Backend::Cpu, &start, &settings)?;
    for step in 1..=30 {
        drawn.advance(1)?;
        twin.advance(1)?;
        let (actual, expected) = (gpu.unobserved(|| drawn.field())?, twin.field()?);
        let fields = [actual.values(), expected.values()];
        marker.compare_numbers(&format!("step {step}"), shape, fields, 1e-4)?;
    }
    Ok(())
}

fn life(marker: &mut Marker) -> Result<()> {
    const SIDE: usize = 24;
    let cells = |life: &mut Life| -> Result<Vec<f64>> {
        let mut cells = vec![0.0; SIDE * SIDE];
        for cell in life.pattern()?.live_cells() {
            let [x, y] = cell.map(|place| (place + SIDE as i64 / 2) as usize);
            cells[y * SIDE + x] = 1.0;
        }
        Ok(cells)
    };
    let mut torus = Overrides::default();
    (torus.size, torus.topology) = (Some([SIDE as u32; 2]), Some(Topology::Torus));
    let (gpu, soup) = (marker.gpu.clone(), Pattern::soup(0.3, 1, &torus)?);
    let mut drawn = Life::new(&Backend::Gl(gpu.clone(), Variant::Classic), &soup)?;
    let mut twin = Life::new(&Backend::Cpu, &soup)?;
    for generation in 1..=60 {
        drawn.advance(1)?;
        twin.advance(1)?;
        let (actual, expected) = (gpu.unobserved(|| cells(&mut drawn))?, cells(&mut twin)?);
        let subject = format!("generation {generation}");
        marker.compare_numbers(&subject, Shape::plane(SIDE, SIDE), [&actual, &expected], 0.0)?;
    }
    Ok(())
}

fn forces(marker: &mut Marker) -> Result<()> {
    let (gpu, cluster, mut settings) = (marker.gpu.clone(), plummer(16, 1)?, Settings::default());
    settings.softening = 0.1;
    let mut drawn = Simulation::new(&Backend::Gl(gpu.clone(), Variant::Classic), &cluster, &settings)?;
    let actual = gpu.unobserved(|| drawn.forces())?;
    let expected = Simulation::new(&Backend::Cpu, &cluster, &settings)?.forces()?;
    for (subject, columns) in [("the acceleration", 0..3), ("the jerk and potential", 3..7)] {
        let [actual, expected] = [&actual, &expected]
            .map(|rows| Vec::from_iter(rows.iter().flat_map(|row| &row[columns.clone()]).copied()));
        // The checks that follow have the tight bounds.
        marker.compare_numbers(subject, Shape::line(16), [&actual, &expected], 1e-4)?;
    }
    Ok(())
}

fn reduction(marker: &mut Marker) -> Result<()> {
    let gpu = marker.gpu.clone();
    let kernel =
        gpu.kernel(Source::library("stream/reduce_2x2.frag").define("SUM", 1).define("TEXEL", "float"))?;
    // Odd sides make blocks hang over the edge.
    let (mut size, mut numbers) = ([13, 10], digits(130));
    let mut values = gpu.upload("values", Shape::plane(size[0], size[1]), &numbers)?;
    while size != [1, 1] {
        let half = size.map(|side| side.div_ceil(2));
        let mut sums = gpu.zeros::<f32>("sums", Shape::plane(half[0], half[1]))?;
        kernel.pass().read("values", &values).set("count", numbers.len() as i32).write(&mut sums)?;
        let mut expected = vec![0.0; half[0] * half[1]];
        for (index, number) in numbers.iter().enumerate() {
            expected[index / size[0] / 2 * half[0] + index % size[0] / 2] += number;
        }
        marker.compare(&format!("the {}x{} sums", half[0], half[1]), &sums, &widened(&expected), 0.0)?;
        (values, size, numbers) = (sums, half, expected);
    }
    Ok(())
}

fn scatter(marker: &mut Marker) -> Result<()> {
    let (gpu, from, to) = (marker.gpu.clone(), Shape::line(16), Shape::line(60));
    let numbers = Vec::from_iter((1..=16_u8).map(f32::from));
    // Four of these are past the end.
    let places = Vec::from_iter((0..16).map(|index| (23 * index + 14) % 67));
    let (values, destinations) =
        (gpu.upload("values", from, &numbers)?, gpu.upload("destinations", from, &places)?);
    let mut target = gpu.zeros::<f32>("target", to)?;
    Scatter::new(&gpu, from, Method::Points)?.run(&values, &destinations, Landing::Replace, &mut target)?;
    // The padding counts too: a point that is not dropped lands there.
    let [width, height] = gpu.texture_size(to)?;
    let mut texels = gpu.zeros::<f32>("texels", Shape::plane(width, height))?;
    let copy = gpu.kernel(Source::library("verify/texels.frag"))?;
    gpu.unobserved(|| copy.pass().read("folded", &target).write(&mut texels))?;
    let mut expected = vec![0.0; width * height];
    scatter::cpu(&widened(&numbers), &places, Landing::Replace, &mut expected[..to.len()]);
    marker.compare("the target", &texels, &expected, 0.0)
}

fn two_sum(marker: &mut Marker) -> Result<()> {
    let (gpu, shape) = (marker.gpu.clone(), Shape::plane(8, 4));
    // In the odd columns the small number comes first, and in the lower rows the large one is negative.
    let numbers = Vec::from_iter((1..=32_u8).map(|i| {
        let (large, small) = (3.1 * (16.5 - f32::from(i)), 1.0 / (2.0 + f32::from(i)));
        if i % 2 == 1 { [large, small] } else { [small, large] }
    }));
    let pairs = gpu.upload("pairs", shape, &numbers)?;
    let mut sums = gpu.zeros::<[f32; 2]>("sums", shape)?;
    gpu.kernel(Source::library("verify/two_sum.frag"))?.pass().read("pairs", &pairs).write(&mut sums)?;
    let split = |&[a, b]: &[f32; 2]| [f64::from(a + b), f64::from(a) + f64::from(b) - f64::from(a + b)];
    marker.compare("the sums and their errors", &sums, &Vec::from_iter(numbers.iter().flat_map(split)), 0.0)
}

/// Any way of sharing the values out is right, so what is compared is how often each is taken.
fn tuned_reduction(marker: &mut Marker) -> Result<()> {
    let (gpu, shape) = (marker.gpu.clone(), Shape::plane(12, 8));
    let source = Source::library("stream/reduce_tuned.frag").define("SUM", 1).define("TEXEL", "float");
    let kernel = gpu.kernel(source.define("TILES", 4).define("SOFTWARE", 0))?;
    let (mut values, mut sums) = (gpu.zeros("values", shape)?, gpu.zeros::<f32>("sums", Shape::plane(3, 2))?);
    let mut total = |numbers: &[f32]| -> Result<f64> {
        values.upload(numbers)?;
        kernel.pass().read("values", &values).set("count", shape.len() as i32).write(&mut sums)?;
        Ok(widened(&sums.download()?).iter().sum())
    };
    total(&digits(shape.len()))?;
    let alone = |place| Vec::from_iter((0..shape.len()).map(|index| f32::from(index == place)));
    let times: Vec<f64> =
        gpu.unobserved(|| (0..shape.len()).map(|place| total(&alone(place))).collect::<Result<_>>())?;
    marker.compare_numbers(
        "the times that each value is taken",
        shape,
        [&times, &vec![1.0; shape.len()]],
        0.0,
    )
}
