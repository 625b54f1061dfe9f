//! One shape of a row, from its numbers.

use glam::DVec2;

use crate::formula::Precision;
use crate::geometry::number::{Exact, Number, Rational};
use crate::geometry::{Angle, Figure, GeometryError, Outline, OutlineError, Shape};
use crate::lab::{Field, Kind, Origin, PairLayout};

/// A row's numbers as they are stored and, under `--as-typed`, as they are written.
#[derive(Default)]
pub(super) struct Numbers {
    pub stored: Vec<f64>,
    /// Empty unless it is wanted.
    pub typed: Vec<Exact>,
}

impl Numbers {
    pub fn push(&mut self, stored: f64, typed: Option<Exact>) {
        self.stored.push(stored);
        self.typed.extend(typed);
    }

    pub fn clear(&mut self) {
        self.stored.clear();
        self.typed.clear();
    }
}

pub(super) enum Operand {
    /// Its numbers are floats, which are quicker to relate.
    Figure(Figure),
    Exact(Box<Outline<Rational>>),
}

/// Why a cell of vertices makes no shape.
#[derive(Debug, thiserror::Error)]
pub(super) enum VerticesError {
    #[error("it holds {0} numbers; write x y for each vertex, parted by spaces, as in 0 0 3 0 0 3")]
    Unpaired(usize),
    #[error("a polygon takes no radius, which rounds only a point or a segment; leave it empty")]
    RoundedPolygon,
    #[error(transparent)]
    Shape(#[from] GeometryError),
    #[error("{0}, once its numbers are stored as {1}; --as-typed reads them unrounded")]
    Rounded(OutlineError, Precision),
}

impl Operand {
    /// Shape 0 or 1, when it is a circle or a rectangle. `inputs` is in the order of
    /// [`crate::lab::INPUTS`].
    pub fn plain(inputs: &Numbers, shape: usize, kind: Kind, origin: Origin) -> Self {
        let layout = PairLayout::new([kind; 2], origin);
        if !inputs.typed.is_empty() {
            return Self::Exact(
                layout.exact_outline(&inputs.typed, shape).expect("it has no vertices").into(),
            );
        }
        let figure = PairLayout { origin: Origin::Centre, ..layout }.figure(&inputs.stored, shape);
        centred(figure, origin)
            .map_or_else(|| Self::Exact(layout.outline(&inputs.stored, shape).into()), Self::Figure)
    }

    /// Shape 0 or 1, when it has the `coordinates` x, y, x, y and so on.
    pub fn with_vertices(
        inputs: &Numbers,
        shape: usize,
        coordinates: &Numbers,
    ) -> Result<Self, VerticesError> {
        let [x, y, radius, angle] =
            [Field::X, Field::Y, Field::Radius, Field::Angle].map(|field| field.of(shape));
        let (points, []) = coordinates.stored.as_chunks::<2>() else {
            return Err(VerticesError::Unpaired(coordinates.stored.len()));
        };
        let Numbers { stored, typed } = inputs;
        let has_radius = typed.get(radius).map_or(stored[radius] != 0.0, |it| !it.is_zero());
        if has_radius && points.len() > 2 {
            return Err(VerticesError::RoundedPolygon);
        }
        if !typed.is_empty() {
            let [x, y, radius] = [x, y, radius].map(|input| typed[input].clone().into());
            let (vertices, angle) =
                (coordinates.typed.as_chunks().0, Angle::of_exact(&typed[angle]));
            let outline = Outline::of_vertices(vertices, radius, [x, y], angle);
            return Ok(Self::Exact(outline.map_err(GeometryError::from)?.into()));
        }
        let shape = match points.iter().copied().map(DVec2::from).collect::<Vec<_>>()[..] {
            [only] => Shape::capsule(only, only, stored[radius]),
            [a, b] => Shape::capsule(a, b, stored[radius]),
            ref vertices => Shape::polygon(vertices),
        };
        Ok(Self::Figure(Figure::new(shape?, DVec2::new(stored[x], stored[y]), stored[angle])?))
    }

    pub fn outline(&self) -> Outline<Rational> {
        match self {
            Self::Figure(figure) => Outline::of(figure),
            Self::Exact(outline) => (**outline).clone(),
        }
    }
}

impl VerticesError {
    /// Says so if the fault is not in the `typed` coordinates, but only in the stored ones.
    pub fn blaming_rounding(self, typed: &[Exact], precision: Precision) -> Self {
        let (origin, vertices) = ([0.0; 2].map(Rational::of), typed.as_chunks().0);
        match (self, Outline::of_vertices(vertices, Rational::zero(), origin, Angle::ZERO)) {
            (Self::Shape(GeometryError::Outline(fault)), Ok(_)) => Self::Rounded(fault, precision),
            (fault, _) => fault,
        }
    }
}

/// The figure about its centre, if that is a pair of floats.
fn centred(figure: Figure, origin: Origin) -> Option<Figure> {
    if origin == Origin::Centre {
        return Some(figure);
    }
    let (corner, size) = (figure.position(), figure.shape().size().unwrap_or_default());
    let (half, centre) = (size * 0.5, corner + size * 0.5);
    let unrounded = centre - corner == half && centre - half == corner && half + half == size;
    unrounded.then(|| figure.at(centre))
}
