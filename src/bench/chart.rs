//! The results as a bar chart. Workloads have different units, so each is scaled to its fastest path.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::bench::{Path, Workload};
use crate::error::Result;
use crate::formats::atomic;

/// One path of one workload.
pub(crate) struct Bar<'a> {
    pub(crate) workload: &'a Workload,
    pub(crate) path: Path,
    pub(crate) rate: f64,
}

const WIDTH: i32 = 900;
const TOP: i32 = 64;
const LEFT: i32 = 250;
const LONGEST_BAR: f64 = 440.0;
const ROW: i32 = 16;
const GAP: i32 = 10;

/// A workload's bars must be next to each other.
pub(crate) fn write_chart(path: &std::path::Path, renderer: &str, bars: &[Bar<'_>]) -> Result<()> {
    let groups: Vec<_> = bars.chunk_by(|a, b| a.workload.name == b.workload.name).collect();
    let height = TOP + ROW * bars.len() as i32 + GAP * (groups.len() as i32 + 1);
    atomic::write(path, |out| {
        let mut svg = String::new();
        draw(SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)), renderer, &groups)
            .map_err(|error| std::io::Error::other(error.to_string()))?;
        out.write_all(svg.as_bytes())
    })
}

fn draw(
    backend: SVGBackend<'_>,
    renderer: &str,
    groups: &[&[Bar<'_>]],
) -> Result<(), Box<dyn std::error::Error>> {
    let area = backend.into_drawing_area();
    let font = |size: u32, side| TextStyle::from(("sans-serif", size)).pos(Pos::new(side, VPos::Center));
    area.fill(&WHITE)?;
    area.draw_text(
        "Each path against the fastest of its workload",
        &font(22, HPos::Center),
        (WIDTH / 2, 20),
    )?;
    area.draw_text(renderer, &font(15, HPos::Center), (WIDTH / 2, 44))?;
    let mut y = TOP;
    for group in groups {
        let fastest = group.iter().map(|bar| bar.rate).fold(0.0, f64::max);
        area.draw_text(&group[0].workload.name, &font(16, HPos::Right), (LEFT - 12, y + ROW / 2))?;
        for bar in *group {
            let colour = match bar.path {
                Path::Classic => RGBColor(230, 159, 0),
                Path::Tuned => RGBColor(0, 114, 178),
                Path::Cpu => RGBColor(150, 150, 150),
            };
            let right = LEFT + ((LONGEST_BAR * bar.rate / fastest) as i32).max(1);
            area.draw(&Rectangle::new([(LEFT, y + 1), (right, y + ROW - 1)], colour.filled()))?;
            let decimals = (2.0 - bar.rate.log10().floor()).clamp(0.0, 9.0) as usize;
            let label = format!("{}: {:.decimals$} {}", bar.path, bar.rate, bar.workload.unit);
            area.draw_text(&label, &font(14, HPos::Left), (right + 6, y + ROW / 2))?;
            y += ROW;
        }
        y += GAP;
    }
    Ok(area.present()?)
}
