//! What a name in a log says: which quantity, along which axis, and whose.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quantity {
    /// A point that the name does not tie to any part of the shape.
    Position,
    Centre,
    Min,
    Max,
    /// The sides called top and bottom, either of which may be the lesser.
    Top,
    Bottom,
    Start,
    End,
    Vertices,
    Radius,
    Radii,
    Diameter,
    Size,
    HalfSize,
    Angle,
    Scale,
    Velocity,
    Epsilon,
    Frame,
    Verdict,
    /// Something known to be no part of a shape, though it may look like one.
    Other,
}

/// The sort of shape that a name speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Point,
    Circle,
    Rect,
    Hull,
}

use Quantity::*;

/// The first row that has one of a name's parts decides its quantity.
const QUANTITIES: [(Quantity, &str); 21] = [
    (Other, "normal delta force impulse dir direction offset mtv accel acceleration gravity"),
    (
        Other,
        "color colour rgba dist distance gap depth penetration sum sq sqr squared angular speed",
    ),
    (Other, "prev previous old last time dt mass count id index pivot"),
    (Velocity, "v vel velocity linvel"),
    (Epsilon, "eps epsilon ε tolerance tol"),
    (Frame, "frame tick step"),
    (Scale, "scale"),
    (Angle, "angle rot rotation theta quat sin"),
    (Radii, "radii"),
    (Radius, "r rad radius"),
    (Diameter, "diameter"),
    (HalfSize, "half halfsize extents"),
    (Vertices, "vertices verts points corners"),
    (Min, "min mins left lower corner"),
    (Max, "max maxs right upper"),
    (Size, "size w h width height dimensions"),
    (Top, "top"),
    (Bottom, "bottom"),
    (Centre, "c center centre"),
    (Start, "start"),
    (End, "end"),
];
const POSITIONS: &str = "p pos position translation location loc origin at";
const AXES: [&str; 3] = ["x w width left right", "y h height top bottom", "z"];
const VERDICTS: &str = "hit hits collide collides collided colliding collision overlap overlaps \
    overlapping intersect intersects intersecting touch touches touching contact inside contains \
    result verdict logged grounded";
const SORTS: [(Sort, &str); 4] = [
    (Sort::Hull, "segment seg line edge capsule polygon poly triangle"),
    (Sort::Rect, "rect rectangle box aabb bounds tile brick"),
    (Sort::Circle, "circle ball disc disk sphere"),
    (Sort::Point, "point mouse cursor"),
];
/// Parts that say neither what a number is nor whose.
const FILLERS: &str = "get m f self this transform global world is deg degrees radians";
/// Types that say nothing of what they hold.
const WRAPPERS: &str = "vec dvec ivec vector float double some new glm";

pub(super) fn is_among(part: &str, list: &str) -> bool {
    list.split(' ').any(|word| word == part)
}

#[derive(Clone, Debug, Default)]
pub(super) struct Name {
    /// In lower case: `ballA.posX` is ball, a, pos, x.
    pub parts: Vec<String>,
    pub quantity: Option<Quantity>,
    pub axis: Option<usize>,
    /// The parts that are left, joined by underscores.
    pub owner: String,
    pub sort: Option<Sort>,
}

fn parts(word: &str) -> Vec<String> {
    let (mut spaced, mut before) = (String::new(), ' ');
    for c in word.chars() {
        let is_hump = c.is_uppercase() && before.is_lowercase();
        if is_hump || c.is_ascii_digit() != before.is_ascii_digit() {
            spaced.push('_');
        }
        spaced.extend(c.to_lowercase());
        before = c;
    }
    let parts = spaced.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
    parts.flat_map(unpacked).collect()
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
        let parts = parts(word);
        let has = |list: &str| parts.iter().any(|part| is_among(part, list));
        let axis = AXES.iter().position(|list| has(list));
        // In `p1.x`, `c2.r` and `r1.w` the letter before the digit is a variable's name.
        let numbered = |k: usize| {
            let digit = parts.get(k + 1).is_some_and(|it| it.starts_with(|c: char| c.is_numeric()));
            k == 0 && parts[0].len() == 1 && digit && parts.len() > 2 && parts[0] != "v"
        };
        let telling: Vec<_> =
            (0..parts.len()).filter(|&k| !numbered(k)).map(|k| &parts[k]).collect();
        let tells = |list: &str| telling.iter().any(|part| is_among(part, list));
        let row = QUANTITIES.iter().find(|(_, list)| tells(list));
        let quantity = match row {
            Some(&(quantity, _)) => Some(quantity),
            None if tells(POSITIONS) => Some(Position),
            None => (axis.is_none() && has(VERDICTS)).then_some(Verdict),
        };
        let says_what = |part: &str| {
            let lists = QUANTITIES.iter().map(|row| row.1).chain(AXES).chain([POSITIONS, FILLERS]);
            lists.into_iter().any(|list| is_among(part, list))
        };
        let owner: Vec<_> = parts.iter().map(String::as_str).filter(|it| !says_what(it)).collect();
        let sort = SORTS.iter().find(|(_, list)| has(list)).map(|row| row.0);
        Self { quantity, axis, owner: owner.join("_"), sort, parts }
    }

    pub fn has(&self, list: &str) -> bool {
        self.parts.iter().any(|part| is_among(part, list))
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
