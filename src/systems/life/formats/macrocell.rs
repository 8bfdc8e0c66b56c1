//! Golly's macrocell format: a quadtree in which equal squares are stored once, children first.
//!
//! A few lines can describe more cells than any memory holds, so each node carries the bounds of its
//! live cells, and the size of the whole is known without visiting them.

use glam::I64Vec2;

use super::contents::{Cells, Heading, States};
use super::line::{Line, Lines};
use crate::error::{Result, refuse};
use crate::formats::{self, Input};
use crate::systems::life::bitmap::MAX_COORDINATE;
use crate::systems::life::rect::Rect;

/// The most nodes of a file. The largest that comes with Golly has 22,211.
const MAX_NODES: usize = 1_000_000;
/// A two-state leaf is a square of 2³ cells a side.
const LEAF_LEVEL: i64 = 3;

/// A square of 2^`level` cells a side.
#[derive(Clone, Copy)]
struct Node {
    level: i64,
    contents: Contents,
    /// Of the live cells, from the square's top left.
    bounds: Rect,
}

#[derive(Clone, Copy)]
enum Contents {
    /// Cell (x, y) is bit 8y + x.
    Cells(u64),
    /// The numbers of the north-west, north-east, south-west and south-east quarters.
    Quarters([u32; 4]),
}

pub(super) struct Tree<'a> {
    lines: Lines<'a>,
    /// Filled by `measure`. Node 0 is the empty square of any size, and the last is the root.
    nodes: Vec<Node>,
}

/// The text of a file, which is read only until it has shown too many nodes.
pub(super) fn read_text(input: Input) -> Result<String> {
    let (mut text, mut nodes) = (String::new(), 0);
    for next in formats::Lines::new(input)? {
        let (number, line) = next?;
        nodes += usize::from(matches!(line.trim_start().as_bytes(), [b'.' | b'*' | b'$' | b'0'..=b'9', ..]));
        if nodes > MAX_NODES {
            refuse!("line {number}: the tree is past the limit of {MAX_NODES} nodes");
        }
        text.extend([&line, "\n"]);
    }
    Ok(text)
}

pub(super) fn open(mut lines: Lines<'_>) -> Result<(Heading<'_>, Tree<'_>)> {
    lines.next();
    let mut heading = Heading::default();
    for mut line in lines.clone() {
        if line.take("#R") {
            heading.rule = Some(line);
        } else if line.take("#G") {
            heading.generation = line.generation()?;
        } else if line.take("#FRAMES") {
            return Err(line.error("this is a timeline of many states; save one of them in Golly"));
        }
    }
    Ok((heading, Tree { lines, nodes: vec![leaf(1, 0)] }))
}

impl Cells for Tree<'_> {
    fn measure(&mut self, states: States) -> Result<Rect> {
        for line in self.lines.clone().filter(|line| !line.is_comment()) {
            let node = match line.rest() {
                [b'.' | b'*' | b'$', ..] => parse_leaf(line)?,
                _ => self.parse_node(line, states)?,
            };
            self.nodes.push(node);
        }
        let (root, corner) = self.root();
        Ok(root.bounds.moved(corner))
    }

    fn runs(&self, _: States, visit: &mut dyn FnMut(i64, i64, i64)) -> Result<()> {
        let (root, corner) = self.root();
        self.paint(root, corner, visit);
        Ok(())
    }
}

impl Tree<'_> {
    /// The root and its top left. Golly puts the corner of its south-east quarter at (0, 1).
    fn root(&self) -> (Node, I64Vec2) {
        let root = self.nodes[self.nodes.len() - 1];
        (root, I64Vec2::Y - quarter_corner(root.level, 3))
    }

    /// Reads a level and four numbers: nodes, or at level 1 the states of four cells.
    fn parse_node(&self, mut line: Line, states: States) -> Result<Node> {
        let start = line;
        let level = line.number("a node's level", MAX_COORDINATE.ilog2().into())?;
        if level == 0 {
            return Err(start.error("a node's level is 0, and the least is 1"));
        }
        let (mut quarters, mut cells, mut bounds) = ([0; 4], 0, Rect::default());
        for (index, quarter) in quarters.iter_mut().enumerate() {
            let here = line;
            let number = line.number("a node's number", MAX_NODES as i64)?;
            let corner = quarter_corner(level, index);
            if level == 1 {
                let alive = states.is_alive(number).map_err(|cause| here.error(cause))?;
                cells |= u64::from(alive) << (8 * corner.y + corner.x);
                continue;
            }
            match self.nodes.get(number as usize) {
                Some(child) if number == 0 || child.level == level - 1 => {
                    bounds = bounds.union(child.bounds.moved(corner));
                }
                Some(_) => return Err(here.error(format!("node {number} is not of level {}", level - 1))),
                None => return Err(here.error(format!("node {number} is used before it is defined"))),
            }
            *quarter = number as u32;
        }
        line.expect_end()?;
        Ok(if level == 1 {
            leaf(1, cells)
        } else {
            Node { level, contents: Contents::Quarters(quarters), bounds }
        })
    }

    fn paint(&self, node: Node, corner: I64Vec2, visit: &mut dyn FnMut(i64, i64, i64)) {
        match node.contents {
            _ if node.bounds.is_empty() => {}
            Contents::Cells(cells) => {
                for run in leaf_runs(cells) {
                    visit(corner.x + run.start.x, corner.y + run.start.y, run.size().x);
                }
            }
            Contents::Quarters(quarters) => {
                for (index, number) in quarters.into_iter().enumerate() {
                    self.paint(
                        self.nodes[number as usize],
                        corner + quarter_corner(node.level, index),
                        visit,
                    );
                }
            }
        }
    }
}

fn quarter_corner(level: i64, index: usize) -> I64Vec2 {
    I64Vec2::new(index as i64 % 2, index as i64 / 2) << (level - 1)
}

/// Reads rows of `.` and `*`, each ended by `$`.
fn parse_leaf(line: Line) -> Result<Node> {
    let (mut x, mut y, mut cells) = (0, 0, 0);
    for (index, &byte) in line.rest().iter().enumerate() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                cells |= u64::from(byte == b'*') << (8 * y + x);
                x += 1;
            }
            b'.' | b'*' => return Err(line.after(index).error("a leaf has more than 8x8 cells")),
            _ => return Err(line.after(index).unexpected("`.`, `*` or `$`")),
        }
    }
    Ok(leaf(LEAF_LEVEL, cells))
}

fn leaf(level: i64, cells: u64) -> Node {
    Node {
        level,
        contents: Contents::Cells(cells),
        bounds: leaf_runs(cells).fold(Rect::default(), Rect::union),
    }
}

fn leaf_runs(mut cells: u64) -> impl Iterator<Item = Rect> {
    std::iter::from_fn(move || {
        let first = i64::from(cells.trailing_zeros());
        let length = i64::from(cells.checked_shr(first as u32)?.trailing_ones()).min(8 - first % 8);
        cells ^= ((1 << length) - 1) << first;
        Some(Rect::new(I64Vec2::new(first % 8, first / 8), I64Vec2::new(length, 1)))
    })
}
