//! The classic path as a [`Board`]: patterns in and out, the census, a moving window and pictures.

use glam::I64Vec2;

use super::bitmap::Bitmap;
use super::board::{Board, Census, uniform};
use super::census::CensusReduction;
use super::classic::ClassicLife;
use super::grid::Topology;
use super::lazy::LazyKernel;
use super::pattern::Pattern;
use super::picture;
use super::rect::Rect;
use super::rule::Rule;
use crate::error::Result;
use crate::render::picture::CellView;
use crate::stream::{Array, Gpu, PingPong, Region, Shape, Source};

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
    torus: bool,
    window: Rect,
    reduction: CensusReduction,
}

impl ClassicBoard {
    pub(super) fn new(gpu: &Gpu, pattern: &Pattern, window: Rect) -> Result<Self> {
        let mut texels = Vec::with_capacity(window.area() as usize);
        for row in window.rows().map(|y| pattern.cells.row(y)) {
            texels.extend(window.columns().map(|x| f32::from(row.is_alive(x))));
        }
        Ok(Self {
            gpu: gpu.clone(),
            life: ClassicLife::new(gpu, shape(window), &texels)?,
            census: LazyKernel::new(gpu, Source::library("life/census.frag")),
            copy: LazyKernel::new(gpu, Source::library("life/move.frag")),
            picture: LazyKernel::new(gpu, Source::library("life/picture.frag")),
            rule: pattern.rule,
            torus: pattern.grid.topology() == Topology::Torus,
            window,
            reduction: reduction(gpu, window)?,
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
            self.life.step(self.rule.birth.into(), self.rule.survival.into(), self.torus)?;
        }
        Ok(())
    }

    fn census(&mut self) -> Result<Census> {
        self.reduction.census(self.census.pass()?.read("cells", self.life.cells.current()), self.window)
    }

    fn move_to(&mut self, window: Rect) -> Result<()> {
        let mut moved = self.gpu.zeros("cells", shape(window))?;
        self.copy
            .pass()?
            .read("cells", self.life.cells.current())
            .set("corner", uniform(window.start - self.window.start))
            .write(&mut moved)?;
        (self.life.cells, self.reduction, self.window) =
            (PingPong::with_twin(moved)?, reduction(&self.gpu, window)?, window);
        Ok(())
    }

    fn draw(&self, view: CellView, shares: &mut Array<f32>) -> Result<()> {
        picture::draw(
            self.picture.pass()?.read("cells", self.life.cells.current()),
            self.window,
            view,
            shares,
        )
    }

    fn download(&self, part: Rect) -> Result<Bitmap> {
        let mut texels = vec![0.0; part.area() as usize];
        let corner = (part.start - self.window.start).as_usizevec2();
        let region = Region::rectangle(corner.x, corner.y, part.width(), part.height());
        self.life.download(region, &mut texels)?;
        Bitmap::from_fn(part, |x, y| {
            texels[(y - part.start.y) as usize * part.width() + (x - part.start.x) as usize] == 1.0
        })
    }
}

fn shape(window: Rect) -> Shape {
    Shape::plane(window.width(), window.height())
}

fn reduction(gpu: &Gpu, window: Rect) -> Result<CensusReduction> {
    let blocks = Shape::plane(window.width().div_ceil(CENSUS_BLOCK), window.height().div_ceil(CENSUS_BLOCK));
    CensusReduction::new(gpu, blocks, CENSUS_BLOCK * CENSUS_BLOCK)
}
