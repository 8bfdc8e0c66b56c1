//! Checks for `verify`. Life is exact, so the cells must be.
//!
//! Each rule is a packed program of its own, which is slow to compile, so there are just two here:
//! Conway's, which has its own circuit, and one that stands for all others.

use glam::I64Vec2;

use super::board::Board;
use super::packing::FRINGE;
use super::picture::shares_on_host;
use super::rect::Rect;
use super::tuned::{TunedBoard, Tuning};
use super::{Life, Overrides, Pattern, Topology, compare};
use crate::error::Result;
use crate::render::picture::CellView;
use crate::stream::{Backend, Gpu, Shape, Variant};
use crate::verify::{Check, Comparison, F32_ROUNDING};

/// A B0 rule. The packed kernel decides by the total of a cell and its neighbours, and here each of the four
/// combinations of birth and survival occurs for some total. Totals of eight and nine, which take a separate
/// branch, have different outcomes.
const OTHER_RULE: &str = "B0257/S0347";

pub(super) fn checks() -> Vec<Check> {
    let on_backend = |name, check: fn(&Backend) -> Result<Comparison>| {
        Check::both(name, move |gpu, variant| check(&Backend::Gl(gpu.clone(), variant)))
    };
    let checks = [
        on_backend("life/plane", plane),
        on_backend("life/torus", torus),
        on_backend("life/unbounded", unbounded),
        on_backend("life/known-answers", known_answers),
        on_backend("life/census", census),
        Check::both("life/other-rule", other_rule),
        Check::both("life/picture", picture),
    ];
    checks
        .into_iter()
        .flatten()
        .chain([
            Check::new("life/widest", Variant::Classic, widest),
            Check::new("life/tiles", Variant::Tuned, tiles),
            Check::new("life/walls", Variant::Tuned, walls),
        ])
        .collect()
}

pub(super) fn soup(rule: &str, topology: Topology, size: [u32; 2], density: f64) -> Result<Pattern> {
    let overrides = Overrides { rule: Some(rule.to_owned()), size: Some(size), topology: Some(topology) };
    Pattern::soup(density, size[0].into(), &overrides)
}

pub(super) fn run(backend: &Backend, pattern: &Pattern, steps: u64) -> Result<Pattern> {
    let mut life = Life::new(backend, pattern)?;
    life.advance(steps)?;
    life.pattern()
}

pub(super) fn against_cpu(backend: &Backend, pattern: &Pattern, steps: u64) -> Result<Comparison> {
    Ok(compare(&run(backend, pattern, steps)?, &run(&Backend::Cpu, pattern, steps)?))
}

/// Walls inside a word, at a tile's edge, and one cell past it; whole passes and remainders.
fn plane(backend: &Backend) -> Result<Comparison> {
    let cases = [([1, 1], 1), ([33, 7], 2), ([120, 8], 5), ([121, 17], 7), ([362, 26], 4)];
    Comparison::worst_of(
        cases.map(|(size, steps)| against_cpu(backend, &soup("Life", Topology::Plane, size, 0.4)?, steps)),
    )
}

/// The widest plane that has room for a dead ring, and the next, which has none.
fn widest(gpu: &Gpu) -> Result<Comparison> {
    let (backend, limit) = (Backend::Gl(gpu.clone(), Variant::Classic), gpu.limits().texture_size as u32);
    Comparison::worst_of(
        [limit - 2, limit - 1]
            .map(|width| against_cpu(&backend, &soup("Life", Topology::Plane, [width, 3], 0.4)?, 2)),
    )
}

/// Tori that wrap at a tile's edge and within a tile, tori smaller than their margin, and a run so long that
/// the margin must be renewed.
fn torus(backend: &Backend) -> Result<Comparison> {
    let cases = [([5, 3], 1), ([240, 16], 7), ([120, 5], 5), ([200, 8], 5), ([45, 19], 70)];
    Comparison::worst_of(
        cases.map(|(size, steps)| against_cpu(backend, &soup("Life", Topology::Torus, size, 0.4)?, steps)),
    )
}

/// A glider in a window so small that it must move again and again. The answer needs no other path.
fn unbounded(backend: &Backend) -> Result<Comparison> {
    Comparison::worst_of([("bo$2bo$3o!", 10), ("3o$o$bo!", -10)].map(|(text, distance)| {
        let glider = Pattern::parse(text.as_bytes())?;
        let mut life = Life::within(backend, &glider, 12 * 12)?;
        life.advance(40)?;
        let arrived = Pattern { cells: glider.cells.moved(I64Vec2::splat(distance)), ..glider };
        Ok(compare(&life.pattern()?, &arrived))
    }))
}

/// Golly's answers, in which a cell is born just outside a wall or across a seam.
fn known_answers(backend: &Backend) -> Result<Comparison> {
    let cases: [(&str, u64, &[[i64; 2]]); 4] = [
        ("#CXRLE Pos=16,-2\nx = 1, y = 3, rule = B3/S23:P33,8\no$o$o!", 1, &[[15, -1], [16, -1]]),
        ("#CXRLE Pos=16,-2\nx = 1, y = 3, rule = B3/S23:P33,8\no$o$o!", 2, &[]),
        ("#CXRLE Pos=-4,-4\nx = 3, y = 1, rule = B3/S23:P8,8\n3o!", 1, &[[-3, -4], [-3, -3]]),
        ("#CXRLE Pos=-4,-4\nx = 3, y = 1, rule = B3/S23:T8,8\n3o!", 1, &[[-3, -4], [-3, -3], [-3, 3]]),
    ];
    Comparison::worst_of(cases.map(|(text, steps, cells)| {
        let found = run(backend, &Pattern::parse(text.as_bytes())?, steps)?;
        let coordinates = found.live_cells().flatten().map(|coordinate| coordinate as f64);
        let expected = cells.as_flattened().iter().map(|&coordinate| coordinate as f64);
        Ok(Comparison::exact(coordinates, expected).of(format!("the coordinates on {}", found.rule())))
    }))
}

/// Grids with enough blocks to need a second level: full, and with a few cells far from the edges.
fn census(backend: &Backend) -> Result<Comparison> {
    let cases = [(Topology::Plane, 1.0), (Topology::Plane, 0.0001), (Topology::Torus, 0.3)];
    Comparison::worst_of(cases.map(|(topology, density)| {
        let pattern = soup("Life", topology, [601, 107], density)?;
        let census = Life::new(backend, &pattern)?.census()?;
        let figures = |population, start: I64Vec2, end: I64Vec2| {
            [population as i64, start.x, start.y, end.x, end.y].map(|figure| figure as f64)
        };
        let found = figures(census.population, census.bounds.start, census.bounds.end);
        let rect = pattern.cells.rect();
        let expected = figures(pattern.population(), rect.start, rect.end);
        Ok(Comparison::exact(found, expected).of("the population and the bounds"))
    }))
}

/// Soups from thin to thick, so that every count of neighbours occurs around both states.
fn other_rule(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    let cases = [(Topology::Plane, 0.1), (Topology::Torus, 0.5), (Topology::Plane, 0.9)];
    Comparison::worst_of(cases.map(|(topology, density)| {
        let (pattern, steps) = (soup(OTHER_RULE, topology, [135, 21], density)?, FRINGE);
        if variant == Variant::Classic {
            return against_cpu(&Backend::Gl(gpu.clone(), variant), &pattern, steps);
        }
        full_pass_as_on_a_gpu(gpu, pattern)
    }))
}

/// A block of tiles far enough from the edges to skip their test, and blocks too near the east or south edge.
fn walls(gpu: &Gpu) -> Result<Comparison> {
    let sizes = [[1924, 132], [1920, 132], [1924, 128]];
    Comparison::worst_of(
        sizes.map(|size| full_pass_as_on_a_gpu(gpu, soup(OTHER_RULE, Topology::Plane, size, 0.4)?)),
    )
}

/// With a GPU's program, so that a software driver checks that one too.
fn full_pass_as_on_a_gpu(gpu: &Gpu, pattern: Pattern) -> Result<Comparison> {
    let tuning = Tuning { specialised: true, small_grid: 0, ..Tuning::of(gpu) };
    let mut board = TunedBoard::new(gpu, &pattern, pattern.extent(), tuning)?;
    board.advance(FRINGE)?;
    let expected = run(&Backend::Cpu, &pattern, FRINGE)?;
    Ok(compare(&Pattern { cells: board.download(board.window())?, ..pattern }, &expected))
}

/// Both shapes of tile, whichever this device would choose: on a torus, and on a plane that grows from short
/// tiles to tall ones.
fn tiles(gpu: &Gpu) -> Result<Comparison> {
    let with_small_grid = |small_grid| Tuning { small_grid, min_tiles_saved: 0, ..Tuning::of(gpu) };
    let check = |board: &mut TunedBoard, pattern: Pattern, steps| {
        let (expected, population) = (run(&Backend::Cpu, &pattern, steps)?, board.census()?.population);
        let counted =
            Comparison::scalar("the population", population as f64, expected.population() as f64, 0.0);
        Ok(compare(&Pattern { cells: board.download(board.window())?, ..pattern }, &expected)
            .or_worse(counted))
    };
    let torus = |(size, small_grid, steps)| {
        let pattern = soup("Life", Topology::Torus, size, 0.4)?;
        let mut board = TunedBoard::new(gpu, &pattern, pattern.extent(), with_small_grid(small_grid))?;
        board.advance(steps)?;
        check(&mut board, pattern, steps)
    };
    let growing = || {
        let pattern = soup("Life", Topology::Unbounded, [230, 11], 0.4)?;
        let [small, large] = [5, 12].map(|until_growth| pattern.extent().grown(I64Vec2::splat(until_growth)));
        let mut board = TunedBoard::new(gpu, &pattern, small, with_small_grid(large.area()))?;
        board.advance(5)?;
        board.move_to(large)?;
        board.advance(7)?;
        check(&mut board, pattern, 12)
    };
    let (short, tall) = (u64::MAX, 0);
    let cases = [
        ([240, 2], short, 7),
        ([125, 19], short, 7),
        ([240, 16], tall, 7),
        ([125, 19], tall, 7),
        // Long enough for the margin to be renewed in the rim alone.
        ([1681, 2], short, 70),
    ];
    Comparison::worst_of(cases.map(torus).into_iter().chain([growing()]))
}

/// Views from near and from far, which reach past the grid. Their figures are exact in binary, so that no
/// texel's edge is in doubt, and a share is off only by the rounding of three divisions and two products.
fn picture(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    let near = [0.25, 1.0, 7.5].map(|cells_per_texel| ([150, 21], 0.4, [-77.25, -12.0], cells_per_texel));
    // As many cells as are ever counted in full; and from further off, where any sample of a full grid will do.
    let far = [([610, 330], 0.4, [-310.0, -170.5], 64.0), ([1000, 600], 1.0, [-650.0, -310.0], 700.0)];
    Comparison::worst_of(near.into_iter().chain(far).map(|(size, density, origin, cells_per_texel)| {
        let (pattern, view) =
            (soup("Life", Topology::Torus, size, density)?, CellView { origin, cells_per_texel });
        let mut shares = gpu.zeros("shares", Shape::plane(23, 13))?;
        (Life::new(&Backend::Gl(gpu.clone(), variant), &pattern)?.picture()?.draw)(view, &mut shares)?;
        let live_in = |part: Rect| {
            let rows = part.rows().map(|y| pattern.cells.row(y));
            rows.map(|row| part.columns().filter(|&x| row.is_alive(x)).count() as u64).sum()
        };
        let expected = shares_on_host(live_in, pattern.extent(), view, shares.shape());
        // GLSL lets a division be off by 2.5 units in the last place, which is 5 roundings.
        let bound = (3.0 * 5.0 + 2.0 + 1.0) * F32_ROUNDING;
        Ok(Comparison::within(shares.download()?, expected, |_| bound)
            .of(format!("{cells_per_texel} cells a texel")))
    }))
}
