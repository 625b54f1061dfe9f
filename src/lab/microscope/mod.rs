//! The geometry of the microscope: a frame at the contact, and a map of verdicts around it.

mod contour;
mod lens;
mod map;
mod marks;
mod silhouette;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use contour::Contours;
pub(crate) use lens::Lens;
pub(crate) use marks::{Line, MarkSource, VectorMark};

/// The verdict map of the 256 × 256 floats around the second shape's position.
#[cfg(any(test, feature = "bench"))]
pub(crate) fn standard_map(case: &super::Case) -> Option<Vec<super::TestOutcome>> {
    let lens = Lens::at_contact(case);
    let axes = [0, 1].map(|k| {
        let half = 300.0 * lens.finest;
        let mut positions = lens.positions(k, -half..half, 0.0, case.precision());
        let middle = positions.partition_point(|&position| position < lens.anchor[k]);
        positions.drain(..middle.saturating_sub(128));
        positions.truncate(256);
        positions
    });
    Some(case.judge().ok()?.grid(&case.row(), &axes))
}
