//! The space that the cells live in, and Golly's notation for it: the `:T64,64` after a rule.

use std::fmt;

use glam::{BVec2, I64Vec2};

use super::bitmap::check_size;
use super::rect::Rect;
use crate::error::{Result, refuse};

/// What lies beyond the edges of the grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    /// Cells that stay dead.
    Plane,
    /// The opposite edge.
    Torus,
    /// More of the plane: the grid grows with the pattern.
    Unbounded,
}

impl Topology {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Plane => "plane",
            Self::Torus => "torus",
            Self::Unbounded => "unbounded plane",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Grid {
    topology: Topology,
    /// As in Golly, 0 is an axis without end. With one such axis, a torus is a tube.
    size: I64Vec2,
}

impl Grid {
    pub(crate) const UNBOUNDED: Self = Self { topology: Topology::Unbounded, size: I64Vec2::ZERO };

    pub(crate) fn new(topology: Topology, size: I64Vec2) -> Result<Self> {
        if topology == Topology::Unbounded || size == I64Vec2::ZERO {
            return Ok(Self::UNBOUNDED);
        }
        check_size("the grid", Rect::centred(size))?;
        Ok(Self { topology, size })
    }

    /// Reads what follows the colon of a rule. A `topology` or a `size` given here replaces that part.
    pub(crate) fn parse(text: &str, topology: Option<Topology>, size: Option<I64Vec2>) -> Result<Self> {
        let (stated_topology, stated_size) = match text {
            "" => (Ok(Topology::Plane), I64Vec2::ZERO),
            _ => match parse_parts(text) {
                Some(parts) => parts,
                None => refuse!("{text:?} is not a grid; write :P64,48 for a plane or :T64,48 for a torus"),
            },
        };
        let size = size.unwrap_or(stated_size);
        if topology == Some(Topology::Torus) && size == I64Vec2::ZERO {
            refuse!("a torus needs a size, and the pattern states none; give one with `Overrides::size`");
        }
        match topology.map_or(stated_topology, Ok) {
            Ok(topology) => Self::new(topology, size),
            Err(kind) => refuse!("the grid :{text} is {kind}; quadpass runs only planes and plain tori"),
        }
    }

    pub(crate) fn topology(self) -> Topology {
        self.topology
    }

    /// Which axes have an end.
    pub(crate) fn bounded(self) -> BVec2 {
        self.size.cmpgt(I64Vec2::ZERO)
    }

    /// The whole grid along each axis that has an end, and `otherwise` along each that has none.
    pub(crate) fn extent(self, otherwise: Rect) -> Rect {
        let whole = Rect::centred(self.size);
        Rect {
            start: I64Vec2::select(self.bounded(), whole.start, otherwise.start),
            end: I64Vec2::select(self.bounded(), whole.end, otherwise.end),
        }
    }

    /// Refuses a pattern that Golly would clip.
    pub(crate) fn check_holds(self, pattern: Rect) -> Result<()> {
        if pattern.is_empty() || self.extent(pattern).gap_to(pattern).min_element() >= 0 {
            return Ok(());
        }
        let (I64Vec2 { x, y }, whole) = (pattern.start, Rect::centred(self.size));
        let needed = (-2 * pattern.start).max(2 * pattern.end - 1).max(self.size);
        refuse!(
            "the pattern is {pattern}, with its top left at ({x}, {y}), and does not fit on the {whole} {}, \
             whose top left is ({}, {}); it needs `Overrides::size` {}x{} or more",
            self.topology.name(),
            whole.start.x,
            whole.start.y,
            needed.x,
            needed.y,
        )
    }
}

/// Shows what follows a rule: nothing for the unbounded plane.
impl fmt::Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.topology {
            Topology::Plane => write!(out, ":P{},{}", self.size.x, self.size.y),
            Topology::Torus => write!(out, ":T{},{}", self.size.x, self.size.y),
            Topology::Unbounded => Ok(()),
        }
    }
}

/// The topology, or the name of one that is not run, and the size.
fn parse_parts(text: &str) -> Option<(Result<Topology, &'static str>, I64Vec2)> {
    let (letter, sides) = text.split_at_checked(1)?;
    let (width, height) = match sides.split_once(',') {
        Some((side, "")) => (side, side),
        Some(both) => both,
        None => (sides, sides),
    };
    let ((width, shift_x), (height, shift_y)) = (parse_side(width)?, parse_side(height)?);
    let plain = shift_x == 0 && shift_y == 0 && !sides.contains('*');
    let topology = match letter {
        "P" | "p" if plain => Ok(Topology::Plane),
        "T" | "t" if plain => Ok(Topology::Torus),
        "T" | "t" => Err("a shifted torus"),
        "K" | "k" => Err("a Klein bottle"),
        "C" | "c" => Err("a cross-surface"),
        "S" | "s" => Err("a sphere"),
        _ => return None,
    };
    Some((topology, I64Vec2::new(width, height)))
}

/// The length and the shift of a side such as `30`, `30+5` or `30*+1`.
fn parse_side(side: &str) -> Option<(i64, i64)> {
    let (length, shift) = side.split_at(side.find(['+', '-']).unwrap_or(side.len()));
    let length: u32 = length.trim_end_matches('*').parse().ok()?;
    Some((length.into(), if shift.is_empty() { 0 } else { shift.parse().ok()? }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grids_mean_what_they_do_in_golly() {
        let cases = [
            ("P100,50", ":P100,50"),
            ("t20", ":T20,20"),
            ("T20,", ":T20,20"),
            ("T20+0,10", ":T20,10"),
            ("T0,68", ":T0,68"),
            ("T0,0", ""),
            ("", ""),
        ];
        for (text, meaning) in cases {
            assert_eq!(Grid::parse(text, None, None).unwrap().to_string(), meaning);
        }
    }

    #[test]
    fn other_grids_are_refused_by_name() {
        let cases = [
            ("T30+7,20", "shifted torus"),
            ("T30,20-2", "shifted torus"),
            ("K40*,20", "Klein bottle"),
            ("C40,20", "cross-surface"),
            ("S30", "sphere"),
            ("P70000,70000", "past the limit"),
            ("P-3,4", "not a grid"),
            ("Q3", "not a grid"),
            ("é", "not a grid"),
        ];
        for (text, name) in cases {
            let message = Grid::parse(text, None, None).unwrap_err().to_string();
            assert!(message.contains(name), "{message}");
        }
    }

    #[test]
    fn each_part_is_overridden_alone() {
        let parse = |text, topology, size| Grid::parse(text, topology, size).unwrap().to_string();
        assert_eq!(parse("K40*,20", Some(Topology::Torus), None), ":T40,20");
        assert_eq!(parse("T40,20", None, Some(I64Vec2::new(7, 9))), ":T7,9");
        assert_eq!(parse("T40,20", Some(Topology::Unbounded), None), "");
        assert!(Grid::parse("", Some(Topology::Torus), None).is_err());
    }

    #[test]
    fn the_size_that_a_refusal_suggests_is_just_enough() {
        let pattern = Rect::new(I64Vec2::new(-7, 2), I64Vec2::new(3, 4));
        let holds = |x, y| Grid::new(Topology::Plane, I64Vec2::new(x, y)).unwrap().check_holds(pattern);
        assert!(holds(4, 4).unwrap_err().to_string().contains("`Overrides::size` 14x11"));
        assert!(holds(14, 11).is_ok() && holds(13, 11).is_err() && holds(14, 10).is_err());
    }
}
