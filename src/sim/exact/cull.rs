//! Dropping, in vector lanes, the neighbours whose outer circles cannot meet a body's in time. That
//! is most of them. Each lane's answer is the same at any width.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x2};
use glam::DVec2;

use super::cells::Neighbours;
use super::storage::Exact;
use super::trajectory::{BodyNow, Trajectory};

const MOST_LANES: usize = 8;

/// The body that is looking ahead.
pub(super) struct Lookout<'a> {
    pub me: &'a BodyNow,
    pub nearness: f64,
    /// The time beyond which a meeting is of no interest.
    pub limit: f64,
}

impl Exact {
    /// Returns how many circles a circle may be touching.
    #[inline(always)]
    pub(super) fn cull(&self, lookout: &Lookout, neighbours: &mut Neighbours) -> u32 {
        dispatch!(self.level, simd => self.cull_with(simd, lookout, neighbours))
    }

    #[inline(always)]
    fn cull_with<S: Simd>(&self, simd: S, lookout: &Lookout, neighbours: &mut Neighbours) -> u32 {
        let (me, width) = (lookout.me, <S::f64s as SimdBase<S>>::LEN);
        let (count, mut kept, mut touching) = (neighbours.as_slice().len(), 0, 0);
        let list = neighbours.padded::<MOST_LANES>(me.index as u32);
        for start in (0..count).step_by(width) {
            let mut others = [&self.trajectories[me.index]; MOST_LANES];
            let mut is_other = 0;
            for (lane, &other) in list[start..start + width].iter().enumerate() {
                others[lane] = &self.trajectories[other as usize];
                is_other |= u64::from(other as usize != me.index) << lane;
            }
            let [mut keep, mut near] = self.compare(simd, lookout, &others);
            (keep, near) = (keep & is_other, near & is_other);
            while near != 0 {
                let lane = near.trailing_zeros() as usize % MOST_LANES;
                let are_round = me.round & others[lane].round;
                touching += u32::from(are_round);
                keep |= u64::from(!are_round) << lane;
                near &= near - 1;
            }
            while keep != 0 {
                list[kept] = list[start + keep.trailing_zeros() as usize];
                (kept, keep) = (kept + 1, keep & (keep - 1));
            }
        }
        neighbours.truncate(kept);
        touching
    }

    /// A bit for each neighbour that may be hit, and one for each that is near already.
    #[inline(always)]
    fn compare<S: Simd>(
        &self,
        simd: S,
        &Lookout { me, nearness, limit }: &Lookout,
        others: &[&Trajectory; MOST_LANES],
    ) -> [u64; 2] {
        let (mut rows, mut falls) = ([[[0.0; 2]; MOST_LANES]; 3], [0.0; MOST_LANES]);
        let width = <S::f64s as SimdBase<S>>::LEN;
        for lane in 0..width {
            let other = others[lane];
            f64x2::from_slice(simd, other.position.as_ref()).store_slice(&mut rows[0][lane]);
            f64x2::from_slice(simd, other.velocity.as_ref()).store_slice(&mut rows[1][lane]);
            rows[2][lane] = [other.since, other.radius];
        }
        let ((mut x, mut y), (mut vx, mut vy)) = (unzip(simd, &rows[0]), unzip(simd, &rows[1]));
        let (since, radius) = unzip(simd, &rows[2]);
        let (elapsed, mut is_curved) = (-since + self.now, 0);
        if self.gravity == DVec2::ZERO {
            (x, y) = (x + vx * elapsed, y + vy * elapsed);
        } else {
            for lane in 0..width {
                falls[lane] = f64::from(others[lane].falls);
            }
            let falls = S::f64s::from_slice(simd, &falls[..width]);
            let (gain_x, gain_y) =
                (elapsed * falls * self.gravity.x, elapsed * falls * self.gravity.y);
            (x, y) = (x + (vx + gain_x * 0.5) * elapsed, y + (vy + gain_y * 0.5) * elapsed);
            (vx, vy) = (vx + gain_x, vy + gain_y);
            is_curved = falls.simd_ne(f64::from(self.trajectories[me.index].falls)).to_bitmask();
        }

        let (x, y, vx, vy) =
            (x - me.centre.x, y - me.centre.y, vx - me.velocity.x, vy - me.velocity.y);
        let span = radius + (me.radius + nearness);
        let (span_squared, distance_squared) = (span * span, x * x + y * y);
        let (closing, miss) = (-(x * vx + y * vy), x * vy - y * vx);
        let on_course = (miss * miss).simd_lt((vx * vx + vy * vy) * span_squared);
        let in_time = (distance_squared - span_squared).simd_le(closing * 2.0 * limit);
        let aimed = closing.simd_gt(0.0) & on_course & in_time;
        [aimed.to_bitmask() | is_curved, distance_squared.simd_lt(span_squared).to_bitmask()]
    }
}

/// The first numbers of some pairs, and the second ones.
#[inline(always)]
fn unzip<S: Simd>(simd: S, pairs: &[[f64; 2]; MOST_LANES]) -> (S::f64s, S::f64s) {
    let (numbers, width) = (pairs.as_flattened(), <S::f64s as SimdBase<S>>::LEN);
    S::f64s::from_slice(simd, &numbers[..width])
        .deinterleave(S::f64s::from_slice(simd, &numbers[width..2 * width]))
}
