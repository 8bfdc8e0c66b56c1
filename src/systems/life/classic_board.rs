//! The classic path as a [`Board`]: patterns in and out, the census, a moving window and pictures.

use glam::I64Vec2;

use super::bitmap::Bitmap;
use super::board::{Board, Census, uniform};
use super::census::CensusReduction;
use super::classic::{ClassicLife, Edge};
use super::grid::Topology;
use super::lazy::LazyKernel;
use super::pattern::Pattern;
use super::picture;
use super::rect::Rect;
use super::rule::Rule;
use crate::error::Result;
use crate::render::picture::CellView;
use crate::stream::{Array, Gpu, Region, Shape, Source};

/// The most cells: 16384², which takes 2 GiB of textures.
pub(super) const MAX_CELLS: u64 = 1 << 28;
/// `census.frag` counts squares with this side.
const CENSUS_BLOCK: usize = 8;

pub(super) struct ClassicBoard {
    gpu: Gpu,
    life: ClassicLife,
    census: LazyKernel,
    copy: LazyKernel,
    picture: LazyKernel,
    rule: Rule,
    window: Rect,
    /// The cells that the textures hold: the window, and its ring if it has one.
    frame: Rect,
    reduction: CensusReduction,
}

impl ClassicBoard {
    pub(super) fn new(gpu: &Gpu, pattern: &Pattern, window: Rect) -> Result<Self> {
        let (edge, frame) = framed(gpu, window, pattern.grid.topology() == Topology::Torus);
        let mut texels = Vec::with_capacity(frame.area() as usize);
        for row in frame.rows().map(|y| pattern.cells.row(y)) {
            texels.extend(frame.columns().map(|x| f32::from(row.is_alive(x))));
        }
        Ok(Self {
            gpu: gpu.clone(),
            life: ClassicLife::new(gpu, gpu.upload("cells", shape(frame), &texels)?, edge)?,
            census: LazyKernel::new(gpu, Source::library("life/census.frag")),
            copy: LazyKernel::new(gpu, Source::library("life/move.frag")),
            picture: LazyKernel::new(gpu, Source::library("life/picture.frag")),
            rule: pattern.rule,
            window,
            frame,
            reduction: reduction(gpu, frame)?,
        })
    }

    pub(super) fn largest(gpu: &Gpu) -> I64Vec2 {
        I64Vec2::splat(gpu.limits().texture_size as i64)
    }
}

impl Board for ClassicBoard {
    fn window(&self) -> Rect {
        self.window
    }

    fn advance(&mut self, generations: u64) -> Result<()> {
        for _ in 0..generations {
            self.life.step(self.rule.birth.into(), self.rule.survival.into())?;
        }
        Ok(())
    }

    fn census(&mut self) -> Result<Census> {
        self.reduction.census(self.census.pass()?.read("cells", self.life.cells.current()), self.frame)
    }

    fn move_to(&mut self, window: Rect) -> Result<()> {
        let (edge, frame) = framed(&self.gpu, window, self.life.edge == Edge::Torus);
        let mut moved = self.gpu.zeros("cells", shape(frame))?;
        self.copy
            .pass()?
            .read("cells", self.life.cells.current())
            .set("corner", uniform(frame.start - self.frame.start))
            .write(&mut moved)?;
        (self.life, self.reduction, self.window, self.frame) =
            (ClassicLife::new(&self.gpu, moved, edge)?, reduction(&self.gpu, frame)?, window, frame);
        Ok(())
    }

    fn draw(&self, view: CellView, shares: &mut Array<f32>) -> Result<()> {
        picture::draw(self.picture.pass()?.read("cells", self.life.cells.current()), self.frame, view, shares)
    }

    fn download(&self, part: Rect) -> Result<Bitmap> {
        let mut texels = vec![0.0; part.area() as usize];
        let corner = (part.start - self.frame.start).as_usizevec2();
        let region = Region::rectangle(corner.x, corner.y, part.width(), part.height());
        self.life.download(region, &mut texels)?;
        Bitmap::from_fn(part, |x, y| {
            texels[(y - part.start.y) as usize * part.width() + (x - part.start.x) as usize] == 1.0
        })
    }
}

/// A plane gets a ring wherever the textures have room for one.
fn framed(gpu: &Gpu, window: Rect, torus: bool) -> (Edge, Rect) {
    let with_ring = window.grown(I64Vec2::ONE);
    match with_ring.size().cmple(ClassicBoard::largest(gpu)).all() {
        _ if torus => (Edge::Torus, window),
        true => (Edge::Ring, with_ring),
        false => (Edge::Bare, window),
    }
}

fn shape(window: Rect) -> Shape {
    Shape::plane(window.width(), window.height())
}

fn reduction(gpu: &Gpu, window: Rect) -> Result<CensusReduction> {
    let blocks = Shape::plane(window.width().div_ceil(CENSUS_BLOCK), window.height().div_ceil(CENSUS_BLOCK));
    CensusReduction::new(gpu, blocks, CENSUS_BLOCK * CENSUS_BLOCK)
}
