//! Axis-aligned bounding boxes.

use glam::DVec2;

/// A closed box with sides along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub min: DVec2,
    pub max: DVec2,
}

impl Aabb {
    pub const EVERYWHERE: Self = Self { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY };
    /// Holds nothing: its union with any box is that box.
    pub const NOWHERE: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub fn around(centre: DVec2, half: DVec2) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    /// The box with these two opposite corners.
    pub fn spanning(a: DVec2, b: DVec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// From `[xmin, ymin, xmax, ymax]`.
    pub fn from_array([x0, y0, x1, y1]: [f64; 4]) -> Self {
        Self { min: DVec2::new(x0, y0), max: DVec2::new(x1, y1) }
    }

    pub fn to_array(self) -> [f64; 4] {
        [self.min.x, self.min.y, self.max.x, self.max.y]
    }

    pub fn centre(&self) -> DVec2 {
        (self.min + self.max) * 0.5
    }

    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }

    pub fn grown(self, margin: DVec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The shift nearest to `shift` that puts `inner` inside this box. Along an axis on which it is
    /// too large, it is centred.
    #[inline]
    pub fn confine(&self, inner: &Self, shift: DVec2) -> DVec2 {
        let (low, high) = (self.min - inner.min, self.max - inner.max);
        DVec2::select(low.cmple(high), shift.max(low).min(high), self.centre() - inner.centre())
    }

    /// Whether the boxes share a point. There is no branch here, as the answer is hard to predict.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }
}
