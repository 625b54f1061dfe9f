//! Seeded changes and cases, for tests.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::{Case, Change};
use crate::formula::{Precision, Typed};
use crate::lab::reader::{Anchor, Language, Role, Sense};
use crate::lab::recipe::RECIPES;
use crate::lab::{EXAMPLES, Field, Kind, Question, Side};

const TESTS: [&str; 10] = [
    "",
    "x1 <",
    "x1 / y1 < sqrt(x2) + eps",
    "hypot(x1 - x2, y1 - y2) <= r1 + r2",
    "true",
    "abs(hypot(x1 - x2, y1 - y2) - r1 - r2) < 1e-3f",
    "x1 < x2 + w2 && x2 < x1 + w1 && y1 < y2 + h2 && y2 < y1 + h1",
    "(bx1 - ax1)*(y2 - ay1) == (by1 - ay1)*(x2 - ax1)",
    "abs(x1 + vx*dt - x2) <= r1 + r2",
    "bool hit(Circle a, Circle b) { return hypotf(a.x - b.x, a.y - b.y) < a.r + b.r + 0.001f; }",
];

fn pick<T: Copy>(rng: &mut impl Rng, choices: &[T]) -> T {
    choices[rng.random_range(0..choices.len())]
}

/// Any change, sensible or not.
pub(crate) fn random_change(rng: &mut impl Rng) -> Change {
    let [a, b]: [Typed; 2] = [(); 2].map(|()| {
        let decades = pick(rng, &[0, 0, 0, 2, 6, 40, 330]);
        let (digits, tens) =
            (rng.random_range(-30..100), rng.random_range(-decades..=decades.min(40)));
        format!("{digits}e{}", tens - 1).parse().unwrap()
    });
    let (shape, is_on) = (rng.random_range(0..2), rng.random::<bool>());
    let field = if rng.random_bool(0.8) {
        pick(rng, &Field::ALL)
    } else {
        Field::Vertex(rng.random_range(0..3), shape)
    };
    match rng.random_range(0..22) {
        0 | 1 => Change::Pair(pick(rng, &EXAMPLES.each_ref()).case().pair.into()),
        2 => Change::Kind(shape, pick(rng, &Kind::ALL)),
        3 | 4 => Change::Number(shape, field, a),
        5 => Change::Place(shape, a, b),
        6 => Change::Nudge(shape, field, rng.random_range(-3..4)),
        7 | 8 => Change::Tangent([Side::Outside, Side::Inside][shape]),
        9 => Change::Scale(a),
        10 => Change::Carry(a),
        11 => Change::Epsilon(a),
        12 => Change::Precision(Precision::ALL[shape]),
        13 => Change::Formula(pick(rng, &TESTS).into()),
        14 => Change::Paste(pick(rng, &TESTS).into()),
        15 | 16 => Change::Recipe(pick(rng, &RECIPES.each_ref())),
        17 => Change::Asks(is_on.then(|| pick(rng, &Question::ALL))),
        18 => Change::Anchor(is_on.then(|| pick(rng, &[Anchor::Centre, Anchor::Corner]))),
        19 => Change::Extra(pick(rng, &["vx", "dt", "a = b"]).into(), a),
        20 => Change::MeantToTouch(is_on),
        _ => match rng.random_range(0..5) {
            0 => Change::Language(is_on.then(|| pick(rng, &Language::ALL))),
            1 => Change::HitWhen(is_on.then(|| pick(rng, &Sense::ALL))),
            2 => Change::Role("a.r".into(), is_on.then_some(Role::Extra)),
            3 => Change::YDown(Some(is_on)),
            _ => Change::Fused(is_on),
        },
    }
}

/// A walk through cases.
pub(crate) fn random_cases(seed: u64) -> impl Iterator<Item = Case> {
    let (mut rng, mut case) = (Xoshiro256PlusPlus::seed_from_u64(seed), Case::default());
    std::iter::repeat_with(move || {
        let before = case.clone();
        if case.apply(random_change(&mut rng)).is_err() {
            assert_eq!(case, before, "a refused change changes nothing");
        }
        case.clone()
    })
}
