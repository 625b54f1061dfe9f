//! Finding each body's strongest relation without visiting every pair that meets.
//!
//! The figures are put in a k-d tree. Each node has a summary of its figures, which gives the
//! strongest relation that any of them could have to a given one. A body opens only the nodes that
//! could beat what it has found already, so once it overlaps one of a heap it passes over the rest.

use std::collections::HashMap;
use std::ops::Range;

use glam::DVec2;

use crate::geometry::{Aabb, CompactFigure, Epsilon, Relation, relate};

/// The most figures in a leaf, unless they are identical.
const LEAF: usize = 4;
/// A share of the numbers that go into a box or a distance. It is far more than their rounding.
const DOUBT: f64 = 1e-12;
/// A length. The square of a smaller one is rounded by more than that.
const UNDERFLOW: f64 = 1e-150;

/// What is known of a set of figures.
#[derive(Clone, Copy)]
struct Summary {
    /// It holds every figure.
    outer: Aabb,
    /// A box that holds any one figure with ε to spare holds this too. Its sides may have crossed.
    core: Aabb,
    positions: Aabb,
    /// The number of their shape, and their angle, if all have the same.
    shape: Option<u32>,
    angle: Option<f64>,
}

impl Summary {
    fn of(figure: &CompactFigure, item: &Item, epsilon: f64) -> Self {
        let outer = figure.bounds(0.0);
        let scale = figure.position.abs().max_element() + figure.outer_radius() + epsilon;
        Self {
            outer,
            core: outer.grown(DVec2::splat(epsilon - DOUBT * scale)),
            positions: Aabb::spanning(figure.position, figure.position),
            shape: Some(item.shape),
            angle: Some(item.angle),
        }
    }

    fn with(self, other: Self) -> Self {
        Self {
            outer: self.outer.union(other.outer),
            core: self.core.intersection(other.core),
            positions: self.positions.union(other.positions),
            shape: self.shape.filter(|_| self.shape == other.shape),
            angle: self.angle.filter(|_| self.angle == other.angle),
        }
    }

    fn are_identical(&self) -> bool {
        self.shape.is_some() && self.angle.is_some() && self.positions.min == self.positions.max
    }

    /// No figure of these has a stronger relation than this to the `one`.
    fn strongest_possible(&self, one: &Self, epsilon: f64) -> Relation {
        // The shortest move along an axis that parts the boxes, which also parts the figures.
        let depth = (one.outer.max - self.outer.min).min(self.outer.max - one.outer.min);
        let (gap, depth) = (depth.min(DVec2::ZERO), depth.min_element());
        // A shape does not fit inside itself, however it is turned.
        let is_alike = self.shape == one.shape;
        // A copy that is moved by no more than ε reaches out of its original by no more than that.
        let coincides = || {
            let (all, position) = (self.positions, one.positions.min);
            let furthest = (position - all.min).max(all.max - position);
            self.angle == one.angle
                && libm::hypot(furthest.x, furthest.y) * (1.0 + DOUBT) <= epsilon
        };
        if depth < -epsilon || gap.length() > epsilon * (1.0 + DOUBT) + UNDERFLOW {
            Relation::Separate
        } else if depth < epsilon || (is_alike && coincides()) {
            Relation::Touching
        } else if !is_alike && (one.outer.holds(&self.core) || self.outer.holds(&one.core)) {
            Relation::Contained
        } else {
            Relation::Overlapping
        }
    }
}

#[derive(Clone, Copy)]
struct Item {
    /// What the tree splits by: the centre of the figure's box, and its size.
    key: [f64; 3],
    /// Zero for a circle.
    angle: f64,
    shape: u32,
    index: u32,
}

struct Node {
    summary: Summary,
    /// The items that a search has to try, if this is a leaf.
    items: Range<usize>,
    /// Nodes are listed depth first. This is the place of the first one that is not under this one.
    next: usize,
}

pub(super) struct Tree<'a> {
    figures: &'a [CompactFigure],
    epsilon: Epsilon,
    items: Vec<Item>,
    nodes: Vec<Node>,
}

/// The pairs that a search classified, and the nodes that it looked at.
#[derive(Debug, Default)]
pub(super) struct Work {
    pub pairs: u64,
    pub nodes: u64,
}

/// Figures with the same `shape` number have the same shape.
fn items_of(figures: &[CompactFigure]) -> Vec<Item> {
    let mut first_of_its_size = HashMap::new();
    let item = |(index, figure): (u32, &CompactFigure)| {
        let (whole, bounds) = (figure.expand(), figure.bounds(0.0));
        let size = [figure.outer_radius(), whole.shape().area()].map(f64::to_bits);
        let first: u32 = *first_of_its_size.entry(size).or_insert(index);
        let is_alike = figures[first as usize].expand().shape() == whole.shape();
        Item {
            key: [bounds.centre().x, bounds.centre().y, bounds.size().max_element()],
            angle: if figure.circle_radius().is_some() { 0.0 } else { whole.angle() },
            shape: if is_alike { first } else { index },
            index,
        }
    };
    (0..).zip(figures).map(item).collect()
}

impl<'a> Tree<'a> {
    /// There must be at least one figure.
    pub fn new(figures: &'a [CompactFigure], epsilon: Epsilon) -> Self {
        let mut tree = Self { figures, epsilon, items: items_of(figures), nodes: Vec::new() };
        tree.build(0..figures.len());
        tree
    }

    fn summary_of(&self, item: &Item) -> Summary {
        Summary::of(&self.figures[item.index as usize], item, self.epsilon.get())
    }

    /// Adds the node for some items, and those under it.
    fn build(&mut self, items: Range<usize>) -> Summary {
        let (place, first) = (self.nodes.len(), self.summary_of(&self.items[items.start]));
        self.nodes.push(Node { summary: first, items: items.clone(), next: place + 1 });
        let summary = if items.len() <= LEAF {
            self.items[items].iter().fold(first, |all, item| all.with(self.summary_of(item)))
        } else {
            let middle = items.start + halve(&mut self.items[items.clone()]);
            let summary = self.build(items.start..middle).with(self.build(middle..items.end));
            // Two of many identical figures stand for all: one of the two is not the searcher itself.
            let tried = if summary.are_identical() { 2 } else { 0 };
            if tried > 0 {
                self.nodes.truncate(place + 1);
            }
            self.nodes[place].items = items.start..items.start + tried;
            summary
        };
        (self.nodes[place].summary, self.nodes[place].next) = (summary, self.nodes.len());
        summary
    }

    /// Raises each figure's relation to the strongest that it has with any other.
    pub fn strengthen(&self, relations: &mut [Relation], is_abandoned: &dyn Fn() -> bool) -> Work {
        let (mut work, epsilon) = (Work::default(), self.epsilon.get());
        for item in self.items.iter().take_while(|_| !is_abandoned()) {
            let (index, own) = (item.index as usize, self.summary_of(item));
            let (figure, mut place) = (self.figures[index].expand(), 0);
            while let Some(node) = self.nodes.get(place) {
                work.nodes += 1;
                if node.summary.strongest_possible(&own, epsilon) <= relations[index] {
                    place = node.next;
                    continue;
                }
                place += 1;
                for other in &self.items[node.items.clone()] {
                    let possible = self.summary_of(other).strongest_possible(&own, epsilon);
                    let other = other.index as usize;
                    if other != index && possible > relations[index] {
                        work.pairs += 1;
                        let found = relate(&figure, &self.figures[other].expand(), self.epsilon);
                        for index in [index, other] {
                            relations[index] = found.relation.max(relations[index]);
                        }
                    }
                }
            }
        }
        work
    }
}

/// Puts the lesser half first, by the part of the key that varies most, and returns its length.
/// Ties are broken so that identical figures stay together.
fn halve(items: &mut [Item]) -> usize {
    let spreads = [0, 1, 2].map(|axis| {
        let values = items.iter().map(|item| item.key[axis]);
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    });
    let axis = (0..3).fold(0, |widest, k| if spreads[k] > spreads[widest] { k } else { widest });
    let half = items.len() / 2;
    items.select_nth_unstable_by(half, |a, b| {
        let by_likeness = || a.shape.cmp(&b.shape).then(a.angle.total_cmp(&b.angle));
        a.key[axis].total_cmp(&b.key[axis]).then_with(by_likeness)
    });
    half
}
