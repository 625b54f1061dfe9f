//! Snapping a dragged body to tangency, which no hand could find alone.

use glam::DVec2;

use crate::geometry::{Aabb, Figure, nearest};

/// Two tangencies are held at once only if their normals are this far from parallel.
const INDEPENDENT: f64 = 0.2;
const NEWTON_STEPS: usize = 12;

/// A tangency that a figure could be moved into.
#[derive(Clone, Copy)]
enum Tangency<'a> {
    Outside(&'a Figure),
    Within(&'a Figure),
    Around(&'a Figure),
    Wall(DVec2, f64),
}

/// How far `inner` reaches out of `outer`, and the direction in which that grows.
fn reach(inner: &Figure, outer: &Figure) -> (f64, DVec2) {
    let point = |offset: DVec2| nearest(outer, &Figure::point(inner.centre + offset));
    let furthest = inner.corners().map(point).into_iter().max_by(|a, b| a.gap.total_cmp(&b.gap));
    furthest.map_or((0.0, DVec2::X), |near| (near.gap + inner.radius, near.normal))
}

impl Tangency<'_> {
    /// A length that is zero at the tangency, and its gradient as the figure moves.
    fn error(self, figure: &Figure) -> (f64, DVec2) {
        match self {
            Self::Outside(other) => {
                let near = nearest(other, figure);
                (near.gap, near.normal)
            }
            Self::Within(other) => reach(figure, other),
            Self::Around(other) => {
                let (reach, direction) = reach(other, figure);
                (reach, -direction)
            }
            Self::Wall(outward, place) => (figure.gap_to_wall(outward, place), -outward),
        }
    }
}

/// Newton's method, on one tangency or on two at once.
fn solve(mut figure: Figure, first: Tangency, second: Option<Tangency>) -> Option<DVec2> {
    let scale = figure.centre.abs().max_element() + figure.outer_radius();
    for _ in 0..NEWTON_STEPS {
        let (a, m) = first.error(&figure);
        figure.centre -= match second.map(|second| second.error(&figure)) {
            Some((b, n)) if m.perp_dot(n).abs() > INDEPENDENT => {
                (m.perp() * b - n.perp() * a) / m.perp_dot(n)
            }
            Some(_) => return None,
            None => m * a,
        };
    }
    let holds = |tangency: Tangency| tangency.error(&figure).0.abs() <= scale * 1e-12;
    (holds(first) && second.is_none_or(holds)).then_some(figure.centre)
}

/// The centre, no further than about `within` from the figure's own, at which it touches one or
/// two of the others or the walls.
pub fn snap<'a>(
    figure: &Figure,
    others: impl Iterator<Item = &'a Figure>,
    walls: Option<Aabb>,
    within: f64,
) -> DVec2 {
    let within = within.min(figure.outer_radius() / 2.0);
    let bounds = figure.bounds(within);
    let near = others.filter(|other| other.bounds(0.0).meets(&bounds));
    let tangencies = near.flat_map(|other| {
        [Tangency::Outside(other), Tangency::Within(other), Tangency::Around(other)]
    });
    let walls = walls
        .into_iter()
        .flat_map(|walls| walls.sides())
        .map(|(outward, place)| Tangency::Wall(outward, place));
    let mut close: Vec<(f64, Tangency)> = tangencies
        .chain(walls)
        .map(|tangency| (tangency.error(figure).0.abs(), tangency))
        .filter(|&(error, _)| error <= within)
        .collect();
    close.sort_by(|a, b| a.0.total_cmp(&b.0));

    let Some(&(_, first)) = close.first() else { return figure.centre };
    let seconds = close[1..].iter().take(4).map(|&(_, second)| Some(second)).chain([None]);
    let mut places = seconds.filter_map(|second| solve(*figure, first, second));
    places.find(|place| place.distance(figure.centre) <= 2.0 * within).unwrap_or(figure.centre)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Epsilon, Inner, Relation, relate};

    #[test]
    fn it_snaps_outside_inside_and_into_a_nook() {
        let circle = |x, y, radius| Figure::circle(DVec2::new(x, y), radius).unwrap();
        let rect = |x, y, side, degrees| {
            Figure::rect(DVec2::new(x, y), DVec2::splat(side), degrees).unwrap()
        };
        for (dragged, others, inner) in [
            (circle(3.1, 4.0, 1.0), vec![circle(0.0, 0.0, 4.0)], None),
            (circle(2.0, 2.1, 1.0), vec![circle(0.0, 0.0, 4.0)], Some(Inner::First)),
            (circle(2.0, 2.1, 4.0), vec![circle(0.0, 0.0, 1.0)], Some(Inner::Second)),
            (rect(3.2, 0.3, 1.0, 30.0), vec![rect(0.0, 0.0, 8.0, 0.0)], Some(Inner::First)),
            (circle(0.05, 1.8, 1.0), vec![circle(-1.0, 0.0, 1.0), circle(1.0, 0.0, 1.0)], None),
        ] {
            let snapped = dragged.at(snap(&dragged, others.iter(), None, 0.2));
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
            snap(&circle(9.0, 0.0, 1.0), [circle(0.0, 0.0, 4.0)].iter(), None, 0.2),
            DVec2::new(9.0, 0.0)
        );
    }
}
