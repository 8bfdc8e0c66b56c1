//! The tuned path: a cell is a bit, a fragment writes a tile of up to 120x8 cells to as many as eight targets,
//! and a pass runs four generations. `glsl/life/packed_step.frag` says why that is faster.

use glam::I64Vec2;
use rayon::prelude::*;

use super::bitmap::{BitRow, Bitmap};
use super::board::{Board, Census, uniform};
use super::census::CensusReduction;
use super::grid::Topology;
use super::lazy::LazyKernel;
use super::packing::{self, FRINGE, Layout, MARGIN, SHORT_TILE, TALL_TILE, Texel};
use super::pattern::Pattern;
use super::picture;
use super::rect::Rect;
use super::rule::Rule;
use crate::error::Result;
use crate::render::picture::CellView;
use crate::stream::{Array, Gpu, PingPong, Region, Source};

/// Far outside any grid.
const NO_WALLS: [i32; 4] = [-(1 << 30), -(1 << 30), 1 << 30, 1 << 30];
/// Fewer texels than this are not worth handing to another thread.
const TEXELS_PER_TASK: usize = 4096;

/// Below this many cells, a GPU waits for its driver unless the tiles are short.
const SMALL_GRID: u64 = 1 << 22;

/// A GPU copies this many tiles in the time that a second round of passes takes.
const TILES_PER_ROUND: usize = 1 << 14;

/// Row y of the grid is in texture y mod the tile's height.
type Planes = Vec<Array<Texel>>;

/// The programs for one shape of tile.
struct Kernels {
    /// For any number of generations up to the fringe's depth.
    step: LazyKernel,
    /// For exactly `FRINGE` generations, which is faster.
    specialised_step: LazyKernel,
    census: LazyKernel,
    copy: LazyKernel,
    picture: LazyKernel,
}

impl Kernels {
    fn new(gpu: &Gpu, rule: Rule, tile: I64Vec2) -> Self {
        let source = |path| Source::library(path).define("TILE_ROWS", tile.y);
        let step = |specialised: u8| {
            let step = source("life/packed_step.frag").define("SPECIALISED", specialised);
            LazyKernel::new(gpu, step.define("BIRTH", rule.birth).define("SURVIVAL", rule.survival))
        };
        Self {
            step: step(0),
            specialised_step: step(1),
            census: LazyKernel::new(gpu, source("life/packed_census.frag")),
            copy: LazyKernel::new(gpu, source("life/packed_move.frag")),
            picture: LazyKernel::new(gpu, source("life/packed_picture.frag")),
        }
    }
}

/// What suits a kind of driver.
#[derive(Clone, Copy)]
pub(super) struct Tuning {
    /// Whether a second step program is worth compiling.
    pub(super) specialised: bool,
    /// Grids of fewer cells get short tiles.
    pub(super) small_grid: u64,
    /// A torus renews its margin by copying only its rim, if that saves more tiles than this.
    pub(super) min_tiles_saved: usize,
}

impl Tuning {
    pub(super) fn of(gpu: &Gpu) -> Self {
        let hardware = !gpu.device().software;
        Self {
            specialised: hardware,
            small_grid: if hardware { SMALL_GRID } else { 0 },
            min_tiles_saved: TILES_PER_ROUND,
        }
    }

    pub(super) fn tile(self, gpu: &Gpu, window: Rect) -> I64Vec2 {
        let fits = window.size().cmple(largest(gpu, SHORT_TILE)).all();
        if window.area() < self.small_grid && fits { SHORT_TILE } else { tallest_tile(gpu) }
    }
}

pub(super) struct TunedBoard {
    gpu: Gpu,
    rule: Rule,
    topology: Topology,
    tuning: Tuning,
    kernels: Kernels,
    layout: Layout,
    cells: PingPong<Planes>,
    reduction: CensusReduction,
    /// Generations that the margin is still good for.
    margin_left: u64,
}

impl TunedBoard {
    pub(super) fn new(gpu: &Gpu, pattern: &Pattern, window: Rect, tuning: Tuning) -> Result<Self> {
        let topology = pattern.grid.topology();
        let layout = Layout::new(window, topology, tuning.tile(gpu, window));
        Ok(Self {
            gpu: gpu.clone(),
            rule: pattern.rule,
            topology,
            tuning,
            kernels: Kernels::new(gpu, pattern.rule, layout.tile),
            layout,
            cells: PingPong::new(upload(gpu, &pattern.cells, layout)?, planes(gpu, "cells'", layout)?),
            reduction: reduction(gpu, layout)?,
            margin_left: 0,
        })
    }

    pub(super) fn largest(gpu: &Gpu) -> I64Vec2 {
        largest(gpu, tallest_tile(gpu))
    }

    /// One pass, of no more generations than the fringe is deep.
    fn step(&mut self, generations: u64) -> Result<()> {
        let (tiles, [width, height]) = (self.layout.tiles(), uniform(self.layout.window.size()));
        let walls = if self.topology == Topology::Plane { [0, 0, width, height] } else { NO_WALLS };
        let specialised = self.tuning.specialised && generations == FRINGE;
        let kernel = if specialised { &self.kernels.specialised_step } else { &self.kernels.step };
        self.cells.advance(|old, new| {
            let mut pass = kernel.pass()?;
            if !specialised {
                pass.set("generations", generations as i32);
            }
            pass.read_all("cells", old)
                .set("tiles", uniform(tiles))
                .set("walls", walls)
                .region(Region::rectangle(0, 0, tiles.x as usize, tiles.y as usize))
                .cost(gates(self.layout.tile))
                .write(new)
        })
    }

    fn renew_margin(&mut self) -> Result<()> {
        if self.layout.margin == I64Vec2::ZERO {
            self.margin_left = u64::MAX;
            return Ok(());
        }
        let (layout, [width, height, _]) = (self.layout, self.layout.shape().extents());
        let [columns, rows] = layout.rim();
        let inside = width.saturating_sub(2 * columns) * height.saturating_sub(2 * rows);
        // A pass cannot write the textures that it reads, so the rim alone must go to the spare ones and back.
        let is_large = inside > width * height - inside + self.tuning.min_tiles_saved;
        let (region, rounds) =
            if is_large { (Region::uneven_border([columns, rows]), 2) } else { (Region::all(), 1) };
        for _ in 0..rounds {
            self.cells
                .advance(|old, new| copy(&self.kernels.copy, (old, layout), (new, layout), &region, true))?;
        }
        self.margin_left = MARGIN as u64;
        Ok(())
    }
}

impl Board for TunedBoard {
    fn window(&self) -> Rect {
        self.layout.window
    }

    fn advance(&mut self, mut generations: u64) -> Result<()> {
        while generations > 0 {
            let stride = generations.min(FRINGE);
            if self.margin_left < stride {
                self.renew_margin()?;
            }
            self.step(stride)?;
            self.margin_left -= stride;
            generations -= stride;
        }
        Ok(())
    }

    fn census(&mut self) -> Result<Census> {
        let Layout { window, margin, .. } = self.layout;
        let mut pass = self.kernels.census.pass()?;
        pass.read_all("cells", self.cells.current())
            .set("size", uniform(window.size()))
            .set("margin", uniform(margin));
        self.reduction.census(&mut pass, window)
    }

    fn move_to(&mut self, window: Rect) -> Result<()> {
        let layout = Layout::new(window, self.topology, self.tuning.tile(&self.gpu, window));
        let mut moved = planes(&self.gpu, "cells", layout)?;
        copy(
            &self.kernels.copy,
            (self.cells.current(), self.layout),
            (&mut moved, layout),
            &Region::all(),
            false,
        )?;
        self.reduction = reduction(&self.gpu, layout)?;
        if layout.tile != self.layout.tile {
            self.kernels = Kernels::new(&self.gpu, self.rule, layout.tile);
        }
        // Free the old textures before allocating the new spare ones, so that growing never holds four sets.
        (self.cells, self.layout, self.margin_left) = (PingPong::new(moved, Vec::new()), layout, 0);
        let spare = planes(&self.gpu, "cells'", layout)?;
        self.cells = PingPong::new(std::mem::take(self.cells.current_mut()), spare);
        Ok(())
    }

    fn draw(&self, view: CellView, shares: &mut Array<f32>) -> Result<()> {
        let mut pass = self.kernels.picture.pass()?;
        pass.read_all("cells", self.cells.current()).set("margin", uniform(self.layout.margin));
        picture::draw(&mut pass, self.layout.window, view, shares)
    }

    fn download(&self, part: Rect) -> Result<Bitmap> {
        let mut cells = Bitmap::new(part)?;
        let (corner, [width, ..]) = (self.layout.corner(), self.layout.shape().extents());
        let rows = self.layout.tile.y;
        for (row, plane) in (0..).zip(self.cells.current()) {
            let texels = plane.download()?;
            cells.fill_rows(|y, words| {
                if (y - corner.y) % rows == row {
                    let stored =
                        packing::unpack(&texels[((y - corner.y) / rows) as usize * width..][..width]);
                    BitRow { start: corner.x, words: &stored }.copy_to(part.start.x, words);
                }
            });
        }
        Ok(cells)
    }
}

/// The instructions of a fragment in a full pass under Conway's rule. For each of a row's four words it takes
/// 1 to load, 2.25 to sum across, 6 to decide and 1 to store; each generation has two rows fewer than the last.
/// Shifts to the left are not counted, since a GPU gives them to its multipliers.
pub(super) fn gates(tile: I64Vec2) -> usize {
    let (rows, fringe) = (tile.y as usize, FRINGE as usize);
    let decided = fringe * (rows + fringe - 1);
    4 * (rows + 2 * fringe) + 9 * (decided + 2 * fringe) + 24 * decided + 4 * rows
}

fn largest(gpu: &Gpu, tile: I64Vec2) -> I64Vec2 {
    tile * (gpu.limits().texture_size as i64 - 1) - 2 * MARGIN
}

/// A tile has a render target for each row, and OpenGL ES may grant only four.
fn tallest_tile(gpu: &Gpu) -> I64Vec2 {
    if gpu.limits().render_targets as i64 >= TALL_TILE.y { TALL_TILE } else { TALL_TILE.with_y(4) }
}

fn planes(gpu: &Gpu, name: &str, layout: Layout) -> Result<Planes> {
    (0..layout.tile.y).map(|row| gpu.zeros(&format!("{name}[{row}]"), layout.shape())).collect()
}

fn reduction(gpu: &Gpu, layout: Layout) -> Result<CensusReduction> {
    CensusReduction::new(gpu, layout.shape(), layout.tile.element_product() as usize)
}

/// One texture at a time, so that the host never holds a second copy of the grid.
fn upload(gpu: &Gpu, cells: &Bitmap, layout: Layout) -> Result<Planes> {
    let (corner, [width, height, _]) = (layout.corner(), layout.shape().extents());
    let mut planes = planes(gpu, "cells", layout)?;
    let mut texels = vec![Texel::default(); width * height];
    for (first_y, plane) in (corner.y..).zip(&mut planes) {
        texels.par_chunks_mut(width).enumerate().with_min_len(TEXELS_PER_TASK / width).for_each(
            |(tile, texels)| {
                packing::pack(cells.row(first_y + layout.tile.y * tile as i64), corner.x, texels);
            },
        );
        plane.upload(&texels)?;
    }
    Ok(planes)
}

/// Fills a region of new textures from old ones. Beyond the old window, cells are dead or, on a `torus`, repeat.
fn copy(
    kernel: &LazyKernel,
    (old, from): (&Planes, Layout),
    (new, to): (&mut Planes, Layout),
    region: &Region,
    torus: bool,
) -> Result<()> {
    (0..).zip(new).try_for_each(|(row, plane): (i32, _)| {
        kernel
            .pass()?
            .read_all("cells", old)
            .set("row", row)
            .set("rows", to.tile.y as i32)
            .set("corner", uniform(to.corner() - from.window.start))
            .set("size", uniform(from.window.size()))
            .set("margin", uniform(from.margin))
            .set("torus", torus)
            .region(region.clone())
            .cost(500)
            .write(plane)
    })
}
