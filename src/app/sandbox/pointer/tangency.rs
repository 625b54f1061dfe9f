//! Snapping a dragged body to tangency, which no hand could find alone.

use glam::DVec2;

use crate::geometry::{Boundary, Figure, furthest_reach, nearest, nearest_to_boundary};

/// Two tangencies are held at once only if their normals are this far from parallel.
const INDEPENDENT: f64 = 0.2;
const NEWTON_STEPS: usize = 12;

/// A tangency that a figure could be moved into.
#[derive(Clone, Copy)]
enum Tangency<'a> {
    Outside(&'a Figure),
    Within(&'a Figure),
    Around(&'a Figure),
    Wall(Boundary),
}

impl Tangency<'_> {
    /// A length that is zero at the tangency, and its gradient as the figure moves.
    fn error(self, figure: &Figure) -> (f64, DVec2) {
        match self {
            Self::Outside(other) => {
                let near = nearest(other, figure);
                (near.gap, near.normal)
            }
            Self::Within(other) => {
                let reach = furthest_reach(figure, other);
                (reach.gap, reach.normal)
            }
            Self::Around(other) => {
                let reach = furthest_reach(other, figure);
                (reach.gap, -reach.normal)
            }
            Self::Wall(boundary) => {
                let near = nearest_to_boundary(figure, &boundary);
                (near.gap, -near.normal)
            }
        }
    }
}

/// Newton's method, on one tangency or on two at once.
fn solve(mut figure: Figure, first: Tangency, second: Option<Tangency>) -> Option<DVec2> {
    let scale = figure.position().abs().max_element() + figure.outer_radius();
    for _ in 0..NEWTON_STEPS {
        let (a, m) = first.error(&figure);
        let step = match second.map(|second| second.error(&figure)) {
            Some((b, n)) if m.perp_dot(n).abs() > INDEPENDENT => {
                (m.perp() * b - n.perp() * a) / m.perp_dot(n)
            }
            Some(_) => return None,
            None => m * a,
        };
        figure = figure.moved(-step);
    }
    let holds = |tangency: Tangency| tangency.error(&figure).0.abs() <= scale * 1e-12;
    (holds(first) && second.is_none_or(holds)).then_some(figure.position())
}

/// The position, no further than about `within` from the figure's own, at which it touches one or
/// two of the others or the walls.
pub fn touching(
    figure: &Figure,
    others: &[Figure],
    walls: impl Iterator<Item = Boundary>,
    within: f64,
) -> Option<DVec2> {
    let tangencies = others.iter().flat_map(|other| {
        [Tangency::Outside(other), Tangency::Within(other), Tangency::Around(other)]
    });
    let mut close: Vec<(f64, Tangency)> = tangencies
        .chain(walls.map(Tangency::Wall))
        .map(|tangency| (tangency.error(figure).0.abs(), tangency))
        .filter(|&(error, _)| error <= within)
        .collect();
    close.sort_by(|a, b| a.0.total_cmp(&b.0));

    let &(_, first) = close.first()?;
    let seconds = close[1..].iter().take(4).map(|&(_, second)| Some(second)).chain([None]);
    let mut places = seconds.filter_map(|second| solve(*figure, first, second));
    places.find(|place| place.distance(figure.position()) <= 2.0 * within)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Epsilon, Inner, Relation, Shape, relate};

    #[test]
    fn it_snaps_outside_inside_and_into_a_nook() {
        let circle = |x, y, radius| Figure::circle(DVec2::new(x, y), radius).unwrap();
        let rect = |x, y, side, degrees| {
            Figure::rect(DVec2::new(x, y), DVec2::splat(side), degrees).unwrap()
        };
        let at = |shape: Result<Shape, _>, x, y| {
            Figure::new(shape.unwrap(), DVec2::new(x, y), 0.0).unwrap()
        };
        let [o, x, y] = [DVec2::ZERO, DVec2::X * 4.0, DVec2::Y * 3.0];
        for (dragged, others, inner) in [
            (circle(2.65, 2.3, 1.0), vec![at(Shape::segment(x, y), 0.0, 0.0)], None),
            (
                circle(0.55, 1.0, 0.5),
                vec![at(Shape::polygon(&[o, x, y]), 0.0, 0.0)],
                Some(Inner::First),
            ),
            (
                at(Shape::capsule(o, x, 0.5), 1.0, -0.6),
                vec![at(Shape::polygon(&[o, x, y]), 0.0, 0.0)],
                None,
            ),
            (circle(3.1, 4.0, 1.0), vec![circle(0.0, 0.0, 4.0)], None),
            (circle(2.0, 2.1, 1.0), vec![circle(0.0, 0.0, 4.0)], Some(Inner::First)),
            (circle(2.0, 2.1, 4.0), vec![circle(0.0, 0.0, 1.0)], Some(Inner::Second)),
            (rect(3.2, 0.3, 1.0, 30.0), vec![rect(0.0, 0.0, 8.0, 0.0)], Some(Inner::First)),
            (circle(0.05, 1.8, 1.0), vec![circle(-1.0, 0.0, 1.0), circle(1.0, 0.0, 1.0)], None),
        ] {
            let snapped = dragged.at(touching(&dragged, &others, std::iter::empty(), 0.2).unwrap());
            for found in
                others.iter().map(|other| relate(&snapped, other, Epsilon::new(1e-14).unwrap()))
            {
                assert_eq!(
                    (found.relation, found.inner),
                    (Relation::Touching, inner),
                    "{dragged:?}"
                );
            }
        }
        assert_eq!(
            touching(&circle(9.0, 0.0, 1.0), &[circle(0.0, 0.0, 4.0)], std::iter::empty(), 0.2),
            None
        );
    }
}
