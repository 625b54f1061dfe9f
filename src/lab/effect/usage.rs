//! What an output of a test may stand for, and in which convention.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unit {
    Share,
    Time,
    Length,
}

/// The numbers are signs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Usage {
    Time(Unit),
    Depth(f64),
    Normal(f64),
    Push(f64),
    /// Where a shape is after a push.
    Place(usize),
    /// A point of the contact, or the size of the overlap.
    Point,
    /// The way from one centre to the other, or its length.
    Offset,
    /// A change that the test makes itself.
    Change,
}
