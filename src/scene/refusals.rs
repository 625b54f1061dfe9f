//! How a value in any of a scene's tables is refused.

use crate::document::{Fields, Refusal};
use crate::sim::Invalid;

/// What a refusal says that a vector must be.
pub(super) const VECTOR: &str = "two numbers, [x, y]";

/// Turns a value that a world does not accept into a refusal at its line.
pub(super) fn checked<T>(fields: &Fields, result: Result<T, Invalid>) -> Result<T, Refusal> {
    result.map_err(|invalid| fields.fault(invalid.field.name(), invalid.problem))
}
