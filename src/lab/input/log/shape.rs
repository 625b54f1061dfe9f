//! One shape of a frame, from the facts that were dealt to it.

use super::bare::{BOX_POINTS, SIZES};
use super::doubt::Answers;
use super::facts::{Fact, Style};
use super::names::Quantity::{self, *};
use super::{Answer, LogError};
use crate::formula::{Precision, Typed};
use crate::geometry::MAX_VERTICES;
use crate::geometry::number::{Exact, Number};
use crate::lab::{Kind, Origin, TypedShape};
use crate::text::excerpt;

/// An angle that is larger than a whole turn in radians is taken to be in degrees.
const MOST_RADIANS: f64 = 6.3;

pub(super) struct ShapeFacts<'f, 'a> {
    pub place: &'f Fact<'a>,
    pub parts: Vec<&'f Fact<'a>>,
}

pub(super) fn typed(fact: &Fact, axis: usize) -> Result<Typed, LogError> {
    match fact.numbers.get(axis).filter(|number| !number.is_empty()) {
        Some(number) => number.parse().map_err(|fault| LogError::new(format!("{fault}"))),
        None => {
            let names = if fact.is(&[Size]) { ["width", "height", "z"] } else { ["x", "y", "z"] };
            let missing = names.get(axis).unwrap_or(&"y");
            Err(LogError::new(format!("{} has no {missing} to go with it", fact.called())))
        }
    }
}

pub(in crate::lab::input) fn written(value: &Exact) -> Result<Typed, LogError> {
    Typed::exactly(value).map_err(|fault| LogError::new(fault.to_string()))
}

fn length(fact: &Fact, axis: usize) -> Result<Typed, LogError> {
    let length = typed(fact, axis)?;
    if length.exact().signum().is_lt() {
        let (name, text) = (fact.called(), excerpt(length.text()));
        return Err(LogError::new(format!("{name} must be zero or more, not {text}")));
    }
    Ok(length)
}

fn both<T>(of: impl Fn(usize) -> Result<T, LogError>) -> Result<[T; 2], LogError> {
    Ok([of(0)?, of(1)?])
}

impl<'f, 'a> ShapeFacts<'f, 'a> {
    pub fn part(&self, quantities: &[Quantity]) -> Option<&'f Fact<'a>> {
        self.parts.iter().copied().find(|fact| fact.is(quantities))
    }

    /// Whether it is a position and no more.
    pub fn is_bare(&self) -> bool {
        self.part(&SIZES).is_none() && !self.place.is(&[Vertices])
    }

    pub fn takes(&self, fact: &Fact) -> bool {
        let (round, sides) = ([Radius, Diameter], [Size, HalfSize, Max]);
        let is_hull = self.place.is(&[Vertices, Start]);
        let fits = match fact.quantity {
            Some(Radius | Diameter) => {
                self.part(&round).or(self.part(&sides)).is_none() && !self.place.is(&[Min])
            }
            Some(Size | HalfSize) => self.part(&round).is_none() && !is_hull,
            Some(Max | Top | Bottom) => self.place.is(&[Min]),
            Some(End) => {
                self.place.is(&[Start, Position]) && self.part(&round).is_none() || is_hull
            }
            Some(Angle) => self.part(&round).is_none() || is_hull,
            _ => true,
        };
        fits && self.parts.iter().all(|part| part.quantity != fact.quantity)
    }

    /// The z of its position, if that has one.
    pub fn depth(&self) -> Option<f64> {
        let is_solid = self.place.numbers.len() == 3 && !self.place.is(&[Vertices]);
        let z = typed(self.place, 2).ok().filter(|_| is_solid)?.value();
        let far = self.part(&[Max]).and_then(|max| typed(max, 2).ok());
        Some(far.map_or(z, |far| z.midpoint(far.value())))
    }

    fn radius(&self) -> Result<Option<Typed>, LogError> {
        Ok(match (self.part(&[Radius]), self.part(&[Diameter])) {
            (Some(radius), _) => Some(length(radius, 0)?),
            (_, Some(diameter)) => Some(written(&length(diameter, 0)?.exact().halved())?),
            _ => None,
        })
    }

    /// The shape, and what was assumed of a rectangle's x and y.
    pub fn shape(
        &self,
        other: &Self,
        upright: usize,
        answers: &Answers,
    ) -> Result<(TypedShape, Option<Answer>), LogError> {
        let is_one = |number: &&str| number.parse() == Ok(1.0);
        if let Some(scale) = self.part(&[Scale]).filter(|it| !it.numbers.iter().all(is_one)) {
            let problem =
                "is not 1, and may or may not be in the size; log the size in world units";
            return Err(LogError::new(format!("{} {problem}", scale.called())));
        }
        if self.place.numbers.len() > 3 && !self.place.is(&[Vertices]) {
            let (name, count) = (self.place.called(), self.place.numbers.len());
            return Err(LogError::new(format!("{name} has {count} numbers, which is no position")));
        }
        let axes = [0, upright];
        let point = |fact: &Fact| both(|k| typed(fact, axes[k]));
        let shape = match (self.radius()?, self.part(&[End])) {
            (radius, _) if self.place.is(&[Vertices]) => self.hull(radius, answers)?,
            (radius, Some(end)) if self.place.is(&[Start]) => {
                TypedShape::Hull { vertices: vec![point(self.place)?, point(end)?], radius }
            }
            (Some(radius), None) => TypedShape::Circle { centre: point(self.place)?, radius },
            _ if !self.is_bare() => return self.rect(axes, answers),
            _ => {
                let (centre, shared) = (point(self.place)?, other.radius()?);
                let choices =
                    &[Answer::Point, Answer::SameRadius][..1 + usize::from(shared.is_some())];
                let question = format!("{} has no radius or size.", self.place.called());
                let is_point = self.place.sort == Some(Kind::Point)
                    || answers.ask(&question, choices)? == Answer::Point;
                match shared.filter(|_| !is_point) {
                    Some(radius) => TypedShape::Circle { centre, radius },
                    None => TypedShape::Hull { vertices: vec![centre], radius: None },
                }
            }
        };
        Ok((shape, None))
    }

    fn hull(&self, radius: Option<Typed>, answers: &Answers) -> Result<TypedShape, LogError> {
        let (name, numbers) = (self.place.called(), &self.place.numbers);
        // A ring may end with its first vertex again.
        let is_closed = numbers.len() >= 8 && numbers.ends_with(&numbers[..2]);
        let count = numbers.len() - 2 * usize::from(is_closed);
        if count % 2 == 1 || count > 2 * MAX_VERTICES {
            let takes = format!("x and y for each of up to {MAX_VERTICES} vertices");
            return Err(LogError::new(format!("{name} has {count} numbers, and takes {takes}")));
        }
        if !self.angle(answers)?.exact().is_zero() {
            return Err(LogError::new(format!("{name} is turned; log its vertices in the world")));
        }
        let vertex = |index: usize| {
            both(|k| {
                let own = typed(self.place, 2 * index + k)?;
                match self.part(&[Position, Centre]) {
                    Some(position) => written(&own.exact().add(typed(position, k)?.exact())),
                    None => Ok(own),
                }
            })
        };
        Ok(TypedShape::Hull {
            vertices: (0..count / 2).map(vertex).collect::<Result<_, _>>()?,
            radius,
        })
    }

    fn rect(
        &self,
        axes: [usize; 2],
        answers: &Answers,
    ) -> Result<(TypedShape, Option<Answer>), LogError> {
        let sides: Vec<_> = self.parts.iter().filter(|it| it.is(&[Top, Bottom])).collect();
        // The least side along an axis, and the greatest if that is logged too.
        let ends = |k: usize| match sides[..] {
            [only] if k == 1 => Ok((typed(only, 0)?, None)),
            [first, second] if k == 1 => {
                let mut ends = [typed(first, 0)?, typed(second, 0)?];
                ends.sort_by(|a, b| a.exact().compare(b.exact()));
                let [least, greatest] = ends;
                Ok((least, Some(greatest)))
            }
            _ => {
                let greatest = self.part(&[Max, End]).map(|max| typed(max, axes[k]));
                Ok((typed(self.place, axes[k])?, greatest.transpose()?))
            }
        };
        let ends = both(ends)?;
        let size = both(|k| match (&ends[k], self.part(&[Size]), self.part(&[HalfSize])) {
            ((least, Some(greatest)), ..) => match greatest.exact().sub(least.exact()) {
                side if side.signum().is_ge() => written(&side),
                _ => Err(LogError::new(format!("{} is past its max", self.place.called()))),
            },
            (_, Some(size), _) => length(size, axes[k]),
            (.., Some(half)) => written(&length(half, axes[k])?.exact().mul(&Exact::of(2.0))),
            _ => Err(LogError::new(format!("{} has no height", self.place.called()))),
        })?;
        let ((origin, assumed), angle) = (self.origin(answers)?, self.angle(answers)?);
        if origin == Origin::Corner && !angle.exact().is_zero() && !self.is_tabular() {
            let problem =
                "is a corner of a turned rectangle, whose pivot is unknown; log the centre";
            return Err(LogError::new(format!("{} {problem}", self.place.called())));
        }
        Ok((TypedShape::Rect { position: ends.map(|end| end.0), origin, size, angle }, assumed))
    }

    /// Whether its names are those of `classify`'s columns, whose meanings are fixed.
    fn is_tabular(&self) -> bool {
        ["x1", "y1", "x2", "y2"].iter().any(|name| self.place.word.eq_ignore_ascii_case(name))
    }

    fn origin(&self, answers: &Answers) -> Result<(Origin, Option<Answer>), LogError> {
        let size = self.part(&[Size]);
        let is_one_value = size.is_some_and(|size| size.item.within == self.place.item.within);
        let is_engines = is_one_value && self.place.style == Style::Engine;
        if self.place.is(&[Min]) || self.part(&[End]).is_some() || is_engines {
            return Ok((Origin::Corner, None));
        }
        if self.place.is(&[Centre]) || size.is_none() {
            return Ok((Origin::Centre, None));
        }

        let choices = if matches!(self.place.style, Style::Own | Style::Engine) {
            &BOX_POINTS[..2]
        } else {
            &BOX_POINTS
        };
        // Every library's type of this name keeps the corner, but someone's own may not.
        let is_rect_type = is_one_value
            && self.place.holder.has("rect rectangle domrect frect")
            && self.part(&[Angle]).is_none();
        let answer = match answers.among(choices) {
            None if self.is_tabular() => Answer::Centre,
            None if is_rect_type || self.place.style == Style::CornerFirst => Answer::Corner,
            _ => {
                let question = format!("Which point of the rectangle is {}?", self.place.called());
                answers.ask(&question, choices)?
            }
        };
        Ok((if answer == Answer::Centre { Origin::Centre } else { Origin::Corner }, Some(answer)))
    }

    /// In degrees.
    fn angle(&self, answers: &Answers) -> Result<Typed, LogError> {
        let Some(fact) = self.part(&[Angle]) else { return Ok(Typed::default()) };
        // A quaternion's fourth number is 1 when nothing is turned.
        if fact.numbers.iter().take(3).all(|number| number.parse() == Ok(0.0)) {
            return Ok(Typed::default());
        }
        if fact.numbers.len() > 1 || fact.name.has("sin x y z") {
            return Err(LogError::new(format!(
                "{} is no single angle; log one, in degrees",
                fact.called()
            )));
        }
        let angle = typed(fact, 0)?;
        let question = format!("Is {} in degrees or in radians?", fact.called());
        let choices = &[Answer::Degrees, Answer::Radians];
        let unit = match answers.among(choices) {
            _ if fact.name.has("rad radians") || fact.item.unit.starts_with("rad") => {
                Answer::Radians
            }
            _ if fact.name.has("deg degrees") || !fact.item.unit.is_empty() => Answer::Degrees,
            None if self.is_tabular() || angle.value().abs() > MOST_RADIANS => Answer::Degrees,
            _ => answers.ask(&question, choices)?,
        };
        match unit {
            Answer::Radians => Typed::of(angle.value().to_degrees(), Precision::F64)
                .map_err(|fault| LogError::new(fault.to_string())),
            _ => Ok(angle),
        }
    }
}
