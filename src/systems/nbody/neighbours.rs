//! The nearest bodies to a place, from a k-d tree.

use glam::DVec3;

/// A subtree of at most this many is searched whole.
const LEAF: usize = 8;
/// A smaller subtree is not worth handing to another thread.
const POINTS_PER_TASK: usize = 4096;

/// Places with their bodies' numbers. Each subtree is a slice, split at its middle by x, y and z in turn.
pub(super) struct Tree(Vec<(DVec3, usize)>);

impl Tree {
    pub(super) fn new(points: impl Iterator<Item = (DVec3, usize)>) -> Self {
        let mut points: Vec<_> = points.collect();
        arrange(&mut points, 0);
        Self(points)
    }

    /// Up to `count` bodies other than `body`, each after its squared distance from `place`, nearest first.
    pub(super) fn nearest(&self, place: DVec3, body: usize, count: usize) -> Vec<(f64, usize)> {
        let mut search = Search { place, body, count, found: Vec::with_capacity(count + 1) };
        search.visit(&self.0, 0);
        search.found
    }
}

fn arrange(points: &mut [(DVec3, usize)], axis: usize) {
    let length = points.len();
    if length <= LEAF {
        return;
    }
    let (low, _, high) = points.select_nth_unstable_by(length / 2, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let next = (axis + 1) % 3;
    if length > POINTS_PER_TASK {
        rayon::join(|| arrange(low, next), || arrange(high, next));
    } else {
        arrange(low, next);
        arrange(high, next);
    }
}

struct Search {
    place: DVec3,
    body: usize,
    count: usize,
    found: Vec<(f64, usize)>,
}

impl Search {
    fn visit(&mut self, points: &[(DVec3, usize)], axis: usize) {
        if points.len() <= LEAF {
            return points.iter().for_each(|&point| self.offer(point));
        }
        let middle = points.len() / 2;
        let (low, high, gap) =
            (&points[..middle], &points[middle + 1..], self.place[axis] - points[middle].0[axis]);
        let (near, far) = if gap < 0.0 { (low, high) } else { (high, low) };
        self.visit(near, (axis + 1) % 3);
        self.offer(points[middle]);
        if gap * gap < self.reach2() {
            self.visit(far, (axis + 1) % 3);
        }
    }

    fn reach2(&self) -> f64 {
        self.found.get(self.count - 1).map_or(f64::INFINITY, |last| last.0)
    }

    fn offer(&mut self, (place, body): (DVec3, usize)) {
        let distance2 = place.distance_squared(self.place);
        if body != self.body && distance2 < self.reach2() {
            self.found.insert(self.found.partition_point(|other| other.0 <= distance2), (distance2, body));
            self.found.truncate(self.count);
        }
    }
}
