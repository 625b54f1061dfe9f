//! Why a shape, a figure or a tolerance could not be made.

/// Why a shape, a figure or a tolerance could not be made.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// A radius, width or height was negative, infinite or NaN.
    #[error("a size must be a finite number, zero or more, not {0}")]
    Size(f64),
    /// A coordinate or an angle was infinite or NaN.
    #[error("a position or angle must be a finite number, not {0}")]
    Place(f64),
    /// A tolerance was negative, infinite or NaN.
    #[error("epsilon must be a finite number, zero or more, not {0}")]
    Epsilon(f64),
}
