//! Which shapes a test is about.

use super::pair::{Field, Kind, PairLayout};
use crate::formula::{Formula, Origin};
use crate::geometry::MAX_VERTICES;
use crate::lab::reader::Function;

/// The vertices of two polygons, in the layouts that are tried when a test takes any number.
const COUNTS: [[usize; 2]; 3] = [[4, 4], [3, 3], [7, 5]];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shapes {
    pub kinds: [Kind; 2],
    /// How many vertices a polygon must have; `None` for any number.
    pub vertices: [Option<usize>; 2],
}

impl Shapes {
    pub fn any(kinds: [Kind; 2]) -> Self {
        Self { kinds, vertices: [None; 2] }
    }

    pub fn of_function(function: &Function) -> Self {
        Self { kinds: function.forms, vertices: function.vertices }
    }

    pub fn reading(formula: &Formula) -> Self {
        let read: Vec<_> = formula.inputs().filter_map(Field::at).collect();
        let [first, second] = [0, 1].map(|shape| {
            let has = |field| read.contains(&(shape, field));
            match (0..MAX_VERTICES).rfind(|&k| has(Field::Vertex(k, 0)) || has(Field::Vertex(k, 1)))
            {
                Some(last @ 2..) => (Kind::Polygon, Some(last + 1)),
                Some(_) if has(Field::Radius) => (Kind::Capsule, None),
                Some(_) => (Kind::Segment, None),
                None if has(Field::Angle) => (Kind::TurnedRect, None),
                None if has(Field::Width) || has(Field::Height) => (Kind::Rect, None),
                None if has(Field::Radius) => (Kind::Circle, None),
                None => (Kind::Point, None),
            }
        });
        Self { kinds: [first.0, second.0], vertices: [first.1, second.1] }
    }

    /// One layout, or several if a polygon may have any number of vertices.
    pub fn layouts(self, origin: Origin) -> Vec<PairLayout> {
        let with = |counts: [usize; 2]| {
            let mut layout = PairLayout::new(self.kinds, origin);
            for shape in (0..2).filter(|&shape| self.kinds[shape] == Kind::Polygon) {
                layout.vertices[shape] = self.vertices[shape].unwrap_or(counts[shape]);
            }
            layout
        };
        let mut layouts = COUNTS.map(with).to_vec();
        layouts.dedup();
        layouts
    }
}
