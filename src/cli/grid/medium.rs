//! The flags that describe what heat flows through: the coefficient, its mean on a face, and the sides.

use clap::ValueEnum;

use super::{Arguments, files};
use crate::cli::ignored;
use crate::cli::report::notice;
use crate::error::Result;
use crate::systems::grid::{FaceMean, Medium, Side, Stencil};

/// From this ratio of two neighbours' k on, their two means differ by an eighth.
const JUMP: f64 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum MeanName {
    /// (a + b) / 2
    Arithmetic,
    /// 2ab / (a + b), as for two layers in series
    Harmonic,
}

pub(super) fn sides(text: &str) -> Result<[Side; 4], String> {
    let side = |word: &str| match word.trim() {
        "fixed" => Ok(Side::Fixed),
        "insulated" => Ok(Side::Insulated),
        other => Err(format!("a side is fixed or insulated, not {other:?}")),
    };
    match text.split(',').map(side).collect::<Result<Vec<_>, _>>()?[..] {
        [all] => Ok([all; 4]),
        [west, east, south, north] => Ok([west, east, south, north]),
        _ => Err("give one kind for all sides, or four: FIRST_COLUMN,LAST_COLUMN,FIRST_ROW,LAST_ROW".into()),
    }
}

impl Arguments {
    /// The medium, and the columns and rows of its coefficient.
    pub(super) fn medium(&self) -> Result<(Medium, Option<[usize; 2]>)> {
        let (medium, shape) = match &self.coefficient {
            Some(path) => {
                let k = files::read_field(path)?;
                let shape = [k.columns(), k.rows()];
                (Medium::varying(self.stencil(), k).map_err(|error| error.in_file(path))?, Some(shape))
            }
            None => (Medium::uniform(self.stencil()), None),
        };
        let mut medium = medium.with_sides(self.boundary.unwrap_or_default());
        match self.face_mean {
            Some(MeanName::Harmonic) => medium = medium.with_face_mean(FaceMean::Harmonic)?,
            Some(MeanName::Arithmetic) => {}
            None => self.suggest_harmonic(medium.steepest_jump()),
        }
        if shape.is_none() {
            ignored::note(&["--face-mean"], "without --coefficient, k is 1 everywhere");
        } else if self.stencil() == Stencil::NinePoint {
            ignored::note(&["--face-mean"], "9 points take k from whole elements");
        }
        Ok((medium, shape))
    }

    fn suggest_harmonic(&self, jump: f64) {
        if jump >= JUMP {
            let stencil = if self.stencil() == Stencil::FivePoint { "" } else { "--stencil 5 " };
            notice(format!(
                "k jumps by a factor of {jump:.1e} between neighbours. Across a jump the arithmetic mean is of \
                 first order, and a thin insulator leaks; for layers of different materials, use \
                 {stencil}--face-mean harmonic"
            ));
        }
    }
}
