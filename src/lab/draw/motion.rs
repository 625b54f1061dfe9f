//! Pairs for a test whose boundary only the test itself knows, such as a swept test or a ray's.

use glam::DVec2;

use super::{Draw, World};
use crate::formula::row::EXTRAS;
use crate::lab::code::Code;
use crate::lab::pair::Row;
use crate::lab::reader::ExtraKind;

/// How many lines are searched for a change of verdict before that is given up.
const TRIES: usize = 6;

impl Draw {
    /// Sets the velocities and directions so that the moving shape heads for the other, roughly.
    pub fn aim(&mut self, code: &Code, row: &mut Row) {
        let (mover, sizes) = (code.mover(), self.layout.sizes(row));
        let [from, to] = [mover, 1 - mover].map(|shape| self.layout.centre(row, shape));
        let mut anywhere = |reach: f64| DVec2::from([(); 2].map(|()| self.uniform(-reach, reach)));
        let (wide, drift) = (anywhere(sizes[0] + sizes[1]), anywhere(sizes[0] + sizes[1]));
        let path = (to - from + wide) * self.uniform(0.8, 2.5);
        let kinds = || code.extras().iter().map(|extra| extra.kind);
        let time = kinds().position(|kind| kind == ExtraKind::Time).map(|at| row[EXTRAS + at]);
        let time = time.filter(|&time| time > 0.0).unwrap_or(1.0);
        let owner = |kind| match kind {
            ExtraKind::Velocity { shape, .. } => Some(shape.unwrap_or(0)),
            _ => None,
        };
        let both_move = kinds().any(|kind| owner(kind) == Some(1 - mover));
        let drift = if both_move { drift } else { DVec2::ZERO };
        for (value, kind) in row[EXTRAS..].iter_mut().zip(kinds()) {
            *value = self.precision.round(match kind {
                ExtraKind::Velocity { axis: axis @ 0..2, .. } if owner(kind) == Some(mover) => {
                    (path + drift)[axis] / time
                }
                ExtraKind::Velocity { axis: axis @ 0..2, .. } => drift[axis] / time,
                ExtraKind::Direction { axis: axis @ 0..2 } => {
                    path.try_normalize().unwrap_or(DVec2::X)[axis]
                }
                _ => *value,
            });
        }
    }

    /// A pair at which the test's verdict turns, and a direction in which moving shape 2 turns it.
    /// `spread` is as for [`Self::anywhere`].
    pub fn crossing(&mut self, code: &Code, world: &World, spread: f64) -> Option<(Row, DVec2)> {
        let (mut values, precision) = (Vec::new(), self.precision);
        let mut start = self.anywhere(world, spread)?;
        self.aim(code, &mut start);
        let verdict = code.formula().run(&start, precision, &mut values);
        let span = 4.0 * (world.sizes[0] + world.sizes[1]);
        for _ in 0..TRIES {
            let direction = DVec2::from(self.direction().map(|part| part.high));
            let mut far = self.uniform(0.0, span);
            let mut turned_at = |distance: f64| {
                let mut row = start;
                self.shift(&mut row, 1, direction * distance);
                (code.formula().run(&row, precision, &mut values) != verdict).then_some(row)
            };
            let Some(mut row) = turned_at(far) else { continue };
            let mut near = 0.0;
            for _ in 0..precision.bits() {
                let middle = (near + far) / 2.0;
                match turned_at(middle) {
                    Some(nearer) => (row, far) = (nearer, middle),
                    None => near = middle,
                }
            }
            return self.layout.is_sound(&row).then_some((row, direction));
        }
        None
    }
}
