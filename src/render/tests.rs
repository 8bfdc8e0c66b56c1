//! Pictures against what they must show.

use glam::{DVec2, DVec3};

use super::lettering::brief;
use super::survey::Survey;
use super::*;
use crate::render::picture::{CellView, Form, Heatmap, Measure, Palette, Scene, Solid, Values};
use crate::testing::gpu;
use crate::verify::sample;

const SIZE: [usize; 2] = [240, 180];
const CUBE: [[f32; 3]; 2] = [[-1.0; 3], [1.0; 3]];
const NIGHT: [u8; 4] = [8, 10, 18, 255];

fn draw<'a>(picture: impl Into<Picture<'a>>, viewpoint: &mut Viewpoint) -> Frame {
    let (picture, canvas) = (picture.into(), Canvas { gpu: gpu(), size: SIZE, smooth: true, lettering: 0 });
    Subject::new(&canvas.gpu, &picture).unwrap().draw(&canvas, viewpoint).unwrap()
}

fn dialled(dial: f64) -> Viewpoint {
    let mut viewpoint = Viewpoint::default();
    viewpoint.dial = dial;
    viewpoint
}

impl Frame {
    fn at(&self, x: usize, y: usize) -> [u8; 4] {
        self.pixels[y * self.size[0] + x]
    }

    /// The centres of the pixels that pass `test`.
    fn find(&self, test: impl Fn([u8; 4]) -> bool) -> Vec<DVec2> {
        let centre = |index| DVec2::new((index % self.size[0]) as f64, (index / self.size[0]) as f64) + 0.5;
        (0..self.pixels.len()).filter(|&index| test(self.pixels[index])).map(centre).collect()
    }
}

fn mean(places: &[DVec2]) -> DVec2 {
    places.iter().sum::<DVec2>() / places.len() as f64
}

/// A pinhole that looks at the origin from the direction `turn`, just far enough away to frame `CUBE` from z.
fn projection(place: DVec3, turn: DVec2) -> DVec2 {
    let tangent = 15f64.to_radians().tan();
    let toward_eye = DVec3::new(turn.x.sin() * turn.y.cos(), turn.y.sin(), turn.x.cos() * turn.y.cos());
    let right = DVec3::Y.cross(toward_eye).normalize();
    let depth = 1.0 + 1.0 / (0.94 * tangent) - place.dot(toward_eye);
    let seen = DVec2::new(place.dot(right), -place.dot(toward_eye.cross(right))) / (depth * tangent);
    (DVec2::new(SIZE[0] as f64, SIZE[1] as f64) + seen * SIZE[1] as f64) / 2.0
}

#[test]
fn a_sprite_is_at_the_projection_of_x_plus_v_t() {
    let (x, v) = (DVec3::new(0.3, -0.2, 0.5), DVec3::new(-0.7, 0.4, -0.6));
    let texels = |vector: DVec3| vec![vector.as_vec3().extend(1.0).to_array()];
    for turn in [DVec2::ZERO, DVec2::new(0.9, 0.4)] {
        for time in [0.0, 0.5, 1.7, -0.8] {
            let mut viewpoint = dialled(time);
            viewpoint.turn = turn;
            let frame =
                draw(Scene { bounds: Some(CUBE), ..Scene::new(texels(x), texels(v)) }, &mut viewpoint);
            let found = mean(&frame.find(|pixel| pixel[2] > 110));
            let expected = projection(x + v * time, turn);
            assert!(found.distance(expected) < 0.5, "t = {time}: at {found}, not at {expected}");
        }
    }
}

fn balls(positions: Vec<[f32; 4]>, speeds: &[f32]) -> Scene<'static> {
    let velocities: Vec<_> = speeds.iter().map(|&speed| [0.0, speed, 0.0, 0.0]).collect();
    Scene {
        form: Form::Balls { radius: 0.5 },
        measure: Measure::Speed,
        range: Some([0.0, 1.0]),
        bounds: Some(CUBE),
        ..Scene::new(positions, velocities)
    }
}

#[test]
fn a_sprite_is_a_disc_and_goes_from_blue_to_red() {
    let frame = draw(balls(vec![[0.0; 4]], &[0.0]), &mut Viewpoint::default());
    let disc = frame.find(|pixel| pixel != NIGHT);
    let radius = disc.iter().map(|place| place.distance(mean(&disc))).fold(0.0, f64::max);
    let filled = disc.len() as f64 / (std::f64::consts::PI * radius * radius);
    assert!(radius > 15.0 && filled > 0.93, "radius {radius}, {filled} filled");
    let hot = draw(balls(vec![[0.0; 4]], &[1.0]), &mut Viewpoint::default()).at(120, 90);
    let cold = frame.at(120, 90);
    assert!(cold[2] / 2 > cold[0] && hot[0] / 2 > hot[2], "{cold:?} {hot:?}");
}

#[test]
fn the_nearer_sphere_hides_the_farther_unless_it_is_hidden_itself() {
    // Both lie on the first line of sight, and the near, red one is drawn first.
    let pair = || balls(vec![[0.45, 0.35, 0.82, -1.0], [0.0, 0.0, 0.0, 1.0]], &[1.0, 0.0]);
    let is_red = |scene| {
        let [red, _, blue, _] = draw(scene, &mut Viewpoint::default()).at(120, 90);
        red > blue
    };
    assert!(is_red(pair()));
    assert!(!is_red(Scene { hide_negative_w: true, ..pair() }));
}

#[test]
fn a_ball_casts_a_shadow_on_the_floor() {
    let on_floor = |count| {
        let scene = Scene { count, solids: vec![Solid::Floor(-1.0)], ..balls(vec![[0.0; 4]], &[1.0]) };
        draw(scene, &mut Viewpoint::default())
    };
    let (bare, shaded) = (on_floor(0), on_floor(1));
    let darker = bare
        .pixels
        .iter()
        .zip(&shaded.pixels)
        .filter(|(bare, shaded)| bare[0].saturating_sub(shaded[0]) > 15);
    assert!(darker.count() > 200);
}

#[test]
fn cloth_and_each_solid_are_drawn() {
    let area = |scene| draw(scene, &mut Viewpoint::default()).find(|pixel| pixel != NIGHT).len();
    let alone = |solid| area(Scene { count: 0, solids: vec![solid], ..balls(vec![[0.0; 4]], &[0.0]) });
    let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    let [a, b, c, d] = corners;
    let sheet = alone(Solid::Triangles(vec![[a, b, c], [b, c, d]]));
    let knots = corners.iter().map(|&[x, y, z]| [x, y, z, 1.0]).collect();
    let cloth = area(Scene { form: Form::Cloth { columns: 2, rows: 2 }, ..balls(knots, &[0.0; 4]) });
    assert!(sheet > 5000 && sheet.abs_diff(cloth) < 10, "{sheet} {cloth}");
    let ball = alone(Solid::Ball { centre: [0.0; 3], radius: 0.5 });
    assert!(ball.abs_diff(area(balls(vec![[0.0; 4]], &[0.0]))) < ball / 25);
    let (block, outline) = (alone(Solid::Block(CUBE)), alone(Solid::Outline(CUBE)));
    assert!(block > sheet && (500..block / 5).contains(&outline), "{block} {outline}");
}

#[test]
fn dispersion_and_density_are_those_of_a_known_gas() {
    // Two gases in cubes of side 2, far apart. One drifts, which is no heat; the other is three times as hot.
    let (count, noise) = (1024, sample::floats(3, 6 * 2048, -1.0..1.0));
    let (mut positions, mut velocities) = (Vec::new(), Vec::new());
    for (index, row) in noise.chunks(6).enumerate() {
        let (offset, drift, spread) = if index < count { (0.0, 50.0, 1.0) } else { (20.0, 0.0, 3.0) };
        positions.push([row[0] + offset, row[1], row[2], 0.0]);
        velocities.push([spread * row[3] + drift, spread * row[4], spread * row[5], 0.0]);
    }
    let upload = |texels: &[[f32; 4]]| gpu().upload("gas", Shape::line(2 * count), texels).unwrap();
    let (x, v) = (upload(&positions), upload(&velocities));
    let means = |measure| {
        let survey = Survey::new(&Scene { measure, ..Scene::new(&x, &v) }, &x, &v).unwrap();
        let measures = survey.measures.download().unwrap();
        [0, count].map(|first| measures[first..][..count].iter().sum::<f32>() / count as f32)
    };
    // A uniform distribution from -1 to 1 has the deviation 1/sqrt(3).
    let [cold, hot] = means(Measure::Dispersion).map(|dispersion| dispersion * 3f32.sqrt());
    assert!((cold - 1.0).abs() < 0.05 && (hot - 3.0).abs() < 0.15, "{cold} {hot}");
    // Near a face, up to half of a neighbourhood is empty.
    let share = 10f32.powf(means(Measure::Density)[0]) / (count as f32 / 8.0);
    assert!((0.5..1.0).contains(&share), "{share}");
}

#[test]
fn an_escaper_does_not_spoil_the_frame() {
    let mut positions: Vec<[f32; 4]> = bytemuck::pod_collect_to_vec(&sample::floats(1, 400, -1.0..1.0));
    positions[7] = [1e6, 0.0, 0.0, 0.0];
    let frame = draw(Scene::new(positions, vec![[0.0; 4]; 100]), &mut Viewpoint::default());
    let stars = frame.find(|pixel| pixel[2] > 150);
    let height = stars.iter().map(|star| (star.y - 90.0).abs()).fold(0.0, f64::max);
    assert!(stars.len() > 100 && (50.0..90.0).contains(&height), "{} pixels, {height}", stars.len());
}

#[test]
fn a_field_has_row_0_on_top_and_the_dial_picks_the_slice() {
    let volume = || {
        let values = Values::Host(Shape::volume(2, 2, 3), (0..12).map(|value| value as f32).collect());
        Heatmap { range: Some([0.0, 17.0]), ..Heatmap::new("ramp", values, Palette::Grey) }
    };
    for slice in 0..3 {
        let frame = draw(volume(), &mut dialled(slice.into()));
        let greys = [(80, 40), (160, 40), (80, 140), (160, 140)].map(|(x, y)| frame.at(x, y)[0]);
        assert_eq!(greys, [0, 1, 2, 3].map(|node| 15 * (4 * slice + node)));
        assert_eq!(frame.at(10, 90), NIGHT);
    }
}

#[test]
fn a_field_spans_its_palette_and_a_photo_keeps_its_colours() {
    let values = Values::Host(Shape::plane(3, 1), vec![-2e20, 0.0, 3e20]);
    let frame = draw(Heatmap::new("huge", values, Palette::Grey), &mut Viewpoint::default());
    assert_eq!([40, 120, 200].map(|x| frame.at(x, 90)[0]), [0, 102, 255]);
    let texels = vec![[1.0, 0.0, 0.2, 0.0], [0.0, 0.4, 1.0, 0.0]];
    let frame = draw(Picture::Photo(Values::Host(Shape::plane(1, 2), texels)), &mut Viewpoint::default());
    assert_eq!([frame.at(120, 40), frame.at(120, 140)], [[255, 0, 51, 255], [0, 102, 255, 255]]);
}

#[test]
fn cells_are_asked_for_around_their_content_however_far_away() {
    let content = [1 << 40, -(1 << 40), 1000, 100];
    let asked = std::cell::Cell::new(None);
    let note = |view: CellView, shares: &mut Array<f32>| {
        asked.set(Some((view, shares.texture_size())));
        shares.fill(1.0)
    };
    let frame =
        draw(Cells { content, board: Some(content), draw: Box::new(note) }, &mut Viewpoint::default());
    let (view, [width, _]) = asked.get().unwrap();
    assert!((view.origin[0] - content[0] as f64).abs() < 5.0, "{view:?}");
    assert!((view.cells_per_texel * width as f64 - 1000.0).abs() < 1.0, "{view:?}");
    assert_eq!(frame.find(|pixel| pixel != NIGHT).len(), 240 * 24);
}

#[test]
fn brief_numbers_have_three_digits() {
    assert_eq!([0.0, -0.0, 1234.5, -0.012345, 2.5e-7].map(brief), ["0", "0", "1230", "-0.0123", "2.50e-7"]);
}
