use super::*;

#[test]
fn a_nudge_is_one_float() {
    let mut case = Case::default();
    let before = case.number(1, Field::X).stored(Precision::F32) as f32;
    case.apply(Change::Nudge(1, Field::X, 1)).unwrap();
    assert_eq!(case.number(1, Field::X).stored(Precision::F32) as f32, before.next_up());
}

#[test]
fn every_recipe_is_right_about_clear_cases() {
    use Kind::{Circle, Rect};
    for kinds in [[Circle; 2], [Circle, Rect], [Rect, Circle], [Rect; 2]] {
        for (recipe, x2) in
            Recipe::fitting(kinds).flat_map(|r| ["0.5", "2", "4", "5"].map(|x| (r, x)))
        {
            for anchor in [Anchor::Centre, Anchor::Corner] {
                let text = format!("[pair]\nx1 = 0\ny1 = 0\nr1 = 3\nx2 = {x2}\ny2 = 0\nr2 = 1");
                let mut case = Case::parse(&format!("format = 1\n{text}")).unwrap();
                let shapes = [Change::Kind(0, kinds[0]), Change::Kind(1, kinds[1])];
                for change in
                    shapes.into_iter().chain([Change::Recipe(recipe), Change::Anchor(Some(anchor))])
                {
                    case.apply(change).unwrap();
                }
                // The window leaves out tangency itself.
                let blind = recipe.name == "squared-window" && x2 == "4";
                assert_eq!(case.recipe(), Some(recipe));
                assert_eq!(
                    case.verdict(),
                    Some(case.wanted() && !blind),
                    "{} at {x2}",
                    recipe.name
                );
            }
        }
    }
}

fn pasted(mut case: Case, text: &str) -> Case {
    case.apply(Change::Paste(text.into())).unwrap();
    case
}

#[test]
fn a_pasted_test_brings_its_shapes_its_origin_and_its_question() {
    let case = pasted(Case::default(), "x1 < x2+w2 && x2 < x1+w1 && y1 < y2+h2 && y2 < y1+h1");
    assert_eq!(case.pair().kinds(), [Kind::Rect; 2]);
    assert_eq!((case.anchor(), case.asks()), (Anchor::Corner, Question::Penetrating));
    assert_eq!(case.truth(Reading::Typed).exactly.relation, Relation::Touching);
    assert!(case.search(&|| false).unwrap().verdict < crate::lab::Finding::Logic);
    assert_eq!(case.search(&|| true), None);
}

#[test]
fn a_written_tolerance_is_epsilon_until_it_is_changed() {
    let text = "abs(hypot(x1 - x2, y1 - y2) - r1 - r2) < 1e-5f";
    let mut case = pasted(Case::default(), text);
    assert_eq!((case.epsilon().value(), case.verdict()), (1e-5, Some(false)));
    case.apply(Change::Epsilon("0.01".parse().unwrap())).unwrap();
    assert_eq!((case.formula_text(), case.verdict()), (text, Some(true)));
    case.apply(Change::Formula(text.replace("1e-5", "1e-6"))).unwrap();
    assert_eq!(case.epsilon().value(), 1e-6);
    // The first release saved an ε beside such a formula, and ran the formula as written.
    let old = format!(
        "format = 1\nepsilon = 1\nformula = '{text}'\npair = {{ x1 = 0, y1 = 0, r1 = 1, x2 = 2.5, y2 = 0, r2 = 1 }}"
    );
    assert_eq!(Case::parse(&old).unwrap().verdict(), Some(false));
}

#[test]
fn shapes_that_were_meant_to_touch_count_as_touching_if_they_nearly_do() {
    for (x2, wanted) in [("3002.0002", true), ("3002.5000", false)] {
        let text = format!(
            "format = 1\nrecipe = 'intersects'\npair = {{ x1 = 3000, y1 = 0, r1 = 1, x2 = {x2}, y2 = 0, r2 = 1 }}"
        );
        let mut case = Case::parse(&text).unwrap();
        assert_eq!(case.outcome(), Some(TestOutcome::Rejected));
        case.apply(Change::MeantToTouch(true)).unwrap();
        assert_eq!(case.wanted(), wanted);
    }
}

#[test]
#[ignore = "a long run"]
fn every_pair_that_the_search_finds_is_wrong_when_it_is_opened() {
    use crate::lab::{Blame, EXAMPLES, Finding, Tone, diagnose};

    let swept = "px = x1 - x2; py = y1 - y2; r = r1 + r2; b = px*vx + py*vy;
        b*b - (vx*vx + vy*vy)*(px*px + py*py - r*r) >= 0";
    let own = [swept, "abs(x1-x2) <= w2/2 + r1 && abs(y1-y2) <= h2/2 + r1"]
        .map(|it| pasted(Case::default(), it));
    for case in EXAMPLES[..7].iter().map(|example| example.case()).chain(own) {
        let report = case.search(&|| false).unwrap();
        for example in &report.examples {
            let mut shown = case.clone();
            shown.apply(case.showing(example)).unwrap();
            let diagnosis = diagnose(&shown).unwrap();
            assert!(
                diagnosis.tone != Tone::Good && diagnosis.blame.is_some(),
                "{}",
                shown.to_toml()
            );
            assert_eq!(
                diagnosis.blame == Some(Blame::Formula),
                report.verdict == Finding::Logic,
                "{}",
                shown.to_toml()
            );
        }
    }
}

#[test]
fn a_pasted_function_is_given_pairs_as_it_wants_them() {
    use Kind::{Circle, Rect};
    let by_corner = "function hit(a, b) {
        return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height }";
    let by_ends = "bool hit(Circle c, Box b) {
        float x = fmaxf(b.min.x, fminf(c.x, b.max.x)) - c.x, y = fmaxf(b.min.y, fminf(c.y, b.max.y)) - c.y;
        return x*x + y*y <= c.r*c.r; }";
    let whole = "int hit(int x1, int y1, int r1, int x2, int y2, int r2) {
        return (x1-x2)*(x1-x2) + (y1-y2)*(y1-y2) <= (r1+r2)*(r1+r2); }";
    for (text, kinds, anchor, asks) in [
        (by_corner, [Rect; 2], Anchor::Corner, Question::Penetrating),
        (by_ends, [Circle, Rect], Anchor::MinMax, Question::NotSeparate),
        (whole, [Circle; 2], Anchor::Centre, Question::NotSeparate),
    ] {
        let case = pasted(Case::default(), text);
        assert_eq!((case.pair().kinds(), case.anchor(), case.asks()), (kinds, anchor, asks));
        assert_ne!(crate::lab::diagnose(&case).unwrap().blame, Some(crate::lab::Blame::Formula));
        assert!(case.search(&|| false).unwrap().verdict < crate::lab::Finding::Logic);
        assert_eq!(Case::parse(&case.to_toml()).unwrap().row(), case.row());
    }
}

#[test]
#[ignore = "a long run"]
fn any_case_can_be_searched_and_advised() {
    for case in random_cases(5).step_by(25).take(24) {
        let rates = crate::lab::Sampler::new(&case)
            .map(|it| it.rates(case.pair().size(), case.pair().extent()));
        let words = format!("{:?} {:?} {rates:?}", case.search(&|| false), case.advice());
        assert!(!words.contains("NaN"), "{words}\n{}", case.to_toml());
    }
}
