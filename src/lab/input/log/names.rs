//! What a name in a log says: which quantity, along which axis, and whose.

use crate::lab::Kind;
use crate::lab::reader::words::{Word, chunks, is_among, meaning, noun};

/// Of those that a name's parts speak of, the first here is the name's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quantity {
    /// Something known to be no part of a shape, though it may look like one.
    Other,
    Velocity,
    Epsilon,
    Frame,
    Scale,
    Angle,
    Radii,
    Radius,
    Diameter,
    HalfSize,
    Vertices,
    Min,
    Max,
    Size,
    /// The sides called top and bottom, either of which may be the lesser.
    Top,
    Bottom,
    Centre,
    Start,
    End,
    /// A point that the name does not tie to any part of the shape.
    Position,
    Verdict,
}

use Quantity::*;

/// What logs say, and functions do not or say with another meaning. Any other word means what it does
/// in a function.
const QUANTITIES: [(Quantity, &str); 15] = [
    (Other, "delta force impulse offset mtv gravity color colour rgba dist distance gap depth"),
    (Other, "penetration sum angular speed id index pivot"),
    (Velocity, "v linvel"),
    (Frame, "frame tick step"),
    (Scale, "scale"),
    (Angle, "quat sin"),
    (Radii, "radii"),
    (Radius, "r"),
    (HalfSize, "halfsize extents"),
    (Min, "corner"),
    (Size, "w h"),
    (Centre, "c"),
    (Position, "p at"),
    (
        Verdict,
        "hit hits collide collides collided colliding collision overlap overlaps overlapping",
    ),
    (
        Verdict,
        "intersect intersects intersecting touch touches touching contact inside contains \
               result verdict logged grounded",
    ),
];
/// Words that say something in a function, but in a log are prose, or name a shape or a setting.
const PLAIN: &str = "vs from to bot side mid middle lo hi low high range reach radio move motion movement \
    heading next length len num skin margin threshold fudge buffer padding precision leeway slop";
const AXES: [&str; 3] = ["x w width left right", "y h height top bottom", "z"];
/// Parts that say neither what a number is nor whose.
const FILLERS: &str = "get m f self this transform global world is deg degrees radians";
/// Types that say nothing of what they hold.
const WRAPPERS: &str = "vec dvec ivec vector float double some new glm array tensor";

fn quantity(part: &str) -> Option<Quantity> {
    let own = QUANTITIES.iter().find(|row| is_among(part, row.1));
    own.map(|row| row.0).or_else(|| {
        Some(match meaning(part).filter(|_| !is_among(part, PLAIN))? {
            Word::Direction
            | Word::Squared
            | Word::Elsewhere
            | Word::Time
            | Word::Mass
            | Word::Count => Other,
            Word::Velocity => Velocity,
            Word::Tolerance => Epsilon,
            Word::Angle => Angle,
            Word::Radius => Radius,
            Word::Diameter => Diameter,
            Word::Half => HalfSize,
            Word::Vertices => Vertices,
            Word::Min | Word::Left => Min,
            Word::Max | Word::Right => Max,
            Word::Size | Word::Side(_) => Size,
            Word::Top => Top,
            Word::Bottom => Bottom,
            Word::Centre => Centre,
            Word::Start => Start,
            Word::End => End,
            Word::Position => Position,
            _ => return None,
        })
    })
}

/// The kind of shape that a word speaks of. A plural does not speak of one.
fn sort(part: &str) -> Option<Kind> {
    match part {
        "bounds" => Some(Kind::Rect),
        "linestring" => Some(Kind::Segment),
        _ => noun(part).filter(|_| !part.ends_with('s')),
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Name {
    /// In lower case: `ballA.posX` is ball, a, pos, x.
    pub parts: Vec<String>,
    pub quantity: Option<Quantity>,
    pub axis: Option<usize>,
    /// The parts that are left, joined by underscores.
    pub owner: String,
    pub sort: Option<Kind>,
}

/// `ax`, `rb`, `vx`, `avy`, `xmin` and `hw` are several parts with nothing between them.
fn unpacked(part: &str) -> Vec<String> {
    let letters = || part.chars().map(String::from).collect();
    match part.as_bytes() {
        [b'h', side @ (b'w' | b'h')] => vec!["half".into(), char::from(*side).into()],
        [b'd' | b'n', b'x' | b'y' | b'z'] => vec![part.into()],
        [b'a' | b'b', b'x' | b'y' | b'r' | b'w' | b'h']
        | [b'x' | b'y' | b'r' | b'w' | b'h', b'a' | b'b']
        | [b'c' | b'p' | b'v', b'x' | b'y' | b'z' | b'a' | b'b']
        | [b'a' | b'b', b'v', b'x' | b'y'] => letters(),
        [b'x' | b'y', b'm', b'i' | b'a', b'n' | b'x'] => vec![part[..1].into(), part[1..].into()],
        [b'm', b'i' | b'a', b'n' | b'x', b'x' | b'y']
        | [b'p', b'o', b's', b'x' | b'y']
        | [b'v', b'e', b'l', b'x' | b'y'] => vec![part[..3].into(), part[3..].into()],
        _ => vec![part.into()],
    }
}

impl Name {
    pub fn of(word: &str) -> Self {
        let parts: Vec<_> = chunks(word).iter().flat_map(|part| unpacked(part)).collect();
        let has = |list: &str| parts.iter().any(|part| is_among(part, list));
        let axis = AXES.iter().position(|list| has(list));
        // In `p1.x`, `c2.r` and `r1.w` the letter before the digit is a variable's name.
        let numbered = |k: usize| {
            let digit = parts.get(k + 1).is_some_and(|it| it.starts_with(|c: char| c.is_numeric()));
            k == 0 && parts[0].len() == 1 && digit && parts.len() > 2 && parts[0] != "v"
        };
        let telling =
            (0..parts.len()).filter(|&k| !numbered(k)).filter_map(|k| quantity(&parts[k]));
        let says_what = |part: &str| {
            quantity(part).is_some_and(|it| it != Verdict)
                || AXES.iter().chain([&FILLERS]).any(|list| is_among(part, list))
        };
        let owner: Vec<_> = parts.iter().map(String::as_str).filter(|it| !says_what(it)).collect();
        let quantity = telling.min().filter(|&it| it != Verdict || axis.is_none());
        let sort = parts.iter().filter_map(|part| sort(part)).max_by_key(|&kind| kind as usize);
        Self { quantity, axis, owner: owner.join("_"), sort, parts }
    }

    pub fn has(&self, list: &str) -> bool {
        self.parts.iter().any(|part| is_among(part, list))
    }

    /// Whether it is the name of a single number of a pair.
    pub fn is_one_number(&self) -> bool {
        match self.quantity {
            Some(Other) => false,
            Some(Radius | Diameter | Angle | Epsilon) => true,
            _ => self.axis.is_some(),
        }
    }

    /// Whether it is a type such as `Vec2` or `sf::Vector2f`, and so no name at all.
    pub fn is_wrapper(&self) -> bool {
        self.has(WRAPPERS) && self.quantity.is_none() && self.axis.is_none()
    }
}

/// The place among two that an owner's name ends in, as `ball_b` and `2` do, and what comes before.
pub(super) fn ordinal(owner: &str) -> Option<(&str, usize)> {
    let (stem, last) = owner.rsplit_once('_').unwrap_or(("", owner));
    let place = ["0", "1 a first", "2 b second"].iter().position(|list| is_among(last, list))?;
    Some((stem, place))
}
