use super::*;
use crate::lab::{EXAMPLES, Sampler, Side};

const CIRCLES: &str = "dx = x1-x2; dy = y1-y2; d2 = dx*dx + dy*dy; r = r1 + r2; ";

fn changed(mut case: Case, changes: impl IntoIterator<Item = Change>) -> Case {
    changes.into_iter().for_each(|change| case.apply(change).unwrap());
    case
}

fn of_circles(test: &str) -> Case {
    changed(Case::default(), [Change::Paste(format!("{CIRCLES}{test}"))])
}

/// Takes the advised ε, and sees on other pairs that it does what was said.
fn assert_cured(case: Case) -> f64 {
    let Cure::Epsilon(epsilon) = case.advice().cure else { panic!("{:?}", case.advice()) };
    let cured =
        changed(case.clone(), [Change::Epsilon(Typed::of(epsilon, Precision::F64).unwrap())]);
    assert_eq!((cured.formula_text(), cured.advice().cure), (case.formula_text(), Cure::Enough));
    let rates =
        Sampler::new(&cured).unwrap().rates(case.pair().size() / 1.1, case.pair().extent() / 1.1);
    assert_eq!((rates.misses, rates.false_hits), (0.0, 0.0), "{}", case.formula_text());
    epsilon
}

#[test]
fn the_advised_epsilon_is_in_the_tests_own_units() {
    let length = assert_cured(of_circles("abs(sqrt(d2) - r) < 1e-4f"));
    let area = assert_cured(of_circles("abs(d2 - r*r) < eps"));
    let share = assert_cured(of_circles("abs(sqrt(d2) - r) <= eps * r * 1e-3"));
    assert!((0.0014..0.004).contains(&length), "{length}");
    assert!((50.0..110.0).contains(&(area / length)) && share > 20.0 * length, "{area} {share}");
}

#[test]
fn an_inner_test_is_cured_as_it_stands() {
    let inner = Change::Recipe(Recipe::named("inner-distance").unwrap());
    let smaller = Change::Number(1, crate::lab::Field::Radius, "5.1".parse().unwrap());
    assert_cured(changed(Case::default(), [inner, smaller, Change::Tangent(Side::Inside)]));
}

#[test]
#[ignore = "a long run"]
fn every_recipe_with_a_tolerance_is_cured_in_both_precisions() {
    for (example, precision) in
        [0, 5, 6].into_iter().flat_map(|at| Precision::ALL.map(|it| (at, it)))
    {
        let case = EXAMPLES[example].case();
        for recipe in
            Recipe::fitting(case.pair().kinds()).filter(|it| it.asks.boundaries() == [Measure::Gap])
        {
            let tiny = Change::Epsilon("1e-20".parse().unwrap());
            let case =
                changed(case.clone(), [Change::Recipe(recipe), Change::Precision(precision), tiny]);
            if case.is_tolerant() && recipe.name != "squared-window" {
                assert_cured(case);
            }
        }
    }
}

#[test]
fn an_epsilon_that_is_too_large_is_lowered() {
    assert!(assert_cured(EXAMPLES[4].case()) < 1e-9);
}

#[test]
fn when_no_epsilon_can_it_says_why_and_offers_what_was_tried() {
    let far = changed(Case::default(), [Change::Carry("5e6".parse().unwrap())]);
    for (case, why, label) in [
        (EXAMPLES[2].case(), "However large or small", "Try distance"),
        (far, "nearer to the origin", "Try distance in f64"),
        (of_circles("d2 <= r*r"), "skin", "Try intersects-skin"),
    ] {
        let advice = case.advice();
        assert_eq!(
            (advice.cure, advice.epsilon, &*advice.offers[0].label),
            (Cure::None, None, label)
        );
        assert!(advice.reasons.join(" ").contains(why), "{advice:?}");
        assert_eq!(changed(case, advice.offers[0].changes.clone()).advice().cure, Cure::Enough);
    }
}

#[test]
fn a_ball_in_a_large_arena_is_cured() {
    let arena = "format = 1\nformula = 'hypot(x1-x2, y1-y2) + r2 <= r1 + 1e-6'
        pair = { x1 = 0, y1 = 0, r1 = 5000, x2 = 2998.2, y2 = 3997.6, r2 = 3 }";
    let case = Case::parse(arena).unwrap();
    assert_eq!(case.asks(), Question::Encloses);
    assert!((5e-4..5e-3).contains(&assert_cured(case)));
}

#[test]
fn a_test_that_starts_a_push_out_gets_a_slop() {
    let case = of_circles("d2 < r*r");
    let slop = case.advice().slop.unwrap().length;
    assert!((1.0..4.0).contains(&(slop / case.spacing())), "{slop}");
    assert_eq!(of_circles("d2 <= r*r").advice().slop, None);
}

#[test]
fn a_swept_test_is_offered_more_bits() {
    let swept = "a = vx*vx + vy*vy; b = dx*vx + dy*vy; b*b - a*(d2 - r*r) >= 0 && b < 0";
    let case = changed(of_circles(swept), [Change::Place(0, Typed::default(), Typed::default())]);
    assert_eq!(case.advice().headline, "No tolerance would mend this test", "it has no end");
    let case = changed(case, [Change::Asks(Some(Question::RayHits))]);
    assert_eq!(case.advice().offers[0].changes, [Change::Precision(Precision::F64)]);
}

#[test]
fn a_test_for_standing_on_a_tile_is_not_blamed_for_the_other_sides() {
    let resting = "format = 1\norigin = 'corner'
        pair = { x1 = 3000, y1 = 2998.3, w1 = 1, h1 = 1.8, x2 = 3000, y2 = 3000.1003, w2 = 2, h2 = 2 }";
    let grounded = Change::Paste("abs(y1 + h1 - y2) < 1e-5 && x1 < x2 + w2 && x2 < x1 + w1".into());
    let by_centres = [
        Change::Anchor(Some(crate::lab::reader::Anchor::Centre)),
        grounded,
        Change::MeantToTouch(true),
    ];
    let case = changed(Case::parse(resting).unwrap(), by_centres);
    assert_eq!(
        (case.asks(), case.outcome()),
        (Question::AsExact, Some(crate::lab::TestOutcome::Miss))
    );
    let Cure::Epsilon(epsilon) = case.advice().cure else { panic!("{:?}", case.advice()) };
    let cured = changed(case, [Change::Epsilon(Typed::of(epsilon, Precision::F64).unwrap())]);
    assert_eq!(
        (cured.advice().cure, cured.outcome()),
        (Cure::Enough, Some(crate::lab::TestOutcome::Accepted))
    );
}
