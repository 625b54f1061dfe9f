//! Inputs that are worked out from a velocity or a direction, and not read from a row.

/// How an input is worked out from the extra input that stands in its place.
#[derive(Clone, Copy, Debug)]
pub enum Derived {
    /// The input `start`, plus a velocity.
    End { start: usize },
    /// The angle of a direction, whose y is the next extra input.
    Angle { in_degrees: bool, compass: Compass },
}

/// Where an angle of zero points, and which way it turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compass {
    /// The axis of the direction that the cosine gives. The sine gives the other.
    pub cosine_axis: usize,
    pub negates_y: bool,
    pub(super) words: &'static str,
}
