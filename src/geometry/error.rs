//! Why a shape, a figure or a tolerance could not be made.

use super::MAX_VERTICES;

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
    /// A velocity was infinite or NaN.
    #[error("a velocity must be a finite number, not {0}")]
    Velocity(f64),
    /// The vertices do not make a convex shape.
    #[error(transparent)]
    Outline(#[from] OutlineError),
}

/// What is wrong with a list of vertices. The fields count from 0, and the messages from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutlineError {
    /// A polygon was given this many vertices, which is too few or too many.
    #[error("a polygon has 3 to {MAX_VERTICES} vertices, not {0}")]
    Count(usize),
    /// A coordinate is infinite or NaN.
    #[error("vertex {} must be two finite numbers", vertex + 1)]
    NotFinite {
        /// The vertex that has it.
        vertex: usize,
    },
    /// Two vertices are the same point.
    #[error("vertex {} repeats vertex {}; list each vertex once", vertex + 1, earlier + 1)]
    Repeated {
        /// The later of the two.
        vertex: usize,
        /// The earlier of the two.
        earlier: usize,
    },
    /// All the vertices lie on one line.
    #[error("vertex {} is in line with all the others, so the polygon has no area", vertex + 1)]
    Flat {
        /// The first vertex that could have left the line.
        vertex: usize,
    },
    /// Two edges cross.
    #[error(
        "the side from vertex {} crosses the side from vertex {}; list the vertices in order around a convex polygon",
        vertex + 1,
        earlier + 1
    )]
    Crossing {
        /// Where the later edge starts.
        vertex: usize,
        /// Where the earlier edge starts.
        earlier: usize,
    },
    /// The outline bends inward, or doubles back.
    #[error("the outline turns the wrong way at vertex {}; a polygon must be convex", vertex + 1)]
    Concave {
        /// Where it does so.
        vertex: usize,
    },
}

impl OutlineError {
    /// The index of the vertex at fault, unless the fault is their number.
    pub fn vertex(self) -> Option<usize> {
        match self {
            Self::Count(_) => None,
            Self::NotFinite { vertex }
            | Self::Repeated { vertex, .. }
            | Self::Flat { vertex }
            | Self::Crossing { vertex, .. }
            | Self::Concave { vertex } => Some(vertex),
        }
    }
}
